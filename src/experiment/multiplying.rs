//! Ranges that multiply, such as `16:512:x2`. Each value is worked out to its last digit, so it is
//! the very number that a user could have typed.

use soupstat_message::{Result, excerpt, grouped, refuse};

use super::decimal::{Decimal, MAX_PLACES};

/// The most values in one range. Each can have more digits than the one before, so the work grows
/// with the square of their number.
const MAX_VALUES: usize = 1000;
const TIMES: [char; 3] = ['x', 'X', '×'];

/// The number 0.`digits` × 10^`magnitude`, whose first and last digits are not 0. With the fields
/// in this order, the derived comparison is that of the numbers.
#[derive(Clone, PartialEq, PartialOrd)]
struct Positive {
    magnitude: i32,
    digits: Vec<u8>,
}

impl Positive {
    /// The number `digits` × 10^`exponent`, or None if it is 0.
    fn new(digits: &[u8], exponent: i32) -> Option<Self> {
        let first = digits.iter().position(|&digit| digit > 0)?;
        let last = digits.iter().rposition(|&digit| digit > 0)?;
        let magnitude = (digits.len() - first) as i32 + exponent;
        Some(Self { magnitude, digits: digits[first..=last].into() })
    }

    /// Reads a number, and gives None if it is not above 0.
    fn parse(text: &str) -> Result<Option<Self>> {
        let Decimal { digits: typed, exponent } = Decimal::parse(text)?;
        let digits: Vec<_> = typed.bytes().filter(u8::is_ascii_digit).map(|b| b - b'0').collect();
        Ok(Self::new(&digits, exponent).filter(|_| !typed.starts_with('-')))
    }

    /// The power of ten of the last digit.
    fn exponent(&self) -> i32 {
        self.magnitude - self.digits.len() as i32
    }

    /// Multiplies as on paper.
    fn times(&self, other: &Self) -> Self {
        let mut product = vec![0; self.digits.len() + other.digits.len()];
        for (place, &digit) in other.digits.iter().enumerate().rev() {
            let mut carry = 0;
            for (own_place, &own) in self.digits.iter().enumerate().rev() {
                let sum = product[place + own_place + 1] + digit * own + carry;
                (product[place + own_place + 1], carry) = (sum % 10, sum / 10);
            }
            product[place] = carry;
        }
        Self::new(&product, self.exponent() + other.exponent()).expect("neither factor is 0")
    }

    /// Spells the number without an exponent.
    fn spell(&self) -> String {
        let digits: String = self.digits.iter().map(|&digit| char::from(b'0' + digit)).collect();
        let zeros = |count: i32| "0".repeat(count as usize);
        if self.exponent() >= 0 {
            digits + &zeros(self.exponent())
        } else if self.magnitude <= 0 {
            format!("0.{}{digits}", zeros(-self.magnitude))
        } else {
            let (whole, fraction) = digits.split_at(self.magnitude as usize);
            format!("{whole}.{fraction}")
        }
    }
}

/// A part of a range without the sign that makes it a factor, or None if it has no such sign.
pub(super) fn factor(part: &str) -> Option<&str> {
    part.trim_start().strip_prefix(TIMES)
}

/// Whether an item of a list is meant as a range that multiplies.
pub(super) fn is_range(item: &str) -> bool {
    item.split(':').skip(1).any(|part| factor(part).is_some())
}

/// Spells out the values of `FIRST:LAST:xFACTOR`, as far as they do not pass `LAST`.
pub(super) fn expand(item: &str) -> Result<Vec<String>> {
    let parts: Vec<_> = item.split(':').map(|part| (part, factor(part))).collect();
    let item = excerpt(item);
    let [(first, None), (last, None), (_, Some(factor))] = parts[..] else {
        refuse!("\"{item}\" is not a range; write it as FIRST:LAST:xFACTOR, like 16:512:x2");
    };
    let (Some(first), Some(last)) = (Positive::parse(first)?, Positive::parse(last)?) else {
        refuse!(
            "the range {item} multiplies, so its ends must be above 0; to have 0 too, list it first, like 0,1:64:x2"
        );
    };
    let one = Positive { magnitude: 1, digits: vec![1] };
    let Some(factor) = Positive::parse(factor)?.filter(|factor| *factor > one) else {
        refuse!("the range {item} never grows; give a factor above 1, and the smaller end first");
    };
    let is_too_long =
        |number: &Positive| number.magnitude > MAX_PLACES || number.exponent() < -MAX_PLACES;
    if [&first, &last, &factor].into_iter().any(is_too_long) || factor.digits.len() > 20 {
        refuse!(
            "the range {item} has too many digits; round its ends, and its factor to 20 digits"
        );
    } else if last < first {
        refuse!(
            "the range {item} runs backwards, so it is empty; the order is FIRST:LAST:xFACTOR, with the smaller end first"
        );
    } else if last > first && first.times(&factor) > last {
        refuse!("the range {item} passes its end in one step; give a smaller factor");
    }
    let (mut values, mut value) = (Vec::new(), first);
    while value <= last {
        if values.len() == MAX_VALUES {
            refuse!(
                "the range {item} has more than {} values; take a larger factor",
                grouped(MAX_VALUES as u64)
            );
        }
        values.push(value.spell());
        value = value.times(&factor);
    }
    Ok(values)
}

/// Like [`expand`], for a setting that takes only whole numbers.
pub(super) fn expand_whole(item: &str) -> Result<Vec<String>> {
    let values = expand(item)?;
    if let Some(value) = values.iter().find(|value| value.contains('.')) {
        refuse!(
            "the range {} gives {}, which is not whole; take a whole start and factor, or list the values",
            excerpt(item),
            excerpt(value)
        );
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_exact() {
        for (range, values) in [
            ("16:512:x2", "16 32 64 128 256 512"),
            ("16:511:X2", "16 32 64 128 256"),
            ("0.0001:0.1:x10", "0.0001 0.001 0.01 0.1"),
            // In floats, 0.1 × 3 × 3 is above 0.9, and the last value would be lost.
            ("10% : 0.90 : × 3", "0.1 0.3 0.9"),
            ("1e2:146.41:x1.1", "100 110 121 133.1 146.41"),
            ("99:1e6:x99", "99 9801 970299"),
            ("7:7:x2", "7"),
        ] {
            assert_eq!(expand(range).unwrap().join(" "), values);
        }
        // This is 15⁴⁰ from Python's integers, which is past any of Rust's.
        let last = expand("1:11057333:x1.5").unwrap().pop().unwrap();
        assert_eq!(last.replace('.', ""), "110573323209400121422731899656355381011962890625");
    }

    #[test]
    fn wrong_ranges_name_their_cause() {
        for (range, cause) in [
            ("1:8:x1", "factor above 1"),
            ("8:1:x0.5", "factor above 1"),
            ("1:8:x0", "factor above 1"),
            ("1:8:x-2", "factor above 1"),
            ("0:8:x2", "above 0"),
            ("-1:8:x2", "above 0"),
            ("8:1:x2", "backwards"),
            ("8:9:x2", "smaller factor"),
            ("1:x2:8", "FIRST:LAST:xFACTOR"),
            ("1:x2", "FIRST:LAST:xFACTOR"),
            ("1:8:x", "missing"),
            ("1:8:xx", "not a number"),
            ("1:8:x1.0001", "more than 1,000 values"),
            ("1e-9999:1:x2", "too many digits"),
            ("1:1e9999:x2", "too many digits"),
            ("1:8:x1.000000000000000000001", "too many digits"),
            ("16:200:x1.5", "gives 121.5"),
        ] {
            let message = expand_whole(range).unwrap_err().to_string();
            assert!(message.contains(cause), "{range}: {message}");
        }
    }
}
