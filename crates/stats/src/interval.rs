//! Quantiles for confidence intervals. Only `libm` is used, so every platform gives the same bits.

use std::f64::consts::{LN_2, PI};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use distrs::{Normal, StudentsT};
use soupstat_message::{Error, Result, excerpt, refuse};

use crate::student::t_with_p;

/// The kind of a confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interval {
    /// The default, which parses from and prints as `auto`. It is Student's unless the values must
    /// be skewed, and then reaches further upwards. It holds no impossible value, is exact for a
    /// share of the runs, and is missing if all runs agree.
    Auto,
    /// Student's t distribution, which parses from and prints as `t`.
    Student,
    /// The normal distribution, which parses from and prints as `z`.
    Normal,
    /// The studentised bootstrap over whole runs, for skewed values, which parses from and prints as
    /// `bootstrap`. It is for charts and comparisons of finished runs. An experiment refuses it.
    Bootstrap,
}

impl FromStr for Interval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "t" => Ok(Self::Student),
            "z" => Ok(Self::Normal),
            "bootstrap" => Ok(Self::Bootstrap),
            _ => refuse!(
                "\"{}\" is not an interval; use auto, t (Student) or z (normal), or for finished runs bootstrap",
                excerpt(text)
            ),
        }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Student => "t",
            Self::Normal => "z",
            Self::Bootstrap => "bootstrap",
        })
    }
}

/// How confidence intervals are made: their level, such as 0.95, and their kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    pub level: f64,
    pub interval: Interval,
}

impl Confidence {
    /// The levels that a user may ask for.
    pub const LEVELS: RangeInclusive<f64> = 0.000001..=0.999999;

    /// How many standard errors an even interval reaches to each side of the mean of `runs` runs.
    /// None for fewer than two runs, and for the bootstrap, which needs their values.
    pub fn quantile(self, runs: u64) -> Option<f64> {
        let z = Normal::ppf(0.5 + self.level / 2.0, 0.0, 1.0);
        match (self.interval, runs.saturating_sub(1)) {
            (_, 0) | (Interval::Bootstrap, _) => None,
            (Interval::Normal, _) => Some(z),
            (Interval::Auto | Interval::Student, freedom @ ..=1000) => {
                Some(student_by_newton(self.level, freedom as u32))
            }
            (Interval::Auto | Interval::Student, freedom) => {
                Some(student_by_series(z, freedom as f64))
            }
        }
    }

    /// Like [`quantile`](Self::quantile), for degrees of freedom that need not be whole. The
    /// bootstrap has no such quantile, and gives NaN.
    pub fn quantile_for(self, freedom: f64) -> f64 {
        let z = Normal::ppf(0.5 + self.level / 2.0, 0.0, 1.0);
        match self.interval {
            Interval::Normal => z,
            Interval::Bootstrap => f64::NAN,
            _ if freedom > 1000.0 => student_by_series(z, freedom),
            _ => t_with_p(1.0 - self.level, freedom, z),
        }
    }

    /// The level as a percentage, without the error of its binary form.
    pub fn percent(self) -> f64 {
        (self.level * 1e8).round() / 1e6
    }

    /// The ranks, from 1, of the two sorted values that form a confidence interval for the median.
    /// The number of runs below the median is binomial, whatever the distribution of the values.
    /// None if there are too few runs for this level.
    pub fn median_ranks(self, runs: u64) -> Option<(u64, u64)> {
        let n = runs as f64;
        let ln_factorial = |k: f64| libm::lgamma(k + 1.0);
        let mass =
            |k: f64| libm::exp(ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k) - n * LN_2);
        // Ten standard deviations below the middle, the binomial's tail is too small to matter.
        let (mut rank, mut tail) = ((n / 2.0 - 5.0 * n.sqrt()).max(0.0) as u64, 0.0);
        loop {
            tail += mass(rank as f64);
            if tail > (1.0 - self.level) / 2.0 || 2 * rank >= runs {
                return (rank > 0).then_some((rank, runs + 1 - rank));
            }
            rank += 1;
        }
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.interval {
            Interval::Auto => write!(f, "{}% interval", self.percent()),
            kind => write!(f, "{}% {kind} interval", self.percent()),
        }
    }
}

/// Student's quantile. Newton's method refines the six digits that `distrs` gives to the ten that
/// the tables print.
fn student_by_newton(level: f64, freedom: u32) -> f64 {
    let start = StudentsT::ppf(0.5 + level / 2.0, freedom);
    let n = f64::from(freedom);
    // `distrs`'s own density overflows above some 340 degrees of freedom.
    let peak = libm::exp(libm::lgamma((n + 1.0) / 2.0) - libm::lgamma(n / 2.0)) / (n * PI).sqrt();
    let density = |t: f64| peak * libm::pow(1.0 + t * t / n, -(n + 1.0) / 2.0);
    (0..3).fold(start, |t, _| t - (central_mass(t, freedom) - level) / (2.0 * density(t)))
}

/// P(|T| ≤ t), by the finite series for whole degrees of freedom.
fn central_mass(t: f64, freedom: u32) -> f64 {
    let angle = libm::atan(t / f64::from(freedom).sqrt());
    let (sin, cos) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cos } else { 1.0 });
    for k in (2 + freedom % 2..=freedom).step_by(2).map(f64::from) {
        sum += term;
        term *= cos * cos * (k - 1.0) / k;
    }
    if is_odd { 2.0 / PI * (angle + sin * sum) } else { sin * sum }
}

/// Student's quantile for many degrees of freedom, by the Cornish–Fisher expansion around the
/// normal quantile `z`.
fn student_by_series(z: f64, freedom: f64) -> f64 {
    let s = z * z;
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |rest, term| (term + rest) / freedom))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_scipy() {
        for (level, runs, expected) in [
            (0.95, 2, 12.706204736174694),
            (0.95, 3, 4.302652729749462),
            (0.95, 4, 3.1824463052837078),
            (0.95, 20, 2.0930240544083087),
            (0.999, 6, 6.868826625881276),
            (0.5, 101, 0.6769510430114717),
            (0.9999, 1001, 3.9063437367014084),
            (0.9999, 1002, 3.9063279440312937),
            (0.95, 1000000000, 1.9599639869123249),
        ] {
            let quantile =
                Confidence { level, interval: Interval::Student }.quantile(runs).unwrap();
            assert!((quantile / expected - 1.0).abs() < 1e-11, "{level}, {runs}: {quantile}");
        }
    }

    #[test]
    fn median_ranks_match_the_binomial() {
        let ranks =
            |runs| Confidence { level: 0.95, interval: Interval::Student }.median_ranks(runs);
        assert_eq!([ranks(1), ranks(5), ranks(6)], [None, None, Some((1, 6))]);
        assert_eq!([ranks(20), ranks(100)], [Some((6, 15)), Some((40, 61))]);
        assert_eq!(ranks(1_000_000), Some((499_020, 500_981)));
    }
}
