//! Patterns, and pictures of cells for the page's canvas.

use serde::Serialize;
use soupstat_engine::life::{Boundary, Rect, Size};
use wasm_bindgen::prelude::*;

use super::crossing::{Answer, to_js};
use crate::pattern::Pattern;
use crate::world::World;

/// The longest side of a picture. Of anything larger, it shows the middle.
const MAX_SIDE: u32 = 1024;

/// A rectangle of cells, with a byte for each.
#[derive(Serialize)]
pub(super) struct Picture {
    x: i64,
    y: i64,
    width: u32,
    height: u32,
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
}

impl Picture {
    /// Shows as much of a world as fits, around the cell `middle`.
    pub(super) fn of_world(world: &World, middle: (i64, i64)) -> Self {
        let crop = |start: i64, length: u32, middle: i64| {
            let shown = length.min(MAX_SIDE);
            let first = middle - i64::from(shown / 2);
            (first.clamp(start, start + i64::from(length - shown)), shown)
        };
        let all = world.bounds();
        let ((x, width), (y, height)) =
            (crop(all.x, all.width, middle.0), crop(all.y, all.height, middle.1));
        let view = Rect::new(x, y, width, height);
        let cells = view.rows().flat_map(|y| world.row(view, y)).map(u8::from).collect();
        Self { x, y, width, height, cells }
    }

    pub(super) fn of_pattern(pattern: &Pattern) -> Self {
        let mut world = World::new(pattern.size, Boundary::Plane);
        world.cells = pattern.cells.clone();
        Self::of_world(&world, middle_of(pattern.size.rect()))
    }
}

pub(super) fn middle_of(rect: Rect) -> (i64, i64) {
    (rect.x + i64::from(rect.width / 2), rect.y + i64::from(rect.height / 2))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReadPattern<'a> {
    cells: String,
    has_own_rule: bool,
    notes: &'a [String],
    picture: Picture,
}

/// The pattern as RLE, with any rule that its file stated.
fn rle_of(pattern: &Pattern) -> String {
    let rule = pattern.rule.map_or(String::new(), |rule| format!(", rule = {rule}"));
    let (width, height) = (pattern.size.width(), pattern.size.height());
    format!("x = {width}, y = {height}{rule}\n{}", pattern.to_rle())
}

#[wasm_bindgen(js_name = readPattern)]
pub fn read_pattern(bytes: &[u8]) -> Answer {
    let pattern = Pattern::read(bytes)?;
    Ok(to_js(&ReadPattern {
        cells: rle_of(&pattern),
        has_own_rule: pattern.rule.is_some(),
        notes: pattern.notes(),
        picture: Picture::of_pattern(&pattern),
    }))
}

/// The RLE of a drawing, which has a byte for each cell.
#[wasm_bindgen(js_name = patternOf)]
pub fn pattern_of(width: u32, height: u32, cells: &[u8]) -> Answer<String> {
    let all = Size::new(width, height)?.rect();
    let places = all.rows().flat_map(|y| all.columns().map(move |x| (x, y)));
    let alive = places.zip(cells).filter(|&(_, &cell)| cell != 0).map(|(place, _)| place);
    let runs = soupstat_pattern::rle_runs(&alive.collect());
    Ok(rle_of(&Pattern::parse(&runs)?))
}

#[derive(Serialize)]
struct PatternName {
    name: &'static str,
    description: &'static str,
}

#[wasm_bindgen(js_name = patternNames)]
pub fn pattern_names() -> JsValue {
    let names = Pattern::names().map(|(name, description)| PatternName { name, description });
    to_js(&names.collect::<Vec<_>>())
}
