//! The difference between two conditions: run by run if they are paired, and otherwise Welch's.

use std::borrow::Cow;

use soupstat_message::{Message, Result, Stop, message};
use soupstat_stats::{Estimate, Intervals, Possible, Progress, difference_ends, estimate};

use super::method::{Method, Resampled, means_of};
use super::series::Series;

/// One side of a difference: what is known of one condition at some points.
#[derive(Clone)]
pub(super) struct Side {
    pub(super) condition: usize,
    pub(super) runs: u64,
    pub(super) possible: Possible,
    /// The mean of all runs at each point, without intervals.
    pub(super) means: Vec<Estimate>,
    /// The runs whose own values were read, which may be only some, or none.
    pub(super) series: Series,
}

impl Side {
    pub(super) fn has_all_series(&self) -> bool {
        self.series.runs.len() as u64 == self.runs
    }

    /// Keeps the series, and takes the means from them if every run has one. A table's means are
    /// rounded, and a difference of close means would show that.
    pub(super) fn set_series(&mut self, series: Series) {
        self.series = series;
        if self.has_all_series() {
            self.means = means_of(self.series.sample());
        }
    }

    /// Drops the runs that `other` lacks. Every run must have its series.
    fn keep_runs_of(&mut self, other: &Self) {
        self.series.keep_runs_of(&other.series);
        self.runs = self.series.runs.len() as u64;
        self.means = means_of(self.series.sample());
    }
}

/// A condition minus a baseline, at some points.
pub(crate) struct Difference {
    /// The difference at each point, with its interval.
    pub(crate) means: Vec<Estimate>,
    /// Whether the differences were taken run by run. If not, they are Welch's.
    pub(crate) is_paired: bool,
    /// How many runs of the condition were used.
    pub(crate) runs: u64,
    /// How many runs of the baseline were used.
    pub(crate) baseline_runs: u64,
    /// What the user should know, apart from [open ends](super::note_on_open_ends).
    pub(crate) notes: Vec<Message>,
}

impl Difference {
    /// Subtracts the baseline from `side`. With `may_pair`, the runs are paired if all have their
    /// values and two or more are common.
    pub(super) fn new(
        mut side: Side,
        baseline: &Side,
        may_pair: bool,
        method: Method,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Self> {
        let has_all_runs = side.has_all_series() && baseline.has_all_series();
        let mut notes = Vec::new();
        if may_pair && has_all_runs && side.series.overlaps(&baseline.series) {
            for (one, other) in [(&side, baseline), (baseline, &side)] {
                let conditions = [one.condition, other.condition];
                notes.extend(one.series.note_on_unmatched(&other.series, conditions));
            }
            let mut baseline = Cow::Borrowed(baseline);
            if side.series.runs != baseline.series.runs {
                side.keep_runs_of(&baseline);
                baseline.to_mut().keep_runs_of(&side);
            }
            side.series.subtract(&baseline.series);
            let (mut means, runs) =
                (side.series.mean_differences(method, stop, progress)?, side.runs);
            allow_for_skew(&mut means, [&side, &baseline], method);
            return Ok(Self { means, is_paired: true, runs, baseline_runs: runs, notes });
        }

        if may_pair && has_all_runs && side.runs.min(baseline.runs) > 1 {
            notes.push(message!(
                "conditions {} and {} have too few runs in common to be paired",
                side.condition,
                baseline.condition
            ));
        }
        let pairs = side.means.iter().zip(&baseline.means);
        let mut means: Vec<_> =
            pairs.map(|(own, other)| estimate::difference(*own, *other)).collect();
        let (sample, minus) = (side.series.sample(), Some(baseline.series.sample()));
        let runs = Resampled { sample, minus, has_all_runs };
        method.add_intervals(&mut means, Possible::Any, runs, stop, progress)?;
        allow_for_skew(&mut means, [&side, baseline], method);
        Ok(Self { means, is_paired: false, runs: side.runs, baseline_runs: baseline.runs, notes })
    }
}

/// Where Student's interval does not suit a condition, the default interval of a difference is
/// built from those of the two conditions. It then gains nothing from pairing.
fn allow_for_skew(differences: &mut [Estimate], sides: [&Side; 2], method: Method) {
    if !method.is_auto() || sides.iter().any(|side| side.runs < 2) {
        return;
    } else if sides.iter().any(|side| side.possible == Possible::RarelyHuge) {
        for difference in differences {
            difference.interval = None;
        }
        return;
    }
    let intervals = sides.map(|side| Intervals::new(method.confidence, side.runs));
    for (point, difference) in differences.iter_mut().enumerate() {
        let means = sides.map(|side| side.means[point]);
        let sd = |side: usize| means[side].sd.unwrap_or(f64::NAN);
        let suits_student =
            |side: usize| sides[side].possible.suit_student(means[side].mean, sd(side));
        if !(suits_student(0) && suits_student(1)) {
            let ends = [0, 1]
                .map(|side| intervals[side].ends(means[side].mean, sd(side), sides[side].possible));
            difference.interval = Some(difference_ends(means.map(|own| own.mean), ends));
        }
    }
}
