//! Worlds as pictures, black on white. Frames are written as they come, so memory stays flat.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use soupstat_chart::png_file;
use soupstat_engine::life::Rect;
use soupstat_message::{IoContext, Result, SIGNATURE, flag, message, refuse};

use crate::system::disk::{self, Draft};
use crate::world::World;

/// The longest side in pixels that a GIF can state.
const MAX_SIDE: u64 = u16::MAX as u64;
/// The most pixels that viewers of pictures can be expected to open.
const MAX_PIXELS: u64 = 1 << 30;
/// Without a scale, pictures come close to this many pixels a side.
const USUAL_SIDE: u64 = 400;

/// The rectangle of a world that a picture shows, and how large it is drawn.
#[derive(Clone, Copy)]
struct Viewport {
    view: Rect,
    /// The side of a cell in pixels.
    scale: usize,
}

impl Viewport {
    fn new(view: Rect, scale: Option<u32>) -> Result<Self> {
        let (width, height) = (u64::from(view.width), u64::from(view.height));
        if width * height == 0 || scale == Some(0) {
            refuse!(message!(
                "a picture needs at least one cell, and a {} of at least 1",
                flag("scale")
            ));
        }
        let largest = (MAX_SIDE / width.max(height)).min((MAX_PIXELS / (width * height)).isqrt());
        let scale = scale.map_or((USUAL_SIDE / width.max(height)).clamp(1, 32), u64::from);
        if scale > largest {
            let remedy = match largest {
                0 => message!(
                    "no {} fits, so show fewer generations or a smaller world",
                    flag("scale")
                ),
                _ => message!("use {} or less", flag("scale").set_to(largest)),
            };
            refuse!(message!(
                "{}x{} cells at {} are {}x{} pixels, past the limit of {} a side and 2^30 in all; {}",
                width,
                height,
                flag("scale").set_to(scale),
                width * scale,
                height * scale,
                MAX_SIDE,
                remedy
            ));
        }
        Ok(Self { view, scale: scale as usize })
    }

    fn pixels(self) -> (u32, u32) {
        (self.view.width * self.scale as u32, self.view.height * self.scale as u32)
    }

    /// Returns the picture's bytes. `encode` turns a row of pixels, 1 for black, into a row of
    /// bytes.
    fn render(self, world: &World, encode: impl Fn(&[u8], &mut Vec<u8>)) -> Vec<u8> {
        let (mut picture, mut row) = (Vec::new(), vec![0; self.pixels().0 as usize]);
        for y in self.view.rows() {
            for (pixels, alive) in row.chunks_mut(self.scale).zip(world.row(self.view, y)) {
                pixels.fill(alive.into());
            }
            let start = picture.len();
            encode(&row, &mut picture);
            let end = picture.len();
            (1..self.scale).for_each(|_| picture.extend_from_within(start..end));
        }
        picture
    }
}

/// A looping GIF that is being written. The file appears when it is [finished](Self::finish).
pub struct GifWriter {
    encoder: gif::Encoder<Draft>,
    path: PathBuf,
    viewport: Viewport,
    hundredths: u16,
}

fn into_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}

impl GifWriter {
    /// Starts a GIF of a rectangle of a world. `scale` is the side of a cell in pixels, and `None`
    /// chooses one that suits the view. The delay is rounded to hundredths of a second, and is at
    /// least two of them, since browsers slow shorter ones down. An existing file is replaced only
    /// if soupstat wrote it.
    pub fn create(
        path: impl AsRef<Path>,
        view: Rect,
        scale: Option<u32>,
        delay: Duration,
    ) -> Result<Self> {
        let (path, viewport) = (path.as_ref(), Viewport::new(view, scale)?);
        let Ok(hundredths) = u16::try_from(((delay.as_millis() + 5) / 10).max(2)) else {
            refuse!(message!(
                "a GIF cannot wait longer than 655 seconds between frames; give a shorter {}",
                flag("delay")
            ));
        };
        let (draft, (width, height)) = (Draft::beside_users_files(path)?, viewport.pixels());
        let start = || {
            let mut encoder =
                gif::Encoder::new(draft, width as u16, height as u16, &[255, 255, 255, 0, 0, 0])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            encoder.write_raw_extension(gif::Extension::Comment.into(), &[SIGNATURE.as_bytes()])?;
            Ok(encoder)
        };
        Ok(Self {
            encoder: start().map_err(into_io).trying_to("write", path)?,
            path: path.into(),
            viewport,
            hundredths,
        })
    }

    /// Adds a frame.
    pub fn add(&mut self, world: &World) -> Result<()> {
        let (width, height) = self.viewport.pixels();
        let buffer =
            self.viewport.render(world, |row, picture| picture.extend_from_slice(row)).into();
        let frame = gif::Frame {
            width: width as u16,
            height: height as u16,
            delay: self.hundredths,
            buffer,
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(into_io).trying_to("write", &self.path)
    }

    /// Completes the file.
    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map_err(into_io).trying_to("write", &self.path)?.finish()
    }
}

/// A folder of PNGs that are named after their generations, such as `gol0042.png`.
pub struct PngFrames {
    folder: PathBuf,
    viewport: Viewport,
    digits: usize,
}

impl PngFrames {
    /// Prepares a folder for frames up to `last_generation`. `scale` is as for a [`GifWriter`].
    /// Only files of soupstat's own are replaced.
    pub fn create(
        folder: impl AsRef<Path>,
        view: Rect,
        scale: Option<u32>,
        last_generation: u64,
    ) -> Result<Self> {
        let viewport = Viewport::new(view, scale)?;
        disk::create_dir(folder.as_ref())?;
        Ok(Self {
            folder: folder.as_ref().into(),
            viewport,
            digits: last_generation.to_string().len().max(4),
        })
    }

    /// Writes one frame.
    pub fn add(&mut self, generation: u64, world: &World) -> Result<()> {
        let path = self.folder.join(format!("gol{generation:0digits$}.png", digits = self.digits));
        disk::refuse_if_foreign(&path)?;
        let pack = |eight: &[u8]| {
            !eight.iter().zip((0..8).rev()).fold(0, |byte, (black, bit)| byte | black << bit)
        };
        let pixels =
            self.viewport.render(world, |row, picture| picture.extend(row.chunks(8).map(pack)));
        let format = (png::ColorType::Grayscale, png::BitDepth::One);
        // Thousands of frames are cheaper to draw again than to sync one by one.
        png_file::encode(self.viewport.pixels(), format, None, png_file::Packing::Tight, &pixels)
            .and_then(|png| std::fs::write(&path, png))
            .trying_to("write", &path)
    }
}
