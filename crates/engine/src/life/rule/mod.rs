//! Rules, which say how the next state of a cell follows from its neighbours.

mod block;
mod letters;
mod spelling;

use std::fmt;

pub(crate) use self::block::CELL;
use self::block::NEIGHBOURS;

/// A rule for cells with two states, which looks no further than a cell's eight neighbours.
///
/// | family | example | what decides |
/// | --- | --- | --- |
/// | Life-like | `B3/S23` | the number of live neighbours |
/// | isotropic non-totalistic | `B3/S2-i34q` | their arrangement, however it is turned or mirrored |
/// | von Neumann | `B2/S013V` | the number of live cells above, below, left and right |
/// | hexagonal | `B2/S34H` | the number of live neighbours, without north-east and south-west |
///
/// It also parses from `b3s23`, `S23/B3`, `23/3`, `B2` and names such as `HighLife`, and it prints
/// as Golly spells it. A rule that is Life-like equals that rule, however it was spelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    family: Family,
    /// Bit n is set if a dead cell with n live neighbours is born. In an isotropic rule, n is the
    /// number of an arrangement instead.
    birth: u64,
    /// Like `birth`, for a live cell that stays alive.
    survival: u64,
}

/// What a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    LifeLike,
    Isotropic,
    VonNeumann,
    Hexagonal,
}

impl Family {
    /// The cells of a block that count as neighbours.
    pub(crate) fn neighbours(self) -> u16 {
        match self {
            Self::LifeLike | Self::Isotropic => NEIGHBOURS,
            Self::VonNeumann => 0o252,
            Self::Hexagonal => 0o653,
        }
    }
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = Self::life_like(1 << 3, 1 << 2 | 1 << 3);

    const fn life_like(birth: u64, survival: u64) -> Self {
        Self { family: Family::LifeLike, birth, survival }
    }

    /// Makes a rule, which is Life-like if the number of live neighbours alone decides it.
    fn new(family: Family, birth: u64, survival: u64) -> Self {
        let rule = Self { family, birth, survival };
        let counts = |half: u64| match family {
            Family::LifeLike => Some(half),
            Family::Isotropic => (0..=8).try_fold(0, |counts, count| {
                let (all, chosen) = (letters::of_count(count), half & letters::of_count(count));
                (chosen == 0 || chosen == all).then_some(counts | u64::from(chosen != 0) << count)
            }),
            // Fewer neighbours can stand in for eight only if their number makes no difference.
            Family::VonNeumann | Family::Hexagonal if half == 0 => Some(0),
            Family::VonNeumann | Family::Hexagonal => {
                (half.count_ones() > family.neighbours().count_ones()).then_some(0o777)
            }
        };
        counts(birth).zip(counts(survival)).map_or(rule, |(b, s)| Self::life_like(b, s))
    }

    /// Whether a cell with `neighbours` live neighbours is alive in the next generation.
    ///
    /// In an isotropic rule, this is true if every arrangement of that many neighbours gives life.
    /// A von Neumann rule counts among its four neighbours, and a hexagonal rule among its six.
    pub fn next_state(self, alive: bool, neighbours: u8) -> bool {
        let half = if alive { self.survival } else { self.birth };
        neighbours <= 8
            && match self.family {
                Family::Isotropic => letters::of_count(neighbours.into()) & !half == 0,
                _ => half >> neighbours & 1 == 1,
            }
    }

    /// Whether the middle cell of a block is alive in the next generation. The block has a bit for
    /// each of its 3x3 cells, in reading order.
    #[inline]
    pub(crate) fn lives(self, block: u16) -> bool {
        let half = if block & CELL != 0 { self.survival } else { self.birth };
        let case = match self.family {
            Family::Isotropic => letters::arrangement(block),
            family => (block & family.neighbours()).count_ones(),
        };
        half >> case & 1 == 1
    }

    pub(crate) fn family(self) -> Family {
        self.family
    }

    /// Every Life-like rule, ordered by birth and then survival, each read as a binary number.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..512).flat_map(|birth| (0..512).map(move |survival| Self::life_like(birth, survival)))
    }

    /// Whether empty space comes alive (B0).
    pub fn fills_the_void(self) -> bool {
        self.lives(0)
    }

    /// Whether the cells are hexagons, so that a mirror image need not behave like the original.
    pub fn is_hexagonal(self) -> bool {
        self.family == Family::Hexagonal
    }

    /// The numbers of live neighbours that give birth in some arrangement, in rising order.
    pub(crate) fn birth_counts(self) -> impl Iterator<Item = u32> {
        let cases = move |count| match self.family {
            Family::Isotropic => letters::of_count(count),
            _ => 1 << count,
        };
        (0..=8).filter(move |&count| self.birth & cases(count) != 0)
    }

    /// The fewest live neighbours that give birth in some arrangement, or None if none do.
    pub(crate) fn fewest_parents(self) -> Option<u32> {
        self.birth_counts().next()
    }

    /// A rule of a family, in which each count or arrangement gives life with a chance of a half.
    #[cfg(test)]
    pub(crate) fn random(family: Family, seed: u64) -> Self {
        let cases = match family {
            Family::Isotropic => letters::of_count(8).ilog2() + 1,
            _ => family.neighbours().count_ones() + 1,
        };
        let half = |index| super::mix(seed, index) >> (64 - cases);
        Self::new(family, half(0), half(1))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { family, birth, survival } = self;
        match family {
            Family::LifeLike => {
                f.debug_struct("Rule").field("birth", birth).field("survival", survival).finish()
            }
            _ => write!(f, "Rule({self})"),
        }
    }
}
