//! Lets a device find the gaps between the flips of noise without a logarithm.
//!
//! A gap follows from a draw of 53 bits, and the smaller the draw, the longer the gap. So for each
//! length there is a limit, and just the draws below it give at least that gap. An exponential
//! gives the limit to within 3, and the rounding of the CPU's logarithm moves it by less than 2
//! more. The CPU's own function then decides among the draws in between.

use crate::life::gap;

const DRAWS: u64 = 1 << 53;
/// How far from its estimate a limit is looked for.
const MARGIN: u64 = 6;

/// The limits for the gaps from 1 to `cells`, without those that no draw gives. None means that the
/// CPU's gaps do not fall steadily, which its logarithm allows in theory, though no case is known.
pub(super) fn limits(noise: f64, cells: u64) -> Option<Vec<u64>> {
    let (log_no_flip, mut limits) = (libm::log1p(-noise), Vec::new());
    for length in 1..=cells {
        let estimate = (DRAWS as f64 * libm::exp(length as f64 * log_no_flip)) as u64;
        let near = estimate.saturating_sub(MARGIN)..DRAWS.min(estimate + MARGIN);
        let is_long = |draw: &u64| gap(*draw, log_no_flip) >= length;
        let limit = near.start + near.clone().take_while(is_long).count() as u64;
        if (limit..near.end).any(|draw| is_long(&draw)) {
            return None;
        } else if limit == 0 {
            break;
        }
        limits.push(limit);
    }
    Some(limits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::mix;

    #[test]
    fn the_limits_give_the_gaps_of_the_logarithm() {
        let random = (0..20).map(|index| libm::exp((mix(5, index) % 1000) as f64 / -100.0));
        for noise in random.chain([1.0, 0.999_999, 0.5, 1e-9, 1e-17, 5e-324]) {
            let (cells, log_no_flip) = (3000, libm::log1p(-noise));
            let limits = limits(noise, cells).unwrap();
            let near = limits.iter().flat_map(|&limit| limit.saturating_sub(9)..limit + 9);
            let anywhere = (0..1000).map(|index| mix(7, index) >> 11);
            for draw in near.chain(anywhere).chain([0, DRAWS - 1]).filter(|&draw| draw < DRAWS) {
                let by_limits = limits.partition_point(|&limit| draw < limit) as u64;
                assert_eq!(by_limits, gap(draw, log_no_flip).min(cells), "{noise} {draw}");
            }
        }
    }
}
