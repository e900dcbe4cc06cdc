//! Encodes and decodes saved runs with postcard.
//!
//! Postcard's own ways of reading and writing bytes are inlined into the code for every field, which
//! is slow to compile. The two here do the same, but are never inlined.

use std::io::{self, Write};

use postcard::{Deserializer, Error, Result, de_flavors, ser_flavors};
use serde::{Deserialize, Serialize};

pub(crate) fn encode(value: &impl Serialize, to: &mut dyn Write) -> io::Result<()> {
    postcard::serialize_with_flavor(value, Output(to)).map_err(io::Error::other)
}

/// Decodes a value from the start of `bytes`, and gives it with the bytes that are left.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, &'a [u8])> {
    let mut deserializer = Deserializer::from_flavor(Input(bytes));
    let value = T::deserialize(&mut deserializer).ok()?;
    Some((value, deserializer.finalize().ok()?))
}

struct Output<'a>(&'a mut dyn Write);

impl ser_flavors::Flavor for Output<'_> {
    type Output = ();

    #[inline(never)]
    fn try_push(&mut self, byte: u8) -> Result<()> {
        self.try_extend(&[byte])
    }

    #[inline(never)]
    fn try_extend(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(|_| Error::SerializeBufferFull)
    }

    fn finalize(self) -> Result<()> {
        self.0.flush().map_err(|_| Error::SerializeBufferFull)
    }
}

/// The bytes that are not yet decoded.
struct Input<'a>(&'a [u8]);

impl<'a> de_flavors::Flavor<'a> for Input<'a> {
    type Remainder = &'a [u8];
    type Source = &'a [u8];

    #[inline(never)]
    fn pop(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or(Error::DeserializeUnexpectedEnd)
    }

    #[inline(never)]
    fn try_take_n(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(Error::DeserializeUnexpectedEnd)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }

    fn finalize(self) -> Result<&'a [u8]> {
        Ok(self.0)
    }
}
