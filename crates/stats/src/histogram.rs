//! How many runs have each value, for exact quantiles.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::series::Total;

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

    /// `minimum` or `maximum`, if the runs are too few for this quantile to be anything else.
    pub fn extreme(self, runs: u64) -> Option<&'static str> {
        match self.rank(runs) {
            _ if runs < 2 => None,
            1 => Some("minimum"),
            rank => (rank == runs).then_some("maximum"),
        }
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

/// Each value that occurs and how often, from the lowest.
type Pairs = Vec<(u32, u32)>;

/// Counts how often each value occurs.
///
/// Values in one range have a counter each, and values outside it are kept in a list. The range
/// widens to cover the list as soon as that saves room. Memory thus follows the number of runs or
/// the spread of the values, whichever is less.
#[derive(Clone, Debug, Default)]
struct Histogram {
    /// The value of the first counter.
    low: u32,
    /// The low 16 bits of each count.
    counts: Box<[u16]>,
    /// The rest of each count that has outgrown its counter.
    carried: Pairs,
    listed: Vec<u32>,
}

impl Histogram {
    /// The least room that a list gains when it grows.
    const LEAST_GROWTH: usize = 32;

    #[inline]
    fn add(&mut self, value: u32) {
        match self.counts.get_mut(value.wrapping_sub(self.low) as usize) {
            Some(count) if *count < u16::MAX => *count += 1,
            None if self.listed.len() < self.listed.capacity() => self.listed.push(value),
            _ => self.add_times(value, 1),
        }
    }

    fn add_times(&mut self, value: u32, mut times: u32) {
        while times > 0 {
            if let Some(count) = self.counts.get_mut(value.wrapping_sub(self.low) as usize) {
                let sum = u32::from(*count) + times;
                *count = sum as u16;
                return self.carry(value, sum & !0xffff);
            } else if self.listed.len() < self.listed.capacity() {
                self.listed.push(value);
                times -= 1;
            } else {
                self.make_room();
            }
        }
    }

    #[inline]
    fn carry(&mut self, value: u32, times: u32) {
        if times > 0 {
            match self.carried.binary_search_by_key(&value, |pair| pair.0) {
                Ok(place) => self.carried[place].1 += times,
                Err(place) => self.carried.insert(place, (value, times)),
            }
        }
    }

    /// Widens the range over the list, or else gives the list more room. The lists of
    /// all generations grow at the same time, so they grow by a quarter and do not double.
    fn make_room(&mut self) {
        if !self.try_to_widen() {
            self.listed.reserve_exact((self.listed.len() / 4).max(Self::LEAST_GROWTH));
        }
    }

    fn try_to_widen(&mut self) -> bool {
        let Some(&first) = self.listed.first() else { return false };
        let counted = match self.counts.len() {
            0 => (first, first),
            length => (self.low, self.low + (length - 1) as u32),
        };
        let (low, high) = self
            .listed
            .iter()
            .fold(counted, |(low, high), &value| (low.min(value), high.max(value)));
        // A listed value takes the room of two counters.
        if (high - low) as usize >= self.counts.len() + 2 * self.listed.len() {
            return false;
        }
        let mut counts = vec![0; (high - low) as usize + 1];
        if !self.counts.is_empty() {
            counts[(self.low - low) as usize..][..self.counts.len()].copy_from_slice(&self.counts);
        }
        (self.low, self.counts) = (low, counts.into());
        std::mem::take(&mut self.listed).into_iter().for_each(|value| self.add(value));
        true
    }

    fn counted(&self) -> impl Iterator<Item = (u32, u32)> {
        let counts = self.counts.iter().map(|&count| count.into());
        (self.low..=u32::MAX).zip(counts).filter(|&(_, count)| count > 0)
    }

    fn merge(&mut self, other: Self) {
        let pairs = other.counted().chain(other.carried.iter().copied());
        pairs.for_each(|(value, count)| self.add_times(value, count));
        other.listed.into_iter().for_each(|value| self.add(value));
    }

    /// The bytes outside the struct itself.
    fn held_bytes(&self) -> usize {
        2 * self.counts.len() + 8 * self.carried.capacity() + 4 * self.listed.capacity()
    }

    /// The pairs of the histogram's values together with `more` values.
    fn pairs(&self, mut more: Vec<u32>) -> Pairs {
        more.extend(&self.listed);
        more.sort_unstable();
        let loose: Pairs =
            more.chunk_by(u32::eq).map(|same| (same[0], same.len() as u32)).collect();
        let mut counted = Vec::with_capacity(self.counts.len());
        counted.extend(self.counted());
        joined(joined(counted, &self.carried), &loose)
    }
}

/// Adds the counts of two sets of pairs.
fn joined(first: Pairs, mut second: &[(u32, u32)]) -> Pairs {
    if second.is_empty() {
        return first;
    }
    let mut all = Vec::with_capacity(first.len() + second.len());
    for (value, mut count) in first {
        while let [(other, times), rest @ ..] = second
            && *other <= value
        {
            if *other < value {
                all.push((*other, *times));
            } else {
                count += times;
            }
            second = rest;
        }
        all.push((value, count));
    }
    all.extend(second);
    all
}

/// A histogram of the runs' values at each recorded generation.
///
/// The latest few series are kept whole, and are then counted together. Each histogram is thus
/// fetched from memory once for all of them, and a few runs need no histograms at all.
#[derive(Clone, Debug, Default)]
pub struct Histograms {
    counted: Vec<Histogram>,
    latest: Vec<Vec<u32>>,
}

impl Histograms {
    /// How many series are counted together.
    const BATCH: usize = 32;
    /// What the allocator takes for itself, for a histogram's counters and its list.
    const OVERHEAD_BYTES: usize = 24;

    /// Adds a run's series.
    pub fn add(&mut self, series: Vec<u32>) {
        self.latest.push(series);
        if self.latest.len() == Self::BATCH {
            self.counted.resize_with(self.len(), Histogram::default);
            for (row, histogram) in self.counted.iter_mut().enumerate() {
                self.latest.iter().for_each(|series| histogram.add(series[row]));
            }
            self.latest.clear();
        }
    }

    /// Adds runs whose values were already counted. `counts` has the runs with each value from a
    /// total's least to its most, for one recorded generation after the other.
    pub fn add_counts(&mut self, totals: &[Total], counts: &[u32]) {
        let (mut counts, mut counted) = (counts.iter(), Vec::new());
        for total in totals {
            let counters = vec![0; total.spread()].into();
            let mut histogram =
                Histogram { low: total.least, counts: counters, ..Histogram::default() };
            for (value, &count) in (total.least..=total.most).zip(&mut counts) {
                histogram.add_times(value, count);
            }
            counted.push(histogram);
        }
        self.merge(Self { counted, latest: Vec::new() });
    }

    pub fn merge(&mut self, other: Self) {
        if self.counted.is_empty() {
            self.counted = other.counted;
        } else {
            self.counted.iter_mut().zip(other.counted).for_each(|(own, other)| own.merge(other));
        }
        other.latest.into_iter().for_each(|series| self.add(series));
    }

    /// The number of recorded generations, or 0 if there are no runs.
    fn len(&self) -> usize {
        self.latest.first().map_or(self.counted.len(), Vec::len)
    }

    pub fn bytes(&self) -> usize {
        let fixed = size_of::<Histogram>() + Self::OVERHEAD_BYTES;
        let counted: usize = self.counted.iter().map(|one| fixed + one.held_bytes()).sum();
        counted + 4 * self.len() * self.latest.len()
    }

    /// The most bytes for each recorded generation, if the values of `runs` runs lie in a range of
    /// `spread` numbers.
    pub fn most_bytes(runs: u64, spread: f64) -> f64 {
        let (runs, batch) = (runs as f64, Self::BATCH as f64);
        if runs < batch {
            return 4.0 * runs;
        }
        let fixed = size_of::<Histogram>() + Self::OVERHEAD_BYTES + 4 * Histogram::LEAST_GROWTH;
        // A full list has gained a quarter. It holds up to half as many values as it spreads over.
        let values = 5.0 * runs.min(spread / 2.0);
        let carried = if runs < 65_536.0 { 0.0 } else { 32.0 + 16.0 * spread.min(runs / 65_536.0) };
        fixed as f64 + values + carried + 4.0 * batch
    }

    fn pairs(&self, row: usize) -> Pairs {
        let latest: Vec<_> = self.latest.iter().map(|series| series[row]).collect();
        self.counted.get(row).unwrap_or(&Histogram::default()).pairs(latest)
    }

    /// The quantile at each of `shares`, which must be in rising order, for the recorded generation
    /// at `row`. `runs` is the number of series that were added, and must be at least 1.
    pub fn quantiles(&self, row: usize, shares: &[Share], runs: u64) -> Vec<u32> {
        let mut ranks = shares.iter().map(|share| share.rank(runs)).peekable();
        let (mut quantiles, mut so_far) = (Vec::with_capacity(shares.len()), 0);
        for (value, count) in self.pairs(row) {
            so_far += u64::from(count);
            while ranks.next_if(|&rank| rank <= so_far).is_some() {
                quantiles.push(value);
            }
        }
        debug_assert_eq!(so_far, runs);
        quantiles
    }

    /// A histogram is stored as pairs of the gap from the previous value, and the count. That is
    /// short, and does not depend on the order of the runs.
    fn stored(&self, row: usize) -> Pairs {
        let (mut pairs, mut before) = (self.pairs(row), 0);
        for (value, _) in &mut pairs {
            *value -= std::mem::replace(&mut before, *value);
        }
        pairs
    }
}

impl Serialize for Histograms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len()).map(|row| self.stored(row)))
    }
}

impl From<Pairs> for Histogram {
    /// Reads the pairs of [`Histograms::stored`].
    fn from(stored: Pairs) -> Self {
        let (mut histogram, mut value) = (Self::default(), 0u32);
        let sum = |of: fn(&(u32, u32)) -> u32| stored.iter().map(of).map(u64::from).sum::<u64>();
        let (runs, high) = (sum(|pair| pair.1), sum(|pair| pair.0));
        let low = stored.first().map_or(0, |pair| pair.0);
        let length = high - u64::from(low) + 1;
        if length <= 2 * runs {
            (histogram.low, histogram.counts) = (low, vec![0; length as usize].into());
        } else {
            histogram.listed.reserve_exact(runs as usize);
        }
        for (gap, count) in stored {
            value = value.wrapping_add(gap);
            histogram.add_times(value, count);
        }
        histogram
    }
}

impl<'de> Deserialize<'de> for Histogram {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Pairs::deserialize(deserializer).map(Self::from)
    }
}

impl<'de> Deserialize<'de> for Histograms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { counted: Vec::deserialize(deserializer)?, latest: Vec::new() })
    }
}

#[cfg(test)]
mod tests {
    use crate::splitmix::mix;

    use super::*;

    #[test]
    fn quantiles_are_those_of_the_sorted_values_however_they_were_gathered() {
        let percents = [0, 7, 25, 50, 99, 100];
        let shares = percents.map(|percent| Share::new(percent as f64 / 100.0));
        for (case, (runs, spread)) in [1, 2, 32, 100, 3000, 200_000]
            .into_iter()
            .flat_map(|runs| [1, 2, 40, 5000, 1 << 32].map(|spread| (runs, spread)))
            .enumerate()
        {
            let value = |run| u32::MAX - (mix(case as u64, run) % spread) as u32;
            let mut values: Vec<u32> = (0..runs).map(value).collect();
            let [mut whole, mut merged, mut stored] = <[Histograms; 3]>::default();
            for part in values.chunks(1 + runs as usize / (2 + case % 7)) {
                let mut histograms = Histograms::default();
                for &value in part {
                    histograms.add(vec![7, value]);
                    whole.add(vec![7, value]);
                }
                let bytes = postcard::to_stdvec(&histograms).unwrap();
                stored.merge(postcard::from_bytes(&bytes).unwrap());
                merged.merge(histograms);
            }
            values.sort_unstable();
            let expected =
                percents.map(|percent| values[(percent * runs).div_ceil(100).max(1) as usize - 1]);
            let most = [1, spread].map(|spread| Histograms::most_bytes(runs, spread as f64));
            for all in [&whole, &merged] {
                assert!(all.bytes() as f64 <= most[0] + most[1], "{runs} {spread}");
            }
            for all in [whole, merged, stored] {
                assert_eq!(all.quantiles(0, &shares, runs), [7; 6]);
                assert_eq!(all.quantiles(1, &shares, runs), expected);
            }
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
    fn histograms_are_stored_as_gaps_and_counts() {
        let mut histograms = Histograms::default();
        (0..70_001).for_each(|run| histograms.add(vec![if run == 9 { 3 } else { 10 }]));
        let expected = postcard::to_stdvec(&vec![vec![(3u32, 1u32), (7, 70_000)]]).unwrap();
        assert_eq!(postcard::to_stdvec(&histograms).unwrap(), expected);
    }

    #[test]
    fn shares_print_as_typed() {
        let printed = [0.025, 0.07, 0.5, 0.999, 1e-6].map(|share| Share::new(share).to_string());
        assert_eq!(printed, ["2.5", "7", "50", "99.9", "0.0001"]);
    }
}
