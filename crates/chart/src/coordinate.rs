//! Adapts an `Axis` to plotters. Plotters has a separate type for each scale, but a figure chooses
//! its scales at run time, so `Coordinate` wraps both types.

use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{Cartesian2d, ChartContext};

use crate::axis::{Axis, Scale};
use crate::ticks::Tick;

/// Plotters' handle for drawing on one panel, in the coordinates of the data.
pub(crate) type PanelContext<'a, B> = ChartContext<'a, B, Cartesian2d<Coordinate, Coordinate>>;

pub(crate) struct Coordinate {
    mapping: Mapping,
    runs_down: bool,
    ticks: Vec<f64>,
}

enum Mapping {
    Linear(RangedCoordf64),
    Log(LogCoord<f64>),
}

impl Coordinate {
    pub(crate) fn new(axis: &Axis, ticks: &[Tick]) -> Self {
        let (low, high) = axis.ends();
        let mapping = match axis.scale() {
            Scale::Log => Mapping::Log((low..high).log_scale().into()),
            _ => Mapping::Linear((low..high).into()),
        };
        let ticks = ticks.iter().map(|tick| tick.value).collect();
        Self { mapping, runs_down: axis.runs_down, ticks }
    }
}

impl Ranged for Coordinate {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        // NaN must be caught here. Once cast to an integer, it would be drawn on the frame.
        debug_assert!(value.is_finite(), "{value} has no place on an axis");
        let limits = if self.runs_down { (to, from) } else { (from, to) };
        match &self.mapping {
            Mapping::Linear(linear) => linear.map(value, limits),
            Mapping::Log(log) => {
                debug_assert!(*value > 0.0, "{value} has no place on a logarithmic axis");
                log.map(value, limits)
            }
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_for_fine_mesh = hint.weight().allow_light_points();
        if is_for_fine_mesh { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        match &self.mapping {
            Mapping::Linear(linear) => linear.range(),
            Mapping::Log(log) => log.range(),
        }
    }
}
