//! Writing files so that none is ever half written, and none of the user's is replaced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, IoContext, Result, refuse};

/// Stands near the start of every picture, pattern and experiment file that soupstat writes.
pub(crate) const SIGNATURE: &str = "Written by soupstat";

/// The first bytes of a file; none if it does not exist.
pub(crate) fn head(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.trying_to("read", path).map(|_| Some(head)),
    }
}

pub(crate) fn is_signed(path: &Path) -> Result<bool> {
    Ok(path.is_file()
        && head(path)?.is_some_and(|head| String::from_utf8_lossy(&head).contains(SIGNATURE)))
}

/// Whether a file exists that lacks the signature. An empty one holds nothing to lose.
pub(crate) fn is_foreign(path: &Path) -> Result<bool> {
    let holds_something = path.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0);
    Ok(holds_something && !is_signed(path)?)
}

pub(crate) fn not_ours(path: &Path) -> Error {
    Error::input(format!(
        "{} was not written by soupstat, so it is not replaced; move it, or choose another place",
        path.display()
    ))
}

pub(crate) fn refuse_if_foreign(path: &Path) -> Result<()> {
    if is_foreign(path)? { Err(not_ours(path)) } else { Ok(()) }
}

pub(crate) fn create_dir(path: &Path) -> Result<()> {
    if let Some(file) = path.ancestors().find(|place| place.exists() && !place.is_dir()) {
        refuse!("{} is a file, not a folder; choose another place", file.display());
    }
    fs::create_dir_all(path).trying_to("create", path)
}

/// Removes a file if it exists.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.trying_to("remove", path),
    }
}

/// Makes the renames in a folder survive a power cut, where the system can.
pub(crate) fn sync_dir(path: &Path) {
    let _ = File::open(path).and_then(|dir| dir.sync_all());
}

/// A file that takes its name only once it is complete. Dropped before that, it leaves no trace.
pub(crate) struct Draft {
    file: BufWriter<File>,
    draft: PathBuf,
    path: PathBuf,
}

impl Draft {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let Some(name) = path.file_name() else { refuse!("{} is not a file name", path.display()) };
        let draft = path.with_file_name(format!(".{}.soupstat-draft", name.display()));
        let file = BufWriter::new(File::create(&draft).trying_to("write", path)?);
        Ok(Self { file, draft, path: path.into() })
    }

    /// A draft of a signed file, at a place that the user chose.
    pub(crate) fn beside_users_files(path: &Path) -> Result<Self> {
        refuse_if_foreign(path)?;
        path.parent().map(create_dir).transpose()?;
        Self::new(path)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let synced = self.file.flush().and_then(|()| self.file.get_ref().sync_all());
        synced.and_then(|()| fs::rename(&self.draft, &self.path)).trying_to("write", &self.path)?;
        sync_dir(self.path.parent().filter(|dir| dir.is_dir()).unwrap_or(Path::new(".")));
        Ok(())
    }

    pub(crate) fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).trying_to("write", &self.path)?;
        self.finish()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}

/// Replaces a file atomically, unless it already holds these bytes.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        Ok(())
    } else {
        Draft::new(path)?.finish_with(bytes)
    }
}
