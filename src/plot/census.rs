//! The commonest objects.

use std::ops::ControlFlow;

use soupstat_chart::{Axis, Bar, Body, Figure, Key, Panel, Sample, Scale};
use soupstat_engine::census::{ACTIVE, EDGE, decode};
use soupstat_message::{Result, counted, flag, grouped, message, refuse};

use super::intervals;
use super::table::{self, Field};
use super::view::{Drawing, View};
use super::{axes, styles};
use crate::analysis::{Converter, Statistic, TableMean, Tables};
use crate::table::TableName;

const MAX_KINDS: usize = 14;
const MAX_PANELS: usize = 2;
/// The panel has at least this many rows if they fit, so that a few bars do not grow to fill it.
const MIN_ROWS: usize = 8;
/// The longest apgcode that is written in full as a label.
const MAX_LETTERS: usize = 20;

pub(super) fn figure(view: &View) -> Result<Drawing> {
    let most = if view.page.is_wide() { MAX_PANELS } else { 1 };
    if view.options.conditions.is_some() && view.conditions.len() > most {
        refuse!(message!(
            "{}: a census chart of this size has room for {}; draw the others one by one",
            flag("condition"),
            counted(most as u64, "condition")
        ));
    }
    let conditions =
        &view.conditions[..if view.conditions.len() <= most { view.conditions.len() } else { 1 }];
    // The title, the axis and the caption need some lines too.
    let text_lines = if view.options.no_caption { 4 } else { 8 };
    let kinds = view.page.lines().saturating_sub(text_lines).clamp(3, MAX_KINDS);
    view.table.start(table::CENSUS, &[]);
    view.note_table_of(conditions.len());
    let mut lists = Vec::new();
    for &condition in conditions {
        lists.push(commonest(view, condition, kinds)?);
    }
    let bars = || lists.iter().flat_map(|(_, bars)| bars);
    if bars().next().is_none() {
        return Ok(Err("no cell is left alive".into()));
    }

    // The room past the longest bar is for its number.
    let room = if view.options.log_x { [0.5, 2.5] } else { [0.0, 1.12] };
    let reach = bars().flat_map(|bar| [room[0] * bar.value, room[1] * bar.high]);
    let x = Axis::tight("objects per run", axes::scale(view.options.log_x, Scale::Linear), reach);
    let rows = lists.iter().map(|(names, _)| names.len()).fold(MIN_ROWS.min(kinds), usize::max);
    let mut panels = Vec::new();
    for (&condition, (mut names, bars)) in conditions.iter().zip(lists) {
        names.resize(rows, String::new());
        let title = if conditions.len() > 1 {
            styles::phrase(&view.swept(), condition)
        } else {
            String::new()
        };
        panels.push(Panel {
            title,
            x: x.clone(),
            y: Axis::of_names("", names).downwards(),
            body: Body::Bars(bars),
            is_close_up: false,
        });
    }

    let mut caption = view.what_was_run(conditions);
    caption += &format!(" The commonest objects at generation {}", grouped(view.last_generation));
    if view.runs(conditions[0]) > 1 {
        caption += &format!(", with {}s across runs", view.confidence);
    }
    caption += ".";
    if conditions.len() < view.conditions.len() {
        caption += &format!(" This is condition {}; census.csv has all.", conditions[0]);
    }
    Ok(Ok(Figure { title: "What is left".into(), caption, key: Key::default(), panels }))
}

/// The labels and the bars of a condition's `kinds` commonest kinds of object.
fn commonest(view: &View, condition: usize, kinds: usize) -> Result<(Vec<String>, Vec<Bar>)> {
    let codes = view.study.texts(TableName::CENSUS, condition, "apgcode", kinds)?;
    let names = view.study.texts(TableName::CENSUS, condition, "name", kinds)?;
    let (mut bars, mut converter) = (Vec::new(), Converter::new(view.study, view.confidence));
    let columns = ["per_run", "ci_low", "ci_high"];
    view.study.numbers(TableName::CENSUS, Some(condition), &columns, &mut |row| {
        let Some(code) = codes.get(bars.len()) else { return ControlFlow::Break(()) };
        let statistic = Statistic::in_row(row);
        let mean =
            TableMean { condition, runs: view.runs(condition), statistic, most: f64::INFINITY };
        let statistic = converter.without_sd(mean).expect("no count of objects is cut");
        let sample = intervals::sample(0.0, statistic);
        let name = Field::Text(&names[bars.len()]);
        view.table.add(condition, &[Field::Text(code), name, Field::Estimate(sample)]);
        let Sample { y: value, low, high, is_lower_bound, .. } = sample.closed();
        bars.push(Bar {
            cells: decode(code).ok(),
            is_dot: false,
            is_lower_bound,
            value,
            low,
            high,
        });
        ControlFlow::Continue(())
    })?;
    Ok((codes.iter().zip(names).map(|(code, name)| label(code, name)).collect(), bars))
}

fn label(code: &str, name: String) -> String {
    match code {
        ACTIVE => "still active".into(),
        EDGE => "held by the edge".into(),
        _ if !name.is_empty() => name,
        _ if code.len() > MAX_LETTERS => code.chars().take(MAX_LETTERS - 1).chain(['…']).collect(),
        _ => code.into(),
    }
}
