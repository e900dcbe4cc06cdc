//! The user's own starting worlds, all of one size (a stack), which need not fit in memory.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use soupstat_engine::life::{Size, StartingWorlds, words_per_row};
use soupstat_message::{Result, Stop, refuse};

/// Keeps the bytes of a stack, which are the worlds' rows: ⌈width/64⌉ little-endian words each, with
/// bit i of word j for the cell at x = 64j + i.
pub(crate) trait Store: fmt::Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()>;

    /// Fails if the bytes cannot be read.
    fn check(&self, _: &dyn Stop) -> Result<()> {
        Ok(())
    }
}

/// Makes a stack of some worlds of one size, each given as its rows one after the other.
pub(crate) type Stacker = fn(Size, &mut dyn Iterator<Item = Vec<u64>>) -> Result<Stack>;

/// Starting worlds of one size. A stack prints as its identity, which experiment files store:
/// `1000 of 100x100, checksum 0a1b2c3d`.
#[derive(Debug)]
pub(crate) struct Stack {
    pub(crate) size: Size,
    pub(crate) count: u64,
    pub(crate) checksum: u32,
    pub(crate) store: Box<dyn Store>,
}

pub(crate) fn world_bytes(size: Size) -> usize {
    8 * words_per_row(size) * size.height() as usize
}

impl Stack {
    pub(crate) fn bytes(&self) -> u64 {
        self.count * world_bytes(self.size) as u64
    }

    /// Fails if the worlds cannot be read.
    pub(crate) fn check(&self, stop: &dyn Stop) -> Result<()> {
        self.store.check(stop)
    }
}

impl StartingWorlds for Stack {
    fn size(&self) -> Size {
        self.size
    }

    fn world(&self, index: u64) -> Result<Vec<u64>> {
        if index >= self.count {
            refuse!("there is no world {index}; they are numbered from 0 to {}", self.count - 1);
        }
        let mut bytes = vec![0; world_bytes(self.size)];
        self.store.read(index * bytes.len() as u64, &mut bytes)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    }
}

impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}, checksum {:08x}", self.count, self.size, self.checksum)
    }
}
