//! Which generations a run covers, and which of them are recorded.

use std::fmt;
use std::sync::Arc;

/// Which generations are recorded, besides generation 0 and the last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Every {
    /// The multiples of this number.
    Step(u32),
    /// This many generations, K, in each power of ten: round(10^(k/K)) for k = 0, 1, 2, …
    Log(u32),
}

impl fmt::Display for Every {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(step) => write!(f, "{step}"),
            Self::Log(per_decade) => write!(f, "log:{per_decade}"),
        }
    }
}

/// Generations 0 to `last`, and those of them that are recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub last: u32,
    pub every: Every,
    /// The recorded generations for [`Every::Log`]. The list is empty if they are evenly spaced.
    listed: Arc<[u32]>,
    /// How many generations are recorded. Every run asks, and the answer takes a division.
    length: usize,
}

impl Timeline {
    pub fn new(last: u32, every: Every) -> Self {
        let mut listed = Vec::new();
        if let Every::Log(per_decade) = every {
            let power = |k: u32| libm::exp10(f64::from(k) / f64::from(per_decade)).round() as u32;
            listed.push(0);
            listed.extend((0..).map(power).take_while(|&generation| generation < last));
            listed.push(last);
            listed.dedup();
        }
        let timeline = Self { last, every, listed: listed.into(), length: 0 };
        Self { length: timeline.count_before(last) + 1, ..timeline }
    }

    /// How many generations are recorded.
    #[expect(clippy::len_without_is_empty, reason = "generation 0 is always recorded")]
    pub fn len(&self) -> usize {
        self.length
    }

    /// The recorded generation at `index`. An index past the end gives the last generation.
    #[inline]
    pub fn generation(&self, index: usize) -> u32 {
        match self.every {
            Every::Step(step) => (index as u64 * u64::from(step)).min(self.last.into()) as u32,
            Every::Log(_) => self.listed.get(index).copied().unwrap_or(self.last),
        }
    }

    /// How many recorded generations lie before `generation`, which must not exceed `last`.
    pub fn count_before(&self, generation: u32) -> usize {
        debug_assert!(generation <= self.last);
        match self.every {
            Every::Step(step) => generation.div_ceil(step) as usize,
            Every::Log(_) => self.listed.partition_point(|&listed| listed < generation),
        }
    }

    pub fn recorded(&self) -> impl Iterator<Item = u32> {
        (0..self.len()).map(|index| self.generation(index))
    }

    pub fn records_all(&self) -> bool {
        self.every == Every::Step(1)
    }

    pub fn is_logarithmic(&self) -> bool {
        matches!(self.every, Every::Log(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(last: u32, every: Every) -> Vec<u32> {
        Timeline::new(last, every).recorded().collect()
    }

    #[test]
    fn the_first_and_the_last_generation_are_always_recorded() {
        assert_eq!(recorded(0, Every::Log(10)), [0]);
        assert_eq!(recorded(1, Every::Log(10)), [0, 1]);
        assert_eq!(recorded(7, Every::Step(3)), [0, 3, 6, 7]);
        assert_eq!(recorded(100, Every::Log(1)), [0, 1, 10, 100]);
        assert_eq!(recorded(21, Every::Log(10)), [0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 21]);
    }
}
