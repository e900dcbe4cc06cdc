//! Fused loops, which compute several gates at once without storing what lies between them.
//!
//! An interpreted gate spends most of its time on loads and stores. But over half of an isotropic
//! rule's gates compute a few facts that all such rules share, and each fused loop gives some of
//! those straight from the cells. A program uses a fused loop wherever one of its results equals a
//! wire for all 512 blocks, so a fused loop can make a rule faster but never wrong.

use super::row::add;
use crate::vector::Vector;

/// The most results of a fused loop.
pub(super) const RESULTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FusedLoop {
    /// The digits of the number of live neighbours.
    Count,
    /// The arrangement of the four neighbours that share an edge with the cell.
    Edges,
    /// The arrangement of the other four neighbours.
    Corners,
    /// Whether two adjacent sides of the block each have an odd number of live cells.
    OddSides,
    /// Whether two adjacent corners each have exactly two live cells, counting the edges beside
    /// them.
    TwoInBends,
    /// Whether a live edge has a live corner beside it, and whether one has two.
    Touching,
    /// Whether a live corner has two live edges beside it.
    FullBend,
}

impl FusedLoop {
    pub(super) const ALL: [Self; 7] = [
        Self::Count,
        Self::Edges,
        Self::Corners,
        Self::OddSides,
        Self::TwoInBends,
        Self::Touching,
        Self::FullBend,
    ];

    /// How many of the results that [`FusedLoop::compute`] gives are in use.
    #[inline(always)]
    pub(super) fn results(self) -> usize {
        match self {
            Self::Count => 4,
            Self::Edges | Self::Corners => RESULTS,
            Self::Touching => 2,
            Self::OddSides | Self::TwoInBends | Self::FullBend => 1,
        }
    }

    /// Computes the results for a block in reading order. All are 0 in empty space.
    #[inline(always)]
    pub(super) fn compute<V: Vector>(
        self,
        [nw, n, ne, w, _, e, sw, s, se]: [V; 9],
    ) -> [V; RESULTS] {
        match self {
            Self::Count => {
                let (above, below) = (add(nw, n, ne), add(sw, s, se));
                let ones = add(above.ones, below.ones, w ^ e);
                let twos = add(above.twos, below.twos, w & e);
                let (two, carry) = (ones.twos ^ twos.ones, ones.twos & twos.ones);
                [ones.ones, two, carry ^ twos.twos, carry | twos.twos, two, two]
            }
            Self::Edges => ring([n, e, s, w]),
            Self::Corners => ring([nw, ne, se, sw]),
            Self::OddSides => {
                [has_adjacent([nw ^ ne ^ n, ne ^ se ^ e, se ^ sw ^ s, sw ^ nw ^ w]); RESULTS]
            }
            Self::TwoInBends => {
                let (upper_left, upper_right) = (exactly_two(w, nw, n), exactly_two(n, ne, e));
                let (lower_right, lower_left) = (exactly_two(e, se, s), exactly_two(s, sw, w));
                [has_adjacent([upper_left, upper_right, lower_right, lower_left]); RESULTS]
            }
            Self::Touching => {
                let one = nw & (w | n) | ne & (n | e) | se & (e | s) | sw & (s | w);
                let two = nw & (n & ne | w & sw) | se & (e & ne | s & sw);
                [one, two, two, two, two, two]
            }
            Self::FullBend => [n & (w & nw | e & ne) | s & (w & sw | e & se); RESULTS],
        }
    }
}

/// The facts about a ring of four cells.
#[inline(always)]
fn ring<V: Vector>([p, q, r, s]: [V; 4]) -> [V; RESULTS] {
    let (adjacent, opposite) = (has_adjacent([p, q, r, s]), p & r | q & s);
    let (any, all) = ((p | r) | (q | s), (p & r) & (q & s));
    let one_or_four = any.and_not(adjacent | opposite) | all;
    [adjacent ^ opposite, one_or_four, opposite, any ^ all, adjacent, any]
}

#[inline(always)]
fn has_adjacent<V: Vector>([p, q, r, s]: [V; 4]) -> V {
    (p | r) & (q | s)
}

#[inline(always)]
fn exactly_two<V: Vector>(a: V, b: V, c: V) -> V {
    (a & c) ^ (b & (a | c))
}
