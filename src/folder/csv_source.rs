//! The bytes of a table's CSV, which any number of readers can read, each from its own place.

use std::fs::{File, Metadata};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use soupstat_message::{IoContext, Result, system_error};

use crate::table::{CsvReader, ReadAndSeek, Table};

/// The most files that stay open, in all. macOS lets a process open only 256.
const MAX_HELD: usize = 100;
static HELD: AtomicUsize = AtomicUsize::new(0);

/// A CSV as it was at one moment, even if another process then replaces its file.
#[derive(Clone)]
pub(crate) struct CsvSource {
    /// The name that errors give the table.
    pub(crate) path: PathBuf,
    pub(crate) length: u64,
    bytes: Bytes,
}

#[derive(Clone)]
enum Bytes {
    /// An open file keeps its contents when another one takes its name.
    Held(Arc<HeldFile>),
    /// A file that is opened for each reader, and must still have this time of its last change.
    Closed(PathBuf, Option<SystemTime>),
    Memory(Arc<[u8]>),
}

impl CsvSource {
    /// The table that is called `path`, and for now lies at `place`.
    pub(crate) fn open(path: &Path, place: &Path) -> io::Result<Self> {
        let file = File::open(place)?;
        let metadata = file.metadata()?;
        let bytes = if HELD.load(Relaxed) < MAX_HELD {
            HELD.fetch_add(1, Relaxed);
            Bytes::Held(Arc::new(HeldFile(Mutex::new(file))))
        } else {
            Bytes::Closed(place.into(), metadata.modified().ok())
        };
        Ok(Self { path: path.into(), length: metadata.len(), bytes })
    }

    pub(crate) fn in_memory(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), length: bytes.len() as u64, bytes: Bytes::Memory(bytes.into()) }
    }

    /// A reader at the start of the table.
    pub(crate) fn reader(&self) -> Result<Box<dyn ReadAndSeek>> {
        Ok(match &self.bytes {
            Bytes::Held(file) => Box::new(HeldReader { file: file.clone(), position: 0 }),
            Bytes::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Bytes::Closed(place, time) => {
                let file = File::open(place).trying_to("read", place)?;
                let is_same =
                    |now: Metadata| (now.len(), now.modified().ok()) == (self.length, *time);
                if !file.metadata().is_ok_and(is_same) {
                    let path = self.path.display();
                    return Err(system_error(format!(
                        "{path} was replaced while it was read; try again"
                    )));
                }
                Box::new(file)
            }
        })
    }
}

impl CsvReader {
    /// Does [`CsvReader::new`] for a file.
    pub(crate) fn open(path: &Path, known: &Table) -> Result<Self> {
        Self::new(path, Box::new(File::open(path).trying_to("read", path)?), known)
    }

    /// Does [`CsvReader::new`] for a source.
    pub(crate) fn of(source: &CsvSource, known: &Table) -> Result<Self> {
        Self::new(&source.path, source.reader()?, known)
    }
}

struct HeldFile(Mutex<File>);

impl Drop for HeldFile {
    fn drop(&mut self) {
        HELD.fetch_sub(1, Relaxed);
    }
}

/// All readers of a held file share the file's own position, so each sets it before every use.
struct HeldReader {
    file: Arc<HeldFile>,
    position: u64,
}

impl HeldReader {
    fn with_file<T>(&self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        action(&mut file)
    }
}

impl Read for HeldReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.with_file(|file| file.read(buffer))?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for HeldReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            _ => self.with_file(|file| file.seek(to))?,
        };
        Ok(self.position)
    }
}
