//! Small worlds that are stepped together, one in each 64-bit word (lane) of a vector.

use soupstat_message::Result;

use super::layout::{LaneLayout, MAX_COLUMNS};
use super::step::BatchStep;
use crate::fingerprint::{Hasher, KEYS};
use crate::kernel::{CompiledRule, differences, population};
use crate::life::{Cells, Draws, Point, RowCollector, Setup, shifted};
use crate::random_step::{DrawList, Numbering, RandomStep, Strip};
use crate::vector::{Backend, Line, Lines, MAX_LANES, Task, Vector};

/// One number for each lane.
pub(super) type PerLane = [u64; MAX_LANES];

/// One of the copies that a batch keeps of its worlds.
#[derive(Clone, Copy)]
pub(super) enum Kept {
    Now,
    StepBefore,
    /// The older of the last two copies that [`Batch::keep_rewind_point`] made.
    RewindPoint,
}

/// The cells of the worlds in all lanes. In each buffer, word w of lane l is at `w * lanes + l`.
pub(super) struct Batch {
    backend: Backend,
    lanes: usize,
    layout: LaneLayout,
    rule: CompiledRule,
    now: Vec<Line>,
    before: Vec<Line>,
    /// The generation before `before`, if unrest is counted.
    earlier: Option<Vec<Line>>,
    /// Copies of two earlier generations, the older first.
    rewind_points: [Vec<Line>; 2],
    /// The salt and the fingerprints of `now`, once a lane has asked for its own.
    fingerprints: Option<(u64, PerLane)>,
    draw_list: Option<Box<DrawList>>,
}

impl Batch {
    pub(super) fn new(
        backend: Backend,
        layout: LaneLayout,
        rule: CompiledRule,
        counts_unrest: bool,
    ) -> Self {
        let lanes = backend.lanes();
        let empty = vec![Line::default(); (layout.len() * lanes).div_ceil(MAX_LANES)];
        Self {
            backend,
            lanes,
            layout,
            rule,
            before: empty.clone(),
            earlier: counts_unrest.then(|| empty.clone()),
            rewind_points: [empty.clone(), empty.clone()],
            now: empty,
            fingerprints: None,
            draw_list: None,
        }
    }

    /// Steps every lane by the rule. Gives the populations if `counts` is set, and zeros otherwise.
    #[inline]
    pub(super) fn step(&mut self, counts: bool) -> PerLane {
        if let Some(earlier) = &mut self.earlier {
            std::mem::swap(earlier, &mut self.before);
        }
        std::mem::swap(&mut self.now, &mut self.before);
        self.fingerprints = None;
        let (layout, rule) = (&self.layout, &self.rule);
        let (from, to) = (&mut self.before, &mut self.now);
        self.backend.run(BatchStep { layout, rule, from, to, are_worlds: true, counts })
    }

    /// How many cells the last step changed.
    pub(super) fn activity(&self) -> PerLane {
        self.backend.run(Differences(&self.layout, [&self.now, &self.before]))
    }

    #[inline]
    pub(super) fn counts_unrest(&self) -> bool {
        self.earlier.is_some()
    }

    /// How many cells differ from two generations ago. Gives zeros if unrest is not counted.
    pub(super) fn unrest(&self) -> PerLane {
        let earlier = self.earlier.as_ref().unwrap_or(&self.now);
        self.backend.run(Differences(&self.layout, [&self.now, earlier]))
    }

    /// How many cells differ from the twins, which must have the same layout.
    pub(super) fn damage(&self, twins: &Self) -> PerLane {
        self.backend.run(Differences(&self.layout, [&self.now, &twins.now]))
    }

    /// Counts the live cells.
    pub(super) fn population(&self) -> PerLane {
        self.backend.run(Population(self))
    }

    /// Makes the last step a random one, in the lanes that have draws. Tells for each lane whether
    /// its cells could have changed without noise.
    pub(super) fn disturb(&mut self, draws: &[Option<Draws>; MAX_LANES]) -> [bool; MAX_LANES] {
        let mut can_change = [false; MAX_LANES];
        if let Some(Draws { odds, .. }) = draws.iter().flatten().next()
            && odds.has_decisions()
        {
            let layout = &self.layout;
            let strip =
                |column| Strip { start: layout.place(column, 0), first_cell: column as u64 };
            can_change = self.backend.run(RandomStep {
                odds,
                seeds: draws.each_ref().map(|draws| Some(draws.as_ref()?.seeds)),
                numbering: Numbering {
                    strips: &std::array::from_fn::<_, MAX_COLUMNS, _>(strip)[..layout.columns],
                    rows: layout.height,
                    per_row: layout.width as u64,
                    per_lane: 0,
                    per_bit: layout.columns as u64,
                },
                before: &self.before,
                now: &mut self.now,
                list: self.draw_list.get_or_insert_default(),
            });
        }
        self.add_noise(draws);
        can_change
    }

    fn add_noise(&mut self, draws: &[Option<Draws>; MAX_LANES]) {
        let (layout, lanes, words) = (&self.layout, self.lanes, self.now.words_mut());
        self.backend.accelerate(
            #[inline(always)]
            || {
                for (lane, draws) in draws.iter().enumerate() {
                    let Some(draws) = draws else { continue };
                    for cell in draws.flips().map(|cell| cell as usize) {
                        let (word, bit) = layout.locate(cell % layout.width, cell / layout.width);
                        words[word * lanes + lane] ^= 1 << bit;
                    }
                }
            },
        );
    }

    /// Puts generation 0 of a run in a lane, and gives its population.
    pub(super) fn start(&mut self, lane: usize, setup: &Setup, run: u64) -> Result<u32> {
        self.fingerprints = None;
        let (layout, lanes, words) = (&self.layout, self.lanes, self.now.words_mut());
        for line in words.chunks_exact_mut(lanes) {
            line[lane] = 0;
        }
        setup.draw(run, |(x, y), cells| {
            let mut row = [0; MAX_COLUMNS];
            match (x, cells) {
                (0, &[first]) => row[0] = first,
                (0, &[first, second]) => (row[0], row[1]) = (first, second),
                _ => {
                    let words = row[x as usize / 64..].iter_mut();
                    words
                        .zip(shifted(cells, x as u32 % 64))
                        .for_each(|(word, cells)| *word = cells);
                }
            }
            for (column, &word) in layout.deal(&row)[..layout.columns].iter().enumerate() {
                words[layout.place(column, y as usize) * lanes + lane] |= word;
            }
        })?;
        let words = self.now.words();
        Ok(self.backend.accelerate(
            #[inline(always)]
            || words.chunks_exact(lanes).map(|line| line[lane].count_ones()).sum(),
        ))
    }

    pub(super) fn flip(&mut self, lane: usize, (x, y): Point) {
        self.fingerprints = None;
        let (word, bit) = self.layout.locate(x as usize, y as usize);
        self.now.words_mut()[word * self.lanes + lane] ^= 1 << bit;
    }

    pub(super) fn fingerprint(&mut self, lane: usize, salt: u64) -> u64 {
        let all = match self.fingerprints {
            Some((used, all)) if used == salt => all,
            _ => self.backend.run(Fingerprints(self, salt)),
        };
        self.fingerprints = Some((salt, all));
        all[lane]
    }

    pub(super) fn keep_rewind_point(&mut self) {
        self.rewind_points.swap(0, 1);
        self.rewind_points[1].copy_from_slice(&self.now);
    }

    /// Copies a lane's columns, without the spare rows. The copy is the same on every back end.
    pub(super) fn copy(&self, lane: usize, kept: Kept) -> Vec<u64> {
        let words = match kept {
            Kept::Now => self.now.words(),
            Kept::StepBefore => self.before.words(),
            Kept::RewindPoint => self.rewind_points[0].words(),
        };
        let mut copy = Vec::with_capacity(self.layout.len());
        for column in 0..self.layout.columns {
            copy.extend(self.layout.rows(column).map(|at| words[at * self.lanes + lane]));
        }
        copy
    }

    pub(super) fn restore(&mut self, lane: usize, copy: &[u64]) {
        self.fingerprints = None;
        let words = self.now.words_mut();
        for (column, rows) in copy.chunks(self.layout.height).enumerate() {
            for (at, &word) in self.layout.rows(column).zip(rows) {
                words[at * self.lanes + lane] = word;
            }
        }
    }

    pub(super) fn cells(&self, lane: usize) -> Cells {
        let (layout, words) = (&self.layout, self.now.words());
        let mut rows = RowCollector::default();
        for y in 0..layout.height {
            let mut dealt = [0; MAX_COLUMNS];
            for (column, word) in dealt[..layout.columns].iter_mut().enumerate() {
                *word = words[layout.place(column, y) * self.lanes + lane];
            }
            rows.add((0, y as i64), &layout.collect(&dealt)[..layout.columns]);
        }
        rows.finish()
    }
}

/// Counts the live cells in each lane.
struct Population<'a>(&'a Batch);

impl Task for Population<'_> {
    type Output = PerLane;

    #[inline(always)]
    fn run<V: Vector>(self) -> PerLane {
        let Self(Batch { layout, now, .. }) = self;
        let mut cells = V::splat(0);
        for column in 0..layout.columns {
            cells = cells + population(&now.vectors()[layout.rows(column)]);
        }
        cells.to_array()
    }
}

/// Counts the cells that differ between two buffers, in each lane.
struct Differences<'a>(&'a LaneLayout, [&'a [Line]; 2]);

impl Task for Differences<'_> {
    type Output = PerLane;

    #[inline(always)]
    fn run<V: Vector>(self) -> PerLane {
        let Self(layout, [these, those]) = self;
        let mut cells = V::splat(0);
        for column in 0..layout.columns {
            let rows = layout.rows(column);
            cells = cells + differences(&these.vectors()[rows.clone()], &those.vectors()[rows]);
        }
        cells.to_array()
    }
}

/// Computes the fingerprints of all lanes with one salt.
struct Fingerprints<'a>(&'a Batch, u64);

impl Task for Fingerprints<'_> {
    type Output = PerLane;

    #[inline(always)]
    fn run<V: Vector>(self) -> PerLane {
        let Self(Batch { layout, now, .. }, salt) = self;
        let mut hasher = Hasher::<V>::new(salt);
        for column in 0..layout.columns {
            let rows = layout.rows(column);
            for (&words, &key) in now.vectors()[rows.clone()].iter().zip(&KEYS[rows]) {
                hasher.add(words, V::splat(key));
            }
        }
        hasher.hash.to_array()
    }
}
