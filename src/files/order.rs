//! The files of a folder, in the order in which people number them.

use std::fs;
use std::path::{Path, PathBuf};

use soupstat_message::{IoContext, Result, refuse};

/// Lists a folder's files, with `w2` before `w10`. Hidden files and those that file managers leave
/// behind are skipped.
pub(crate) fn files_in_natural_order(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).trying_to("read", folder)? {
        let path = entry.trying_to("read", folder)?.path();
        let name = lower_name(&path);
        if name.starts_with('.') || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name) {
            continue;
        }
        if path.is_dir() {
            refuse!("{} is a folder; a folder of worlds holds only pattern files", path.display());
        }
        files.push(path);
    }
    if files.is_empty() {
        refuse!("{} holds no pattern files", folder.display());
    }
    // The path decides between `w1` and `W01`, so the order never depends on the file system.
    files.sort_by_cached_key(|path| (natural_key(&lower_name(path)), path.clone()));
    Ok(files)
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Makes a key that sorts numbers by value, by padding each with zeros to 255 digits, the greatest
/// length of a file name.
fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for part in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if part[0].is_ascii_digit() {
            key.resize(key.len() + 255usize.saturating_sub(part.len()), b'0');
        }
        key.extend(part);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_read_in_natural_order() {
        let folder = tempfile::tempdir().unwrap();
        let create = |name: &str| std::fs::write(folder.path().join(name), "").unwrap();
        [".DS_Store", "Thumbs.db", "desktop.ini"].into_iter().for_each(create);
        let message = files_in_natural_order(folder.path()).unwrap_err().to_string();
        assert!(message.contains("no pattern files"), "{message}");
        let names = ["a.rle", "w.rle", "w2.rle", "W3.rle", "w009.rle", "w10-2.rle", "w10-11.rle"];
        names.into_iter().for_each(create);
        let expected = names.map(|name| folder.path().join(name));
        assert_eq!(files_in_natural_order(folder.path()).unwrap(), expected);
    }
}
