//! The frame around one panel's data, with as many ticks as their labels leave room for. All
//! lengths are in page units.

use crate::axis::Axis;
use crate::figure::{Body, Panel};
use crate::page::{LEADING, TEXT};
use crate::pen::Area;
use crate::ticks::{Tick, ticks};
use crate::{bars, font};

/// The length of a tick. Plotters puts its label twice as far from the axis.
pub(crate) const TICK: f64 = 4.0;
/// The least distance between the middles of two labels that are stacked.
const PITCH: f64 = 1.15 * TEXT;
const MAX_TICKS: usize = 11;
/// The most names that are written along a horizontal axis.
const MAX_NAMES: usize = 40;

pub(crate) struct PanelFrame {
    /// The room for the data.
    pub(crate) area: Area,
    /// The ticks of the horizontal axis. A tick with an empty label still gets its line.
    pub(crate) x_ticks: Vec<Tick>,
    pub(crate) y_ticks: Vec<Tick>,
    /// How far the panel's text may stick out to either side of `area`.
    pub(crate) overhang: f64,
}

impl PanelFrame {
    /// Chooses a panel's ticks. `left` is the room for the vertical axis's numbers. Returns None if
    /// the panel's bars do not fit.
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

/// The room that a panel needs to its left for numbers or names, without the axis's label.
pub(crate) fn numbers_width(panel: &Panel, height: f64) -> f64 {
    if let Body::Bars(all) = &panel.body {
        return bars::room_after_names(all)
            + font::widest(panel.y.names().unwrap_or_default(), TEXT);
    }
    let ticks = ticks(&panel.y, most_vertical(&panel.y, height));
    3.0 * TICK + font::widest(ticks.iter().map(|tick| &tick.label), TEXT)
}

/// The room that a panel needs below it for numbers or names, without the axis's label.
pub(crate) fn numbers_height(panel: &Panel, width: f64) -> f64 {
    match panel.x.names() {
        Some(names) if has_upright_names(&panel.x, width) => 3.0 * TICK + font::widest(names, TEXT),
        _ => 2.0 * TICK + LEADING * TEXT,
    }
}

/// How far the text of a panel that is `width` wide sticks out to its sides.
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

/// Whether a horizontal axis's names are turned to read upwards. They are if they do not fit side
/// by side, unless they are numbers or very many, in which case some are left out instead.
pub(crate) fn has_upright_names(axis: &Axis, width: f64) -> bool {
    axis.names().is_some_and(|names| {
        let are_numbers = names.iter().all(|name| name.parse::<f64>().is_ok());
        !are_numbers && names.len() <= MAX_NAMES && !are_apart(&ticks(axis, MAX_NAMES), width)
    })
}

/// Whether the labels of `ticks` fit side by side on an axis that is `width` long.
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

/// The most ticks to try on a vertical axis that is `height` long.
fn most_vertical(axis: &Axis, height: f64) -> usize {
    match axis.names() {
        Some(_) => (height / 20.0) as usize + 1,
        None => ((height / 40.0) as usize + 1).clamp(6, MAX_TICKS),
    }
}

/// About `most` ticks or fewer for a vertical axis, whose labels do not overlap and are no wider
/// than `room` allows.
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
