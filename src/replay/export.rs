//! Writes replayed worlds as one numpy array, or as one RLE file for each world.

use std::io::Write;
use std::path::Path;

use soupstat_engine::life::{Cells, Grid, Rect, check_reach};
use soupstat_message::{IoContext, Result, byte_size, flag, message, refuse};
use soupstat_pattern::{npy_header, rle_text};

use super::chunk::Frame;
use super::receipt;
use super::request::Replay;
use crate::checksum::Checksum;
use crate::limits;
use crate::system::disk::{self, Draft};
use crate::system::machine;
use crate::world::World;

/// An array is written in pieces of about this size, since a checksum is slow on single rows.
const PIECE_BYTES: usize = 1 << 16;
/// A name with one of these endings is meant as a file, and so is not taken for a folder.
const OTHER_ENDINGS: [&str; 9] = ["rle", "npz", "cells", "csv", "txt", "png", "gif", "svg", "pdf"];

impl Replay {
    /// Writes the worlds, or only the cells of each within `window`, and returns their number.
    ///
    /// A name that ends in `.npy` gets one array of booleans: runs × height × width, or with
    /// several generations runs × generations × height × width. On the plane, an array needs a
    /// window. Other common file endings, such as `.rle`, are refused. Any other name is a folder,
    /// in which each world gets a file like `run07_gen2000.rle`. Only files that soupstat wrote are
    /// replaced. It knows an array by the checksum in a hidden file beside it.
    pub fn export(&self, path: impl AsRef<Path>, window: Option<Rect>) -> Result<u64> {
        let (path, runs) = (path.as_ref(), self.checked_runs()?);
        self.check_run_count()?;
        let world = Grid::of(&self.experiment.condition(self.condition)).extent();
        if let Some(window) = window {
            check_window(window, world)?;
        }
        let count: u64 = runs.iter().map(|range| range.end - range.start).sum();
        let is_file_name = |ending: &str| {
            !path.is_dir() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
        };
        if is_file_name("npy") {
            self.write_array(path, count, self.array_window(self.condition, window)?)?;
        } else if OTHER_ENDINGS.into_iter().any(is_file_name) {
            refuse!(
                "cannot export to {}; give a .npy, or a folder for .rle files. `soupstat show --save` writes one world",
                path.display()
            );
        } else {
            let last_run = runs.iter().map(|range| range.end.saturating_sub(1)).max().unwrap_or(0);
            self.write_files(path, last_run, window)?;
        }
        Ok(count * self.generations.len() as u64)
    }

    /// The rectangle that an array covers: the window, or else the whole world. Fails if the window
    /// is invalid, or if there is none on the plane.
    pub(crate) fn array_window(&self, condition: usize, window: Option<Rect>) -> Result<Rect> {
        let world = Grid::of(&self.experiment.condition(condition)).extent();
        let Some(window) = window.or(world) else {
            refuse!(message!(
                "the plane has no size for an array; give a {}, like -50,-50,128x128",
                flag("window")
            ));
        };
        check_window(window, world).map(|()| window)
    }

    fn write_array(&self, path: &Path, runs: u64, window: Rect) -> Result<()> {
        let generations = Some(self.generations.len() as u64).filter(|&count| count != 1);
        let sides = [window.height, window.width].map(u64::from);
        let shape: Vec<_> = [runs].into_iter().chain(generations).chain(sides).collect();
        let (bytes, free) =
            (shape.iter().map(|&side| side as f64).product(), machine::free_disk(path));
        if bytes > free {
            refuse!(message!(
                "the array needs {} of disk, and {} are free; export fewer runs or generations, or a {}",
                byte_size(bytes),
                byte_size(free),
                flag("window")
            ));
        }
        receipt::check_replaceable(path, &*self.stop)?;
        path.parent().map(disk::create_dir).transpose()?;
        let (mut file, mut checksum) = (Draft::new(path)?, Checksum::default());
        let mut write = |bytes: &[u8]| {
            checksum.extend(bytes);
            file.write_all(bytes).trying_to("write", path)
        };
        write(&npy_header(&shape))?;
        let mut row = vec![0; window.width.next_multiple_of(64) as usize];
        let mut piece = Vec::new();
        self.try_for_each(|frame| {
            for y in window.rows() {
                for (x, cells) in window.columns().step_by(64).zip(row.as_chunks_mut::<64>().0) {
                    spread(frame.world.cells.word((x, y)), cells);
                }
                piece.extend_from_slice(&row[..window.width as usize]);
                if piece.len() >= PIECE_BYTES {
                    write(&piece)?;
                    piece.clear();
                }
            }
            Ok(())
        })?;
        write(&piece)?;
        file.finish()?;
        receipt::write(path, checksum)
    }

    fn write_files(&self, folder: &Path, last_run: u64, window: Option<Rect>) -> Result<()> {
        disk::create_dir(folder)?;
        let rule = self.experiment.condition(self.condition).rule;
        let last_generation = self.generations.iter().copied().max().unwrap_or(0);
        let [run_digits, generation_digits] =
            [last_run, last_generation].map(|last| last.to_string().len());
        self.try_for_each(|Frame { run, generation, world }| {
            let path = folder
                .join(format!("run{run:0run_digits$}_gen{generation:0generation_digits$}.rle"));
            let world = match window {
                Some(window) => World::holding(world.grid, inside(&world.cells, window)),
                None => world,
            };
            disk::refuse_if_foreign(&path)?;
            let mut file = Draft::new(&path)?;
            file.write_all(rle_text(&world.cells, world.grid, rule, Some(generation)).as_bytes())
                .trying_to("write", &path)?;
            file.finish_unsynced()
        })
    }
}

fn check_window(window: Rect, world: Option<Rect>) -> Result<()> {
    let Rect { x, y, width, height, .. } = window;
    check_reach((x, y))?;
    if ![width, height].iter().all(|side| (1..=limits::SIDE).contains(side)) {
        refuse!("a window's side is from 1 to {} cells, not {width}x{height}", limits::SIDE);
    }
    match world {
        Some(world) if !world.encloses(window) => refuse!(
            "the window of {width}x{height} at {x},{y} reaches outside the {}x{} world; move it or make it smaller",
            world.width,
            world.height
        ),
        _ => Ok(()),
    }
}

/// Writes each bit of `word` as a byte of 0 or 1, from the lowest bit up.
fn spread(word: u64, cells: &mut [u8; 64]) {
    for (byte, cells) in word.to_le_bytes().into_iter().zip(cells.as_chunks_mut::<8>().0) {
        // The product has a copy of `byte` in each of its bytes, and the mask keeps only bit i of
        // copy i. Adding 0x7f then sets the top bit of each copy that is not zero.
        let kept = (u64::from(byte) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        *cells = ((kept + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le_bytes();
    }
}

fn inside(cells: &Cells, window: Rect) -> Cells {
    let is_inside = |(x, y): &(i64, i64)| window.columns().contains(x) && window.rows().contains(y);
    cells.points().filter(is_inside).collect()
}
