//! A checksum inside a chart's file, which tells whether anyone has changed the file since.
//!
//! The checksum is part of the comment that signs the file, so an editor that keeps the signature
//! keeps the checksum too.

use soupstat_message::SIGNATURE;

/// What stands between the signature and the checksum.
const LABEL: &str = ", checksum ";
const DIGITS: usize = 8;
/// In a PNG, this many bytes of the comment's chunk come before the signature: the length, the type
/// `tEXt`, and the keyword `Comment` with its zero.
const CHUNK_HEAD: usize = 4 + 4 + 8;
/// In a PNG, the chunk's own CRC follows the digits and depends on them.
const CHUNK_CRC: usize = 4;

/// Whether a file has a checksum.
pub fn is_sealed(file: &[u8]) -> bool {
    start_of_digits(file).is_some()
}

/// Whether a file has a checksum, and still matches it.
pub fn is_untouched(file: &[u8]) -> bool {
    start_of_digits(file).is_some_and(|start| {
        file.len() >= start + DIGITS + CHUNK_CRC
            && file[start..start + DIGITS] == *checksum(file, start).as_bytes()
    })
}

/// Adds the checksum to a text, such as an SVG, that has the signature in a comment.
pub fn seal_text(mut file: Vec<u8>) -> Vec<u8> {
    let start = make_room(&mut file);
    fill_in(&mut file, start);
    file
}

pub(crate) fn seal_png(mut file: Vec<u8>) -> Vec<u8> {
    let start = make_room(&mut file);
    let (chunk, end) = (start - LABEL.len() - SIGNATURE.len() - CHUNK_HEAD, start + DIGITS);
    file[chunk..chunk + 4].copy_from_slice(&((end - chunk - 8) as u32).to_be_bytes());
    fill_in(&mut file, start);
    let crc = crc32fast::hash(&file[chunk + 4..end]);
    file[end..end + CHUNK_CRC].copy_from_slice(&crc.to_be_bytes());
    file
}

fn end_of_signature(file: &[u8]) -> Option<usize> {
    let start = file.windows(SIGNATURE.len()).position(|bytes| bytes == SIGNATURE.as_bytes())?;
    Some(start + SIGNATURE.len())
}

fn start_of_digits(file: &[u8]) -> Option<usize> {
    let end = end_of_signature(file)?;
    file[end..].starts_with(LABEL.as_bytes()).then_some(end + LABEL.len())
}

/// Adds the label and blank digits to the signature, and returns where the digits start.
fn make_room(file: &mut Vec<u8>) -> usize {
    let end = end_of_signature(file).expect("every chart is signed");
    file.splice(end..end, LABEL.bytes().chain([b'0'; DIGITS]));
    end + LABEL.len()
}

fn fill_in(file: &mut [u8], start: usize) {
    let digits = checksum(file, start);
    file[start..start + DIGITS].copy_from_slice(digits.as_bytes());
}

/// The checksum of a file whose digits lie at `start`. It leaves out carriage returns, which git
/// adds to an SVG on Windows.
fn checksum(file: &[u8], start: usize) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for part in [&file[..start], &file[start + DIGITS + CHUNK_CRC..]] {
        part.split(|&byte| byte == b'\r').for_each(|piece| hasher.update(piece));
    }
    format!("{:08x}", hasher.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::png_file::{self, Packing};

    #[test]
    fn a_sealed_png_is_valid_and_shows_any_change() {
        let grey = (png::ColorType::Grayscale, png::BitDepth::Eight);
        let plain = png_file::encode((2, 1), grey, Some(300.0), Packing::Quick, &[0, 9]).unwrap();
        let sealed = seal_png(plain.clone());
        assert!(!is_sealed(&plain) && is_untouched(&sealed));

        // The decoder leaves out a comment whose chunk has a wrong CRC.
        let reader = png::Decoder::new(std::io::Cursor::new(&sealed)).read_info().unwrap();
        assert!(reader.info().uncompressed_latin1_text[0].text.contains(LABEL));
        let digits = start_of_digits(&sealed).unwrap();
        let chunk_crc = digits + DIGITS..digits + DIGITS + CHUNK_CRC;
        for place in (0..sealed.len()).filter(|place| !chunk_crc.contains(place)) {
            let mut changed = sealed.clone();
            changed[place] ^= 1;
            assert!(!is_untouched(&changed) && !is_untouched(&sealed[..place]), "{place}");
        }
    }
}
