//! The names of the estimates, and the intervals that each can have.

use soupstat_message::{Result, flag, message, refuse};
use soupstat_stats::Interval;

use crate::analysis::{EstimateKind, FINAL, MEAN_LIFESPAN, MEDIAN_LIFESPAN, interval_columns};
use crate::plot::variable;
use crate::plot::view::View;
use crate::table::TableName;

/// The estimates of every experiment that are not plain means. An older folder lacks the columns
/// of some, but has what they follow from.
const FATES: [(&str, EstimateKind); 7] = [
    ("extinct", EstimateKind::Percentage("extinct")),
    ("settled", EstimateKind::Percentage("settled")),
    ("extinct_share", EstimateKind::Share("extinct")),
    ("settled_share", EstimateKind::Share("settled")),
    (MEAN_LIFESPAN, EstimateKind::MeanLifespan),
    (MEDIAN_LIFESPAN, EstimateKind::MedianLifespan),
    ("max_settled_at", EstimateKind::LongestLifespan),
];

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

pub(super) fn of(view: &View, name: &str) -> Result<EstimateKind> {
    let is_its_measure = |measure: &String| name.strip_prefix(FINAL) == Some(measure);
    Ok(match FATES.iter().find(|(own, _)| *own == name) {
        Some(&(_, kind)) => kind,
        None if variable::measures(view)?.iter().any(is_its_measure) => EstimateKind::FinalMeasure,
        None if name.starts_with(FINAL) || view.design.has_run_column(name) => EstimateKind::Mean,
        None => EstimateKind::Ratio,
    })
}

/// Fails if the estimate cannot have the interval that the request asks for.
pub(super) fn check_options(kind: EstimateKind, view: &View, name: &str) -> Result<()> {
    let (takes_interval, takes_level) = match kind {
        EstimateKind::Mean | EstimateKind::FinalMeasure | EstimateKind::MeanLifespan => {
            return Ok(());
        }
        // A share has its exact interval whatever the kind, but it is never resampled.
        EstimateKind::Percentage(_) | EstimateKind::Share(_) => {
            (view.options.interval != Some(Interval::Bootstrap), true)
        }
        EstimateKind::LongestLifespan => (false, view.options.confidence.is_none()),
        EstimateKind::MedianLifespan | EstimateKind::Ratio => {
            let is_in_table = |&condition: &usize| {
                let own = view.design.confidence(condition);
                own.level == view.confidence.level
                    && (kind != EstimateKind::Ratio || own == view.confidence)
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
    let reason = match kind {
        EstimateKind::LongestLifespan => "which has no interval",
        _ => "whose interval is known only at the experiment's level",
    };
    refuse!(message!(
        "{} does not apply to {}, {}; leave the option out",
        flag("confidence"),
        name,
        reason
    ))
}
