//! The share of avalanches (the activity after one flipped cell) that reach at least some duration
//! or size.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use soupstat_chart::{Axis, Figure, Mark, Sample, Scale};
use soupstat_message::{Result, counted, grouped};

use super::chart::Chart;
use super::styles::{Dashes, Styles};
use super::table::{self, Field};
use super::thin::{self, Thinner};
use super::view::{Drawing, View};
use crate::analysis::Tables;
use crate::table::TableName;

const MAX_CURVES: usize = 40;

/// The durations or the sizes of one condition's avalanches.
#[derive(Default)]
struct Spread {
    /// The number of settled avalanches with each value.
    counts: BTreeMap<u64, u64>,
    /// The number of avalanches, including those that did not settle.
    all: u64,
}

impl Spread {
    fn read(view: &View, column: &str, condition: usize) -> Result<Self> {
        let mut spread = Self::default();
        view.study.numbers(TableName::AVALANCHES, Some(condition), &[column], &mut |row| {
            spread.all += 1;
            if !row[0].is_nan() {
                *spread.counts.entry(row[0] as u64).or_default() += 1;
            }
            ControlFlow::Continue(())
        })?;
        Ok(spread)
    }

    fn unsettled(&self) -> u64 {
        self.all - self.counts.values().sum::<u64>()
    }

    /// The share of avalanches that reach at least t, at each value t that occurs. The same share
    /// holds for every t back to just after the value before.
    fn shares(&self) -> impl Iterator<Item = Sample> {
        let mut lasting = self.all;
        self.counts.iter().map(move |(&value, count)| {
            let share = lasting as f64 / self.all as f64;
            lasting -= count;
            Sample::exact(value as f64, share)
        })
    }
}

pub(super) fn figure(view: &View, chart: Chart) -> Result<Drawing> {
    let is_size = chart == Chart::AvalancheSizes;
    let (column, letter, header) =
        if is_size { ("size", "s", table::SIZES) } else { ("duration", "t", table::DURATIONS) };
    let styles = Styles::new(view, view.swept(), Dashes::IfNeeded, MAX_CURVES);
    styles.start_table(view, header);
    let mut spreads = Vec::new();
    for group in &styles.groups {
        spreads.push(Spread::read(view, column, group.conditions[0])?);
    }
    let largest = spreads.iter().filter_map(|spread| spread.counts.keys().next_back()).max();
    let largest = largest.map_or(1.0, |&largest| largest as f64);
    let first = view.generations.start().max(1.0);
    let last = if is_size { largest } else { *view.generations.end() };
    let span = Axis::tight("", Scale::Log, [first, last]);
    let (mut curves, mut all, mut unsettled) = (Vec::new(), 0, 0);
    for (group, spread) in styles.groups.iter().zip(spreads) {
        all += spread.all;
        unsettled += spread.unsettled();
        let mut thinner = Thinner::new(&span, thin::stretches(styles.groups.len()));
        // Each share is drawn level over all whole t for which it holds.
        let mut from = first;
        for share in spread.shares().filter(|share| share.x >= first) {
            if from <= last {
                thinner.add(Sample::exact(from, share.y));
                thinner.add(Sample::exact(share.x.min(last), share.y));
                view.table
                    .add(group.conditions[0], &[share.x.min(last), share.y].map(Field::Number));
            }
            from = share.x + 1.0;
        }
        curves.push(group.curve(Mark::Line, thinner.finish()));
    }
    let samples = || curves.iter().flat_map(|curve| &curve.samples);
    if all == 0 {
        return Ok(Err(
            "these conditions have no avalanches, which need a run that settles with live cells"
                .into(),
        ));
    } else if samples().next().is_none() {
        return Ok(Err(
            format!("no avalanche that settled has a {column} of {first} or more").into()
        ));
    }

    let mut caption = view.what_was_run(&view.conditions) + &styles.remark;
    caption += &format!(" In all, {}", counted(all, "avalanche"));
    if unsettled > 0 {
        caption += &format!(
            ", with {} that never settled and count at every {letter}",
            grouped(unsettled)
        );
    }
    caption += ".";
    let [title, across, up] = if is_size {
        [
            "Sizes of avalanches",
            "size s (unrest, summed over the avalanche)",
            "share of size at least s",
        ]
    } else {
        ["Avalanches", "duration t (generations)", "share lasting at least t"]
    };
    let x = Axis::covering(across, Scale::Log, samples().map(|sample| sample.x));
    let y = Axis::covering(up, Scale::Log, samples().map(|sample| sample.y));
    let panels = styles.panels(curves, &x, &y);
    Ok(Ok(Figure { title: title.into(), caption, key: styles.key, panels }))
}
