//! The header that Netpbm's bitmaps and its grey and coloured pictures share.

/// The start of a file in one of Netpbm's formats, such as `P4 30 20`.
pub(crate) struct Netpbm<'a> {
    /// The digit after the `P`.
    pub(crate) kind: u8,
    pub(crate) width: u64,
    pub(crate) height: u64,
    /// All that follows the height.
    pub(crate) rest: &'a [u8],
}

impl<'a> Netpbm<'a> {
    pub(crate) fn of(bytes: &'a [u8]) -> Option<Self> {
        let [b'P', kind @ b'1'..=b'6', rest @ ..] = bytes else { return None };
        let (width, rest) = Self::side(rest)?;
        let (height, rest) = Self::side(rest)?;
        Some(Self { kind: *kind, width, height, rest })
    }

    /// Reads a number that comes after white space or comments, and returns what follows it too.
    fn side(bytes: &[u8]) -> Option<(u64, &[u8])> {
        let mut rest = bytes.trim_ascii_start();
        while rest.starts_with(b"#") {
            rest = rest[rest.iter().position(|byte| b"\r\n".contains(byte))?..].trim_ascii_start();
        }
        let is_apart = rest.len() < bytes.len();
        let (digits, rest) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
        let side = str::from_utf8(digits).ok()?.parse().ok()?;
        is_apart.then_some((side, rest))
    }
}
