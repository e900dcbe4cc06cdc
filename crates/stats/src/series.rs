//! Sums over the runs, for each recorded generation.

use serde::{Deserialize, Serialize};

use crate::sums::Sums;

/// The sums and the extremes of some runs' values at one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Total {
    pub sum: u64,
    /// The sum of the low 32 bits of the values' squares.
    pub squares_low: u64,
    /// The sum of the squares' other bits.
    pub squares_high: u64,
    pub least: u32,
    pub most: u32,
}

impl Total {
    pub fn of(value: u32) -> Self {
        let (sum, square) = (u64::from(value), u64::from(value).pow(2));
        let (squares_low, squares_high) = (square & 0xffff_ffff, square >> 32);
        Self { sum, squares_low, squares_high, least: value, most: value }
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            squares_low: self.squares_low + other.squares_low,
            squares_high: self.squares_high + other.squares_high,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }

    /// How many values lie between the extremes, both included.
    pub fn spread(self) -> usize {
        (self.most - self.least) as usize + 1
    }
}

/// The sum, the sum of squares and the extremes of the runs' values, at each recorded generation.
/// The vectors are empty until the first run is added.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SeriesSums {
    pub values: Vec<u64>,
    /// The low and the high 32 bits of the squares are summed apart, so that neither sum overflows.
    pub squares_low: Vec<u64>,
    pub squares_high: Vec<u64>,
    pub min: Vec<u32>,
    pub max: Vec<u32>,
}

impl SeriesSums {
    pub const BYTES_PER_GENERATION: usize = 32;

    /// Adds a run's series. The loops are inlined, so that a caller can compile them for the vector
    /// instructions of its CPU.
    #[inline(always)]
    pub fn add(&mut self, series: &[u32]) {
        if self.values.is_empty() {
            let zeros = || vec![0; series.len()];
            (self.values, self.squares_low, self.squares_high) = (zeros(), zeros(), zeros());
            (self.min, self.max) = (series.into(), series.into());
        }
        debug_assert_eq!(self.values.len(), series.len());
        let square = |value: u32| u64::from(value) * u64::from(value);
        for ((sum, low), &value) in self.values.iter_mut().zip(&mut self.squares_low).zip(series) {
            *sum += u64::from(value);
            *low += square(value) & 0xffff_ffff;
        }
        let mut bits = 0;
        for ((min, max), &value) in self.min.iter_mut().zip(&mut self.max).zip(series) {
            (*min, *max) = (value.min(*min), value.max(*max));
            bits |= value;
        }
        // Most worlds are too small for their squares to have a high half.
        if bits > u16::MAX.into() {
            for (high, &value) in self.squares_high.iter_mut().zip(series) {
                *high += square(value) >> 32;
            }
        }
    }

    /// Adds runs that were already added up, with a total for each recorded generation.
    pub fn add_totals(&mut self, totals: &[Total]) {
        let mut other = Self::default();
        for total in totals {
            other.values.push(total.sum);
            other.squares_low.push(total.squares_low);
            other.squares_high.push(total.squares_high);
            other.min.push(total.least);
            other.max.push(total.most);
        }
        if self.values.is_empty() { *self = other } else { self.merge(other) }
    }

    /// Adds the runs of `other`. `self` and `other` must each already hold at least one run.
    pub fn merge(&mut self, other: Self) {
        fn combine<T: Copy>(own: &mut [T], other: &[T], with: impl Fn(T, T) -> T) {
            debug_assert_eq!(own.len(), other.len());
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = with(*own, other));
        }
        combine(&mut self.values, &other.values, |a, b| a + b);
        combine(&mut self.squares_low, &other.squares_low, |a, b| a + b);
        combine(&mut self.squares_high, &other.squares_high, |a, b| a + b);
        combine(&mut self.min, &other.min, u32::min);
        combine(&mut self.max, &other.max, u32::max);
    }

    pub fn bytes(&self) -> usize {
        Self::BYTES_PER_GENERATION * self.values.len()
    }

    /// The sums of the recorded generation at `index`.
    pub fn at(&self, index: usize) -> Sums {
        let squares =
            (u128::from(self.squares_high[index]) << 32) + u128::from(self.squares_low[index]);
        Sums { values: self.values[index].into(), squares }
    }

    /// The sums of the last generation, which are zero if there are no runs.
    pub fn last(&self) -> Sums {
        self.values.len().checked_sub(1).map_or(Sums::default(), |index| self.at(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_exact_on_both_sides_of_a_high_half() {
        let (mut series, mut expected) = (SeriesSums::default(), Sums::default());
        for value in [3, 65_535, 65_536, u32::MAX] {
            series.add(&[0, value]);
            expected.add(value.into());
            assert_eq!(series.last(), expected);
        }
    }
}
