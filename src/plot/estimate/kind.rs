//! The names of the estimates, and which kind of interval each has.

use soupstat_message::{Result, flag, message, refuse};
use soupstat_stats::Interval;

use crate::plot::variable;
use crate::plot::view::View;
use crate::table::TableName;

/// What the name of a value at the last generation starts with.
pub(super) const FINAL: &str = "final_";
pub(super) const MEAN_LIFESPAN: &str = "mean_settled_at";
pub(in crate::plot) const MEDIAN_LIFESPAN: &str = "median_settled_at";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The mean of a column of `runs.csv`.
    Mean,
    /// The mean of a measure at the last generation, which is in `summary.csv`.
    FinalMeasure,
    /// The runs that a column of `conditions.csv` counts, as a percentage.
    Percentage(&'static str),
    /// The same as a fraction.
    Share(&'static str),
    MeanLifespan,
    MedianLifespan,
    LongestLifespan,
    /// A ratio of totals over the runs, such as the mean duration of avalanches.
    Ratio,
}

/// The estimates of every experiment that are not plain means. An older folder lacks the columns
/// of some, but has what they follow from.
const FATES: [(&str, Kind); 7] = [
    ("extinct", Kind::Percentage("extinct")),
    ("settled", Kind::Percentage("settled")),
    ("extinct_share", Kind::Share("extinct")),
    ("settled_share", Kind::Share("settled")),
    (MEAN_LIFESPAN, Kind::MeanLifespan),
    (MEDIAN_LIFESPAN, Kind::MedianLifespan),
    ("max_settled_at", Kind::LongestLifespan),
];

/// The names of the columns with the low and the high end of an estimate's interval.
pub(super) fn interval_columns(name: &str) -> [String; 2] {
    let stem = match name {
        "final_mean" => "final",
        MEDIAN_LIFESPAN => "median",
        other => other,
    };
    [format!("{stem}_ci_low"), format!("{stem}_ci_high")]
}

/// The names of the estimates that a sweep or a ranking can show.
pub(in crate::plot) fn names(view: &View) -> Result<Vec<String>> {
    let (columns, fates) = (view.columns(TableName::CONDITIONS)?, FATES.map(|(name, _)| name));
    let is_mean = |name: &&String| {
        columns.contains(&interval_columns(name)[0]) && !fates.contains(&name.as_str())
    };
    let mut names: Vec<_> = columns.iter().filter(is_mean).cloned().collect();
    names.extend(variable::measures(view)?.iter().map(|measure| format!("{FINAL}{measure}")));
    names.extend(fates.map(String::from));
    Ok(names)
}

/// The estimate that `--y` names. What a chart over time can show stands for its final value.
pub(in crate::plot) fn column(view: &View, y: &str) -> String {
    match y {
        "population" | "final_population" => "final_mean".into(),
        _ if variable::names(view).is_ok_and(|names| names.iter().any(|name| name == y)) => {
            format!("{FINAL}{y}")
        }
        _ => y.into(),
    }
}

impl Kind {
    pub(super) fn of(view: &View, name: &str) -> Result<Self> {
        let is_its_measure = |measure: &String| name.strip_prefix(FINAL) == Some(measure);
        Ok(match FATES.iter().find(|(own, _)| *own == name) {
            Some(&(_, kind)) => kind,
            None if variable::measures(view)?.iter().any(is_its_measure) => Self::FinalMeasure,
            None if name.starts_with(FINAL) || view.design.has_run_column(name) => Self::Mean,
            None => Self::Ratio,
        })
    }

    /// Fails if the estimate cannot have the interval that the request asks for.
    pub(super) fn check_options(self, view: &View, name: &str) -> Result<()> {
        let (takes_interval, takes_level) = match self {
            Self::Mean | Self::FinalMeasure | Self::MeanLifespan => return Ok(()),
            // A share has its exact interval whatever the kind, but it is never resampled.
            Self::Percentage(_) | Self::Share(_) => {
                (view.options.interval != Some(Interval::Bootstrap), true)
            }
            Self::LongestLifespan => (false, view.options.confidence.is_none()),
            Self::MedianLifespan | Self::Ratio => {
                let is_in_table = |&condition: &usize| {
                    let own = view.design.confidence(condition);
                    own.level == view.confidence.level
                        && (self != Self::Ratio || own == view.confidence)
                };
                (false, view.conditions.iter().all(is_in_table))
            }
        };
        if view.options.interval.is_some() && !takes_interval {
            refuse!(message!(
                "{} does not apply to {}, which is not a mean of one value from each run; leave the option out",
                flag("interval"),
                name
            ));
        } else if takes_level {
            return Ok(());
        } else if view.options.confidence.is_none() {
            refuse!(message!(
                "the interval of {} is known only as each experiment made it, and these differ; run them with the same {} and {}",
                name,
                flag("confidence"),
                flag("interval")
            ));
        }
        let reason = match self {
            Self::LongestLifespan => "which has no interval",
            _ => "whose interval is known only at the experiment's level",
        };
        refuse!(message!(
            "{} does not apply to {}, {}; leave the option out",
            flag("confidence"),
            name,
            reason
        ))
    }
}
