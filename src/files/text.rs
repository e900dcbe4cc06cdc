//! Reading a whole file, as bytes or as text.

use std::fs::File;
use std::path::Path;

use soupstat_message::{Explain, IoContext, Result};
use soupstat_pattern::bytes::{check_length, decode, gunzip, read_limited};

/// Reads a text file in any common encoding, gzipped or not.
pub(crate) fn read_file(path: &Path) -> Result<String> {
    let text = gunzip(read_bytes(path)?).and_then(|bytes| decode(&bytes));
    text.map_err(|error| error.within(path.display()))
}

/// Reads a file. Fails if it is longer than a pattern or experiment file may be.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut file = File::open(path).trying_to("read", path)?;
    let length = file.metadata().trying_to("read", path)?.len();
    let bytes = check_length(length).and_then(|()| read_limited(&mut file));
    bytes.map_err(|error| error.within(path.display()))
}
