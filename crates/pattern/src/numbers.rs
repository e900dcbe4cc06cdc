//! Numbers and positions, as programs and spreadsheets write them.

use soupstat_engine::life::{Point, check_reach};
use soupstat_message::{Result, excerpt};

use crate::parser::Parser;
use crate::tokeniser::words;

/// Reads a field as a number, with a decimal point or comma. R's missing value `NA` is NaN.
pub(crate) fn number(field: &str) -> Option<f64> {
    match field {
        "0" => Some(0.0),
        "1" => Some(1.0),
        "NA" => Some(f64::NAN),
        _ if field.contains(',') => field.replace(',', ".").parse().ok(),
        _ => field.parse().ok(),
    }
}

/// Whether the fields count up from 0 or from 1.
pub(crate) fn counts_up(fields: &[&str]) -> bool {
    let counts_from =
        |first: u32| (first..).zip(fields).all(|(n, field)| number(field) == Some(f64::from(n)));
    counts_from(0) || counts_from(1)
}

/// Reads a position from two fields, which may be whole floats such as `2.0e+00`.
pub(crate) fn point(parser: &Parser, x: &str, y: &str) -> Result<Point> {
    let point = (coordinate(parser, x)?, coordinate(parser, y)?);
    check_reach(point).map_err(|error| parser.fault(x, error))?;
    Ok(point)
}

fn coordinate(parser: &Parser, field: &str) -> Result<i64> {
    let cause = match number(field) {
        _ if field.ends_with(",000") => {
            "could have a decimal or a thousands comma; write it without a comma"
        }
        Some(number) if number.fract() == 0.0 => return Ok(number as i64),
        _ => "is not a position; expected a whole number",
    };
    Err(parser.fault(field, format!("\"{}\" {cause}", excerpt(field))))
}

/// Reads `x y` or `x,y`.
pub(crate) fn pair(parser: &Parser, part: &str) -> Result<Point> {
    let mut numbers = words(part);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(x), Some(y), None) => point(parser, x, y),
        (.., Some(extra)) => Err(parser.fault(extra, "expected only x and y")),
        _ => Err(parser.fault(part, "expected two numbers, x and y")),
    }
}
