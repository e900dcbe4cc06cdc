//! Keeps a stack's bytes in memory, in a temporary file or in a results folder. A stack's file is one
//! line of text, and then those bytes.

use std::env;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use soupstat_engine::life::{Size, words_per_row};
use soupstat_message::{
    IoContext, Never, Result, SIGNATURE, Stop, excerpt, flag, grouped, message, refuse,
};

use crate::checksum::Checksum;
use crate::limits;
use crate::stack::{Stack, Store, world_bytes};
use crate::system::disk::Draft;

/// A stack of more bytes than this goes to a temporary file. Unit tests use a lower limit.
const MEMORY_BYTES: usize = if cfg!(test) { 1 << 10 } else { 16 << 20 };
/// The bytes that are copied at once when a stack is saved.
const COPIED_BYTES: usize = 1 << 20;

fn first_line() -> String {
    format!("{SIGNATURE}: starting worlds\n")
}

fn file_name(checksum: u32) -> String {
    format!("worlds-{checksum:08x}.bin")
}

impl Stack {
    /// Refers to the stack that prints as `identity` and was saved in `folder`, without opening it.
    pub(crate) fn saved_in(folder: &Path, identity: &str) -> Result<Self> {
        let parse = || {
            let (count, rest) = identity.split_once(" of ")?;
            let (size, checksum) = rest.split_once(", checksum ")?;
            let (width, height) = size.split_once('x')?;
            let size = Size::new(width.parse().ok()?, height.parse().ok()?).ok()?;
            let count = count.parse().ok().filter(|count| (1..=limits::RUNS).contains(count))?;
            Some((size, count, u32::from_str_radix(checksum, 16).ok()?))
        };
        let Some((size, count, checksum)) = parse() else {
            refuse!("\"{}\" is not as soupstat wrote it; undo the edit", excerpt(identity));
        };
        let bytes = count * world_bytes(size) as u64;
        let store = Box::new(Saved::new(folder, Checksum { bytes, crc32: checksum }));
        Ok(Self { size, count, checksum, store })
    }

    pub(crate) fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join(file_name(self.checksum))
    }

    /// Saves the stack in a folder, unless the folder already has an intact copy.
    pub(crate) fn save_in(&self, folder: &Path, stop: &dyn Stop) -> Result<()> {
        let path = self.path_in(folder);
        match Saved::new(folder, Checksum { bytes: self.bytes(), crc32: self.checksum }).open(stop)
        {
            Err(error) if !error.is_stop() => {}
            other => return other.map(drop),
        }
        let mut draft = Draft::beside_users_files(&path)?;
        draft.write_all(first_line().as_bytes()).trying_to("write", &path)?;
        let mut buffer = vec![0; COPIED_BYTES];
        for offset in (0..self.bytes()).step_by(COPIED_BYTES) {
            let part = &mut buffer[..(self.bytes() - offset).min(COPIED_BYTES as u64) as usize];
            stop.check()?;
            self.store.read(offset, part)?;
            draft.write_all(part).trying_to("write", &path)?;
        }
        draft.finish()
    }
}

impl Store for Vec<u8> {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        bytes.copy_from_slice(&self[offset as usize..][..bytes.len()]);
        Ok(())
    }
}

#[derive(Debug)]
struct Temporary(File);

impl Store for Temporary {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let name = Path::new("the temporary copy of the worlds");
        read_at(&self.0, first_line().len() as u64 + offset, bytes).trying_to("read", name)
    }
}

/// A file in a folder. It is opened and checked only when a world is needed, so that the folder's
/// results can be read without it.
#[derive(Debug)]
struct Saved {
    path: PathBuf,
    checksum: Checksum,
    file: OnceLock<File>,
}

impl Store for Saved {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let offset = first_line().len() as u64 + offset;
        read_at(self.opened(&Never)?, offset, bytes).trying_to("read", &self.path)
    }

    fn check(&self, stop: &dyn Stop) -> Result<()> {
        self.opened(stop).map(drop)
    }
}

impl Saved {
    fn new(folder: &Path, checksum: Checksum) -> Self {
        Self { path: folder.join(file_name(checksum.crc32)), checksum, file: OnceLock::new() }
    }

    fn opened(&self, stop: &dyn Stop) -> Result<&File> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        let file = self.open(stop)?;
        // Windows may refuse to replace or remove a file that is open. A job does both to a folder's
        // worlds, and results that were loaded from there can outlive it.
        let file = if cfg!(windows) { copy_of(file, &self.path, stop)? } else { file };
        Ok(self.file.get_or_init(|| file))
    }

    /// Opens the file. Fails unless its length and checksum are those of the stack.
    fn open(&self, stop: &dyn Stop) -> Result<File> {
        let path = &self.path;
        let remedy = message!("give the worlds again with {}", flag("worlds"));
        if !path.exists() {
            refuse!(message!("{} is missing; {}", path.display(), remedy));
        }
        let mut file = File::open(path).trying_to("read", path)?;
        file.seek(SeekFrom::Start(first_line().len() as u64)).trying_to("read", path)?;
        let found = Checksum::of(&mut file, path, stop)?;
        if found != self.checksum {
            refuse!(message!("{} is damaged; delete it, and {}", path.display(), remedy));
        }
        Ok(file)
    }
}

/// Copies a saved stack to a temporary file, and closes the original.
fn copy_of(mut original: File, path: &Path, stop: &dyn Stop) -> Result<File> {
    let place = env::temp_dir();
    let mut copy = tempfile::tempfile().trying_to("write a copy of the worlds to", &place)?;
    original.rewind().trying_to("read", path)?;
    loop {
        stop.check()?;
        let copied = io::copy(&mut (&original).take(COPIED_BYTES as u64), &mut copy);
        if copied.trying_to("write a copy of the worlds to", &place)? == 0 {
            return Ok(copy);
        }
    }
}

/// Reads at an offset without using the file's position, which forked processes share. Nor does it
/// take a lock, which a process that was forked during a read would wait for in vain.
#[cfg(unix)]
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    // Threads share the file's position, so they take turns.
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

/// Builds a stack, world by world.
#[derive(Default)]
pub(crate) struct StackWriter {
    size: Option<Size>,
    count: u64,
    hasher: crc32fast::Hasher,
    bytes: Vec<u8>,
    file: Option<BufWriter<File>>,
}

impl StackWriter {
    /// A [`Stacker`](crate::stack::Stacker).
    pub(super) fn stack(size: Size, worlds: &mut dyn Iterator<Item = Vec<u64>>) -> Result<Stack> {
        let mut writer = Self::default();
        for rows in worlds {
            writer.add(size, &rows)?;
        }
        writer.finish()
    }

    /// Adds a world, as its rows one after the other. All must have the same size.
    pub(crate) fn add(&mut self, size: Size, rows: &[u64]) -> Result<()> {
        debug_assert_eq!(rows.len(), words_per_row(size) * size.height() as usize);
        let first = *self.size.get_or_insert(size);
        if size != first {
            refuse!(
                "world {} is {size}, and those before it are {first}; all must have one size",
                self.count
            );
        } else if self.count == limits::RUNS {
            refuse!("there are more worlds than the limit of {} runs", grouped(limits::RUNS));
        }
        self.count += 1;
        let start = self.bytes.len();
        self.bytes.resize(start + 8 * rows.len(), 0);
        for (bytes, word) in self.bytes[start..].as_chunks_mut().0.iter_mut().zip(rows) {
            *bytes = word.to_le_bytes();
        }
        self.hasher.update(&self.bytes[start..]);
        if self.file.is_some() || self.bytes.len() > MEMORY_BYTES {
            self.spill().trying_to("write a copy of the worlds to", &env::temp_dir())?;
        }
        Ok(())
    }

    /// Moves the bytes in memory to the temporary file, which is created on first use.
    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let file = none.insert(BufWriter::with_capacity(1 << 18, tempfile::tempfile()?));
                file.write_all(first_line().as_bytes())?;
                file
            }
        };
        file.write_all(&std::mem::take(&mut self.bytes))
    }

    pub(crate) fn finish(self) -> Result<Stack> {
        let Some(size) = self.size else { refuse!("there are no worlds; give at least one") };
        let store: Box<dyn Store> = match self.file {
            None => Box::new(self.bytes),
            Some(file) => {
                let file = file.into_inner().map_err(io::IntoInnerError::into_error);
                let file = file.trying_to("write a copy of the worlds to", &env::temp_dir())?;
                Box::new(Temporary(file))
            }
        };
        Ok(Stack { size, count: self.count, checksum: self.hasher.finalize(), store })
    }
}

#[cfg(test)]
mod tests {
    use soupstat_engine::life::StartingWorlds;

    use super::*;

    #[test]
    fn worlds_come_back_from_memory_from_a_temporary_file_and_from_a_folder() {
        for count in [3, 500] {
            let mut writer = StackWriter::default();
            (0..count).for_each(|i| writer.add(Size::new(20, 2).unwrap(), &[i, 7]).unwrap());
            let stack = writer.finish().unwrap();
            assert_eq!(format!("{:?}", stack.store).starts_with("Temporary"), count == 500);

            let folder = tempfile::tempdir().unwrap();
            let saved = || Stack::saved_in(folder.path(), &stack.to_string()).unwrap();
            assert!(saved().check(&Never).unwrap_err().to_string().contains("missing"));
            stack.save_in(folder.path(), &Never).unwrap();
            for stack in [&stack, &saved()] {
                assert_eq!(stack.world(count - 2).unwrap(), [count - 2, 7]);
                assert!(stack.world(count).is_err());
            }
            let path = stack.path_in(folder.path());
            let copy = copy_of(File::open(&path).unwrap(), &path, &Never);
            let copy = Stack { store: Box::new(Temporary(copy.unwrap())), ..saved() };
            assert_eq!(copy.world(count - 1).unwrap(), [count - 1, 7]);
            std::fs::write(stack.path_in(folder.path()), first_line()).unwrap();
            assert!(saved().check(&Never).unwrap_err().to_string().contains("damaged"));
        }
    }
}
