//! A typed number, held exactly.

use soupstat_message::{Result, excerpt, refuse};

/// The most decimal places in a range, which is more than any f64 can tell apart.
pub(super) const MAX_PLACES: i32 = 400;

/// The exact number `digits` × 10^`exponent`.
#[derive(Clone, Debug)]
pub(super) struct Decimal {
    pub(super) digits: String,
    pub(super) exponent: i32,
}

impl Decimal {
    /// Reads `0.375`, `37.5%`, `1e6` and `1_000_000`.
    pub(super) fn parse(typed: &str) -> Result<Self> {
        let text = typed.trim().replace('_', "").to_lowercase();
        let (text, percent) =
            text.strip_suffix('%').map_or((&*text, 0), |rest| (rest.trim_end(), 2));
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        let unsigned = digits.strip_prefix(['+', '-']).unwrap_or(&digits);
        let is_number = !unsigned.is_empty()
            && unsigned.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit());
        match exponent.parse::<i16>() {
            Ok(exponent) if is_number => {
                Ok(Self { digits, exponent: i32::from(exponent) - fraction.len() as i32 - percent })
            }
            _ if typed.trim().is_empty() => refuse!("a value is missing"),
            _ if typed.contains(',') => refuse!(
                "\"{}\" is not one number; write decimals with a point (0.5), and thousands with no comma (1000)",
                excerpt(typed)
            ),
            _ => refuse!(
                "\"{}\" is not a number; write it like 20, 1e6, 0.375 or 37.5%",
                excerpt(typed)
            ),
        }
    }

    pub(super) fn to_f64(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }

    /// The number in units of 10^`exponent`, if that is whole and fits an i128.
    pub(super) fn in_units(&self, exponent: i32) -> Option<i128> {
        let digits: i128 = self.digits.parse().ok()?;
        let scale = 10i128.checked_pow(self.exponent.abs_diff(exponent))?;
        if self.exponent >= exponent {
            digits.checked_mul(scale)
        } else {
            (digits % scale == 0).then(|| digits / scale)
        }
    }
}
