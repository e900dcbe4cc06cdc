//! Clopper and Pearson's exact interval for a share of the runs.
//!
//! Its low end is the chance at which so many runs, or more, would turn up only in the tail that
//! the level leaves. Its high end is the same for the other runs.

use std::f64::consts::TAU;

use distrs::Normal;

use crate::interval::Confidence;
use crate::student::beta_fraction;

impl Confidence {
    /// The interval for the chance of something that happened in `count` of `runs` runs. It depends
    /// on the level alone.
    pub fn share_interval(self, count: u64, runs: u64) -> (f64, f64) {
        let tail = (1.0 - self.level) / 2.0;
        let (hits, misses) = (count as f64, (runs - count) as f64);
        (chance(lowest_log_odds(hits, misses, tail)), chance(-lowest_log_odds(misses, hits, tail)))
    }
}

/// The chance p whose ln(p / (1 − p)) is given. That scale keeps all digits near 0 and near 1.
fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// The log odds at which at least `hits` of the runs hit with the probability `tail`.
fn lowest_log_odds(hits: f64, misses: f64, tail: f64) -> f64 {
    let (runs, ln_tail) = (hits + misses, libm::log(tail));
    if hits == 0.0 {
        return f64::NEG_INFINITY;
    } else if misses == 0.0 {
        return -libm::log(libm::expm1(-ln_tail / runs));
    }
    // The binomial's mass is taken relative to its peak (Loader, 2000), since the logarithms of
    // large factorials would cancel.
    let ln_peak = stirling_error(runs)
        - stirling_error(hits)
        - stirling_error(misses)
        - 0.5 * libm::log(TAU * hits * misses / runs);
    let spread = (1.0 / hits + 1.0 / (misses + 1.0)).sqrt();
    let mut log_odds = libm::log(hits / (misses + 1.0)) + spread * Normal::ppf(tail, 0.0, 1.0);
    // The logarithm of the tail is concave in the log odds, so Newton's method converges.
    for _ in 0..50 {
        let (p, q) = (chance(log_odds), chance(-log_odds));
        let excess = misses * p - hits * q;
        let ln_mass =
            ln_peak + hits * libm::log1p(excess / hits) + misses * libm::log1p(-excess / misses);
        let fraction = beta_fraction(hits, misses + 1.0, p);
        let step = (ln_mass + libm::log(q * fraction) - ln_tail) * fraction / hits;
        log_odds -= step;
        if step.abs() < 1e-6 * spread {
            break;
        }
    }
    log_odds
}

/// What ln n! exceeds Stirling's formula by.
fn stirling_error(n: f64) -> f64 {
    if n < 100.0 {
        return libm::lgamma(n + 1.0) - (n + 0.5) * libm::log(n) + n - 0.5 * libm::log(TAU);
    }
    let inverse_square = 1.0 / (n * n);
    (1.0 / 12.0 - (1.0 / 360.0 - inverse_square / 1260.0) * inverse_square) / n
}

#[cfg(test)]
mod tests {
    use crate::{Confidence, Interval};

    #[test]
    fn the_ends_match_scipy() {
        for (level, count, runs, expected) in [
            (0.95, 0, 1, [0.0, 0.975]),
            (0.95, 1, 2, [0.01257911709342506, 0.9874208829065749]),
            (0.95, 17, 20, [0.621073173454686, 0.9679290628145363]),
            (1e-06, 7, 20, [0.3279517773673116, 0.37710533926944834]),
            (0.999999, 1, 20, [2.500000593822082e-08, 0.5915720704926537]),
            (0.5, 99, 200, [0.46872299443315263, 0.5213111639586132]),
            (0.9, 150, 5_000, [0.026136674118137998, 0.034277720066335705]),
            (0.99, 999_990, 1_000_000, [0.9999786022944446, 0.9999962830680501]),
            (0.95, 470_000, 1_000_000, [0.4690213716368428, 0.47097880213903903]),
            (0.95, 0, 1_000_000_000, [0.0, 3.6888794473100194e-09]),
            (0.95, 300_000_000, 1_000_000_000, [0.2999715975023966, 0.30002840365535277]),
        ] {
            let (low, high) =
                Confidence { level, interval: Interval::Auto }.share_interval(count, runs);
            for (end, expected) in [low, high].into_iter().zip::<[f64; 2]>(expected) {
                assert!((end - expected).abs() <= 1e-9 * expected, "{count} of {runs}: {end}");
            }
        }
    }
}
