//! The estimates in `conditions.csv`, and intervals at the level that a request asks for.

use std::ops::ControlFlow;

use soupstat_base::error::{Result, refuse};
use soupstat_base::message::{flag, message};
use soupstat_chart::Sample;
use soupstat_stats::{Confidence, Interval};
use soupstat_table::TableName;

use super::view::View;

/// The columns that are means of one value from each run. Their intervals can be converted to
/// another level or kind.
const MEANS: [&str; 6] =
    ["final_mean", "final_density", "mean_density", "mean_activity", "var_density", "var_activity"];
/// The columns that count runs, which are drawn as percentages.
const COUNTS: [&str; 2] = ["extinct", "settled"];
pub(super) const MEDIAN: &str = "median_settled_at";

/// Wilson's intervals for a percentage of the runs.
#[derive(Clone, Copy)]
pub(super) struct Wilson {
    /// The normal quantile for the confidence level.
    z: f64,
}

impl Wilson {
    pub(super) fn new(view: &View) -> Self {
        // A normal quantile does not depend on the number of runs, but needs at least 2.
        let normal = Confidence { interval: Interval::Normal, ..view.confidence };
        Self { z: normal.quantile(2).unwrap_or(0.0) }
    }

    pub(super) fn name(view: &View) -> String {
        format!("{}% Wilson interval", percentage(view.confidence))
    }

    /// The sample at `x` for `count` out of `runs` runs, in percent. A single run, or runs that
    /// cannot differ, get no interval.
    pub(super) fn sample(self, x: f64, count: f64, runs: f64, runs_differ: bool) -> Sample {
        let share = count / runs;
        if !runs_differ || runs < 2.0 {
            return Sample::exact(x, 100.0 * share);
        }
        let weight = self.z * self.z / runs;
        let centre = (share + weight / 2.0) / (1.0 + weight);
        let half_width =
            (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        Sample {
            x,
            y: 100.0 * share,
            low: 100.0 * (centre - half_width),
            high: 100.0 * (centre + half_width),
        }
    }
}

fn percentage(confidence: Confidence) -> f64 {
    (confidence.level * 1e8).round() / 1e6
}

/// The factor that turns the half-width of a mean's interval in a table into the half-width at the
/// level and of the kind that the request asks for.
pub(super) fn widening(view: &View, runs: u64) -> f64 {
    if view.confidence == view.design.confidence() {
        return 1.0;
    }
    let quantiles = view.confidence.quantile(runs).zip(view.design.confidence().quantile(runs));
    quantiles.map_or(1.0, |(wanted, used)| wanted / used)
}

/// The names of the columns with the low and the high end of an estimate's interval.
fn interval_columns(name: &str) -> [String; 2] {
    let stem = match name {
        "final_mean" => "final",
        MEDIAN => "median",
        other => other,
    };
    [format!("{stem}_ci_low"), format!("{stem}_ci_high")]
}

/// The names that `--y` takes for a sweep.
pub(super) fn names(view: &View) -> Result<Vec<String>> {
    let columns = view.columns(TableName::CONDITIONS)?;
    let is_estimate = |name: &&String| {
        COUNTS.contains(&name.as_str()) || columns.contains(&interval_columns(name)[0])
    };
    Ok(columns.iter().filter(is_estimate).cloned().collect())
}

/// One column of `conditions.csv`, with its intervals.
pub(super) struct EstimateColumn {
    pub(super) name: String,
    /// A sample for each of the view's conditions, with `x` left at 0. `y` is NaN where the table
    /// has no value.
    pub(super) samples: Vec<Sample>,
}

impl EstimateColumn {
    pub(super) fn read(view: &View, name: &str) -> Result<Self> {
        let is_count = COUNTS.contains(&name);
        if !MEANS.contains(&name) && view.options.interval.is_some() {
            refuse!(message!(
                "{} does not apply to {}, which is not a mean of one value from each run; leave the option out",
                flag("interval"),
                name
            ));
        } else if !MEANS.contains(&name) && !is_count && view.confidence != view.design.confidence()
        {
            refuse!(message!(
                "{} does not apply to {}, whose interval is known only at the experiment's level; leave the option out",
                flag("confidence"),
                name
            ));
        }
        let [low, high] =
            if is_count { [name, name].map(String::from) } else { interval_columns(name) };
        let wilson = Wilson::new(view);
        let mut samples = vec![Sample::exact(0.0, f64::NAN); view.conditions.len()];
        // A t quantile is slow, and most conditions have as many runs as the one before. So the
        // last number of runs is kept here with its factor.
        let mut widened = (0.0, 1.0);
        view.tables.numbers(
            TableName::CONDITIONS,
            None,
            &["condition", "runs", name, &low, &high],
            &mut |row| {
                let (condition, runs, y, low, high) =
                    (row[0] as usize, row[1], row[2], row[3], row[4]);
                let Ok(place) = view.conditions.binary_search(&condition) else {
                    return ControlFlow::Continue(());
                };
                if widened.0 != runs {
                    widened = (runs, widening(view, runs as u64));
                }
                samples[place] = if is_count {
                    wilson.sample(0.0, y, runs, view.design.runs_differ(condition))
                } else if low.is_nan() {
                    Sample::exact(0.0, y)
                } else {
                    // A median's interval may end past the last generation.
                    let high = if high.is_nan() { f64::INFINITY } else { high };
                    Sample {
                        x: 0.0,
                        y,
                        low: y - widened.1 * (y - low),
                        high: y + widened.1 * (high - y),
                    }
                };
                ControlFlow::Continue(())
            },
        )?;
        Ok(Self { name: name.into(), samples })
    }

    /// How many conditions have no value.
    pub(super) fn missing(&self) -> usize {
        self.samples.iter().filter(|sample| sample.y.is_nan()).count()
    }

    pub(super) fn words(&self) -> String {
        match self.name.as_str() {
            "final_mean" => "final population".into(),
            MEDIAN => "median settling time".into(),
            "var_density" => "variance of density".into(),
            "var_activity" => "variance of activity".into(),
            count if COUNTS.contains(&count) => format!("{count} runs"),
            other => other.replace('_', " "),
        }
    }

    pub(super) fn axis_label(&self) -> String {
        self.words() + if COUNTS.contains(&self.name.as_str()) { " (%)" } else { "" }
    }

    /// Describes the error bars for a caption, in the plural.
    pub(super) fn intervals(&self, view: &View) -> String {
        match self.name.as_str() {
            MEDIAN => format!("{}% intervals from order statistics", percentage(view.confidence)),
            count if COUNTS.contains(&count) => Wilson::name(view) + "s",
            _ => format!("{}s across runs", view.confidence),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilsons_ends_are_where_the_score_test_turns() {
        let z = 1.959963984540054;
        for (count, runs) in [(3.0, 20.0), (19.0, 20.0), (2500.0, 5000.0)] {
            let sample = Wilson { z }.sample(0.0, count, runs, true);
            let score = |percent: f64| {
                let chance = percent / 100.0;
                (count / runs - chance) / (chance * (1.0 - chance) / runs).sqrt()
            };
            assert!((score(sample.low) - z).abs() < 1e-9 && (score(sample.high) + z).abs() < 1e-9);
        }
    }
}
