//! The values that the user gave for the settings, each in its own type and valid by itself.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use soupstat_engine::life::{Boundary, Every, Grid, Point, Rule, Size, Symmetry};
use soupstat_stats::{Interval, Share};

use super::definition::Series;
use super::sweep::Sweep;
use super::worlds::Worlds;
use crate::measure::Measure;
use crate::pattern::Pattern;

/// The value of each setting, or `None` if it was not given. An inner `None` or an empty list
/// stands for an explicit "none", "centred" or "random".
#[derive(Clone, Default)]
pub(super) struct Given {
    pub(super) runs: Option<u64>,
    pub(super) generations: Option<u64>,
    pub(super) until_settled: Option<bool>,
    pub(super) seed: Option<Option<u64>>,
    /// The rules, and the grid that their Golly suffix names, such as `:T100,100`.
    pub(super) rules: Option<(Vec<Rule>, Option<Grid>)>,
    pub(super) boundaries: Option<Vec<Boundary>>,
    pub(super) sizes: Option<Vec<Size>>,
    pub(super) soups: Option<Vec<Size>>,
    pub(super) symmetries: Option<Vec<Symmetry>>,
    pub(super) densities: Option<Vec<f64>>,
    /// The swept settings that count just as they were given. Those above must first be reconciled
    /// with the start, and are at their defaults here.
    pub(super) sweep: Sweep,
    pub(super) pattern: Option<Option<Arc<Pattern>>>,
    pub(super) worlds: Option<Option<Worlds>>,
    pub(super) at: Option<Option<Point>>,
    pub(super) every: Option<Every>,
    pub(super) series: Option<Series>,
    pub(super) confidence: Option<f64>,
    pub(super) interval: Option<Interval>,
    pub(super) precision: Option<Option<f64>>,
    pub(super) burn_in: Option<Option<u64>>,
    pub(super) census: Option<bool>,
    pub(super) measures: Option<Vec<Measure>>,
    pub(super) quantiles: Option<Vec<Share>>,
    /// The flips of each run. Zero stands for an explicit "none".
    pub(super) avalanches: Option<u64>,
}

/// A function that stores one setting's value in its field of [`Given`]. It lets the builder keep
/// values of different types in one map.
pub(super) type Assignment = Arc<dyn Fn(&mut Given) + Send + Sync + RefUnwindSafe>;

pub(super) fn assign<T: Clone + Send + Sync + RefUnwindSafe + 'static>(
    value: T,
    field: fn(&mut Given) -> &mut Option<T>,
) -> Assignment {
    Arc::new(move |given| *field(given) = Some(value.clone()))
}

/// Does [`assign`] for a list in [`Given::sweep`].
pub(super) fn assign_list<T: Clone + Send + Sync + RefUnwindSafe + 'static>(
    values: Vec<T>,
    list: fn(&mut Sweep) -> &mut Vec<T>,
) -> Assignment {
    Arc::new(move |given| list(&mut given.sweep).clone_from(&values))
}
