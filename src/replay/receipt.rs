//! Tells the arrays that soupstat exported from a user's own.
//!
//! An array has numpy's very bytes, and so no room for a signature. A hidden file beside it, its
//! receipt, holds its checksum instead. An array without a matching receipt is never replaced.

use std::path::{Path, PathBuf};

use soupstat_message::{Result, SIGNATURE, Stop};

use crate::checksum::Checksum;
use crate::system::disk::{self, Draft};

fn path_beside(array: &Path) -> PathBuf {
    array.with_file_name(format!(".{}.soupstat", array.file_name().unwrap_or_default().display()))
}

fn text(Checksum { bytes, crc32 }: Checksum) -> String {
    format!("{SIGNATURE}: an array of {bytes} bytes, checksum {crc32:08x}\n")
}

pub(super) fn write(array: &Path, checksum: Checksum) -> Result<()> {
    Draft::beside_users_files(&path_beside(array))?.finish_with(text(checksum).as_bytes())
}

/// Fails if `array` holds something that soupstat did not write, or that was changed since.
pub(super) fn check_replaceable(array: &Path, stop: &dyn Stop) -> Result<()> {
    // Arrays up to version 0.3 have the signature in their headers.
    if !disk::is_foreign(array)? {
        return Ok(());
    }
    if array.is_file()
        && let Some(receipt) = disk::head(&path_beside(array))?
        && let Some(checksum) = Checksum::of_file(array, u64::MAX, stop)?
        && receipt == text(checksum).as_bytes()
    {
        return Ok(());
    }
    Err(disk::not_ours(array))
}
