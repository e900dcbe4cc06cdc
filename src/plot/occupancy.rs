//! Pictures of the world that show how often each cell is alive, and a curve of that share against
//! the distance from the edge.

use std::ops::ControlFlow;

use soupstat_chart::{
    Axis, Body, Curve, DISTINCT, Dash, Figure, Image, Key, LegendEntry, Mark, Panel, Sample, Scale,
    Swatch,
};
use soupstat_message::{Result, grouped};

use super::styles;
use super::table::{self, Field};
use super::thin::{self, Thinner};
use super::view::{Drawing, View};
use crate::analysis::Tables;
use crate::table::TableName;

/// The most squares on a side of a picture. In a larger world, each square is the mean of a block
/// of cells.
const MAX_SQUARES: usize = 128;
/// If the conditions' mean shares differ by more than this factor, each picture is divided by its
/// own mean, so that one colour bar suits them all.
const MAX_CONTRAST: f64 = 2.0;

/// The share of one condition's runs in which a cell is alive, averaged over blocks and rings.
struct Map {
    width: usize,
    height: usize,
    /// The most cells on a block's side.
    block: usize,
    /// The number of blocks in a row.
    columns: usize,
    /// The mean of each block, row by row from the top.
    blocks: Vec<f64>,
    /// The mean of the outermost cells, then of those next to them, and so on.
    rings: Vec<f64>,
    mean: f64,
}

#[derive(Clone, Copy, Default)]
struct RunningMean {
    sum: f64,
    count: f64,
}

impl RunningMean {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1.0;
    }

    fn value(&self) -> f64 {
        self.sum / self.count
    }
}

impl Map {
    fn read(view: &View, condition: usize) -> Result<Self> {
        let size = view.design.size(condition);
        let (width, height) = (size.width() as usize, size.height() as usize);
        let block = width.max(height).div_ceil(MAX_SQUARES);
        let (columns, rows) = (width.div_ceil(block), height.div_ceil(block));
        let mut blocks = vec![RunningMean::default(); columns * rows];
        let mut rings = vec![RunningMean::default(); width.min(height).div_ceil(2)];
        let mut all = RunningMean::default();
        view.study.numbers(
            TableName::OCCUPANCY,
            Some(condition),
            &["x", "y", "share"],
            &mut |row| {
                let (x, y, share) = (row[0] as usize, row[1] as usize, row[2]);
                if x < width && y < height {
                    blocks[y * rows / height * columns + x * columns / width].add(share);
                    rings[x.min(y).min(width - 1 - x).min(height - 1 - y)].add(share);
                    all.add(share);
                }
                ControlFlow::Continue(())
            },
        )?;
        for (place, ring) in rings.iter().enumerate() {
            let row = [place as f64 + 1.0, ring.count, ring.value()];
            view.table.add(condition, &row.map(Field::Number));
        }
        // The innermost rings have so few cells that they would show mostly noise.
        let outermost = rings[0].count;
        rings.retain(|ring| 4.0 * ring.count >= outermost);
        let [blocks, rings] =
            [blocks, rings].map(|means| means.iter().map(RunningMean::value).collect());
        Ok(Self { width, height, block, columns, blocks, rings, mean: all.value() })
    }

    fn divide_by_mean(&mut self) {
        for share in self.blocks.iter_mut().chain(&mut self.rings) {
            *share /= self.mean;
        }
    }

    fn picture(self, title: String, has_labels: bool) -> Panel {
        let axis = |label: &str, cells: usize| {
            Axis::tight(
                if has_labels { label } else { "" },
                Scale::Whole,
                [-0.5, cells as f64 - 0.5],
            )
        };
        let image = Image { columns: self.columns, values: self.blocks, is_to_scale: true };
        Panel {
            title,
            x: axis("x", self.width),
            y: axis("y", self.height).downwards(),
            body: Body::Image(image),
            is_close_up: false,
        }
    }
}

pub(super) fn figure(view: &View) -> Result<Drawing> {
    let is_wide = view.page.is_wide();
    let conditions =
        styles::evenly_spaced(&view.conditions, if is_wide { DISTINCT.len() } else { 2 });
    view.table.start(table::PROFILE, &[]);
    view.note_table_of(conditions.len());
    let mut maps = Vec::new();
    for &condition in &conditions {
        maps.push(Map::read(view, condition)?);
    }
    let means = || maps.iter().map(|map| map.mean).filter(|&mean| mean > 0.0);
    let is_relative = means().fold(0.0, f64::max) > MAX_CONTRAST * means().fold(1.0, f64::min);
    if is_relative {
        maps.iter_mut().filter(|map| map.mean > 0.0).for_each(Map::divide_by_mean);
    }
    let label =
        if is_relative { "share relative to the world's mean" } else { "share of runs alive" };
    let (colours, is_cut) = colour_range(&maps, label);

    let mut caption = view.what_was_run(&view.conditions);
    caption +=
        &format!(" How often each cell is alive at generation {}.", grouped(view.last_generation));
    if conditions.len() < view.conditions.len() {
        caption += &format!(" Only {} evenly spaced conditions are drawn.", conditions.len());
    }
    if let Some(block) = maps.iter().map(|map| map.block).max().filter(|&block| block > 1) {
        caption += &format!(" Each square is the mean of up to {block}x{block} cells.");
    }
    if is_cut || view.options.y_range.is_some() {
        caption += " Values past the colour bar have the colour of its end.";
    }

    let swept = view.swept();
    let titles: Vec<String> =
        conditions.iter().map(|&condition| styles::phrase(&swept, condition)).collect();
    let mut key = Key { legend: Vec::new(), gradient: Some(colours) };
    let mut panels = Vec::new();
    let has_edges = |&condition: &usize| {
        view.design.has_dead_edges(condition) && view.study.runs_differ(condition)
    };
    // Several pictures need all the room, unless their blocks hide the edge.
    let wants_profile = maps.len() == 1 || maps.iter().any(|map| map.block > 1);
    let has_profile =
        conditions.iter().any(has_edges) && maps.iter().any(|map| map.rings.len() > 2);
    if is_wide && wants_profile && has_profile {
        panels.push(profile(&maps, is_relative));
        for (label, colour) in titles.iter().cloned().zip(DISTINCT).filter(|_| maps.len() > 1) {
            key.legend.push(LegendEntry { label, colour, swatch: Swatch::Line(Dash::Solid) });
        }
    }
    let has_labels = maps.len() == 1;
    panels.extend(maps.into_iter().zip(titles).map(|(map, title)| map.picture(title, has_labels)));
    Ok(Ok(Figure { title: "Occupancy".into(), caption, key, panels }))
}

/// The axis of the colour bar, and whether some blocks lie past its ends. An edge changes the share
/// only slightly, so the axis leaves out the highest and the lowest 0.5% of the blocks, such as the
/// corners, which would otherwise use up the colours.
fn colour_range(maps: &[Map], label: &str) -> (Axis, bool) {
    let mut shares: Vec<f64> = maps
        .iter()
        .flat_map(|map| &map.blocks)
        .copied()
        .filter(|share| share.is_finite())
        .collect();
    shares.sort_by(f64::total_cmp);
    let inner = &shares[shares.len() / 200..shares.len() - shares.len() / 200];
    // If all other blocks are equal, as around a small pattern, the extremes are all there is to
    // see.
    let shown = if inner.first() == inner.last() { &shares } else { inner };
    let is_cut = shown.first() != shares.first() || shown.last() != shares.last();
    (Axis::tight(label, Scale::Linear, shown.iter().copied()), is_cut)
}

/// A panel of the mean share against the distance from the edge. Averaging over each ring of cells
/// removes much of the noise that a picture has.
fn profile(maps: &[Map], is_relative: bool) -> Panel {
    let longest = maps.iter().map(|map| map.rings.len()).max().unwrap_or(0);
    let scale = if longest > 60 { Scale::Log } else { Scale::Whole };
    let x = Axis::covering("cells from the edge", scale, [1.0, longest as f64]);
    let mut curves = Vec::new();
    for (map, colour) in maps.iter().zip(DISTINCT) {
        let mut thinner = Thinner::new(&x, thin::stretches(maps.len()));
        for (ring, &share) in map.rings.iter().enumerate() {
            thinner.add(Sample::exact(ring as f64 + 1.0, share));
        }
        let mark = if longest > 60 { Mark::Line } else { Mark::JoinedDots };
        curves.push(Curve {
            samples: thinner.finish(),
            mark,
            colour,
            ribbon: colour,
            dash: Dash::Solid,
        });
    }
    let label = if is_relative { "relative share" } else { "mean share" };
    let y = Axis::covering(label, Scale::Linear, maps.iter().flat_map(|map| &map.rings).copied());
    Panel { title: String::new(), x, y, body: Body::Curves(curves), is_close_up: false }
}
