//! Numbers, lists and ranges as people type them. Decimals stay exact until one rounding to f64.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use soupstat_engine::life::{Point, Rect, Size, check_reach, checked_size};
use soupstat_message::{Error, Explain, Result, excerpt, grouped, input_error, refuse};
use soupstat_stats::Confidence;

use super::decimal::{Decimal, MAX_PLACES};
use super::multiplying;
use crate::limits;

pub(super) const GENERATIONS: RangeInclusive<u64> = 1..=limits::GENERATIONS as u64;
pub(super) const AVALANCHES: RangeInclusive<u64> = 0..=limits::AVALANCHES as u64;
pub(super) const PER_DECADE: RangeInclusive<u64> = 1..=10_000;
pub(super) const CHANCE: RangeInclusive<f64> = 0.0..=1.0;
pub(super) const CONFIDENCE: RangeInclusive<f64> = Confidence::LEVELS;

/// Whether a text is a list or a range of numbers, rather than one number such as `1,000`.
pub(super) fn is_list(text: &str) -> bool {
    let is_thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    let is_number = |part| Decimal::parse(multiplying::factor(part).unwrap_or(part)).is_ok();
    (text.contains(':') || !is_thousands) && text.split([',', ':']).all(is_number)
}

fn not_in(text: &str, allowed: RangeInclusive<u64>) -> Error {
    let (low, high) = (grouped(*allowed.start()), grouped(*allowed.end()));
    let text = excerpt(text);
    input_error(format!("{text} is out of range; give a whole number from {low} to {high}"))
}

pub(super) fn in_range(number: u64, allowed: RangeInclusive<u64>) -> Result<u64> {
    if allowed.contains(&number) { Ok(number) } else { Err(not_in(&number.to_string(), allowed)) }
}

/// Reads a whole number such as `20` or `1e6`, which must lie within `allowed`.
pub(crate) fn whole(text: &str, allowed: RangeInclusive<u64>) -> Result<u64> {
    if is_list(text) {
        refuse!("\"{}\" is a list or a range; this takes one whole number", excerpt(text));
    }
    let number = Decimal::parse(text)?.in_units(0).and_then(|number| u64::try_from(number).ok());
    let number = number.filter(|number| allowed.contains(number) && !text.contains('%'));
    number.ok_or_else(|| not_in(text, allowed))
}

/// Checks that a number lies within `allowed`. Adding zero turns −0 into 0, which is the same value
/// and must seed the same soups.
pub(super) fn real_in_range(number: f64, allowed: RangeInclusive<f64>) -> Result<f64> {
    if !allowed.contains(&number) {
        let (low, high) = allowed.into_inner();
        refuse!(
            "{} is out of range; give a number from {low} to {high}",
            excerpt(&number.to_string())
        );
    }
    Ok(number + 0.0)
}

fn within(text: &str, allowed: RangeInclusive<f64>) -> Result<f64> {
    let number = Decimal::parse(text)?.to_f64();
    real_in_range(number, allowed.clone()).map_err(|error| {
        let is_percentage =
            number > 1.0 && allowed.contains(&(number / 100.0)) && !text.contains('%');
        match is_percentage {
            true => error.followed_by(format!("A percentage is written {}%", excerpt(text.trim()))),
            false => error,
        }
    })
}

pub(super) fn chance(text: &str) -> Result<f64> {
    within(text, CHANCE)
}

pub(crate) fn confidence(text: &str) -> Result<f64> {
    within(text, CONFIDENCE)
}

pub(super) fn above_zero(cells: f64) -> Result<f64> {
    if !(cells > 0.0 && cells.is_finite()) {
        let cells = excerpt(&cells.to_string());
        refuse!("{cells} is out of range; give a number of cells above 0, such as 0.5");
    }
    Ok(cells)
}

pub(super) fn positive(text: &str) -> Result<f64> {
    if text.contains('%') {
        refuse!("{} is a percentage; give a number of cells above 0, such as 0.5", excerpt(text));
    }
    above_zero(Decimal::parse(text)?.to_f64())
}

pub(super) fn sizes(text: &str) -> Result<Vec<Size>> {
    for range in text.split(',').filter(|item| multiplying::is_range(item)) {
        multiplying::expand_whole(range)?;
    }
    unrepeated(list_with_ranges(text, size)?)
}

/// Reads a size such as `100x50`, or `100` for a square.
pub(crate) fn size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (whole(width, 0..=u64::MAX), whole(height, 0..=u64::MAX)) {
        (Ok(width), Ok(height)) => checked_size(width, height),
        _ => refuse!(
            "\"{}\" is not a size; write it like 100x50, with sides from 1 to {}",
            excerpt(text),
            limits::SIDE
        ),
    }
}

pub(super) fn position(text: &str) -> Result<Point> {
    let coordinate = |text: &str| i64::try_from(Decimal::parse(text).ok()?.in_units(0)?).ok();
    let Some(point) = text.split_once(',').and_then(|(x, y)| coordinate(x).zip(coordinate(y)))
    else {
        refuse!("\"{}\" is not a position; write it as X,Y, like 2,5", excerpt(text));
    };
    check_reach(point).map(|()| point)
}

/// Reads a rectangle that is written as `X,Y,WxH`.
pub(crate) fn window(text: &str) -> Result<Rect> {
    let parts = text.rsplit_once(',').map(|(corner, sides)| (position(corner), size(sides)));
    match parts {
        Some((Ok((x, y)), sides)) => Ok(sides?.rect().at((x, y))),
        _ => {
            refuse!("\"{}\" is not a window; write it as X,Y,WxH, like 10,10,32x32", excerpt(text))
        }
    }
}

/// Spells out the values of `FIRST:LAST:STEP`, both ends included. Whole numbers above 0 may leave
/// out a step of 1. An item without a colon is one value.
fn expand(item: &str) -> Result<Vec<String>> {
    if multiplying::is_range(item) {
        return multiplying::expand(item);
    }
    let parts: Vec<&str> = item.split(':').collect();
    let ends = match parts[..] {
        [value] => return Ok(vec![value.into()]),
        [first, last] if !item.contains(['.', '%']) && first.trim() != "0" => [first, last, "1"],
        [first, last, step] => [first, last, step],
        _ => refuse!(
            "\"{}\" is not a range; write it as FIRST:LAST:STEP, like 0.1:0.9:0.1",
            excerpt(item)
        ),
    };
    let (item, [first, last, step]) = (excerpt(item), ends.map(Decimal::parse));
    let ends = [first?, last?, step?];
    let exponent = ends.iter().map(|end| end.exponent).min().unwrap_or(0);
    let in_units = |end: Decimal| end.in_units(exponent).filter(|_| exponent.abs() <= MAX_PLACES);
    let [Some(first @ 0..), Some(last @ 0..), Some(step)] = ends.map(in_units) else {
        refuse!("the range {item} has an end below 0, or too many digits");
    };
    if last < first {
        refuse!(
            "the range {item} runs backwards, so it is empty; the order is FIRST:LAST:STEP, with the smaller end first"
        );
    } else if step <= 0 {
        refuse!("the range {item} never moves forwards; give a step above 0");
    } else if step > last - first && last > first {
        refuse!(
            "the step of the range {item} is longer than the range; the order is FIRST:LAST:STEP"
        );
    } else if (last - first) / step >= limits::CONDITIONS as i128 {
        refuse!(
            "the range {item} passes the limit of {} conditions; take a larger step",
            grouped(limits::CONDITIONS as u64)
        );
    }
    let spell = |units: i128| match usize::try_from(-exponent) {
        Ok(places @ 1..) => {
            let digits = format!("{units:0width$}", width = places + 1);
            format!("{}.{}", &digits[..digits.len() - places], &digits[digits.len() - places..])
        }
        _ => format!("{units}{}", "0".repeat(exponent as usize)),
    };
    Ok((0..=(last - first) / step).map(|i| spell(first + i * step)).collect())
}

/// Notes a range that seems to have its step in the middle. `0.1:0.1:0.9` is one value here, but
/// nine in MATLAB and Julia.
pub(super) fn note_on_ranges(text: &str) -> Option<String> {
    text.split(',').find_map(|item| {
        let [first, last, step] = item.split(':').map(str::trim).collect::<Vec<_>>()[..] else { return None };
        let value = |text| Decimal::parse(text).ok().map(|number| number.to_f64());
        (value(first)? == value(last)? && value(step)? > value(first)?).then(|| {
            let [first, last, step] = [first, last, step].map(excerpt);
            format!(
                "{first}:{last}:{step} is the one value {first}, since the step comes last; for a sweep, write {first}:{step}:{last}"
            )
        })
    })
}

/// Collects values, and fails if two print alike. It stops just past the limit of conditions, so an
/// endless iterator is safe.
pub(super) fn unrepeated<T: Display>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (mut list, mut seen) = (Vec::new(), HashSet::new());
    for value in values.into_iter().take(limits::CONDITIONS + 1) {
        if !seen.insert(value.to_string()) {
            refuse!("{value} is repeated; give each value once");
        }
        list.push(value);
    }
    Ok(list)
}

pub(super) fn nonempty<T>(list: Vec<T>) -> Result<Vec<T>> {
    if list.is_empty() {
        refuse!("the list is empty; give at least one value");
    }
    Ok(list)
}

/// Parses each item of a list, and fails if a value appears twice.
pub(super) fn distinct<T: Display>(
    items: impl IntoIterator<Item = impl AsRef<str>>,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    unrepeated(parse_each(items, parse)?)
}

fn parse_each<T>(
    items: impl IntoIterator<Item = impl AsRef<str>>,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    let mut values = Vec::new();
    for item in items {
        if item.as_ref().trim().is_empty() {
            refuse!(
                "the list is empty, or has an empty place; give a value between any two commas"
            );
        }
        values.push(parse(item.as_ref())?);
    }
    Ok(values)
}

/// Reads a list of values and ranges, separated by commas. Values may repeat.
fn list_with_ranges<T>(text: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for item in text.split(',') {
        items.extend(expand(item)?);
        if items.len() > limits::CONDITIONS {
            refuse!(
                "the list passes the limit of {} conditions",
                grouped(limits::CONDITIONS as u64)
            );
        }
    }
    parse_each(items, parse)
}

/// Reads a list of distinct chances. A text like `0,5` or `0,001` is refused with a hint, since its
/// comma is probably a decimal comma.
pub(super) fn chances(text: &str) -> Result<Vec<f64>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let fractions =
        || text.split(',').skip(1).filter(|item| item.starts_with(is_digit) && !text.contains('.'));
    let is_padded = |item: &str| item.starts_with('0') && item[1..].starts_with(is_digit);
    let with_points = text.replace(',', ".");
    let may_be_decimal_comma = || {
        let reads_with_points = list_with_ranges(&with_points, chance).and_then(unrepeated).is_ok();
        let starts_like_a_fraction = text.starts_with("0,") && text.matches(',').count() == 1;
        fractions().next().is_some() && (reads_with_points || starts_like_a_fraction)
    };
    match list_with_ranges(text, chance) {
        Ok(values) => {
            let values = unrepeated(values)?;
            // `0,001` is a valid list of 0 and 1, but nobody writes 1 as 001.
            if !fractions().any(is_padded) {
                return Ok(values);
            }
        }
        Err(_) if may_be_decimal_comma() => {}
        Err(error) => return Err(error),
    }
    refuse!(
        "\"{}\" looks like a decimal comma, but a comma separates values; write {}",
        excerpt(text),
        excerpt(&with_points)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_rounded_once() {
        assert_eq!(chances("0.1:0.9:0.1").unwrap(), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]);
        assert_eq!(chances("33.3%, 1e-6, .5,5%:15%:10%").unwrap(), [0.333, 1e-6, 0.5, 0.05, 0.15]);
        assert_eq!(chances("0,0.0001:0.1:x10").unwrap(), [0.0, 0.0001, 0.001, 0.01, 0.1]);
        assert_eq!(chance("-0").unwrap().to_bits(), 0);
    }

    #[test]
    fn whole_numbers_are_read_as_typed() {
        for (text, number) in [
            ("1e6", 1_000_000),
            ("1_000", 1000),
            ("2.5E3", 2500),
            ("18446744073709551615", u64::MAX),
        ] {
            assert_eq!(whole(text, 0..=u64::MAX).unwrap(), number);
        }
        for text in ["1.5", "-1", "1e30", "1e99999", "NaN", "inf", "", "1,000", "200%", ".-5"] {
            assert!(whole(text, 0..=u64::MAX).is_err(), "{text}");
        }
    }

    #[test]
    fn a_range_with_endless_decimals_is_refused() {
        for zeros in [500, 40_000, 70_000] {
            let tiny = |digit| format!("0.{}{digit}", "0".repeat(zeros));
            let range = format!("{}:{}:{}", tiny(1), tiny(3), tiny(1));
            assert!(chances(&range).unwrap_err().to_string().contains("too many digits"));
        }
    }

    #[test]
    fn wrong_lists_name_their_cause() {
        for (text, cause) in [
            ("0,5", "write 0.5"),
            ("0,001", "write 0.001"),
            ("37,5%", "write 37.5%"),
            ("50", "50%"),
            ("0.5,50%", "repeated"),
            ("0,0", "repeated"),
            ("0.9:0.1:0.1", "backwards"),
            ("0.1:0.9:0", "step above 0"),
            ("0.1:0.9", "FIRST:LAST:STEP"),
            ("0:1:1e-9", "limit"),
            ("0,001:0,1:x10", "write 0.001:0.1:x10"),
            ("0.5:2:x2", "out of range"),
            ("0.1,,0.2", "empty"),
        ] {
            let message = chances(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
