//! Numbers as the tables write them.

/// How a real number is written. Python's pickles store the index of the variant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(any(feature = "python", feature = "web"), derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Notation {
    /// Ten significant digits, without an exponent or trailing zeros.
    Statistic,
    /// All digits, as a setting needs them.
    Exact,
    /// Like a statistic, but a small value gets an exponent in place of hundreds of zeros.
    PValue,
}

impl Notation {
    pub(super) fn write(self, text: &mut Vec<u8>, value: f64) {
        match self {
            Self::Exact => text.extend(value.to_string().bytes()),
            Self::PValue if 0.0 < value && value < 1e-4 => {
                let all_digits = format!("{value:.9e}");
                let (digits, exponent) = all_digits.split_once('e').unwrap_or_default();
                let digits = digits.trim_end_matches('0').trim_end_matches('.');
                text.extend(format!("{digits}e{exponent}").bytes());
            }
            Self::Statistic | Self::PValue => write_statistic(text, value),
        }
    }
}

const DIGITS: i32 = 10;

/// The powers of ten that an `f64` holds exactly.
const POWERS: [f64; 23] = {
    let (mut powers, mut i) = ([1.0; 23], 1);
    while i < 23 {
        powers[i] = powers[i - 1] * 10.0;
        i += 1;
    }
    powers
};

/// Rounds a positive number to ten significant digits. Returns `(digits, places)`, which stands for
/// `digits / 10^places`.
fn round(value: f64) -> (u64, i32) {
    // One multiplication is accurate enough unless the value is close to a tie. The standard
    // library rounds those values exactly.
    if let Some(places) =
        POWERS.iter().position(|power| value * power >= 1e9).filter(|_| value < 1e10)
    {
        let scaled = value * POWERS[places];
        let rest = scaled - scaled as u64 as f64;
        if (rest - 0.5).abs() > 1e-4 {
            return (scaled as u64 + u64::from(rest > 0.5), places as i32);
        }
    }
    round_slowly(value)
}

fn round_slowly(value: f64) -> (u64, i32) {
    let text = format!("{value:.9e}").replace('.', "");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    (digits.parse().unwrap_or(0), DIGITS - 1 - exponent.parse().unwrap_or(0))
}

fn write_statistic(text: &mut Vec<u8>, value: f64) {
    if value == 0.0 {
        return text.push(b'0');
    }
    let (mut digits, mut places) = round(value.abs());
    while digits % 10 == 0 && places > 0 {
        (digits, places) = (digits / 10, places - 1);
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).as_bytes();
    let zeros = |count: i32| std::iter::repeat_n(b'0', count.max(0) as usize);
    let before_point = digits.len() as i32 - places;
    let (whole, fraction) = digits.split_at(before_point.clamp(0, digits.len() as i32) as usize);
    text.extend((value < 0.0).then_some(b'-'));
    text.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    text.extend(zeros(-places));
    if !fraction.is_empty() {
        text.push(b'.');
        text.extend(zeros(-before_point));
        text.extend_from_slice(fraction);
    }
}

/// Writes a whole number. Most numbers in a table have at most four digits, and for them it is much
/// quicker to copy four bytes and then cut off the surplus.
#[inline]
pub(super) fn write_whole(text: &mut Vec<u8>, value: u64) {
    if value >= 10_000 {
        return text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    }
    let value = value as u32;
    let digits = [value / 1000, value / 100 % 10, value / 10 % 10, value % 10];
    let digits = u32::from_le_bytes(digits.map(|digit| digit as u8));
    let leading_zeros = (digits.trailing_zeros() / 8).min(3);
    let characters = (digits | u32::from_le_bytes(*b"0000")) >> (8 * leading_zeros);
    text.extend_from_slice(&characters.to_le_bytes());
    text.truncate(text.len() - leading_zeros as usize);
}

#[cfg(test)]
mod tests {
    use soupstat_stats::splitmix::mix;

    use super::*;

    fn written(value: f64) -> String {
        let mut text = Vec::new();
        write_statistic(&mut text, value);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn statistics_are_plain_decimals() {
        for (value, text) in [
            (5009.2, "5009.2"),
            (-2.0 / 3.0, "-0.6666666667"),
            (1e-7 / 3.0, "0.00000003333333333"),
            (999.99999999, "1000"),
            (123456789012.0, "123456789000"),
            (-0.0, "0"),
        ] {
            assert_eq!(written(value), text);
        }
    }

    #[test]
    fn whole_numbers_are_written_as_the_standard_library_does() {
        for value in (0..10_100).chain([u64::MAX]) {
            let mut text = Vec::new();
            write_whole(&mut text, value);
            assert_eq!(text, value.to_string().as_bytes());
        }
    }

    #[test]
    fn the_quick_rounding_agrees_with_the_exact_one() {
        for i in 0..100_000 {
            let value = (1 + mix(1, i) % 100_000_000_000) as f64 / POWERS[(i % 23) as usize];
            assert_eq!(written(value).parse::<f64>(), format!("{value:.9e}").parse());
        }
    }
}
