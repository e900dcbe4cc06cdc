//! Long runs that were saved midway, each in a file `CONDITION-RUN.bin`. Beside it,
//! `CONDITION-RUN.csv` may have the rows of the run's avalanches so far.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use soupstat_engine::WriteState;
use soupstat_message::{IoContext, Result, Stop};

use super::inheritance::Inheritance;
use super::{layout, state_file};
use crate::checksum::Checksum;
use crate::rows::RowFile;
use crate::system::disk::{self};
use crate::table::{Table, write_rows};

/// A folder's paused runs. Any thread may save the runs that it is stepping.
pub(crate) struct PausedRuns {
    dir: PathBuf,
    inheritance: Inheritance,
    /// The (condition, run) pairs that had files when the job started. Other runs need no look at
    /// the disk.
    found: HashSet<(usize, u64)>,
    has_saved: AtomicBool,
}

fn condition_and_run(path: &Path) -> Option<(usize, u64)> {
    let name = path.file_name()?.to_str()?;
    let (condition, run) =
        name.strip_suffix(".bin").or(name.strip_suffix(".csv"))?.split_once('-')?;
    Some((condition.parse().ok()?, run.parse().ok()?))
}

impl PausedRuns {
    /// Lists the folder's paused runs.
    pub(crate) fn new(folder: &Path, inheritance: Inheritance) -> Self {
        let dir = layout::paused_dir(folder);
        let found = disk::entries(&dir).iter().filter_map(|path| condition_and_run(path)).collect();
        Self { dir, inheritance, found, has_saved: AtomicBool::new(false) }
    }

    fn path(&self, condition: usize, run: u64) -> PathBuf {
        self.dir.join(format!("{condition}-{run}.bin"))
    }

    /// The end of the first line of a run's file. It tells `is_counted`, because a run that is only
    /// repeated for its series records less than one that is counted in the sums.
    fn end_of_heading(is_counted: bool) -> String {
        format!(" {is_counted}")
    }

    /// Appends avalanche rows to a run's CSV file, which is created if `file` is `None`. Anything
    /// after the length that `file` records is overwritten.
    pub(crate) fn add_rows(
        &self,
        (condition, run): (usize, u64),
        file: &mut Option<RowFile>,
        rows: &Table,
    ) -> Result<()> {
        let new =
            || RowFile { name: format!("{condition}-{run}.csv"), checksum: Checksum::default() };
        let RowFile { name, checksum } = file.get_or_insert_with(new);
        let (path, mut text) = (self.dir.join(name), Vec::new());
        write_rows(rows, &mut text);
        disk::create_dir(&self.dir)?;
        let write = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.seek(SeekFrom::Start(checksum.bytes))?;
            file.write_all(&text)
        };
        write().trying_to("write", &path)?;
        checksum.extend(&text);
        Ok(())
    }

    /// Whether a file of rows matches its checksum. The only error is a stop.
    pub(crate) fn is_intact(&self, file: &RowFile, stop: &dyn Stop) -> Result<bool> {
        match Checksum::of_file(&self.dir.join(&file.name), file.checksum.bytes, stop) {
            Err(error) if error.is_stop() => Err(error),
            found => Ok(found.is_ok_and(|found| found == Some(file.checksum))),
        }
    }

    /// Saves a run's state. Its rows are synced first, since the state's file refers to them.
    pub(crate) fn save(
        &self,
        (condition, run): (usize, u64),
        is_counted: bool,
        rows: Option<&RowFile>,
        state: WriteState,
    ) -> Result<()> {
        disk::create_dir(&self.dir)?;
        if let Some(path) = rows.map(|rows| self.dir.join(&rows.name)) {
            let file = File::options().write(true).open(&path);
            file.and_then(|file| disk::sync(&file)).trying_to("write", &path)?;
        }
        let heading = self.inheritance.heading("run", &Self::end_of_heading(is_counted));
        state_file::write(&self.path(condition, run), &heading, |file| {
            postcard::to_io(&rows, &mut *file).map_err(io::Error::other)?;
            state(file)
        })?;
        self.has_saved.store(true, Relaxed);
        Ok(())
    }

    /// Loads a run's file of rows and its state. Returns `None` if the run was not saved or its
    /// file is damaged; the run then starts again. Check the rows with [`PausedRuns::is_intact`].
    pub(crate) fn load(
        &self,
        (condition, run): (usize, u64),
        is_counted: bool,
    ) -> Option<(Option<RowFile>, Vec<u8>)> {
        if self.found.is_empty() || !self.found.contains(&(condition, run)) {
            return None;
        }
        let (path, end) = (self.path(condition, run), Self::end_of_heading(is_counted));
        let (origin, mut bytes) = self.inheritance.read(&path, "run", &end)?;
        // The files are named by number, so only a condition that keeps its number can inherit any.
        if self.inheritance.new_number(origin, condition) != Some(condition) {
            return None;
        }
        let (rows, state) = postcard::take_from_bytes::<Option<RowFile>>(&bytes).ok()?;
        bytes.drain(..bytes.len() - state.len());
        Some((rows, bytes))
    }

    pub(crate) fn has_saved(&self) -> bool {
        self.has_saved.load(Relaxed)
    }

    /// Removes the files of the runs whose results are saved elsewhere, as `is_safe` tells. The
    /// `needed` files of rows stay, because those results refer to them.
    pub(crate) fn remove(
        &self,
        is_safe: impl Fn(usize, u64) -> bool,
        needed: &[&RowFile],
    ) -> Result<()> {
        for path in disk::entries(&self.dir) {
            if condition_and_run(&path).is_some_and(|(condition, run)| is_safe(condition, run))
                && !needed.iter().any(|file| path.ends_with(&file.name))
            {
                disk::remove(&path)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Experiment;

    /// What a job with this identity inherits. Its condition 1 is on the plane.
    fn heir(identity: u32) -> Inheritance {
        let builder = Experiment::builder().set("boundary", "dead,plane,torus").unwrap();
        let experiment = builder.build().unwrap();
        Inheritance { experiment, identity, earlier: Vec::new(), numbers: None }
    }

    fn loads(folder: &Path, inheritance: Inheritance) -> [bool; 2] {
        let paused = PausedRuns::new(folder, inheritance);
        [0, 1].map(|condition| paused.load((condition, 5), true).is_some())
    }

    #[test]
    fn a_growth_inherits_the_runs_of_conditions_that_keep_their_numbers() {
        let folder = tempfile::tempdir().unwrap();
        for condition in 0..2 {
            let old = PausedRuns::new(folder.path(), heir(1));
            old.save((condition, 5), true, None, &mut |file| file.write_all(b"state")).unwrap();
        }
        assert_eq!(loads(folder.path(), heir(1)), [true, true]);
        assert_eq!(loads(folder.path(), heir(2)), [false, false]);
        let numbers = Some(vec![Some(0), Some(2)]);
        let growth = Inheritance { earlier: vec![1], numbers, ..heir(2) };
        assert_eq!(loads(folder.path(), growth), [true, false]);
    }

    #[test]
    fn a_run_of_format_2_goes_on_unless_it_is_on_the_plane() {
        let folder = tempfile::tempdir().unwrap();
        let dir = layout::paused_dir(folder.path());
        disk::create_dir(&dir).unwrap();
        for name in ["0-5.bin", "1-5.bin"] {
            let heading = "soupstat run 2 00000001 true\n";
            state_file::write(&dir.join(name), heading, |file| file.write_all(b"\0state")).unwrap();
        }
        assert_eq!(loads(folder.path(), heir(1)), [true, false]);
    }
}
