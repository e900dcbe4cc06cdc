//! The share of avalanches (the activity after one flipped cell) that last at least t generations,
//! against t.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use soupstat_base::error::Result;
use soupstat_base::words::{counted, grouped};
use soupstat_chart::{Axis, Figure, Mark, Sample, Scale};
use soupstat_table::TableName;

use super::styles::{Dashes, Styles};
use super::thin::{self, Thinner};
use super::view::{Drawing, View};

const MAX_CURVES: usize = 40;

/// The durations of one condition's avalanches.
#[derive(Default)]
struct Durations {
    /// The number of settled avalanches of each duration.
    counts: BTreeMap<u64, u64>,
    /// The number of avalanches, including those that did not settle.
    all: u64,
}

impl Durations {
    fn read(view: &View, condition: usize) -> Result<Self> {
        let mut durations = Self::default();
        view.tables.numbers(TableName::AVALANCHES, Some(condition), &["duration"], &mut |row| {
            durations.all += 1;
            if !row[0].is_nan() {
                *durations.counts.entry(row[0] as u64).or_default() += 1;
            }
            ControlFlow::Continue(())
        })?;
        Ok(durations)
    }

    fn unsettled(&self) -> u64 {
        self.all - self.counts.values().sum::<u64>()
    }

    /// The share of avalanches that last at least t, at each duration t that occurs. The same share
    /// holds for every t back to just after the duration before.
    fn shares(&self) -> impl Iterator<Item = Sample> {
        let mut lasting = self.all;
        self.counts.iter().map(move |(&duration, count)| {
            let share = lasting as f64 / self.all as f64;
            lasting -= count;
            Sample::exact(duration as f64, share)
        })
    }
}

pub(super) fn figure(view: &View) -> Result<Drawing> {
    let styles = Styles::new(view, view.swept(), Dashes::IfNeeded, MAX_CURVES);
    let (first, last) = (view.generations.start().max(1.0), *view.generations.end());
    let span = Axis::tight("", Scale::Log, [first, last]);
    let (mut curves, mut all, mut unsettled) = (Vec::new(), 0, 0);
    for group in &styles.groups {
        let durations = Durations::read(view, group.conditions[0])?;
        all += durations.all;
        unsettled += durations.unsettled();
        let mut thinner = Thinner::new(&span, thin::stretches(styles.groups.len()));
        // Each share is drawn level over all whole t for which it holds.
        let mut from = first;
        for share in durations.shares().filter(|share| share.x >= first) {
            if from <= last {
                thinner.add(Sample::exact(from, share.y));
                thinner.add(Sample::exact(share.x.min(last), share.y));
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
            format!("no avalanche that settled lasted {first} or more generations").into()
        ));
    }

    let mut caption = view.what_was_run(&view.conditions) + &styles.remark;
    caption += &format!(" In all, {}", counted(all, "avalanche"));
    if unsettled > 0 {
        caption +=
            &format!(", with {} that never settled and count at every t", grouped(unsettled));
    }
    caption += ".";
    let x =
        Axis::covering("duration t (generations)", Scale::Log, samples().map(|sample| sample.x));
    let y =
        Axis::covering("share lasting at least t", Scale::Log, samples().map(|sample| sample.y));
    let panels = styles.panels(curves, &x, &y);
    Ok(Ok(Figure { title: "Avalanches".into(), caption, key: styles.key, panels }))
}
