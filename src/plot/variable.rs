//! The variable that a chart over time shows: the population or a measure, in cells or as a share
//! of the world's cells.

use soupstat_chart::{Axis, Curve, Scale};
use soupstat_message::{Result, capitalised, flag, grouped, message, refuse};
use soupstat_stats::Share;

use super::axes;
use super::options::Band;
use super::view::View;
use crate::table::TableName;

pub(super) struct Variable {
    /// The variable's column in `populations.csv`: `population`, or the name of a measure.
    pub(super) column: String,
    /// Whether the values are divided by the world's area.
    pub(super) is_share: bool,
    /// With `--band quantiles`, the percentages of the lowest and the highest quantile, spelled as
    /// in the names of their columns.
    pub(super) quantiles: Option<(String, String)>,
}

/// The names that `--y` takes for a chart over time.
pub(super) fn names(view: &View) -> Result<Vec<String>> {
    Ok([vec!["population".into(), "density".into()], measures(view)?].concat())
}

/// The measures that `summary.csv` has besides the population.
pub(super) fn measures(view: &View) -> Result<Vec<String>> {
    let columns = view.columns(TableName::SUMMARY)?;
    Ok(columns.iter().filter_map(|column| column.strip_suffix("_mean")).map(String::from).collect())
}

impl Variable {
    pub(super) fn new(view: &View, name: &str) -> Result<Self> {
        let areas = || view.conditions.iter().map(|&condition| view.design.area(condition));
        let is_bounded = view.is_bounded();
        if name == "density" && !is_bounded {
            refuse!(message!(
                "the plane has no density; draw {}, or choose a bounded {}",
                flag("y").set_to("population"),
                flag("condition")
            ));
        }
        // Without `--y`, worlds of different areas are drawn as shares, so that they can be
        // compared.
        let sizes_differ = areas().any(|area| area != view.design.area(view.conditions[0]));
        let mut variable = Self {
            column: if name == "density" { "population" } else { name }.into(),
            is_share: name == "density" || (view.options.y.is_none() && is_bounded && sizes_differ),
            quantiles: None,
        };
        if view.options.band == Some(Band::Quantiles) {
            variable.quantiles = Some(variable.outer_quantiles(view)?);
        }
        Ok(variable)
    }

    /// The column of `summary.csv` that holds a statistic of this variable, such as its `mean`.
    pub(super) fn statistic(&self, name: &str) -> String {
        if self.column == "population" { name.into() } else { format!("{}_{name}", self.column) }
    }

    fn outer_quantiles(&self, view: &View) -> Result<(String, String)> {
        let mut found: Vec<(f64, String)> = Vec::new();
        for column in view.columns(TableName::SUMMARY)? {
            let Some(percent) = column.strip_prefix(&self.statistic("q")) else { continue };
            found.extend(percent.parse().ok().map(|number| (number, percent.into())));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        match &found[..] {
            [lowest, .., highest] => Ok((lowest.1.clone(), highest.1.clone())),
            _ => refuse!(message!(
                "{} needs two quantiles in summary.csv; run the experiment with {}",
                flag("band").set_to("quantiles"),
                flag("quantiles").set_to("5%,95%")
            )),
        }
    }

    /// The factor that turns a condition's counts of cells into the values that are drawn.
    pub(super) fn factor(&self, view: &View, condition: usize) -> f64 {
        view.design.area(condition).filter(|_| self.is_share).map_or(1.0, |area| 1.0 / area)
    }

    /// The variable's name, as a title begins with it.
    pub(super) fn name(&self) -> String {
        let name =
            if self.column == "population" && self.is_share { "density" } else { &self.column };
        capitalised(name)
    }

    pub(super) fn axis(&self, view: &View, curves: &[Curve]) -> Axis {
        let linear = if self.is_share { Scale::Linear } else { Scale::Whole };
        axes::heights(view, &self.label(), linear, curves)
    }

    pub(super) fn label(&self) -> String {
        let cells = match self.column.as_str() {
            "population" => "live cells",
            "activity" => "cells about to change",
            "unrest" => "cells that differ 2 generations on",
            "damage" => "cells that differ from the twin",
            other => other,
        };
        match (self.is_share, self.column.as_str()) {
            (false, _) => cells.into(),
            (true, "population") => "density".into(),
            (true, _) => format!("share of {cells}"),
        }
    }

    /// Sentences for a caption, if an end of the ribbon is just the lowest or the highest run.
    pub(super) fn remark_on_extremes(&self, view: &View) -> String {
        let Some((low, high)) = &self.quantiles else { return String::new() };
        let remark = |percent: &String| {
            let share = Share::new(percent.parse::<f64>().ok()? / 100.0);
            let runs = view.conditions.iter().map(|&condition| view.runs(condition));
            let (runs, extreme) =
                runs.filter_map(|runs| Some((runs, share.extreme(runs)?))).max()?;
            Some(format!(
                " The {percent}% quantile of {} runs is just their {extreme}.",
                grouped(runs)
            ))
        };
        [low, high].into_iter().filter_map(remark).collect()
    }

    /// What the ribbon shows, for a legend.
    pub(super) fn band(&self, view: &View) -> String {
        match &self.quantiles {
            Some((low, high)) => format!("{low}% to {high}% quantiles"),
            None => view.method().to_string(),
        }
    }
}
