//! From the bytes of a file to its text: the limit of length, gzip and encodings.

use std::io::Read;

use soupstat_message::{Explain, Result, refuse};

/// The most bytes in a pattern or experiment file, after unzipping.
pub const FILE_BYTES: u64 = 128 << 20;

/// Reads a source to its end. Fails if it is longer than [`FILE_BYTES`].
pub fn read_limited(source: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Err(cause) = source.take(FILE_BYTES + 1).read_to_end(&mut bytes) {
        refuse!("cannot be read: {cause}");
    }
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}

/// Fails if a file of this length is too long to be read.
pub fn check_length(length: u64) -> Result<()> {
    if length > FILE_BYTES {
        refuse!("the file holds more than the limit of {} MiB", FILE_BYTES >> 20);
    }
    Ok(())
}

pub(crate) fn is_gzipped(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Unzips bytes if they are gzipped.
pub fn gunzip(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !is_gzipped(&bytes) {
        return Ok(bytes);
    }
    let unzipped = read_limited(&mut flate2::read::MultiGzDecoder::new(&bytes[..]));
    unzipped.map_err(|error| error.within("unzipping"))
}

/// Turns bytes into text whose lines end in LF. They are UTF-8, unless a byte order mark says
/// UTF-16. An invalid byte becomes U+FFFD, so it does no harm in a comment.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        refuse!("this is not a text file; save it as plain text or CSV, in UTF-8");
    }
    // A doubled CR comes from writing CRLF in Windows text mode; Ctrl-Z ends a DOS file.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let mut text = text.to_owned();
    for line_end in ["\r\r\n", "\r\n", "\r"] {
        if text.contains(line_end) {
            text = text.replace(line_end, "\n");
        }
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let units = || "\u{feff}é\r\nb\rc\n".encode_utf16();
        for bytes in [
            b"\xef\xbb\xbf\xc3\xa9\r\nb\rc\n".to_vec(),
            b"\xc3\xa9\r\r\nb\nc\n\x1a".to_vec(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "é\nb\nc\n");
        }
    }

    #[test]
    fn an_invalid_byte_spoils_only_itself() {
        assert_eq!(decode(b"#C caf\xe9\no!").unwrap(), "#C caf\u{fffd}\no!");
    }
}
