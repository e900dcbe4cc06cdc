//! Reads the codes that Catagolue, the online census of Life, gives to objects, such as `xq4_153`:
//! a type, and cells in extended Wechsler format.
//!
//! The cells are cut into strips of five rows, which `z` separates. A column of a strip is a digit
//! from `0` to `v`, whose lowest bit is the top cell. `w` and `x` are two and three empty columns,
//! and `y0` to `yz` are 4 to 39.

use soupstat_message::{Result, excerpt, input_error, refuse};

use crate::life::{Point, ones};

/// Whether a name starts as an apgcode does, even one that is malformed or spells no cells.
pub fn is_apgcode(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    let starts_with_type = |start: &&str| {
        let rest = name.strip_prefix(start).unwrap_or_default();
        rest.starts_with(|c: char| c.is_ascii_digit() || c == '_')
    };
    name.starts_with("zz_")
        || ["xs", "xp", "xq", "yl", "ov_s", "ov_p", "ov_q"].iter().any(starts_with_type)
}

/// The cells that a code spells. Case is ignored.
pub fn decode(code: &str) -> Result<Vec<Point>> {
    cells(&code.trim().to_lowercase()).map_err(|cause| {
        input_error(format!("\"{}\" is not the apgcode of a pattern: {cause}", excerpt(code)))
    })
}

fn cells(code: &str) -> Result<Vec<Point>> {
    if ["yl", "ov_", "zz_"].iter().any(|start| code.starts_with(start)) {
        refuse!("codes that start with yl, ov or zz name a kind of object, and spell no cells");
    }
    let (prefix, columns) = code.split_once('_').unwrap_or((code, ""));
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind));
    let number = number.and_then(|number| number.parse::<usize>().ok());
    let Some(number) = number.filter(|_| !columns.is_empty()) else {
        refuse!("expected xs, xp or xq, a number, _ and the cells, as in xq4_153");
    };
    let cells = wechsler(columns)?;
    if prefix.starts_with("xs") {
        if cells.len() != number {
            refuse!("it spells {} cells, but {prefix} means a still life of {number}", cells.len());
        }
    } else if number == 0 || cells.is_empty() {
        refuse!("an oscillator or a spaceship needs a period and some cells");
    }
    Ok(cells)
}

fn wechsler(columns: &str) -> Result<Vec<Point>> {
    let mut cells = Vec::new();
    let (mut x, mut top) = (0, 0);
    let mut digits = columns.chars();
    while let Some(digit) = digits.next() {
        match digit {
            'w' => x += 2,
            'x' => x += 3,
            'y' => match digits.next().and_then(|more| more.to_digit(36)) {
                Some(more) => x += 4 + i64::from(more),
                None => refuse!("a y must be followed by a digit or a letter"),
            },
            'z' => (x, top) = (0, top + 5),
            '_' => refuse!("it has a second _, as only codes for rules of more than two states do"),
            _ => {
                let Some(column) = digit.to_digit(32) else {
                    refuse!("{digit:?} is neither a digit nor a letter");
                };
                cells.extend(ones(column.into()).map(|y| (x, top + y as i64)));
                x += 1;
            }
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_spell_their_cells() {
        assert_eq!(decode("XQ4_153").unwrap(), [(0, 0), (1, 0), (1, 2), (2, 0), (2, 1)]);
        assert_eq!(decode("xp2_1w1x1y01").unwrap(), [(0, 0), (3, 0), (7, 0), (12, 0)]);
        assert_eq!(decode("xs2_gzzyzyz01").unwrap(), [(0, 4), (79, 10)]);
        assert_eq!(decode("xs0_0").unwrap(), []);
    }

    #[test]
    fn malformed_codes_name_their_cause() {
        for (code, cause) in [
            ("xs4", "as in xq4_153"),
            ("xs_33", "a number"),
            ("xs5_33", "spells 4 cells"),
            ("xp2_7y", "a y must"),
            ("xp2_7é", "neither"),
            ("xp0_7", "period"),
            ("xq1_33_11", "two states"),
            ("yl144_1_16_afb5f3db", "spell no cells"),
            ("ov_s99", "spell no cells"),
        ] {
            assert!(is_apgcode(code), "{code}");
            let message = decode(code).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
