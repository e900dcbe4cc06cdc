//! Reads a finished batch from the device, and hands its runs to the supervisor.
//!
//! A run's series are a thousand times the size of its other results. So unless the supervisor
//! wants each series, the device adds them up, and the host reads the totals of many runs.

use std::ops::Range;

use soupstat_message::Stop;
use soupstat_stats::Total;

use super::batch::{Batch, Buffers};
use super::kernels::Failure;
use super::on_cpu;
use super::shared::{NONE, Outcome, RUNS_IN_TOTAL};
use super::sizes::SERIES_BYTES_AT_ONCE;
use crate::life::{RowCollector, words_per_row};
use crate::plan::{FinishedRun, SeriesTotals, SeriesUse, Settling};
use crate::squares::Squares;
use crate::supervisor::{Supervisor, poll_without_saving};

/// On the device, a total is one 64-bit word for each of its fields.
const TOTAL_WORDS: usize = 5;
/// Fewer runs are not summed, since their series are hardly more to read than their totals.
const LEAST_SUMMED: usize = 8;
/// The most runs of a stretch whose worlds the host examines.
const MOST_WORLDS: u64 = 4096;
/// The most runs of a stretch that the CPU does again.
const MOST_UNDECIDED: usize = 16;
/// The most counters for the quantiles of some runs.
const MOST_COUNTS: usize = 1 << 23;

/// What the host has read of every run in a batch.
pub(super) struct Outcomes {
    pub(super) all: Vec<Outcome>,
    /// The wanted worlds as plain rows, if there are any.
    rows: Vec<u64>,
}

impl Batch<'_> {
    /// Hands the runs over in order, a stretch at a time, so that a stop loses at most one stretch
    /// of those before it.
    pub(super) fn hand_over(
        &mut self,
        outcomes: &Outcomes,
        supervisor: &mut dyn Supervisor,
    ) -> Result<(), Failure> {
        let mut first = 0;
        while first < self.numbers.len() {
            let summable = match self.plan.needs.series_use {
                SeriesUse::Whole => 0,
                _ => supervisor.summable_from(self.numbers[first]),
            };
            let most = if summable == 0 { self.runs_at_once() as u64 } else { summable };
            let (stretch, undecided) = self.stretch_from(outcomes, first, most);
            let redone = on_cpu::simulate(self.plan, &undecided, supervisor.stop())?;
            let mut redone = redone.into_iter();
            let mut or_redone = |index: usize, run| match outcomes.all[index].is_undecided {
                0 => run,
                _ => redone.next().expect("it was done again"),
            };

            let is_worth_summing = summable > 0 && stretch.len() - undecided.len() >= LEAST_SUMMED;
            if is_worth_summing
                && let Some(totals) = self.read_totals(stretch.clone(), supervisor.stop())?
            {
                let run = |index| or_redone(index, self.finished_run(outcomes, index, None));
                supervisor.finish_summed(&totals, &mut stretch.clone().map(run))?;
            } else {
                for start in stretch.clone().step_by(self.runs_at_once()) {
                    let some = start..stretch.end.min(start + self.runs_at_once());
                    for (index, run) in some.clone().zip(self.read_whole(outcomes, some)?) {
                        supervisor.finish(or_redone(index, run))?;
                    }
                    poll_without_saving(supervisor, 0)?;
                }
            }
            first = stretch.end;
        }
        Ok(())
    }

    /// Takes up to `most` runs from the one at `first` on, and fewer if they give the host much
    /// work. Also gives the numbers of the undecided runs among them.
    fn stretch_from(
        &self,
        outcomes: &Outcomes,
        first: usize,
        most: u64,
    ) -> (Range<usize>, Vec<u64>) {
        let most = if self.plan.needs.worlds.is_empty() { most } else { most.min(MOST_WORLDS) };
        let (mut end, mut undecided) = (first, Vec::new());
        while end < self.numbers.len()
            && ((end - first) as u64) < most
            && undecided.len() < MOST_UNDECIDED
        {
            if outcomes.all[end].is_undecided != 0 {
                undecided.push(self.numbers[end]);
            }
            end += 1;
        }
        (first..end, undecided)
    }

    /// How many runs' series are read at a time.
    fn runs_at_once(&self) -> usize {
        let bytes = 4 * self.sizes.columns + self.plan.outline().run_bytes();
        (SERIES_BYTES_AT_ONCE / bytes).max(1)
    }

    pub(super) fn read_outcomes(&self, stop: &dyn Stop) -> Result<Outcomes, Failure> {
        let Buffers { outcomes, worlds, rows, .. } = &*self.buffers;
        let words = self.numbers.len() * self.sizes.plain_words * self.plan.needs.worlds.len();
        let arguments = [outcomes.into(), worlds.into(), rows.into()];
        self.kernels.give_worlds.run(self.queue, words, &arguments, stop)?;
        Ok(Outcomes {
            all: self.queue.read(outcomes, 0, self.numbers.len())?,
            rows: self.queue.read(rows, 0, words)?,
        })
    }

    /// Reads some runs with their whole series.
    pub(super) fn read_whole(
        &self,
        outcomes: &Outcomes,
        runs: Range<usize>,
    ) -> Result<Vec<FinishedRun>, Failure> {
        let columns = self.sizes.columns;
        let table =
            self.queue.read(&self.buffers.series, runs.start * columns, runs.len() * columns)?;
        let run = |(row, index)| {
            self.finished_run(outcomes, index, Some(&table[row * columns..][..columns]))
        };
        Ok(runs.enumerate().map(run).collect())
    }

    /// Makes the results of a run. Without its row of series, it is a summed run.
    fn finished_run(&self, outcomes: &Outcomes, index: usize, row: Option<&[u32]>) -> FinishedRun {
        let (needs, outcome) = (&self.plan.needs, &outcomes.all[index]);
        let Outcome { settled_at: at, period, .. } = *outcome;
        let mut run = FinishedRun {
            number: self.numbers[index],
            is_summed: row.is_none(),
            squares: Squares::new(needs.squares),
            settling: (needs.settling && at != NONE).then_some(Settling { at, period }),
            ..FinishedRun::default()
        };
        let recorded = self.plan.timeline.len();
        for (place, &quantity) in needs.series.iter().enumerate() {
            let quantity = quantity as usize;
            run.series[quantity] = match row {
                Some(row) => row[place * recorded..][..recorded].into(),
                None => vec![outcome.first[quantity], outcome.last[quantity]],
            };
        }
        for &(quantity, _) in &needs.sums {
            run.sums[quantity as usize] = outcome.sums[quantity as usize];
            if let Some(squares) = run.squares.of_mut(quantity) {
                *squares = outcome.squares[quantity as usize].into();
            }
        }
        if !needs.worlds.is_empty() {
            let (words, mut cells) = (self.sizes.plain_words, RowCollector::default());
            let rows = &outcomes.rows[index * words..][..words];
            for (y, row) in (0..).zip(rows.chunks(words_per_row(self.plan.setup.condition.size))) {
                cells.add((0, y), row);
            }
            run.worlds.push(cells.finish());
        }
        run
    }

    /// Adds up the series of some runs, of which at least one is decided. Gives None if the series
    /// themselves should be read, since the device has no room for the totals, or quantiles are
    /// wanted of widely scattered values.
    pub(super) fn read_totals(
        &mut self,
        runs: Range<usize>,
        stop: &dyn Stop,
    ) -> Result<Option<Vec<SeriesTotals>>, Failure> {
        match self.add_up(runs, stop) {
            Err(Failure::NoRoom(_)) => Ok(None),
            added => added,
        }
    }

    fn add_up(
        &mut self,
        runs: Range<usize>,
        stop: &dyn Stop,
    ) -> Result<Option<Vec<SeriesTotals>>, Failure> {
        let (queue, columns) = (self.queue, self.sizes.columns);
        let items = runs.len().div_ceil(RUNS_IN_TOTAL) * columns;
        queue.reserve(&mut self.buffers.totals, TOTAL_WORDS * items)?;
        let Buffers { settings, outcomes, series, totals, .. } = &*self.buffers;
        let (first, end) = (runs.start.into(), runs.end.into());
        let arguments =
            [settings.into(), first, end, outcomes.into(), series.into(), totals.into()];
        self.kernels.add_up.run(queue, items, &arguments, stop)?;
        let words = queue.read(totals, 0, TOTAL_WORDS * items)?;
        let mut totals: Vec<Total> = Vec::with_capacity(columns);
        for of_some_runs in words.as_chunks::<TOTAL_WORDS>().0.chunks(columns.max(1)) {
            for (column, &[sum, squares_low, squares_high, least, most]) in
                of_some_runs.iter().enumerate()
            {
                let total = Total {
                    sum,
                    squares_low,
                    squares_high,
                    least: least as u32,
                    most: most as u32,
                };
                match totals.get_mut(column) {
                    Some(so_far) => *so_far = so_far.plus(total),
                    None => totals.push(total),
                }
            }
        }

        let mut counts = Vec::new();
        if self.plan.needs.series_use == SeriesUse::Counts {
            let counters: usize = totals.iter().map(|total| total.spread()).sum();
            if counters > MOST_COUNTS.min(runs.len() * columns) {
                return Ok(None);
            }
            counts = self.read_counts(runs, &totals, stop)?;
        }
        let of_quantities =
            self.plan.needs.series.iter().zip(totals.chunks(self.plan.timeline.len()));
        let mut all = Vec::new();
        for (&quantity, totals) in of_quantities {
            let own = counts.len().min(totals.iter().map(|total| total.spread()).sum());
            let counts = counts.drain(..own).collect();
            all.push(SeriesTotals { quantity, totals: totals.into(), counts });
        }
        Ok(Some(all))
    }

    /// Counts the runs that have each value between the extremes of each column.
    fn read_counts(
        &mut self,
        runs: Range<usize>,
        totals: &[Total],
        stop: &dyn Stop,
    ) -> Result<Vec<u32>, Failure> {
        let (mut origins, mut counters) = (Vec::new(), 0);
        for total in totals {
            origins.push((counters as u32).wrapping_sub(total.least));
            counters += total.spread();
        }
        self.queue.write(&mut self.buffers.origins, &origins)?;
        self.queue.write(&mut self.buffers.counts, &vec![0; counters])?;
        let Buffers { settings, outcomes, series, origins, counts, .. } = &*self.buffers;
        let arguments = [
            settings.into(),
            runs.start.into(),
            outcomes.into(),
            series.into(),
            origins.into(),
            counts.into(),
        ];
        self.kernels.count_values.run(self.queue, runs.len() * totals.len(), &arguments, stop)?;
        Ok(self.queue.read(counts, 0, counters)?)
    }
}
