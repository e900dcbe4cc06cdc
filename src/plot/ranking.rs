//! The conditions in the order of an estimate. Among many, the highest and the lowest are named,
//! and a second panel shows how all are distributed.

use std::cmp::Ordering;

use soupstat_chart::{
    Axis, Bar, Body, Curve, DISTINCT, Dash, Figure, Key, Mark, Panel, Sample, Scale,
};
use soupstat_message::{Result, capitalised, flag, grouped, message, refuse};

use super::bins::{self, ValueRange};
use super::estimate::{self, EstimateColumn};
use super::table::{self, Field};
use super::view::{Drawing, View};
use super::{axes, styles};

/// A condition with its estimate.
type Entry = (usize, Sample);

pub(super) fn figure(view: &View) -> Result<Drawing> {
    if view.conditions.len() == 1 {
        return Ok(Err("there is only one condition".into()));
    }
    let usual = estimate::usual(view)[0];
    let name = view.options.y.as_deref().map_or(usual.into(), |y| estimate::column(view, y));
    let estimate = EstimateColumn::read(view, &name)?;
    let entries = view.conditions.iter().copied().zip(estimate.samples.iter().copied());
    let (mut ranked, unranked): (Vec<Entry>, Vec<Entry>) =
        entries.partition(|(_, sample)| !sample.y.is_nan());
    if ranked.is_empty() {
        return Ok(Err(message!("no condition has a {}", name)));
    }
    ranked.sort_by(|a, b| order(b.1, a.1));
    fill_table(view, &estimate, &ranked, &unranked);

    let mut caption = view.what_was_run(&view.conditions);
    caption += &estimate::explanation(view, std::slice::from_ref(&estimate));
    caption += &estimate.intervals(view, "Lines");

    // The title, the axis and the caption need some lines too.
    let text_lines = match (view.options.no_caption, view.page.is_wide()) {
        (true, _) => 5,
        (false, true) => 9,
        (false, false) => 11,
    };
    let rows = view.page.lines().saturating_sub(text_lines).max(3);
    let mut panels = Vec::new();
    if ranked.len() <= rows {
        let named: Vec<_> = ranked.iter().copied().map(Some).collect();
        panels.push(names_panel(view, &estimate, &named, 0));
    } else {
        let each = (rows - 1) / 2;
        let (highest, lowest) = (&ranked[..each], &ranked[ranked.len() - each..]);
        let mut named: Vec<_> = highest.iter().copied().map(Some).collect();
        named.push(None);
        named.extend(lowest.iter().copied().map(Some));
        panels.push(names_panel(view, &estimate, &named, ranked.len() - 2 * each));
        caption += &ties(&ranked, each);
        if view.page.is_wide() {
            panels[0].title = format!("the {each} highest and lowest");
            panels.push(distribution(view, &estimate, &ranked));
        }
    }
    if panels.len() == 1
        && let Some(option) = view.options.first_given(&["bins", "log-y"])
    {
        refuse!(message!(
            "{} applies to the distribution, which a ranking has only on a wide page with more than {} conditions; leave the option out",
            flag(option),
            rows
        ));
    }
    let title = format!("{}, from the highest down", capitalised(&estimate.words()));
    Ok(Ok(Figure { title, caption, key: Key::default(), panels }))
}

/// A value that is more than some number lies above that number.
fn order(first: Sample, second: Sample) -> Ordering {
    first.y.total_cmp(&second.y).then(first.is_lower_bound.cmp(&second.is_lower_bound))
}

/// Writes all conditions in their order. Equal values share a rank, and a condition without a value
/// has none.
fn fill_table(view: &View, estimate: &EstimateColumn, ranked: &[Entry], unranked: &[Entry]) {
    let swept = view.swept();
    view.table.start(table::RANKING, &swept);
    let mut rank = 1.0;
    for (place, &(condition, sample)) in ranked.iter().chain(unranked).enumerate() {
        if sample.y.is_nan() {
            rank = f64::NAN;
        } else if place > 0 && order(sample, ranked[place - 1].1).is_lt() {
            rank = place as f64 + 1.0;
        }
        let value = Field::Estimate(sample);
        let name = Field::Text(&estimate.name);
        view.table.add(condition, &[Field::Number(rank), name, value, Field::Settings(&swept)]);
    }
}

/// Says how many conditions share the highest or the lowest value, if not all of them are among the
/// `named` at that end.
fn ties(ranked: &[Entry], named: usize) -> String {
    let mut text = String::new();
    let (highest, lowest) = (ranked[0].1, ranked[ranked.len() - 1].1);
    if order(highest, lowest).is_eq() && !highest.is_lower_bound {
        return " All have the same value.".into();
    }
    for (end, value) in [("highest", highest), ("lowest", lowest)] {
        let tied = ranked.iter().filter(|(_, sample)| order(*sample, value).is_eq()).count();
        if tied > named {
            text += &format!(" {} conditions tie for the {end} value.", grouped(tied as u64));
        }
    }
    text
}

/// A panel with a name, a dot and an interval for each entry. None stands for the
/// `others` conditions between the highest and the lowest.
fn names_panel(
    view: &View,
    estimate: &EstimateColumn,
    entries: &[Option<Entry>],
    others: usize,
) -> Panel {
    let swept = view.swept();
    let (mut names, mut bars) = (Vec::new(), Vec::new());
    for entry in entries {
        let (name, Sample { y, low, high, is_lower_bound, .. }) = match *entry {
            Some((condition, sample)) => (styles::phrase(&swept, condition), sample.closed()),
            None => (format!("({} others)", grouped(others as u64)), Sample::exact(0.0, f64::NAN)),
        };
        names.push(name);
        bars.push(Bar { cells: None, is_dot: true, is_lower_bound, value: y, low, high });
    }
    // No estimate is negative, so an interval that reaches below 0 does not extend the axis.
    let reach = bars.iter().filter(|bar| !bar.value.is_nan());
    let reach = reach.flat_map(|bar| [bar.low.max(0.0), bar.value, bar.high]);
    let scale = axes::scale(view.options.log_x, Scale::Linear);
    Panel {
        title: String::new(),
        x: Axis::covering(&estimate.axis_label(), scale, reach).widened(0.02),
        y: Axis::of_names("", names).downwards(),
        body: Body::Bars(bars),
        is_close_up: false,
    }
}

/// A histogram of the estimates of all conditions.
fn distribution(view: &View, estimate: &EstimateColumn, ranked: &[Entry]) -> Panel {
    let mut range = ValueRange::new(view.options.log_x);
    ranked.iter().for_each(|(_, sample)| range.add(sample.y));
    let edges = if range.values > 0 { range.edges(view, 1) } else { vec![1.0] };
    let mut counts = vec![0.0; edges.len() - 1];
    ranked.iter().for_each(|(_, sample)| bins::count(sample.y, &edges, &mut counts));

    // On a logarithmic axis, the lowest column needs some height too.
    let heights = counts.iter().flat_map(|&count| [0.5 * count, count]).chain([0.0]);
    let y = Axis::covering("", axes::scale(view.options.log_y, Scale::Whole), heights);
    let columns = edges.iter().zip(counts.into_iter().chain([0.0]));
    let curve = Curve {
        samples: columns.map(|(&x, count)| Sample::exact(x, count)).collect(),
        mark: Mark::Columns,
        colour: DISTINCT[5],
        ribbon: DISTINCT[5],
        dash: Dash::Solid,
    };
    let which = if range.zeros > 0 { "above 0" } else { "in all" };
    let scale = axes::scale(view.options.log_x, Scale::Linear);
    Panel {
        title: format!("conditions in each bin, {} {which}", grouped(range.values)),
        x: Axis::covering(&estimate.axis_label(), scale, edges),
        y,
        body: Body::Curves(vec![curve]),
        is_close_up: false,
    }
}
