//! `sums.bin`, which holds the exact sums behind the tables. It has a heading line, then a record
//! for each combination of settings (condition) that has runs. A record is two little-endian u64
//! lengths, followed by an [`Extent`] and the sums (a tally) of those lengths, in postcard.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use soupstat_message::{Error, IoContext, Result, Stop, input_error};

use super::extent::Extent;
use super::layout::Stored;
use super::{format1, state_file};
use crate::experiment::Experiment;
use crate::experiment::FORMAT;
use crate::measure::{Put, Tally};
use crate::results::rows;
use crate::table::{TableName, write_rows};

/// Format 3 has the records of format 2. Its number tells that none of them is outdated.
pub(crate) const HEADING: &str = "soupstat sums 3\n";
const HEADINGS: [&str; FORMAT as usize] = [format1::SUMS_HEADING, "soupstat sums 2\n", HEADING];

/// Encodes one condition's record.
pub(crate) fn encode(extent: &Extent, tally: &Tally, stop: &dyn Stop, put: Put) -> Result<()> {
    let extent = state_file::encoded(extent)?;
    let head = |tally_bytes: usize| {
        let lengths = [extent.len(), tally_bytes].map(|length| (length as u64).to_le_bytes());
        Ok([lengths.as_flattened(), &extent].concat())
    };
    tally.encode_after(&head, stop, put)
}

/// A condition's extent, and its tally, still encoded.
#[derive(Clone, Debug)]
pub(crate) struct SumsRecord {
    pub(crate) extent: Extent,
    pub(crate) is_format_1: bool,
    pub(crate) tally: Vec<u8>,
}

impl SumsRecord {
    pub(crate) fn condition(&self) -> usize {
        self.extent.condition
    }

    /// Decodes the tally into `empty`. `path` is the file that an error names.
    pub(crate) fn decode(&self, empty: Tally, path: &Path) -> Result<Tally> {
        let tally = if self.is_format_1 {
            format1::tally(&self.tally, self.extent.first_run, empty)
        } else {
            empty.decode(&self.tally)
        };
        tally.ok_or_else(|| damaged(path))
    }
}

fn damaged(path: &Path) -> Error {
    input_error(format!("{} is damaged", path.display()))
}

/// Reads the records of a `sums.bin` of any format, in order. The reader verifies no checksum.
#[derive(Debug)]
pub(crate) struct SumsReader {
    pub(crate) path: PathBuf,
    pub(crate) format: u64,
    file: Option<BufReader<File>>,
    position: u64,
    end: u64,
}

impl SumsReader {
    /// Opens the file, and ignores whatever follows its first `length` bytes.
    pub(crate) fn open(path: PathBuf, length: u64) -> Result<Self> {
        let mut file = BufReader::new(File::open(&path).trying_to("read", &path)?);
        let mut heading = Vec::new();
        let position = file.read_until(b'\n', &mut heading).trying_to("read", &path)? as u64;
        let end = length.min(file.get_ref().metadata().trying_to("read", &path)?.len());
        let known = (1..).zip(HEADINGS).find(|(_, known)| heading == known.as_bytes());
        let (format, _) = known.ok_or_else(|| damaged(&path))?;
        Ok(Self { path, format, file: Some(file), position, end })
    }

    /// Closes the file until it is next read, so that thousands of shards can be merged.
    pub(crate) fn release(&mut self) {
        self.file = None;
    }

    /// Where the next record begins.
    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    pub(crate) fn go_to(&mut self, position: u64) {
        if position != self.position {
            self.release();
            self.position = position;
        }
    }

    pub(crate) fn next(&mut self) -> Result<Option<SumsRecord>> {
        if self.position >= self.end {
            return Ok(None);
        }
        self.read_record().map(Some).trying_to("read", &self.path)
    }

    fn read_record(&mut self) -> io::Result<SumsRecord> {
        let is_format_1 = self.format == 1;
        let (extent, tally) = if is_format_1 {
            let [fields @ .., length] = self.read_numbers::<6>()?;
            let tally = self.read_bytes(length)?;
            (format1::extent(fields, &tally), tally)
        } else {
            let [extent, tally] = self.read_numbers()?;
            (postcard::from_bytes(&self.read_bytes(extent)?).ok(), self.read_bytes(tally)?)
        };
        Ok(SumsRecord { extent: extent.ok_or(io::ErrorKind::InvalidData)?, is_format_1, tally })
    }

    fn read_numbers<const N: usize>(&mut self) -> io::Result<[u64; N]> {
        let bytes = self.read_bytes(8 * N as u64)?;
        Ok(std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index])))
    }

    fn read_bytes(&mut self, length: u64) -> io::Result<Vec<u8>> {
        if length > self.end - self.position {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let file = match &mut self.file {
            Some(file) => file,
            closed => {
                let mut file = File::open(&self.path)?;
                file.seek(SeekFrom::Start(self.position))?;
                closed.insert(BufReader::new(file))
            }
        };
        let mut bytes = vec![0; length as usize];
        file.read_exact(&mut bytes)?;
        self.position += length;
        Ok(bytes)
    }
}

/// Makes the rows of the `wanted` tables from a folder's sums, and hands them to `take` as CSV.
pub(super) fn rows_of_sums(
    experiment: &Experiment,
    wanted: &[TableName],
    folder: &Path,
    stop: &dyn Stop,
    take: &mut dyn FnMut(TableName, &[u8]) -> Result<()>,
) -> Result<()> {
    let (mut sums, mut lines) =
        (SumsReader::open(Stored::Sums.path(folder), u64::MAX)?, Vec::new());
    while let Some(record) = sums.next()? {
        let condition = record.condition();
        let tally = record.decode(experiment.tally(condition), &sums.path)?;
        for (name, _) in tally.tables().filter(|(name, _)| wanted.contains(name)) {
            for chunk in rows::of_table(experiment, condition, &tally, name) {
                stop.check()?;
                lines.clear();
                write_rows(&chunk, &mut lines);
                take(name, &lines)?;
            }
        }
    }
    Ok(())
}
