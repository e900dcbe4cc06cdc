//! The symbolic links that version 0.3 left in a folder if it was killed at the end of a growth.
//!
//! ```text
//! runs.csv    → .soupstat/switch/shown/runs.csv
//! summary.csv → .soupstat/switch/shown/summary.csv       shown → old, or shown → new
//! ```
//!
//! Readers simply follow the links. A job first turns them back into files.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use soupstat_message::{IoContext, Result};

use super::layout::state_dir;
use crate::system::disk;

const SWITCH_DIR: &str = "switch";
const SHOWN: &str = "shown";

/// Whether a path is a link that a switch has left behind, and so is not the user's.
pub(super) fn is_own_link(path: &Path) -> bool {
    let shown = Path::new(SWITCH_DIR).join(SHOWN);
    path.read_link().is_ok_and(|target| target.parent().is_some_and(|dir| dir.ends_with(shown)))
}

/// Puts in the place of each link the file that it leads to. This is safe to repeat after a kill.
pub(super) fn settle(folder: &Path) -> Result<()> {
    let dir = state_dir(folder).join(SWITCH_DIR);
    if !dir.exists() {
        return Ok(());
    }
    let mut links = [disk::entries(folder), disk::entries(&state_dir(folder))].concat();
    links.retain(|path| is_own_link(path));
    for link in &links {
        let name = link.file_name().unwrap_or_default();
        match fs::rename(dir.join(SHOWN).join(name), link) {
            // The old contents lack a table that only the new ones have.
            Err(cause) if cause.kind() == ErrorKind::NotFound => disk::remove(link)?,
            renamed => renamed.trying_to("write", link)?,
        }
    }
    disk::sync_dir(folder);
    disk::sync_dir(&state_dir(folder));
    disk::remove(&dir)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn what_a_kill_left_is_settled_as_readers_saw_it() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, state) = (scratch.path(), state_dir(scratch.path()));
        let dir = state.join(SWITCH_DIR);
        fs::create_dir_all(dir.join("old")).unwrap();
        symlink("old", dir.join(SHOWN)).unwrap();
        ["old/a", "old/b"].into_iter().for_each(|name| fs::write(dir.join(name), name).unwrap());
        let places = [folder.join("a"), folder.join("only-new"), state.join("b")];
        let targets =
            [".soupstat/switch/shown/a", ".soupstat/switch/shown/only-new", "switch/shown/b"];
        targets.iter().zip(&places).for_each(|(target, place)| symlink(target, place).unwrap());

        let seen = || places.each_ref().map(|place| fs::read_to_string(place).ok());
        let expected = [Some("old/a".into()), None, Some("old/b".into())];
        assert!(places.iter().all(|place| is_own_link(place)) && seen() == expected);
        settle(folder).unwrap();
        assert!(!places.iter().any(|place| place.is_symlink()) && seen() == expected);
        assert!(!dir.exists());
    }
}
