//! The interval of a mean, from the number of runs, their mean and their standard deviation alone.
//!
//! Values that cannot be negative, and that spread widely for their mean, must have a long tail
//! upwards. A few runs often miss that tail, and Student's interval is then too low. So the default
//! interval passes from Student's to one from the gamma distribution as the spread grows.

use crate::estimate::Estimate;
use crate::interval::{Confidence, Interval};

/// The standard deviation, as a share of the mean, up to which the interval is Student's.
const EVEN_SPREAD: f64 = 0.35;
/// Over so much more spread, the interval changes from Student's to the gamma distribution's.
const PASSAGE: f64 = 0.1;

/// The values that one run can give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Possible {
    /// Numbers of both signs, such as differences.
    Any,
    /// Numbers from 0 to this one.
    UpTo(f64),
    /// 0 or 1, so that the mean is a share of the runs.
    ZeroOrOne,
    /// Numbers that are usually small and rarely huge, such as periods. The rare ones rule the
    /// mean, so the spread of some runs says nothing about its error.
    RarelyHuge,
}

impl Possible {
    /// Numbers from 0 up, without a limit.
    pub const NOT_NEGATIVE: Self = Self::UpTo(f64::INFINITY);

    /// Numbers from 0 up to a limit, if there is one.
    pub fn up_to(most: Option<f64>) -> Self {
        most.map_or(Self::NOT_NEGATIVE, Self::UpTo)
    }

    /// The possible value that is nearest to the end of an interval.
    pub fn nearest(self, end: f64) -> f64 {
        match self {
            Self::Any => end,
            Self::UpTo(most) => end.clamp(0.0, most),
            Self::ZeroOrOne => end.clamp(0.0, 1.0),
            Self::RarelyHuge => end.max(0.0),
        }
    }

    /// Whether the default interval of such values is Student's, if they have this mean and this
    /// standard deviation.
    pub fn suit_student(self, mean: f64, sd: f64) -> bool {
        match self {
            Self::Any => true,
            Self::UpTo(_) => skew(mean, sd) == 0.0,
            Self::ZeroOrOne | Self::RarelyHuge => false,
        }
    }
}

/// Makes the intervals of means over one number of runs. It keeps Student's quantile, which is slow
/// to compute.
#[derive(Clone, Copy, Debug)]
pub struct Intervals {
    pub confidence: Confidence,
    pub runs: u64,
    quantile: Option<f64>,
}

impl Intervals {
    pub fn new(confidence: Confidence, runs: u64) -> Self {
        Self { confidence, runs, quantile: confidence.quantile(runs) }
    }

    /// Makes these the intervals of another confidence and number of runs, unless they already are.
    pub fn renew(&mut self, confidence: Confidence, runs: u64) -> Self {
        if (self.confidence, self.runs) != (confidence, runs) {
            *self = Self::new(confidence, runs);
        }
        *self
    }

    /// Gives an estimate its interval.
    pub fn around(self, estimate: Estimate, possible: Possible) -> Estimate {
        let interval = estimate.sd.and_then(|sd| self.ends(estimate.mean, sd, possible));
        Estimate { interval, ..estimate }
    }

    /// How far an estimate's interval reaches on its longer side, or 0 if it has none.
    pub fn reach(self, estimate: Estimate, possible: Possible) -> f64 {
        let Estimate { mean, interval, .. } = self.around(estimate, possible);
        interval.map_or(0.0, |(low, high)| (mean - low).max(high - mean))
    }

    /// The interval of a mean. There is none for one run, and by default none for runs that all
    /// agree, since those say nothing of how large an exception could be.
    pub fn ends(self, mean: f64, sd: f64, possible: Possible) -> Option<(f64, f64)> {
        let (quantile, n) = (self.quantile?, self.runs as f64);
        let se = sd / n.sqrt();
        let student = (mean - quantile * se, mean + quantile * se);
        let skew = match possible {
            _ if self.confidence.interval != Interval::Auto => return Some(student),
            Possible::ZeroOrOne => {
                return Some(self.confidence.share_interval((mean * n).round() as u64, self.runs));
            }
            Possible::RarelyHuge => return None,
            _ if sd == 0.0 => return None,
            Possible::Any => 0.0,
            Possible::UpTo(_) => skew(mean, sd),
        };
        let (mut low, mut high) = student;
        if skew > 0.0 {
            // The high end allows for one more run, a large one (after Fay and Feuer, 1997).
            let unseen = (mean + sd + sd * (sd / mean)) / n;
            let blend = |student: f64, gamma: f64| (1.0 - skew) * student + skew * gamma;
            low = blend(low, gamma_quantile(mean, se, -quantile));
            high = blend(high, gamma_quantile(mean + unseen, libm::hypot(se, unseen), quantile));
        }
        Some((possible.nearest(low), possible.nearest(high)))
    }

    /// The interval of a ratio of totals, none of which is negative. The default is even on a
    /// logarithmic scale, and so stays above 0.
    pub(crate) fn around_ratio(self, ratio: Estimate) -> Estimate {
        let even = self.around(ratio, Possible::Any);
        if self.confidence.interval != Interval::Auto {
            return even;
        }
        let factor = even.interval.map(|(_, high)| libm::exp(high / ratio.mean - 1.0));
        Estimate { interval: factor.map(|by| (ratio.mean / by, ratio.mean * by)), ..ratio }
    }

    /// The standard deviation from which [`ends`](Self::ends) made an interval, for a table that
    /// has only the ends. It is `None` if the high end was cut to `most`, which hides it.
    pub fn sd_behind(self, mean: f64, ends: Option<(f64, f64)>, most: f64) -> Option<f64> {
        let (quantile, root) = (self.quantile?, (self.runs as f64).sqrt());
        let Some((_, high)) = ends else { return Some(0.0) };
        let of_student = (high - mean) / quantile * root;
        if self.confidence.interval != Interval::Auto {
            return Some(of_student);
        } else if high >= most {
            return None;
        } else if skew(mean, of_student) == 0.0 {
            return Some(of_student);
        }
        // The high end rises with the spread, which is largest if one run holds the whole sum.
        let (mut less, mut more) = (EVEN_SPREAD * mean, mean * root);
        for _ in 0..60 {
            let middle = less.midpoint(more);
            let (_, reached) = self.ends(mean, middle, Possible::NOT_NEGATIVE)?;
            if reached < high { less = middle } else { more = middle }
        }
        Some(more)
    }
}

/// How skewed values must be if none is negative, from 0 to 1.
fn skew(mean: f64, sd: f64) -> f64 {
    if sd > 0.0 { ((sd / mean - EVEN_SPREAD) / PASSAGE).clamp(0.0, 1.0) } else { 0.0 }
}

/// A quantile of the gamma distribution with this mean and standard deviation, by Wilson and
/// Hilferty's cube of the corresponding `quantile` of a symmetric one.
fn gamma_quantile(mean: f64, sd: f64, quantile: f64) -> f64 {
    let third = sd / mean / 3.0;
    let root = (1.0 - third * third + quantile * third).max(0.0);
    mean * root * root * root
}

/// The interval of one mean minus another, from each one's own interval (Zou and Donner, 2008). A
/// mean without an interval counts as exact.
pub fn difference_ends(means: [f64; 2], intervals: [Option<(f64, f64)>; 2]) -> (f64, f64) {
    let [(first_down, first_up), (second_down, second_up)] = [0, 1].map(|side| {
        intervals[side].map_or((0.0, 0.0), |(low, high)| (means[side] - low, high - means[side]))
    });
    let difference = means[0] - means[1];
    (
        difference - libm::hypot(first_down, second_up),
        difference + libm::hypot(first_up, second_down),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intervals(level: f64, interval: Interval, runs: u64) -> Intervals {
        Intervals::new(Confidence { level, interval }, runs)
    }

    #[test]
    fn the_ends_are_those_of_an_independent_implementation() {
        let vectors = include_str!("../../../tests/fixtures/vectors/intervals.csv");
        assert!(vectors.lines().count() > 20);
        for line in vectors.lines().skip(1) {
            let fields: Vec<_> = line.split(',').collect();
            let [runs, mean, sd, level, low, high] =
                [1, 2, 3, 4, 5, 6].map(|place| fields[place].parse::<f64>().ok());
            let possible =
                if fields[0] == "share" { Possible::ZeroOrOne } else { Possible::NOT_NEGATIVE };
            let own = intervals(level.unwrap(), Interval::Auto, runs.unwrap() as u64);
            let ends = own.ends(mean.unwrap(), sd.unwrap_or(0.0), possible);
            assert_eq!(ends.is_some(), low.is_some(), "{line}");
            if let Some((ends, expected)) = ends.zip(low.zip(high)) {
                assert!((ends.0 - expected.0).abs() <= 1e-9 * expected.0, "{line}: {ends:?}");
                assert!((ends.1 - expected.1).abs() <= 1e-9 * expected.1, "{line}: {ends:?}");
            }
        }
    }

    #[test]
    fn only_the_default_is_cut_to_what_is_possible() {
        let ends = |interval, possible| intervals(0.95, interval, 2).ends(10.0, 3.0, possible);
        assert_eq!(ends(Interval::Auto, Possible::UpTo(16.0)), Some((0.0, 16.0)));
        let student = ends(Interval::Student, Possible::UpTo(16.0));
        assert!(student.is_some_and(|(low, high)| low < -16.0 && high > 36.0));
        assert_eq!(ends(Interval::Auto, Possible::Any), student);
        assert_eq!(ends(Interval::Auto, Possible::RarelyHuge), None);
    }

    #[test]
    fn an_interval_gives_its_spread_back() {
        for interval in [Interval::Auto, Interval::Student, Interval::Normal] {
            for (level, runs) in [(0.95, 2), (0.01, 3), (0.95, 20), (0.999999, 20), (0.5, 100_000)]
            {
                let own = intervals(level, interval, runs);
                for step in 0..=200 {
                    let sd = 7.0 * (runs as f64).sqrt() * (f64::from(step) / 200.0).powi(3);
                    let ends = own.ends(7.0, sd, Possible::NOT_NEGATIVE);
                    let found = own.sd_behind(7.0, ends, f64::INFINITY).unwrap();
                    assert!((found - sd).abs() < 1e-8, "{own:?}: {found} for {sd}");
                }
            }
        }
        let few = intervals(0.95, Interval::Auto, 2);
        assert_eq!(few.sd_behind(10.0, Some((0.0, 16.0)), 16.0), None);
    }

    #[test]
    fn a_difference_reaches_as_far_as_both_means_together() {
        let (first, second) = (Some((7.0, 22.0)), Some((-1.0, 8.0)));
        assert_eq!(difference_ends([10.0, 4.0], [first, second]), (1.0, 19.0));
        assert_eq!(difference_ends([10.0, 4.0], [first, None]), (3.0, 18.0));
    }
}
