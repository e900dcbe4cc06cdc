//! Student's distribution for any degrees of freedom, whole or not, as Welch's test needs it.

use std::f64::consts::PI;

/// The chance that Student's t lies further from 0 than `t`, which is a two-sided p-value.
pub(crate) fn two_sided_p(t: f64, freedom: f64) -> f64 {
    // The chance is the regularised incomplete beta function I(x; a, ½). Its continued fraction
    // converges quickly on one side of the mean of that distribution, and by symmetry on the other.
    let (a, ratio) = (freedom / 2.0, t * t / freedom);
    if ratio.is_infinite() {
        return 0.0;
    }
    let (x, complement) = (1.0 / (1.0 + ratio), ratio / (1.0 + ratio));
    let front = t.abs() * density(t, freedom);
    if complement > 1.5 / (a + 2.5) {
        front * beta_fraction(a, 0.5, x) / a
    } else {
        1.0 - 2.0 * front * beta_fraction(0.5, a, complement)
    }
}

/// The t whose [`two_sided_p`] is `p`. `start` is a guess, such as the normal quantile.
pub(crate) fn t_with_p(p: f64, freedom: f64, start: f64) -> f64 {
    // The logarithm of p is concave in that of t, so Newton's method converges from any start.
    let mut t = start;
    for _ in 0..50 {
        let found = two_sided_p(t, freedom);
        let step = libm::log(found / p) * found / (2.0 * t * density(t, freedom));
        t *= libm::exp(step);
        if step.abs() < 1e-9 {
            break;
        }
    }
    t
}

/// The standard error of the difference of two independent means, and its degrees of freedom by
/// Welch and Satterthwaite. Each mean comes as its standard error and its number of runs.
pub(crate) fn welch(first: (f64, u64), second: (f64, u64)) -> (f64, f64) {
    let variance = first.0 * first.0 + second.0 * second.0;
    let term = |(se, runs): (f64, u64)| {
        let share = se * se / variance;
        share * share / (runs as f64 - 1.0)
    };
    (variance.sqrt(), 1.0 / (term(first) + term(second)))
}

fn density(t: f64, freedom: f64) -> f64 {
    let a = freedom / 2.0;
    // This is ln Γ(a + ½) − ln Γ(a). For a large `a` the two would cancel, so a series takes over.
    let ln_ratio = if a < 100.0 {
        libm::lgamma(a + 0.5) - libm::lgamma(a)
    } else {
        let inverse_square = 1.0 / (a * a);
        0.5 * libm::log(a) - (0.125 - (1.0 / 192.0 - inverse_square / 640.0) * inverse_square) / a
    };
    libm::exp(ln_ratio - (a + 0.5) * libm::log1p(t * t / freedom)) / (freedom * PI).sqrt()
}

/// The continued fraction 1 / (1 + d₁ / (1 + d₂ / …)) of the incomplete beta function, by Lentz's
/// method.
pub(crate) fn beta_fraction(a: f64, b: f64, x: f64) -> f64 {
    let (mut value, mut upper, mut lower) = (1.0, 1.0, 0.0);
    let mut take = |term: f64| {
        let not_zero = |number: f64| if number == 0.0 { f64::MIN_POSITIVE } else { number };
        upper = not_zero(1.0 + term / upper);
        lower = 1.0 / not_zero(1.0 + term * lower);
        value *= upper * lower;
        (upper * lower - 1.0).abs()
    };
    for m in (0..100_000).map(f64::from) {
        let base = a + 2.0 * m;
        let odd = take(-(a + m) * (a + b + m) * x / (base * (base + 1.0)));
        let even = take((m + 1.0) * (b - m - 1.0) * x / ((base + 1.0) * (base + 2.0)));
        if odd.max(even) < 1e-15 {
            break;
        }
    }
    1.0 / value
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Confidence, Interval};

    #[test]
    fn p_values_match_scipy() {
        for (t, freedom, expected) in [
            (0.0, 5.0, 1.0),
            (0.3, 1.0, 0.8144528418445154),
            (-2.1, 1.37, 0.22593977380635116),
            (1.7, 19.0, 0.1054432665880268),
            (2.5, 33.61, 0.017467779099150288),
            (40.0, 19.0, 8.307757199338434e-20),
            (100000.0, 2.5, 4.549503846351245e-13),
            (1.9, 199.0, 0.05887901076297432),
            (1.0, 201.5, 0.31850986401520626),
            (1.8, 1000000.0, 0.07186093949968342),
            (30.0, 10000.0, 2.0443270474253605e-189),
        ] {
            let p = two_sided_p(t, freedom);
            assert!((p / expected - 1.0).abs() < 1e-9, "{t}, {freedom}: {p}");
        }
    }

    #[test]
    fn quantiles_for_any_freedom_match_scipy() {
        for (level, freedom, expected) in [
            (0.95, 1.0, 12.706204736174694),
            (0.95, 1.37, 6.885073156641705),
            (0.01, 3.3, 0.013505773218416107),
            (0.95, 19.0, 2.0930240544083087),
            (0.99, 33.61, 2.7302620217258387),
            (0.999999, 1.9, 1391.0230300091675),
            (0.999999, 999.5, 4.922304940134243),
            (0.999999, 1000.5, 4.922274122206145),
        ] {
            let t = Confidence { level, interval: Interval::Student }.quantile_for(freedom);
            assert!((t / expected - 1.0).abs() < 1e-9, "{level}, {freedom}: {t}");
        }
    }
}
