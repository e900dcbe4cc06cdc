//! The start of a `.npy` file: a magic word, a version, a length, and a Python dict such as
//! `{'descr': '|b1', 'fortran_order': False, 'shape': (5, 100, 100), }`.

use std::io::{self, Read};

use soupstat_engine::life::{Size, checked_size};
use soupstat_message::{Error, Result, excerpt, input_error, refuse, system_error};

use super::bits::ValueType;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// A longer dict counts as damaged, since a plain array needs a far shorter one.
const MAX_DICT_BYTES: u32 = 1 << 20;
/// An image has red, green, blue and opacity at most.
const MOST_CHANNELS: u64 = 4;

pub(super) struct Header {
    pub(super) value_type: ValueType,
    /// Whether the first index changes fastest, so that the worlds lie interleaved.
    pub(super) is_fortran: bool,
    pub(super) worlds: u64,
    pub(super) size: Size,
    /// What to say if the array looks like an image with colour channels.
    pub(super) channels_note: Option<String>,
    /// The bytes before the first cell.
    pub(super) length: u64,
}

pub(super) fn unreadable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => input_error("the file is cut off"),
        _ if cause.raw_os_error().is_some() => system_error(format!("cannot be read: {cause}")),
        _ => input_error(format!("the file is damaged: {cause}")),
    }
}

/// Reads `count` bytes, or fewer if the input ends before.
pub(super) fn first_bytes(input: &mut dyn Read, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(count).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

impl Header {
    pub(super) fn read(input: &mut dyn Read) -> Result<Self> {
        let start = first_bytes(input, 8)?;
        if start.starts_with(&[0x80]) {
            refuse!(
                "this is a pickle, which soupstat does not load; write the array with numpy.save"
            );
        }
        if !start.starts_with(MAGIC) {
            refuse!("this is not a numpy array; write one with numpy.save or numpy.savez");
        }
        let length_bytes = match start.get(MAGIC.len()) {
            Some(1) | None => 2,
            Some(2 | 3) => 4,
            Some(version) => refuse!("this is version {version} of .npy; soupstat reads 1 to 3"),
        };
        let mut length = [0; 4];
        input.read_exact(&mut length[..length_bytes]).map_err(unreadable)?;
        let length = u32::from_le_bytes(length);
        if length > MAX_DICT_BYTES {
            return Err(damaged());
        }
        let mut dict = vec![0; length as usize];
        input.read_exact(&mut dict).map_err(unreadable)?;
        let dict = String::from_utf8_lossy(&dict).replace('"', "'").replace(' ', "");

        let value_type = value_type(value_of("descr", &dict)?)?;
        let is_fortran = match value_of("fortran_order", &dict)? {
            order if order.starts_with("True") => true,
            order if order.starts_with("False") => false,
            _ => return Err(damaged()),
        };
        let sides = sides(value_of("shape", &dict)?)?;
        let (worlds, size) = shape(&sides)?;
        let channels_note = channels_note(&sides);
        let length = (start.len() + length_bytes) as u64 + u64::from(length);
        Ok(Self { value_type, is_fortran, worlds, size, channels_note, length })
    }

    /// Fails unless the file is exactly as long as the header says.
    pub(super) fn check_length(&self, file_bytes: u64) -> Result<()> {
        let world_bytes = self.size.cells() * self.value_type.bytes as u64;
        let needed = world_bytes.saturating_mul(self.worlds).saturating_add(self.length);
        if file_bytes < needed {
            refuse!("the file is cut off: it has {file_bytes} of {needed} bytes");
        }
        if file_bytes > needed {
            refuse!(
                "{} bytes follow the array; if they are more arrays, join all with numpy.stack",
                file_bytes - needed
            );
        }
        Ok(())
    }
}

fn damaged() -> Error {
    input_error("the array's header is damaged")
}

/// Returns the rest of the dict, starting at the value of `key`.
fn value_of<'a>(key: &str, dict: &'a str) -> Result<&'a str> {
    dict.split_once(&format!("'{key}':")).map(|(_, value)| value).ok_or_else(damaged)
}

fn value_type(value: &str) -> Result<ValueType> {
    let remedy = "save booleans, integers or floats, as array.astype(bool) gives them";
    let Some((name, _)) = value.strip_prefix('\'').and_then(|rest| rest.split_once('\'')) else {
        refuse!("the array holds records; {remedy}");
    };
    let code = name.trim_start_matches(['<', '>', '|', '=']);
    let bytes = match code {
        "b1" | "i1" | "u1" => 1,
        "i2" | "u2" | "f2" => 2,
        "i4" | "u4" | "f4" => 4,
        "i8" | "u8" | "f8" => 8,
        _ if code.starts_with('O') => {
            refuse!("the array holds pickled objects, which soupstat does not load; {remedy}")
        }
        _ => refuse!("the array holds values of type {}; {remedy}", excerpt(name)),
    };
    Ok(ValueType {
        bytes,
        is_bool: code == "b1",
        is_float: code.starts_with('f'),
        is_big_endian: name.starts_with('>'),
    })
}

fn sides(value: &str) -> Result<Vec<u64>> {
    let tuple = value.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (tuple, _) = tuple.ok_or_else(damaged)?;
    // Python 2 wrote 100L.
    let side = |side: &str| side.trim_end_matches('L').parse().map_err(|_| damaged());
    tuple.split_terminator(',').map(side).collect()
}

/// Writes a shape as Python does, without the brackets.
fn tuple(sides: &[u64]) -> String {
    let comma = if sides.len() == 1 { "," } else { "" };
    sides.iter().map(u64::to_string).collect::<Vec<_>>().join(", ") + comma
}

/// Reads the array's shape as the number of worlds and their size.
fn shape(sides: &[u64]) -> Result<(u64, Size)> {
    let shape = excerpt(&tuple(sides));
    match *sides {
        _ if sides.contains(&0) => refuse!("the array is empty: its shape is ({shape})"),
        [height, width] => Ok((1, checked_size(width, height)?)),
        [worlds, height, width] => Ok((worlds, checked_size(width, height)?)),
        _ => refuse!(
            "the array's shape is ({shape}); expected 2 or 3 dimensions, \
             (height, width) or (worlds, height, width){}",
            channels_note(sides).map_or(String::new(), |note| format!(". Here {note}"))
        ),
    }
}

/// Whether a world of this size could instead be a row of an image, with each pixel's colour
/// channels side by side. A tiny world, such as 3x3, is not taken for one.
pub fn may_be_pixels(width: u64, height: u64) -> bool {
    (1..=MOST_CHANNELS).contains(&width) && height > MOST_CHANNELS
}

/// Says how to drop an axis that looks like the colour channels of an image, or of a batch of
/// images.
fn channels_note(sides: &[u64]) -> Option<String> {
    let (axis, index) = match *sides {
        [_, height, width] | [_, _, height, width] if may_be_pixels(width, height) => {
            ("last", "...,")
        }
        [_, _, _, 1] => ("last", "...,"),
        [_, 1 | 3 | 4, _, _] => ("second", ":,"),
        _ => return None,
    };
    Some(format!(
        "the {axis} axis of the shape ({}) looks like colour channels; \
         if so, drop it with array[{index} 0]",
        tuple(sides)
    ))
}

/// Makes the header for booleans in C order, byte for byte as numpy does. Readers in other languages
/// accept little else.
pub fn npy_header(shape: &[u64]) -> Vec<u8> {
    let dict = format!("{{'descr': '|b1', 'fortran_order': False, 'shape': ({}), }}", tuple(shape));
    // numpy leaves room for the first side to grow to 21 digits. At least one more space and a line
    // end then bring the cells to a multiple of 64 bytes.
    let room = 21 - shape[0].to_string().len();
    let before_dict = MAGIC.len() + 4;
    let length = (before_dict + dict.len() + room + 2).next_multiple_of(64) - before_dict;
    let padded = format!("{dict:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
