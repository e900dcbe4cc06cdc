//! Gives several files of a folder their new contents at one instant.
//!
//! A rename replaces only one file, so a kill between two renames would leave old and new tables
//! side by side, and in a grown folder they number their conditions differently. Each file is
//! therefore first replaced by a symbolic link that leads, through one shared link, to its old
//! contents:
//!
//! ```text
//! runs.csv    → .soupstat/switch/shown/runs.csv
//! summary.csv → .soupstat/switch/shown/summary.csv       shown → old, and then shown → new
//! ```
//!
//! One rename then turns the shared link to the new contents, and at last the files take the places
//! of their links again. No other step changes what a reader sees. So after a kill, [`settle`] only
//! has to repeat the last step, whichever way the shared link points. The folders `old` and `new`
//! hold hard links, and take no room.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use soupstat_base::error::{IoContext, Result};

use super::layout::{STATE_DIR, state_dir};
use crate::disk;

const SWITCH_DIR: &str = "switch";
const SHOWN: &str = "shown";

fn switch_dir(folder: &Path) -> PathBuf {
    state_dir(folder).join(SWITCH_DIR)
}

/// Gives each of the `places` the contents of the file of that name in `source`, which stays there.
/// A place lies in `folder` or in its state folder. Where the system has no links, nothing changes,
/// and the caller must move the files one by one.
pub(super) fn replace_together(folder: &Path, places: &[PathBuf], source: &Path) -> Result<()> {
    let turned = link_and_turn(folder, places, source);
    settle(folder)?;
    let is_full = |cause: &io::Error| {
        matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
    };
    match turned {
        Err(cause) if is_full(&cause) => Err(cause).trying_to("write to", folder),
        _ => Ok(()),
    }
}

fn link_and_turn(folder: &Path, places: &[PathBuf], source: &Path) -> io::Result<()> {
    let dir = switch_dir(folder);
    let point = |link: &Path, target: &Path| {
        symlink(target, &dir.join("draft"))?;
        fs::rename(dir.join("draft"), link)
    };
    let (old, new) = (dir.join("old"), dir.join("new"));
    fs::create_dir_all(&old)?;
    fs::create_dir(&new)?;
    point(&dir.join(SHOWN), Path::new("old"))?;
    for (place, name) in named(places) {
        fs::hard_link(source.join(name), new.join(name))?;
        if place.exists() {
            fs::hard_link(place, old.join(name))?;
        }
    }
    // After a power cut too, a link must not be there without what it leads to.
    [&old, &new, &dir, &state_dir(folder)].into_iter().for_each(|dir| disk::sync_dir(dir));
    for (place, name) in named(places) {
        let up_to_state = if place.parent() == Some(&state_dir(folder)) { "" } else { STATE_DIR };
        point(place, &Path::new(up_to_state).join(SWITCH_DIR).join(SHOWN).join(name))?;
    }
    sync_places(folder);
    point(&dir.join(SHOWN), Path::new("new"))?;
    disk::sync_dir(&dir);
    Ok(())
}

fn named(places: &[PathBuf]) -> impl Iterator<Item = (&PathBuf, &std::ffi::OsStr)> {
    places.iter().filter_map(|place| Some((place, place.file_name()?)))
}

fn sync_places(folder: &Path) {
    disk::sync_dir(folder);
    disk::sync_dir(&state_dir(folder));
}

#[cfg(unix)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Windows lets only some users make symbolic links, and cannot rename one over another.
#[cfg(not(unix))]
fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Whether a path is a link that a switch has left behind, and so is not the user's.
pub(super) fn is_own_link(path: &Path) -> bool {
    let shown = Path::new(SWITCH_DIR).join(SHOWN);
    path.read_link().is_ok_and(|target| target.parent().is_some_and(|dir| dir.ends_with(shown)))
}

/// Puts in the place of each link the file that it leads to. This is safe to repeat after a kill.
pub(super) fn settle(folder: &Path) -> Result<()> {
    let dir = switch_dir(folder);
    if !dir.exists() {
        return Ok(());
    }
    let mut links = [disk::entries(folder), disk::entries(&state_dir(folder))].concat();
    links.retain(|path| is_own_link(path));
    for (link, name) in named(&links) {
        match fs::rename(dir.join(SHOWN).join(name), link) {
            // The old contents lack a table that only the new ones have.
            Err(cause) if cause.kind() == ErrorKind::NotFound => disk::remove(link)?,
            renamed => renamed.trying_to("write", link)?,
        }
    }
    sync_places(folder);
    disk::remove(&dir)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn what_a_kill_leaves_is_settled_as_readers_saw_it() {
        let cases = [("old", [Some("old"), None, Some("old")]), ("new", [Some("new"); 3])];
        for (shown, expected) in cases {
            let scratch = tempfile::tempdir().unwrap();
            let (folder, state) = (scratch.path(), state_dir(scratch.path()));
            let places = [folder.join("a"), folder.join("only-new"), state.join("b")];
            let source = state.join("work");
            fs::create_dir_all(&source).unwrap();
            named(&places).for_each(|(_, name)| fs::write(source.join(name), "new").unwrap());
            [0, 2].into_iter().for_each(|index| fs::write(&places[index], "old").unwrap());

            link_and_turn(folder, &places, &source).unwrap();
            let link = switch_dir(folder).join(SHOWN);
            fs::remove_file(&link).and_then(|()| symlink(Path::new(shown), &link)).unwrap();
            let seen = || places.each_ref().map(|place| fs::read_to_string(place).ok());
            let expected = expected.map(|text| text.map(String::from));
            assert!(places.iter().all(|place| is_own_link(place)) && seen() == expected);
            settle(folder).unwrap();
            assert!(!places.iter().any(|place| place.is_symlink()) && seen() == expected);
            assert!(!switch_dir(folder).exists());
        }
    }
}
