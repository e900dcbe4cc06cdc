//! A scratch folder in which to run the command.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use soupstat::{Experiment, Job, Summary};
use tempfile::TempDir;

use crate::surroundings;

pub(crate) type Row = HashMap<String, String>;

pub(crate) struct Scratch(TempDir);

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn rows(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub(crate) fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// An experiment from `key value key value`.
pub(crate) fn experiment(settings: &str) -> Experiment {
    let words: Vec<&str> = settings.split_whitespace().collect();
    let set = words
        .chunks(2)
        .try_fold(Experiment::builder(), |builder, pair| builder.set(pair[0], pair[1]));
    set.unwrap().build().unwrap()
}

pub(crate) fn summaries(settings: &str) -> Vec<Summary> {
    Job::new(&experiment(settings)).summarise().unwrap()
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A scratch folder that every user can reach, which one in a private `TMPDIR` is not.
    #[cfg(unix)]
    pub(crate) fn public() -> Self {
        Self(TempDir::new_in("/tmp").unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command with these words, which are split at spaces.
    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = surroundings::command(env!("CARGO_BIN_EXE_soupstat"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    pub(crate) fn succeed(&self, words: &str) -> Output {
        let output = self.command(words).output().unwrap();
        assert!(output.status.success(), "{words}: {}", text(&output.stderr));
        output
    }

    /// The standard output of a command that succeeds.
    pub(crate) fn run(&self, words: &str) -> String {
        text(&self.succeed(words).stdout)
    }

    /// The standard error of a command that succeeds.
    pub(crate) fn notes(&self, words: &str) -> String {
        text(&self.succeed(words).stderr)
    }

    pub(crate) fn fails(&self, words: &str, status: i32, cause: &str) {
        let output = self.command(words).output().unwrap();
        let message = text(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(cause),
            "{words}: {}: {message}",
            output.status
        );
    }

    /// Asserts that the command is refused as wrong input, and that no file changed.
    pub(crate) fn refuses(&self, words: &str, cause: &str) {
        let before = self.files("");
        self.fails(words, 2, cause);
        assert!(before == self.files(""), "{words} changed files");
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub(crate) fn rows(&self, name: &str) -> Vec<Row> {
        rows(&self.path(name))
    }

    /// Copies a folder of the project to `name`.
    pub(crate) fn copy(&self, from: &str, name: &str) {
        files(&project(from))
            .iter()
            .for_each(|(file, bytes)| self.write(&format!("{name}/{file}"), bytes));
    }

    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files(&self.path(folder))
    }

    /// The CSV files that a reader can open in a folder, by their names.
    pub(crate) fn tables(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        let named = entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path()));
        let tables = named.filter(|(name, path)| name.ends_with(".csv") && path.is_file());
        tables.map(|(name, path)| (name, fs::read(path).unwrap())).collect()
    }

    pub(crate) fn assert_same_tables(&self, a: &str, b: &str) {
        let (first, second) = (self.tables(a), self.tables(b));
        assert!(
            first.len() >= 4 && first.keys().eq(second.keys()),
            "{a} and {b} have other tables"
        );
        for (name, bytes) in first {
            assert!(bytes == second[&name], "{name} differs between {a} and {b}");
        }
    }
}

/// Reads all files below a folder, except locks, by their relative paths.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            all.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(file, bytes)| (format!("{name}/{file}"), bytes)),
            );
        } else if name != "lock" {
            all.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    all
}
