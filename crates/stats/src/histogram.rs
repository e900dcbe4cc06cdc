//! How many runs have each value, for exact quantiles.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A share from 0 to 1 with twelve decimal places, which prints as a percentage without the sign.
///
/// A share of up to six places is exact. A longer one stands for any fraction that rounds to it, so
/// 66.6666666667% of three runs is two of them. The printed digits alone thus decide a quantile,
/// whether they come from a float, an experiment file or the name of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share(u64);

impl Share {
    const WHOLE: u64 = 1_000_000_000_000;
    const MILLIONTH: u64 = Self::WHOLE / 1_000_000;

    /// Rounds `share` to twelve decimal places.
    pub fn new(share: f64) -> Self {
        debug_assert!((0.0..=1.0).contains(&share));
        Self((share * Self::WHOLE as f64).round() as u64)
    }

    /// The rank, from 1, of the smallest value that this share of the runs do not exceed.
    fn rank(self, runs: u64) -> u64 {
        // Rounding may have added half of the last place, or a little more to a float that was first
        // read to 15 digits. That is taken off, in hundredths of the last place.
        let rounding = if self.0.is_multiple_of(Self::MILLIONTH) { 0 } else { 51 };
        let (least, whole) = (100 * self.0 - rounding, 100 * Self::WHOLE);
        ((u128::from(least) * u128::from(runs)).div_ceil(whole.into()) as u64).max(1)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 as f64 / (Self::WHOLE / 100) as f64).fmt(f)
    }
}

/// Counts how often each value occurs.
///
/// Values in one range have a counter each, and values outside it are kept in a list. The range
/// widens to cover the list when that takes little more room. Memory is thus of the order of the
/// number of runs or of the spread of the values, whichever is less.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// The value of the first counter.
    low: u32,
    counts: Vec<u32>,
    listed: Vec<u32>,
}

impl Histogram {
    /// The length that the list must reach before the range is widened.
    const FEWEST_LISTED: usize = 32;

    /// Adds a run's series, with one histogram for each recorded generation.
    pub fn add_series(histograms: &mut [Self], series: &[u32]) {
        for (histogram, &value) in histograms.iter_mut().zip(series) {
            histogram.add(value);
        }
    }

    #[inline]
    fn add(&mut self, value: u32) {
        match self.counts.get_mut(value.wrapping_sub(self.low) as usize) {
            Some(count) => *count += 1,
            None => self.list(value),
        }
    }

    #[inline]
    fn list(&mut self, value: u32) {
        self.listed.push(value);
        // Trying only when the list has doubled keeps the average cost of adding a value constant.
        if self.listed.len() >= Self::FEWEST_LISTED && self.listed.len().is_power_of_two() {
            self.try_to_widen();
        }
    }

    fn try_to_widen(&mut self) {
        let counted = (!self.counts.is_empty())
            .then(|| [self.low, self.low + (self.counts.len() - 1) as u32]);
        let ends = || self.listed.iter().copied().chain(counted.into_iter().flatten());
        let (Some(low), Some(high)) = (ends().min(), ends().max()) else { return };
        let length = (high - low) as usize + 1;
        if length > 2 * (self.counts.len() + self.listed.len()) {
            return;
        }
        let mut counts = vec![0; length];
        if !self.counts.is_empty() {
            counts[(self.low - low) as usize..][..self.counts.len()].copy_from_slice(&self.counts);
        }
        self.listed.iter().for_each(|value| counts[(value - low) as usize] += 1);
        *self = Self { low, counts, listed: Vec::new() };
    }

    fn add_times(&mut self, value: u32, times: u32) {
        for left in (1..=times).rev() {
            match self.counts.get_mut(value.wrapping_sub(self.low) as usize) {
                Some(count) => return *count += left,
                None => self.list(value),
            }
        }
    }

    fn counted(&self) -> impl Iterator<Item = (u32, u32)> {
        (self.low..=u32::MAX).zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }

    pub fn merge(&mut self, other: Self) {
        other.counted().for_each(|(value, count)| self.add_times(value, count));
        other.listed.into_iter().for_each(|value| self.add(value));
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 4 * (self.counts.capacity() + self.listed.capacity())
    }

    /// Each value that occurs and how often, from the lowest.
    fn sorted(&self) -> Vec<(u32, u32)> {
        let mut listed = self.listed.clone();
        listed.sort_unstable();
        let (below, above) = listed.split_at(listed.partition_point(|&value| value < self.low));
        let counts = |values: &[u32]| {
            Vec::from_iter(values.chunk_by(u32::eq).map(|same| (same[0], same.len() as u32)))
        };
        counts(below).into_iter().chain(self.counted()).chain(counts(above)).collect()
    }

    /// The quantile at each of `shares`, which must be in rising order. `runs` is the number of
    /// values that were added, and must be at least 1.
    pub fn quantiles(&self, shares: &[Share], runs: u64) -> Vec<u32> {
        let mut ranks = shares.iter().map(|share| share.rank(runs)).peekable();
        let (mut quantiles, mut so_far) = (Vec::with_capacity(shares.len()), 0);
        for (value, count) in self.sorted() {
            so_far += u64::from(count);
            while ranks.next_if(|&rank| rank <= so_far).is_some() {
                quantiles.push(value);
            }
        }
        debug_assert_eq!(so_far, runs);
        quantiles
    }
}

/// A histogram is stored as pairs: the gap from the previous value, and the count. That is short,
/// and does not depend on the order of the runs.
impl Serialize for Histogram {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut before = 0;
        let gap = |(value, count)| (value - std::mem::replace(&mut before, value), count);
        serializer.collect_seq(self.sorted().into_iter().map(gap))
    }
}

impl<'de> Deserialize<'de> for Histogram {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut histogram, mut value) = (Self::default(), 0u32);
        for (gap, count) in Vec::<(u32, u32)>::deserialize(deserializer)? {
            value = value.wrapping_add(gap);
            histogram.add_times(value, count);
        }
        Ok(histogram)
    }
}

#[cfg(test)]
mod tests {
    use soupstat_engine::life::mix;

    use super::*;

    #[test]
    fn quantiles_are_those_of_the_sorted_values_however_they_were_gathered() {
        let percents = [0, 7, 25, 50, 99, 100];
        let shares = percents.map(|percent| Share::new(percent as f64 / 100.0));
        for (case, (runs, spread)) in [1, 2, 100, 3000]
            .into_iter()
            .flat_map(|runs| [1, 40, 5000, 1 << 32].map(|spread| (runs, spread)))
            .enumerate()
        {
            let value = |run| u32::MAX - (mix(case as u64, run) % spread) as u32;
            let mut values: Vec<u32> = (0..runs).map(value).collect();
            let mut all = Histogram::default();
            for part in values.chunks(1 + 77 * case) {
                let mut histogram = Histogram::default();
                part.iter().for_each(|&value| histogram.add(value));
                all.merge(postcard::from_bytes(&postcard::to_stdvec(&histogram).unwrap()).unwrap());
            }
            values.sort_unstable();
            let expected =
                percents.map(|percent| values[(percent * runs).div_ceil(100).max(1) as usize - 1]);
            assert_eq!(all.quantiles(&shares, runs), expected);
            assert!(all.bytes() as u64 <= 400 + 16 * runs.min(spread));
        }
    }

    #[test]
    fn a_float_that_stands_for_k_of_n_runs_has_rank_k() {
        let small = (1..=200).flat_map(|n| (1..=n).map(move |k| (k, n)));
        let large = [10_007, 999_983, 123_456_789, 999_999_937]
            .into_iter()
            .flat_map(|n| (0..2000).map(move |draw| (1 + mix(n, draw) % n, n)));
        for (k, n) in small.chain(large) {
            let float = k as f64 / n as f64;
            for typed in [float, format!("{float:.14e}").parse().unwrap()] {
                let share = Share::new(typed);
                assert_eq!(share.rank(n), k, "{k} of {n}");
                assert_eq!(Share::new(format!("{share}e-2").parse().unwrap()), share);
            }
        }
    }

    #[test]
    fn fractions_and_short_decimals_keep_their_ranks_among_many_runs() {
        for (above, below) in [(1, 3), (2, 3), (1, 7), (5, 6), (9999, 10_000), (999_999, 1_000_000)]
        {
            let share = Share::new(above as f64 / below as f64);
            for runs in (1..100).chain(999_999_900..=1_000_000_000u64) {
                assert_eq!(share.rank(runs), (above * runs).div_ceil(below), "{share}% of {runs}");
            }
        }
    }

    #[test]
    fn shares_print_as_typed() {
        let printed = [0.025, 0.07, 0.5, 0.999, 1e-6].map(|share| Share::new(share).to_string());
        assert_eq!(printed, ["2.5", "7", "50", "99.9", "0.0001"]);
    }
}
