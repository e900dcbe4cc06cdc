//! The frame around one panel's data: as many ticks as their labels leave room for.

use crate::axis::Axis;
use crate::figure::{Body, Panel};
use crate::page::{LEADING, TEXT};
use crate::pen::Area;
use crate::ticks::{Tick, ticks};
use crate::{bars, font};

/// The length of a tick. Plotters puts its label twice as far from the axis.
pub(crate) const TICK: f64 = 4.0;
/// From the middle of one label to that of the next, where they are stacked.
const PITCH: f64 = 1.15 * TEXT;
const MAX_TICKS: usize = 11;
/// Of more names than this only some are written.
const MAX_NAMES: usize = 40;

pub(crate) struct PanelFrame {
    /// The room for the data.
    pub(crate) area: Area,
    /// A tick with an empty label only gets its line.
    pub(crate) x_ticks: Vec<Tick>,
    pub(crate) y_ticks: Vec<Tick>,
    /// How far its text may stand out to the sides.
    pub(crate) overhang: f64,
}

impl PanelFrame {
    /// `left` is the room for the vertical axis's numbers. None if the bars of a panel do not fit.
    pub(crate) fn new(panel: &Panel, area: Area, left: f64, overhang: f64) -> Option<Self> {
        let y_ticks = match panel.body {
            Body::Bars(_) if area.height() < PITCH * panel.y.names()?.len() as f64 => return None,
            Body::Bars(_) => Vec::new(),
            _ => vertical_ticks(
                &panel.y,
                area.height(),
                most_vertical(&panel.y, area.height()),
                left,
            ),
        };
        let mut x_ticks = horizontal_ticks(&panel.x, area.width());
        if !has_upright_names(&panel.x, area.width()) {
            x_ticks.retain(|tick| tick_overhang(tick, area.width()) <= overhang + 1.0);
        }
        Some(Self { area, x_ticks, y_ticks, overhang })
    }
}

/// The room that a panel of some height needs to its left, but for the axis's label.
pub(crate) fn numbers_width(panel: &Panel, height: f64) -> f64 {
    if let Body::Bars(_) = panel.body {
        return bars::PICTURES + font::widest(panel.y.names().unwrap_or_default(), TEXT);
    }
    let ticks = ticks(&panel.y, most_vertical(&panel.y, height));
    3.0 * TICK + font::widest(ticks.iter().map(|tick| &tick.label), TEXT)
}

/// The room that a panel of some width needs below it, but for the axis's label.
pub(crate) fn numbers_height(panel: &Panel, width: f64) -> f64 {
    match panel.x.names() {
        Some(names) if has_upright_names(&panel.x, width) => 3.0 * TICK + font::widest(names, TEXT),
        _ => 2.0 * TICK + LEADING * TEXT,
    }
}

/// How far the text of a panel of some width stands out to its sides.
pub(crate) fn overhang(panel: &Panel, width: f64) -> f64 {
    let mut most = match &panel.body {
        Body::Bars(all) => bars::overhang(all, &panel.x, width),
        _ => 0.0,
    };
    if !has_upright_names(&panel.x, width) {
        for tick in horizontal_ticks(&panel.x, width) {
            most = most.max(tick_overhang(&tick, width));
        }
    }
    most
}

fn tick_overhang(tick: &Tick, width: f64) -> f64 {
    font::width(&tick.label, TEXT) / 2.0 - width * tick.fraction.min(1.0 - tick.fraction)
}

/// Whether an axis's names do not fit side by side, and have no order that would let a reader
/// guess those left out.
pub(crate) fn has_upright_names(axis: &Axis, width: f64) -> bool {
    axis.names().is_some_and(|names| {
        let are_numbers = names.iter().all(|name| name.parse::<f64>().is_ok());
        !are_numbers && names.len() <= MAX_NAMES && !are_apart(&ticks(axis, MAX_NAMES), width)
    })
}

fn are_apart(ticks: &[Tick], width: f64) -> bool {
    let half = |tick: &Tick| font::width(&tick.label, TEXT) / 2.0;
    ticks.windows(2).all(|pair| {
        (pair[1].fraction - pair[0].fraction) * width >= half(&pair[0]) + half(&pair[1]) + 10.0
    })
}

fn horizontal_ticks(axis: &Axis, width: f64) -> Vec<Tick> {
    if has_upright_names(axis, width) {
        return ticks(axis, ((width / PITCH) as usize).max(1));
    }
    let most =
        if axis.names().is_some() { MAX_NAMES } else { MAX_TICKS.min((width / 40.0) as usize + 2) };
    let mut choices = (1..=most).rev().map(|most| ticks(axis, most));
    choices.find(|ticks| are_apart(ticks, width)).unwrap_or_else(|| only_first(axis))
}

fn most_vertical(axis: &Axis, height: f64) -> usize {
    match axis.names() {
        Some(_) => (height / 20.0) as usize + 1,
        None => ((height / 40.0) as usize + 1).clamp(6, MAX_TICKS),
    }
}

/// Up to `most` ticks along a height, whose labels fit in `room` beside it.
pub(crate) fn vertical_ticks(axis: &Axis, height: f64, most: usize, room: f64) -> Vec<Tick> {
    let fit = |ticks: &Vec<Tick>| {
        ticks.iter().all(|tick| 2.0 * TICK + font::width(&tick.label, TEXT) <= room + 0.01)
            && ticks.windows(2).all(|pair| (pair[1].fraction - pair[0].fraction) * height >= PITCH)
    };
    (1..=most).rev().map(|most| ticks(axis, most)).find(fit).unwrap_or_else(|| only_first(axis))
}

fn only_first(axis: &Axis) -> Vec<Tick> {
    ticks(axis, 1).into_iter().take(1).collect()
}
