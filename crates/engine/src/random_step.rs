//! Turns a step by the plain rule into a random step, by making the decisions that chance takes for
//! single cells: whether a birth or a survival happens, and whether a cell follows the rule.
//!
//! A decision concerns only some cells, such as those that the rule changes, and a word has
//! anything from none to dozens of them. A loop over each word's cells would spend its time on
//! mispredicted branches. Instead, the half words that hold any such cell go on a list. A pass over
//! the list makes the draw for the lowest cell of every entry, a whole vector of entries at a time.
//! It clears that cell, and keeps only the entries that have more:
//!
//! ```text
//! list      0110  1000  1011  0001  0101        five entries
//! pass 1    0100        1010        0100        five draws
//! pass 2                1000                    three draws
//! pass 3                                        one draw
//! ```
//!
//! So all lanes of a vector make a draw that is needed, and no branch depends on a single word.

use crate::life::{Decision, GAMMA, MULTIPLIERS, Odds};
use crate::vector::{Line, Lines, MAX_LANES, Task, Vector};

/// The most entries on the list. Its arrays together should stay in the first cache.
const CAPACITY: usize = 512;

/// Consecutive vectors that hold consecutive rows of cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strip {
    /// The index of the first vector.
    pub(crate) start: usize,
    /// The number of the cell in bit 0 of that vector's first lane.
    pub(crate) first_cell: u64,
}

/// Where the cells lie in a buffer of vectors. Cells are numbered in reading order, and each field
/// that is called `per_…` tells how much that number rises.
#[derive(Clone, Copy)]
pub(crate) struct Numbering<'a> {
    pub(crate) strips: &'a [Strip],
    /// The vectors in each strip.
    pub(crate) rows: usize,
    pub(crate) per_row: u64,
    pub(crate) per_lane: u64,
    pub(crate) per_bit: u64,
}

/// Makes the decisions of one step. Gives, for each lane, whether other draws could have changed
/// its cells, as [`Odds::can_change`] defines that.
pub(crate) struct RandomStep<'a> {
    pub(crate) odds: &'a Odds,
    /// The seeds of each lane's decisions, or None for a lane that is to be left as it is.
    pub(crate) seeds: [Option<[u64; Decision::COUNT]>; MAX_LANES],
    pub(crate) numbering: Numbering<'a>,
    pub(crate) before: &'a [Line],
    /// What the rule makes of `before`, which becomes the result.
    pub(crate) now: &'a mut [Line],
    pub(crate) list: &'a mut DrawList,
}

impl Task for RandomStep<'_> {
    type Output = [bool; MAX_LANES];

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Self::Output {
        let can_change = self.changeable::<V>().to_array().map(|cells| cells != 0);
        for decision in Decision::ALL {
            if let Some(bound) = self.odds.bound(decision) {
                self.decide::<V>(decision, bound);
            }
        }
        can_change
    }
}

/// A set of cells, defined by what a step does to them.
#[derive(Clone, Copy)]
struct Selection<V> {
    births: V,
    survivals: V,
    deaths: V,
}

impl<V: Vector> Selection<V> {
    /// Selects the cells, in the lanes of `mask`, for which `includes(was alive, is alive)` holds.
    #[inline(always)]
    fn new(mask: V, includes: impl Fn(bool, bool) -> bool) -> Self {
        let none = V::splat(0);
        Self {
            births: if includes(false, true) { mask } else { none },
            survivals: if includes(true, true) { mask } else { none },
            deaths: if includes(true, false) { mask } else { none },
        }
    }

    #[inline(always)]
    fn cells(self, before: V, now: V) -> V {
        now.and_not(before) & self.births
            | now & before & self.survivals
            | before.and_not(now) & self.deaths
    }
}

impl RandomStep<'_> {
    /// Gives a vector that is not zero in the lanes that have a cell which can change.
    #[inline(always)]
    fn changeable<V: Vector>(&self) -> V {
        let selection = Selection::new(V::splat(u64::MAX), |was, is| self.odds.can_change(was, is));
        let mut any = V::splat(0);
        for strip in self.numbering.strips {
            let rows = strip.start..strip.start + self.numbering.rows;
            let before = &self.before.vectors()[rows.clone()];
            for (&before, &now) in before.iter().zip(&self.now.vectors()[rows]) {
                any = any | selection.cells(before, now);
            }
        }
        any
    }

    /// Flips each cell that the decision concerns, if its draw is not below `bound`.
    #[inline(always)]
    fn decide<V: Vector>(&mut self, decision: Decision, bound: u64) {
        let Numbering { strips, rows, per_row, per_lane, per_bit } = self.numbering;
        // SplitMix64's state for a cell is linear in the cell's number, so it is found by adding.
        let advance = |cells: u64| GAMMA.wrapping_mul(cells);
        let [mut in_use, mut first_states, mut first_places] = [[0; MAX_LANES]; 3];
        for (lane, seeds) in self.seeds[..V::LANES].iter().enumerate() {
            let Some(seeds) = seeds else { continue };
            in_use[lane] = u64::MAX;
            first_states[lane] =
                seeds[decision as usize].wrapping_add(advance(lane as u64 * per_lane + 1));
            first_places[lane] = lane as u64 * WORD;
        }
        let selection = Selection::new(V::load(&in_use), |was, is| decision.concerns(was, is));
        let test = Test { bound, state_per_bit: advance(per_bit) };
        let (to_high_half, to_next_row) = (advance(32 * per_bit), advance(per_row));

        let mut length = 0;
        for strip in strips {
            let mut states = V::load(&first_states) + V::splat(advance(strip.first_cell));
            let mut places =
                V::load(&first_places) + V::splat((strip.start * V::LANES) as u64 * WORD);
            for row in strip.start..strip.start + rows {
                // A pass flips only cells that were listed, so the rows to come are unaffected.
                while length > CAPACITY - 2 * V::LANES {
                    length = self.list.pass::<V>(length, test, self.now.words_mut());
                }
                let cells = selection.cells(self.before.vectors()[row], self.now.vectors()[row]);
                length = self.list.add(length, cells & V::splat(HALF - 1), places, states);
                let high_states = states + V::splat(to_high_half);
                length = self.list.add(length, cells.shr(32), places + V::splat(HALF), high_states);
                states = states + V::splat(to_next_row);
                places = places + V::splat(V::LANES as u64 * WORD);
            }
        }
        while length > 0 {
            length = self.list.pass::<V>(length, test, self.now.words_mut());
        }
    }
}

/// An entry has 32 cells in its low bits. Above them is its place, which counts the half words
/// before it in the buffer. `HALF` is one step of that count, and `WORD` is two.
const HALF: u64 = 1 << 32;
const WORD: u64 = 2 * HALF;

/// What all draws of a decision share.
#[derive(Clone, Copy)]
struct Test {
    /// A draw fails unless it is below this bound.
    bound: u64,
    /// How much SplitMix64's state rises from one bit to the next.
    state_per_bit: u64,
}

/// Room for the half words whose draws are still to be made. Nothing in it outlasts a step.
///
/// Each array has a vector's worth of spare words, since whole vectors are stored at its end.
/// Indices are taken modulo [`CAPACITY`], which changes none of them, but spares a check of the
/// bounds.
pub(crate) struct DrawList {
    entries: [u64; CAPACITY + MAX_LANES],
    /// For each entry, the state of SplitMix64 that gives the draw of its bit 0.
    states: [u64; CAPACITY + MAX_LANES],
    /// The entries as this pass found them.
    taken: [u64; CAPACITY + MAX_LANES],
    /// For each of those, the state that gives the draw of its lowest cell.
    taken_states: [u64; CAPACITY + MAX_LANES],
}

impl Default for DrawList {
    fn default() -> Self {
        let empty = [0; CAPACITY + MAX_LANES];
        Self { entries: empty, states: empty, taken: empty, taken_states: empty }
    }
}

impl DrawList {
    /// Appends the lanes that have any of `cells` to a list of `length`, and gives the new length.
    #[inline(always)]
    fn add<V: Vector>(&mut self, length: usize, cells: V, places: V, states: V) -> usize {
        debug_assert!(length < CAPACITY);
        let chosen = cells.low_half_is_set();
        (cells | places).pack(chosen, &mut self.entries[length % CAPACITY..]);
        states.pack(chosen, &mut self.states[length % CAPACITY..]);
        length + count::<V>(chosen)
    }

    /// Makes the draw for the lowest cell of each of the first `length` entries, and flips that
    /// cell in `words` if it fails. Gives the number of entries that have more cells.
    #[inline(always)]
    fn pass<V: Vector>(&mut self, length: usize, test: Test, words: &mut [u64]) -> usize {
        // The work is split in two loops, so that neither has a long chain of dependent steps.
        let kept = self.take_lowest::<V>(length, test);
        let failed = self.keep_failures::<V>(length, test);
        for &entry in &self.taken[..failed] {
            let lowest = entry & entry.wrapping_neg();
            words[(entry / WORD) as usize] ^= lowest << (entry / HALF % 2 * 32);
        }
        kept
    }

    /// Fills `taken` and `taken_states`, and clears the lowest cell of each entry. Gives the number
    /// of entries that stay on the list.
    #[inline(always)]
    fn take_lowest<V: Vector>(&mut self, length: usize, test: Test) -> usize {
        // An entry of 0 has no cell to flip or to keep, so it can fill up the last vector.
        V::splat(0).store(&mut self.entries[length..]);
        let mut kept = 0;
        for at in vector_starts::<V>(length) {
            // So the entries that stay overwrite none that are still to be read.
            debug_assert!(kept <= at);
            let (entries, states) = (V::load(&self.entries[at..]), V::load(&self.states[at..]));
            entries.store(&mut self.taken[at..]);
            let less_one = entries + V::splat(u64::MAX);
            let lowest_bit = less_one.and_not(entries).count();
            (states + lowest_bit.multiply(V::splat(test.state_per_bit)))
                .store(&mut self.taken_states[at..]);
            kept = self.add(kept, entries & less_one, V::splat(0), states);
        }
        kept
    }

    /// Moves the taken entries whose draw fails to the front, and gives their number.
    #[inline(always)]
    fn keep_failures<V: Vector>(&mut self, length: usize, test: Test) -> usize {
        let mut failed = 0;
        for at in vector_starts::<V>(length) {
            let fails = output(V::load(&self.taken_states[at..])).is_at_least(V::splat(test.bound));
            V::load(&self.taken[at..]).pack(fails, &mut self.taken[failed % CAPACITY..]);
            failed += count::<V>(fails);
        }
        failed
    }
}

/// The index of each vector's first entry, in a list of `length`.
#[inline(always)]
fn vector_starts<V: Vector>(length: usize) -> impl Iterator<Item = usize> {
    debug_assert!(length <= CAPACITY);
    (0..length.div_ceil(V::LANES)).map(|vector| vector * V::LANES % CAPACITY)
}

/// The number of lanes whose bit is set in `chosen`.
#[inline(always)]
fn count<V: Vector>(chosen: u8) -> usize {
    // The narrow back ends have no instruction that counts the bits of a plain number.
    if V::LANES > 2 { chosen.count_ones() as usize } else { usize::from(chosen - chosen / 2) }
}

/// The outputs of SplitMix64 in these states.
#[inline(always)]
fn output<V: Vector>(z: V) -> V {
    let z = (z ^ z.shr(30)).multiply(V::splat(MULTIPLIERS[0]));
    let z = (z ^ z.shr(27)).multiply(V::splat(MULTIPLIERS[1]));
    z ^ z.shr(31)
}
