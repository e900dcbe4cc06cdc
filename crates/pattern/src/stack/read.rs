//! Streams the worlds of a `.npy` or `.npz` file, gzipped or not.

use std::io::{self, BufReader, Cursor, Read, Seek};

use flate2::read::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, ZipArchive};
use soupstat_engine::life::{Cells, Size, words_per_row};
use soupstat_message::{Error, Explain, Result, excerpt, flag, input_error, message, refuse};

use super::bits::{Bits, Stray};
use super::header::{Header, MAGIC, first_bytes, unreadable};
use crate::bytes;
use crate::other_forms::refuse_images_and_archives;
use crate::worlds_in_rows::refuse_worlds_in_rows;

const ZIP_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// The first bytes of a file, by which its kind is told. They hold a table's header.
const HEAD_BYTES: u64 = 1 << 18;
const BUFFER_BYTES: usize = 1 << 16;
/// The most cells that one pass over an array in Fortran order keeps in memory, at a bit each (16
/// MiB). A larger array is read several times.
const CELLS_PER_PASS: u64 = if cfg!(test) { 1000 } else { 1 << 27 };

/// A function that receives each world's size and rows.
pub type WorldVisitor<'a> = &'a mut dyn FnMut(Size, &[u64]) -> Result<()>;

/// Calls `visit` with each world of a `.npy` or `.npz` file, in order. A row has ⌈width/64⌉ words,
/// bit i of word j is x = 64j + i, and spare bits are zero.
///
/// A fault late in the file is found only after the worlds before it have been visited.
/// Errors start with the file's `name`, except those of `visit`.
pub fn read_stack(mut file: impl Read + Seek, name: &str, visit: WorldVisitor) -> Result<()> {
    let mut visit_failed = false;
    let mut visit = |size, rows: &[u64]| visit(size, rows).inspect_err(|_| visit_failed = true);
    let mut reader = Reader { visit: &mut visit, channels_note: None };
    let result = reader.read_file(&mut file, name);
    let note = reader.channels_note;
    result.map_err(|error| if visit_failed { error } else { with_note(error, note).within(name) })
}

fn with_note(error: Error, note: Option<String>) -> Error {
    match note {
        Some(note) => error.followed_by(format!("Here {note}")),
        None => error,
    }
}

pub(crate) fn is_numpy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || is_zip(bytes)
}

fn is_zip(bytes: &[u8]) -> bool {
    ZIP_MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

/// Reads the one world in a `.npy` or `.npz` file. Fails if there are several.
pub(crate) fn read_one_world(bytes: &[u8]) -> Result<(Size, Cells)> {
    let mut world = None;
    let mut visit = |size: Size, rows: &[u64]| {
        if world.is_some() {
            refuse!(message!(
                "this is a stack of several worlds; give it to {}, or save one of them",
                flag("worlds")
            ));
        }
        let mut cells = Cells::default();
        for (y, row) in (0..).zip(rows.chunks(words_per_row(size))) {
            for (column, &word) in (0..).zip(row) {
                cells.insert_word((64 * column, y), word);
            }
        }
        world = Some((size, cells));
        Ok(())
    };
    let mut reader = Reader { visit: &mut visit, channels_note: None };
    reader.read(&mut Cursor::new(bytes)).map_err(|error| with_note(error, reader.channels_note))?;
    world.ok_or_else(|| input_error("the array is empty"))
}

/// A file, or its bytes in memory.
trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// The bytes of one `.npy`, from its start.
trait Input: Read {
    fn skip(&mut self, bytes: u64) -> io::Result<()>;
}

impl<R: Read + Seek> Input for BufReader<R> {
    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        self.seek_relative(bytes as i64)
    }
}

/// A gzipped array, or a member of a zip file. It skips by reading, so its checksum covers all of it.
struct Member<'a>(BufReader<&'a mut dyn Read>);

impl<'a> Member<'a> {
    fn new(unpacked: &'a mut dyn Read) -> Self {
        Self(BufReader::with_capacity(BUFFER_BYTES, unpacked))
    }

    /// Reads past at most `bytes` bytes, and says how many there were.
    fn discard(&mut self, bytes: u64) -> io::Result<u64> {
        io::copy(&mut self.0.by_ref().take(bytes), &mut io::sink())
    }
}

impl Read for Member<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Input for Member<'_> {
    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        self.discard(bytes).map(drop)
    }
}

/// Hands the worlds of one array to a visitor.
struct Reader<'a> {
    visit: WorldVisitor<'a>,
    /// The header's note, once the header has been read.
    channels_note: Option<String>,
}

/// Fails with the remedy if the file that starts with `head` is of a known kind that is no array.
fn refuse_other_forms(head: &[u8], name: &str) -> Result<()> {
    if is_numpy(head) || head.starts_with(&[0x80]) {
        return Ok(());
    }
    refuse_images_and_archives(head, name)?;
    bytes::decode(head).map_or(Ok(()), |text| refuse_worlds_in_rows(&text, name))?;
    refuse!(message!(
        "this is not a numpy array; write one with numpy.save or numpy.savez. \
         Give a pattern file to {}, and several as their folder",
        flag("pattern")
    ))
}

/// Unzips a gzipped file from its start.
fn unzipped(file: &mut dyn Seekable) -> Result<impl Read> {
    file.rewind().map_err(unreadable)?;
    Ok(MultiGzDecoder::new(file))
}

impl Reader<'_> {
    fn read_file(&mut self, file: &mut dyn Seekable, name: &str) -> Result<()> {
        let head = first_bytes(file, HEAD_BYTES)?;
        file.rewind().map_err(unreadable)?;
        if !bytes::is_gzipped(&head) {
            refuse_other_forms(&head, name)?;
            return self.read(file);
        }
        let head = first_bytes(&mut unzipped(file)?, HEAD_BYTES)?;
        refuse_other_forms(&head, name)?;
        if is_zip(&head) {
            // A zip file is read from its end, which a gzipped stream cannot jump to.
            return self.read(&mut Cursor::new(&bytes::read_limited(&mut unzipped(file)?)?[..]));
        }
        // Gzip does not state a length above 4 GiB, so a first pass counts it, and checks the checksum.
        let length = Member::new(&mut unzipped(file)?).discard(u64::MAX).map_err(unreadable)?;
        let mut next = Some(0);
        while let Some(first) = next {
            next = self.read_pass(&mut Member::new(&mut unzipped(file)?), length, first)?;
        }
        Ok(())
    }

    fn read(&mut self, file: &mut dyn Seekable) -> Result<()> {
        if is_zip(&first_bytes(file, 4)?) {
            return self.read_npz(file);
        }
        let length = file.seek(io::SeekFrom::End(0)).map_err(unreadable)?;
        let mut input = BufReader::with_capacity(BUFFER_BYTES, file);
        let mut next = Some(0);
        while let Some(first) = next {
            input.rewind().map_err(unreadable)?;
            next = self.read_pass(&mut input, length, first)?;
        }
        Ok(())
    }

    fn read_npz(&mut self, file: &mut dyn Seekable) -> Result<()> {
        let damaged = |cause| input_error(format!("the zip file is cut off or damaged: {cause}"));
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_seekable(file, &mut buffer).map_err(damaged)?;
        let mut names = Vec::new();
        let mut array = None;
        let mut entries = archive.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            if let Some(name) = entry.file_path().as_ref().strip_suffix(b".npy") {
                names.push(String::from_utf8_lossy(name).into_owned());
                array = Some((entry.wayfinder(), entry.compression_method()));
            }
        }
        let Some((place, method)) = array else {
            refuse!("this zip file holds no numpy array; unpack it, or save a workbook as CSV");
        };
        if names.len() > 1 {
            refuse!(
                "the file holds several arrays ({}); join them with numpy.stack, and save that one",
                excerpt(&names.join(", "))
            );
        }
        let entry = archive.get_entry(place).map_err(damaged)?;
        let mut next = Some(0);
        while let Some(first) = next {
            let unpacked: Box<dyn Read> = match method {
                CompressionMethod::STORE => Box::new(entry.reader()),
                CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
                _ => refuse!("the file's compression is not numpy's; use numpy.savez_compressed"),
            };
            let mut checked = entry.verifying_reader(unpacked);
            let mut input = Member::new(&mut checked);
            next = self.read_pass(&mut input, place.uncompressed_size_hint(), first)?;
            input.skip(u64::MAX).map_err(unreadable)?;
        }
        Ok(())
    }

    /// Goes through an array of `length` bytes once, and visits worlds from number `first` on. Returns
    /// the number of the first world that needs another pass, if any does.
    fn read_pass(&mut self, input: &mut dyn Input, length: u64, first: u64) -> Result<Option<u64>> {
        let header = Header::read(input)?;
        header.check_length(length)?;
        self.channels_note.clone_from(&header.channels_note);
        if !header.is_fortran {
            return read_c_order(input, &header, self.visit).map(|()| None);
        }
        let count = (CELLS_PER_PASS / header.size.cells()).clamp(1, header.worlds - first);
        read_fortran_order(input, &header, first, count, self.visit)?;
        Ok(Some(first + count).filter(|&next| next < header.worlds))
    }
}

/// Reads an array in C order, where each world lies in one piece, row by row.
fn read_c_order(input: &mut dyn Input, header: &Header, visit: WorldVisitor) -> Result<()> {
    let size = header.size;
    let width = size.width() as usize;
    let last_word = u64::MAX >> (width.next_multiple_of(64) - width);
    let mut bits = Bits::new(header.value_type);
    let mut rows = vec![0; words_per_row(size) * size.height() as usize];
    for world in 0..header.worlds {
        bits.clear();
        if let Some(Stray(at)) = bits.append(input, size.cells() as usize).map_err(unreadable)? {
            return Err(not_a_cell(world, (at / width) as u64, (at % width) as u64));
        }
        for (y, row) in rows.chunks_exact_mut(words_per_row(size)).enumerate() {
            for (column, word) in row.iter_mut().enumerate() {
                *word = bits.word(y * width + 64 * column);
            }
            row[row.len() - 1] &= last_word;
        }
        visit(size, &rows)?;
    }
    Ok(())
}

/// Reads `count` worlds, from number `first` on, of an array in Fortran order. Such a file has the
/// first cell of every world, then the cell below it, and so on, column by column. The values of
/// the other worlds are skipped.
fn read_fortran_order(
    input: &mut dyn Input,
    header: &Header,
    first: u64,
    count: u64,
    visit: WorldVisitor,
) -> Result<()> {
    let size = header.size;
    let height = u64::from(size.height());
    let value_bytes = header.value_type.bytes as u64;
    let pieces = if count == header.worlds { 1 } else { size.cells() };
    let mut bits = Bits::new(header.value_type);
    for piece in 0..pieces {
        let others = if piece == 0 { first } else { header.worlds - count };
        input.skip(others * value_bytes).map_err(unreadable)?;
        let values = (count * size.cells() / pieces) as usize;
        if let Some(Stray(at)) = bits.append(input, values).map_err(unreadable)? {
            let cell = piece + at as u64 / count;
            return Err(not_a_cell(first + at as u64 % count, cell % height, cell / height));
        }
    }
    let mut rows = vec![0; words_per_row(size) * size.height() as usize];
    for world in 0..count as usize {
        rows.fill(0);
        let mut index = world;
        for x in 0..size.width() as usize {
            for row in rows.chunks_exact_mut(words_per_row(size)) {
                row[x / 64] |= bits.bit(index) << (x % 64);
                index += count as usize;
            }
        }
        visit(size, &rows)?;
    }
    Ok(())
}

fn not_a_cell(world: u64, row: u64, column: u64) -> Error {
    input_error(format!(
        "world {world}, row {row}, column {column}: this value is neither 0 nor 1; \
         save booleans, such as array > 0"
    ))
}
