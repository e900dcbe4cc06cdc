//! Small files of state: a line that names the kind and format, a body, and a CRC-32 of the line
//! and the body.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use soupstat_message::{IoContext, Result, system_error};

use crate::checksum::Checksum;
use crate::measure::Put;
use crate::system::disk::Draft;

/// A draft file, with the checksum of all that was written to it.
struct ChecksumWriter(Draft, Checksum);

impl Write for ChecksumWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.extend(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Replaces the file atomically.
pub(super) fn write(
    path: &Path,
    heading: &str,
    body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut file =
        BufWriter::with_capacity(1 << 16, ChecksumWriter(Draft::new(path)?, Checksum::default()));
    file.write_all(heading.as_bytes()).and_then(|()| body(&mut file)).trying_to("write", path)?;
    let file = file.into_inner().map_err(io::IntoInnerError::into_error);
    let ChecksumWriter(draft, checksum) = file.trying_to("write", path)?;
    draft.finish_with(&checksum.crc32.to_le_bytes())
}

/// Replaces the file atomically with the pieces that `body` puts. If `body` fails, as after a stop,
/// the old file stays.
pub(super) fn write_pieces(
    path: &Path,
    heading: &str,
    body: &dyn Fn(Put) -> Result<()>,
) -> Result<()> {
    let mut outcome = Ok(());
    let written = write(path, heading, |file| {
        outcome = body(&mut |piece| file.write_all(piece).trying_to("write", path));
        if outcome.is_ok() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
    });
    outcome.and(written)
}

/// A small value in postcard.
pub(super) fn encoded(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(|cause| system_error(cause.to_string()))
}

/// Reads the heading and the body. Returns `None` if the file is missing or damaged.
pub(super) fn read_whole(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let (rest, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(rest).to_le_bytes() == *checksum).then_some(())?;
    bytes.truncate(rest.len());
    Some(bytes)
}
