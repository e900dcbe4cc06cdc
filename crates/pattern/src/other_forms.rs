//! Recognises images and archives, which people take for patterns, and says what to do with them.

use soupstat_message::{Result, refuse};

use crate::netpbm::Netpbm;

/// Fails if a file that starts with `head` is an image, or is compressed in a way that no reader
/// knows. `name` is the file's path, for the line of Python.
pub(crate) fn refuse_images_and_archives(head: &[u8], name: &str) -> Result<()> {
    if is_image(head) {
        refuse!(
            "this is an image, and soupstat cannot know which colour is alive. If each pixel is a \
             cell and the dark ones are alive, this line of Python makes an array of it; for \
             light ones, write >= 128:\n  import numpy, PIL.Image; numpy.save(\"world.npy\", \
             numpy.array(PIL.Image.open({name:?}).convert(\"L\")) < 128)"
        );
    }
    let packer = match head {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "xz",
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => "bzip2",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "zstd",
        [b'7', b'z', 0xbc, 0xaf, ..] => "7-Zip",
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => "tar",
        _ => return Ok(()),
    };
    refuse!("this file is packed with {packer}, and soupstat reads only gzip; unpack it first")
}

fn is_image(head: &[u8]) -> bool {
    let starts: [&[u8]; 6] =
        [b"\x89PNG\r\n", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"II*\0", b"MM\0*"];
    let has = |at: usize, bytes: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    starts.iter().any(|start| has(0, start))
        || (has(0, b"BM") && has(6, &[0; 4]))
        || (has(0, b"RIFF") && has(8, b"WEBP"))
        || has(4, b"ftypheic")
        || has(4, b"ftypavif")
        || has(0, b"P7\nWIDTH")
        || matches!(Netpbm::of(head), Some(Netpbm { kind: b'2' | b'3' | b'5' | b'6', .. }))
}
