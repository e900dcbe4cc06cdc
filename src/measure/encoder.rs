//! Encodes sums in postcard, a piece at a time. Saving large sums thus needs no copy of them, and
//! can be given up after a stop.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use soupstat_message::{Error, Result, Stop, system_error};

/// The size of a piece. Whatever is smaller is encoded even after a stop.
pub(crate) const PIECE_BYTES: usize = 1 << 20;

/// Takes the next piece of the bytes.
pub(crate) type Put<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

pub(crate) struct Encoder<'a> {
    piece: Vec<u8>,
    stop: &'a dyn Stop,
    put: Put<'a>,
    /// The error that ended the encoding, which postcard's own errors cannot carry.
    failure: Option<Error>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(stop: &'a dyn Stop, put: Put<'a>) -> Self {
        Self { piece: Vec::new(), stop, put, failure: None }
    }

    pub(crate) fn add(&mut self, value: &impl Serialize) -> Result<()> {
        postcard::serialize_with_flavor(value, &mut *self)
            .map_err(|cause| self.failure.take().unwrap_or(system_error(cause.to_string())))
    }

    /// Hands over the last piece.
    pub(crate) fn finish(self) -> Result<()> {
        (self.put)(&self.piece)
    }

    #[cold]
    fn hand_over(&mut self) -> postcard::Result<()> {
        self.failure = self.stop.check().and_then(|()| (self.put)(&self.piece)).err();
        self.piece.clear();
        if self.failure.is_some() { Err(postcard::Error::SerializeBufferFull) } else { Ok(()) }
    }
}

impl Flavor for &mut Encoder<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.piece.push(byte);
        if self.piece.len() < PIECE_BYTES { Ok(()) } else { self.hand_over() }
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use soupstat_message::Never;

    use super::*;

    #[test]
    fn pieces_are_bounded_and_a_stop_ends_only_a_large_encoding() {
        let encode = |numbers: &Vec<u32>, stop: &dyn Stop| {
            let mut pieces = Vec::new();
            let mut put = |piece: &[u8]| {
                pieces.push(piece.to_vec());
                Ok(())
            };
            let mut encoder = Encoder::new(stop, &mut put);
            encoder.add(numbers).and_then(|()| encoder.finish()).map(|()| pieces)
        };
        let (small, large) = (vec![7; 1000], (0..800_000).collect::<Vec<_>>());
        let pieces = encode(&large, &Never).unwrap();
        assert!(pieces.iter().all(|piece| piece.len() <= PIECE_BYTES));
        assert!(pieces.concat() == postcard::to_stdvec(&large).unwrap());
        assert!(encode(&large, &|| true).unwrap_err().is_stop());
        assert_eq!(encode(&small, &|| true).unwrap(), [postcard::to_stdvec(&small).unwrap()]);
    }
}
