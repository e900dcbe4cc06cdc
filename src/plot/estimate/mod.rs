//! The estimates that a condition has one of, which a sweep or a ranking shows. They are those in
//! `conditions.csv`, and the means of the measures at the last generation.

mod kind;

use soupstat_chart::Sample;
use soupstat_message::{Result, counted, grouped};

pub(super) use self::kind::{column, names};
use super::intervals;
use super::view::View;
use crate::analysis::{EstimateKind, FINAL, MEAN_LIFESPAN, MEDIAN_LIFESPAN, OfConditions, Tables};
use crate::table::TableName;

/// One estimate of all the conditions, with its intervals.
pub(super) struct EstimateColumn {
    pub(super) name: String,
    /// A sample for each of the view's conditions, with `x` left at 0. `y` is NaN where the table
    /// has no value. A lifespan that the runs did not reach the end of is a lower bound.
    pub(super) samples: Vec<Sample>,
    kind: EstimateKind,
}

impl EstimateColumn {
    pub(super) fn read(view: &View, name: &str) -> Result<Self> {
        let kind = kind::of(view, name)?;
        kind::check_options(kind, view, name)?;
        let mut of_conditions = OfConditions {
            study: view.study,
            conditions: &view.conditions,
            runs: view.conditions.iter().map(|&condition| view.runs(condition)).collect(),
            last_generation: view.last_generation,
            method: view.method(),
            stop: view.stop,
            progress: view.progress,
            notes: Vec::new(),
        };
        let statistics = of_conditions.read(name, kind)?;
        view.add_notes(of_conditions.notes);
        let samples = statistics.into_iter().map(|one| intervals::sample(0.0, one)).collect();
        Ok(Self { name: name.into(), samples, kind })
    }

    /// How many conditions have no value.
    pub(super) fn missing(&self) -> usize {
        self.samples.iter().filter(|sample| sample.y.is_nan()).count()
    }

    pub(super) fn is_lifespan(&self) -> bool {
        matches!(
            self.kind,
            EstimateKind::MeanLifespan
                | EstimateKind::MedianLifespan
                | EstimateKind::LongestLifespan
        )
    }

    fn is_time_average(&self) -> bool {
        self.kind == EstimateKind::Mean && !self.name.starts_with(FINAL)
    }

    pub(super) fn words(&self) -> String {
        match self.kind {
            EstimateKind::MeanLifespan => "mean lifespan".into(),
            EstimateKind::MedianLifespan => "median lifespan".into(),
            EstimateKind::LongestLifespan => "longest lifespan".into(),
            EstimateKind::Percentage(count) => format!("{count} runs"),
            EstimateKind::Share(count) => format!("share of {count} runs"),
            _ if self.name == "final_mean" => "final population".into(),
            _ => self.name.replace("var_", "variance of ").replace('_', " "),
        }
    }

    pub(super) fn axis_label(&self) -> String {
        match self.kind {
            EstimateKind::Percentage(_) => self.words() + " (%)",
            _ if self.is_lifespan() => self.words() + " (generations)",
            _ => self.words(),
        }
    }

    /// A sentence for a caption, which says what kind of intervals the `marks` are.
    pub(super) fn intervals(&self, view: &View, marks: &str) -> String {
        if view.conditions.iter().all(|&condition| view.runs(condition) == 1) {
            return " One run has no interval.".into();
        } else if !self.samples.iter().any(|sample| sample.low < sample.high) {
            return String::new();
        }
        let kind = match self.kind {
            EstimateKind::MedianLifespan => {
                format!("{}% intervals from order statistics", view.confidence.percent())
            }
            EstimateKind::Percentage(_) | EstimateKind::Share(_) => {
                intervals::name_for_shares(view)
            }
            _ => format!("{}s across runs", view.confidence),
        };
        let is_open = |sample: &Sample| sample.low.is_infinite() || sample.high.is_infinite();
        let open =
            if self.samples.iter().any(is_open) { ", open where they reach the edge" } else { "" };
        format!(" {marks} are {kind}{open}.")
    }
}

/// The estimates that a sweep or a ranking shows unless it is asked for another. It may have room
/// for only the first.
pub(super) fn usual(view: &View) -> &'static [&'static str] {
    let has_own_intervals = view.options.interval.is_some() || view.options.confidence.is_some();
    match (view.design.asks_for_lifespans(), view.is_bounded()) {
        (true, _) if has_own_intervals => &[MEAN_LIFESPAN],
        // The mean of runs that have not all settled needs their single values.
        (true, _) if view.study.lacks(TableName::RUNS).is_some() => &[MEDIAN_LIFESPAN],
        (true, _) => &[MEAN_LIFESPAN, MEDIAN_LIFESPAN],
        (false, true) => &["final_density", "mean_density", "mean_activity"],
        (false, false) => &["final_mean"],
    }
}

/// Sentences for a caption, which say when the estimates were measured, and which are missing.
pub(super) fn explanation(view: &View, estimates: &[EstimateColumn]) -> String {
    let last = grouped(view.last_generation);
    let is_final = |estimate: &EstimateColumn| {
        estimate.name.starts_with(FINAL)
            || matches!(estimate.kind, EstimateKind::Percentage(_) | EstimateKind::Share(_))
    };
    let mut text = String::new();
    if estimates.iter().any(is_final) {
        text += &format!(" Final values are at generation {last}.");
    }
    if let Some(average) = estimates.iter().find(|estimate| estimate.is_time_average()) {
        text += &on_time_averages(view, &average.name);
    }
    if estimates[0].is_lifespan() {
        text += " A run's lifespan ends when it settles.";
    }
    let is_lower_bound =
        |&place: &usize| estimates.iter().any(|estimate| estimate.samples[place].is_lower_bound);
    let lower_bounds = (0..view.conditions.len()).filter(is_lower_bound).count() as u64;
    if lower_bounds > 0 {
        text += &format!(
            " In {}, runs had not settled by generation {last}, so a value is more than shown.",
            counted(lower_bounds, "condition")
        );
    }
    let missing = estimates[0].missing() as u64;
    if missing > 0 {
        text += &format!(" There is no value for {}.", counted(missing, "condition"));
    }
    text
}

/// Says which generations are averaged, and whether some runs had frozen by their end.
fn on_time_averages(view: &View, name: &str) -> String {
    let what = if name.starts_with("var_") { "Variances" } else { "Means" };
    let (first, last) = (view.design.burn_in(view.conditions[0]), grouped(view.last_generation));
    let is_shared = |_: &u64| view.conditions.iter().all(|&one| view.design.burn_in(one) == first);
    let mut text = match first.filter(is_shared) {
        Some(first) => format!(" {what} are over generations {} to {last}.", grouped(first)),
        None => format!(" {what} are from each folder's burn-in to generation {last}."),
    };
    let bounded = view.conditions.iter().filter(|&&one| view.design.area(one).is_some());
    let counts = bounded.filter_map(|&condition| view.counts(condition));
    let (frozen, runs) = counts.fold((0, 0), |all, own| (all.0 + own.settled, all.1 + own.runs));
    if frozen > 0 {
        text += &format!(
            " They include frozen runs: {} of {} had settled by the end.",
            grouped(frozen),
            grouped(runs)
        );
    }
    text
}
