//! Rules, which say how the next state of a cell follows from its neighbours.

mod golly;
mod spelling;

pub use self::golly::{GollyRule, golly_origin};

/// One of the 262,144 Life-like rules: the neighbour counts that give birth, and that keep alive.
///
/// It parses from `B3/S23`, `b3s23`, `S23/B3`, `23/3`, `B2` and names such as `HighLife`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit n is set if a dead cell with n live neighbours is born.
    birth: u16,
    /// Bit n is set if a live cell with n live neighbours stays alive.
    survival: u16,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell with `neighbours` live neighbours is alive in the next generation.
    pub fn next_state(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= 8 && counts >> neighbours & 1 == 1
    }

    /// Every rule, ordered by birth and then survival, each read as a binary number.
    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        (0..512).flat_map(|birth| (0..512).map(move |survival| Self { birth, survival }))
    }

    /// Whether empty space comes alive (B0).
    #[doc(hidden)]
    pub fn fills_the_void(self) -> bool {
        self.next_state(false, 0)
    }

    /// A warning if Golly would run this rule differently, as it does any rule with B0.
    #[doc(hidden)]
    pub fn golly_note(self) -> Option<String> {
        self.fills_the_void().then(|| {
            format!(
                "{self} has B0, so Golly will show other cells: Golly emulates such a rule by \
                 inverting the grid, while soupstat applies the rule literally"
            )
        })
    }
}
