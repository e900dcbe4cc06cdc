//! Tells a pattern file's format from its content.

use soupstat_engine::census;
use soupstat_message::{Result, refuse};

use crate::contents::Contents;
use crate::lines::{content, is_comment};
use crate::parser::Parser;
use crate::{bytes, life_1, named, other_forms, pbm, rle, rows, stack};

/// Finds a built-in pattern or decodes an apgcode, and gives the standard spelling of its name too.
pub fn read_named(name: &str) -> Result<(String, Contents)> {
    if census::is_apgcode(name) {
        let cells = census::decode(name)?.into_iter().collect();
        return Ok((name.trim().to_lowercase(), Contents::of(Parser::of_cells(cells))?));
    }
    let (name, runs) = named::find(name)?;
    Ok((name.into(), read_text(runs, name)?))
}

/// Reads a file's bytes. `file` is its path, for the lines of Python that some errors offer.
pub fn read_bytes(bytes: Vec<u8>, file: &str) -> Result<Contents> {
    let bytes = bytes::gunzip(bytes)?;
    if stack::is_numpy(&bytes) {
        let (size, cells) = stack::read_one_world(&bytes)?;
        return Contents::of(Parser::of_world(size, cells));
    }
    other_forms::refuse_images_and_archives(&bytes, file)?;
    if let Some(parser) = pbm::read_raw(&bytes)? {
        return Contents::of(parser);
    }
    let text = bytes::decode(&bytes)?;
    drop(bytes);
    read_text(&text, file)
}

/// Reads a text whose lines end in LF, as [`read_bytes`] does.
pub fn read_text(text: &str, file: &str) -> Result<Contents> {
    let has_comment = |start: &str| {
        let mut top =
            text.lines().map(str::trim).take_while(|line| line.is_empty() || is_comment(line));
        top.any(|line| line.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start)))
    };
    let first = content(text).next().unwrap_or_default();
    if first.starts_with("[M2]") {
        refuse!(
            "this is a Macrocell file, which soupstat does not read; save it from Golly as RLE"
        );
    }
    if has_comment("#MCell") {
        refuse!("this is an MCell file, which soupstat does not read; save it from Golly as RLE");
    }
    let mut parser = Parser::new(text);
    if has_comment("#Life 1.05")
        || has_comment("#Life 1.06")
        || (has_comment("#P ") && life_1::is_row(first))
    {
        life_1::read(&mut parser)?;
    } else if pbm::recognises(text) {
        pbm::read(&mut parser)?;
    } else if rle::recognises(text) {
        rle::read(&mut parser)?;
    } else {
        rows::read(&mut parser, file)?;
    }
    Contents::of(parser)
}
