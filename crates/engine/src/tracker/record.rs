//! A run's counts of cells at the recorded generations (its series), and their sums over time. They
//! come from the counts of each step (readings), or are filled in from the run's cycle.
//!
//! Readings are numbered by the generation that their step arrives at. Once they are known to
//! repeat, one period of readings is taken in segments, and each segment is entered wherever it
//! recurs:
//!
//! ```text
//! readings   0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 …
//! cycle              a b c a b c  a  b  c  a  b       first = 4, period = 3
//! entered    ------ seen ------| a  b  c  a  b       unseen = 10
//! ```

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::life::{Every, Timeline};
use crate::plan::{FinishedRun, Plan};
use crate::quantity::{Quantity, Reading};
use crate::squares::{Squares, square};

/// The most readings of a cycle that are held at once. Unit tests use a lower limit.
const MAX_SEGMENT: usize = if cfg!(test) { 10 } else { 1 << 12 };

#[derive(Serialize, Deserialize)]
struct SeriesRecord {
    quantity: Quantity,
    values: Vec<u32>,
    /// The next generation that is recorded.
    due: u32,
}

#[derive(Serialize, Deserialize)]
struct SumRecord {
    quantity: Quantity,
    /// The first generation that counts.
    first: u32,
    cells: u64,
}

/// Consecutive readings from one period of a cycle. They recur every `period` generations.
#[derive(Serialize, Deserialize)]
struct CycleSegment {
    /// The number of the first reading.
    first: u32,
    period: u32,
    readings: Vec<Reading>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// The number of the first reading that has not been entered. Earlier readings come again after
    /// a rewind, and are not entered twice.
    unseen: u32,
    /// The number of the last reading that is needed: the last generation plus the greatest lag.
    pub(super) last: u32,
    series: Vec<SeriesRecord>,
    sums: Vec<SumRecord>,
    /// A saved state has these at its end, and only if the plan asks for them.
    #[serde(skip)]
    pub(super) squares: Squares,
    /// The segment of the cycle that is being collected, and the number of the first reading after
    /// the cycle.
    cycle: Option<(CycleSegment, u32)>,
}

impl Record {
    pub(super) fn new(plan: &Plan) -> Self {
        let needed = Quantity::ALL.into_iter().filter(|&quantity| plan.needs.includes(quantity));
        let series = |&quantity| SeriesRecord {
            quantity,
            values: Vec::with_capacity(plan.timeline.len()),
            due: 0,
        };
        let sum = |&(quantity, first)| SumRecord { quantity, first, cells: 0 };
        Self {
            unseen: 0,
            last: plan.timeline.last + needed.map(Quantity::lag).max().unwrap_or(0),
            series: plan.needs.series.iter().map(series).collect(),
            sums: plan.needs.sums.iter().map(sum).collect(),
            squares: Squares::new(plan.needs.squares),
            cycle: None,
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unseen > self.last
    }

    pub(super) fn is_taking_a_cycle(&self) -> bool {
        self.cycle.is_some()
    }

    /// Enters `count` readings from number `first` on. `values` gives a quantity's values for a
    /// range of those readings, counted from `first`.
    #[inline]
    pub(super) fn add_all<I: Iterator<Item = u32>>(
        &mut self,
        timeline: &Timeline,
        first: u32,
        count: u32,
        values: impl Fn(Quantity, Range<usize>) -> I,
    ) {
        debug_assert!(first <= self.unseen || self.is_complete());
        let new = self.unseen..(first + count).min(self.last + 1);
        if new.is_empty() {
            return;
        }
        self.unseen = new.end;
        let values_of = |quantity: Quantity, generations: Range<u32>| {
            let index = |generation: u32| (generation + quantity.lag() - first) as usize;
            values(quantity, index(generations.start)..index(generations.end))
        };
        // These readings give a quantity's values for the generations before `end`.
        let end =
            |quantity: Quantity| new.end.saturating_sub(quantity.lag()).min(timeline.last + 1);
        for SeriesRecord { quantity, values, due } in &mut self.series {
            let end = end(*quantity);
            if timeline.records_all() && *due < end {
                values.extend(values_of(*quantity, *due..end));
                *due = end;
            }
            while *due < end {
                values.extend(values_of(*quantity, *due..*due + 1));
                let is_last = *due == timeline.last;
                *due = if is_last { u32::MAX } else { timeline.generation(values.len()) };
            }
        }
        for SumRecord { quantity, first, cells } in &mut self.sums {
            let generations = new.start.saturating_sub(quantity.lag()).max(*first)..end(*quantity);
            if !generations.is_empty() {
                if let Some(squares) = self.squares.of_mut(*quantity) {
                    *squares += values_of(*quantity, generations.clone()).map(square).sum::<u128>();
                }
                *cells += values_of(*quantity, generations).map(u64::from).sum::<u64>();
            }
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, timeline: &Timeline, number: u32, reading: Reading) {
        match &mut self.cycle {
            Some((segment, end)) if number >= segment.first => {
                debug_assert_eq!(number, segment.first + segment.readings.len() as u32);
                segment.readings.push(reading);
                if number + 1 == *end || segment.readings.len() == MAX_SEGMENT {
                    self.enter_segment(timeline);
                }
            }
            _ if number < self.unseen => {}
            _ => self.add_all(timeline, number, 1, |quantity, _| [reading[quantity]].into_iter()),
        }
    }

    /// Declares that the worlds repeat from the present generation on.
    pub(super) fn expect_cycle(&mut self, timeline: &Timeline, generation: u32, period: u32) {
        // The readings of a quantity with a lag begin to repeat later by that lag.
        let first = generation + (self.last - timeline.last).max(1);
        if self.unseen.max(first) <= self.last {
            let readings = Vec::with_capacity(MAX_SEGMENT.min(period as usize));
            self.cycle = Some((CycleSegment { first, period, readings }, first + period));
        }
    }

    /// Enters the collected segment in all series and sums, wherever it recurs.
    fn enter_segment(&mut self, timeline: &Timeline) {
        let Some((mut segment, end)) = self.cycle.take() else { return };
        debug_assert!(end - segment.period <= self.unseen);
        for series in &mut self.series {
            segment.fill(series, timeline, self.unseen);
        }
        for SumRecord { quantity, first, cells } in &mut self.sums {
            let counted = (*first + quantity.lag()).max(self.unseen);
            let past = timeline.last + quantity.lag() + 1;
            for (number, reading) in (segment.first..).zip(&segment.readings) {
                let times_before = |end: u32| end.saturating_sub(number).div_ceil(segment.period);
                let times = times_before(past).saturating_sub(times_before(counted));
                *cells += u64::from(reading[*quantity]) * u64::from(times);
                if let Some(squares) = self.squares.of_mut(*quantity) {
                    *squares += square(reading[*quantity]) * u128::from(times);
                }
            }
        }
        segment.first += segment.readings.len() as u32;
        segment.readings.clear();
        if segment.first == end {
            self.unseen = self.last + 1;
        } else {
            self.cycle = Some((segment, end));
        }
    }

    pub(super) fn finish(self, run: &mut FinishedRun) {
        debug_assert!(self.is_complete());
        for series in self.series {
            run.series[series.quantity as usize] = series.values;
        }
        for sum in self.sums {
            run.sums[sum.quantity as usize] = sum.cells;
        }
        run.squares = self.squares;
    }
}

impl CycleSegment {
    /// Enters these readings in a series, wherever they recur from reading `unseen` on.
    fn fill(
        &self,
        SeriesRecord { quantity, values, .. }: &mut SeriesRecord,
        timeline: &Timeline,
        unseen: u32,
    ) {
        let first_unseen = unseen.saturating_sub(quantity.lag());
        if first_unseen > timeline.last {
            return;
        }
        let phase = |index: usize| {
            let number = timeline.generation(index) + quantity.lag();
            (i64::from(number) - i64::from(self.first)).rem_euclid(self.period.into()) as usize
        };
        let value = |phase: usize| self.readings[phase][*quantity];
        let (start, end) = (timeline.count_before(first_unseen), timeline.len());
        let period = self.period as usize;

        if self.readings.len() == period && matches!(timeline.every, Every::Step(_)) {
            // Evenly spaced entries repeat too, so all but one lap and the last entry are copies.
            let even = end - 1;
            values.extend((start..even.min(start + period)).map(phase).map(value));
            while values.len() < even {
                values.extend_from_within(start..values.len().min(start + even - values.len()));
            }
            values.push(value(phase(even)));
            return;
        }
        values.resize(end, 0);
        let mut index = start;
        while index < end {
            let phase = phase(index);
            if phase < self.readings.len() {
                values[index] = value(phase);
                index += 1;
            } else {
                let recurs_at = timeline.generation(index) + (period - phase) as u32;
                index =
                    if recurs_at > timeline.last { end } else { timeline.count_before(recurs_at) };
            }
        }
    }
}
