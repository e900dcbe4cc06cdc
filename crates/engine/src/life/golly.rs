//! The bounded grids that Golly writes after a rule.

use std::fmt;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, input_error};

use super::grid::{Boundary, Grid, Point, Size, checked_size};
use super::rule::Rule;

/// A rule with Golly's optional suffix for a bounded grid: `B3/S23:T100,100`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GollyRule {
    pub rule: Rule,
    pub grid: Option<Grid>,
}

/// The cell that Golly calls (0, 0) in a box of this size.
pub fn golly_origin(size: Size) -> Point {
    (i64::from(size.width / 2), i64::from(size.height / 2))
}

fn golly_grid(typed: &str) -> Result<Grid> {
    let suffix: String = typed.to_lowercase().split_whitespace().collect();
    let unsupported = |what: &str| {
        let remedy = "use :Pwidth,height for dead edges or :Twidth,height for a torus";
        input_error(format!("\":{}\" is {what}; {remedy}", excerpt(typed)))
    };
    let boundary = match suffix.chars().next() {
        Some('p') => Boundary::Dead,
        Some('t') if suffix.contains(['+', '-']) => return Err(unsupported("a shifted torus")),
        Some('t') => Boundary::Torus,
        Some('k') => return Err(unsupported("a Klein bottle")),
        Some('c') => return Err(unsupported("a cross-surface")),
        Some('s') => return Err(unsupported("a sphere")),
        _ => return Err(unsupported("not a grid")),
    };
    let (width, height) = suffix[1..].split_once(',').unwrap_or((&suffix[1..], &suffix[1..]));
    match (width.parse(), height.parse()) {
        (Ok(0), Ok(_)) | (Ok(_), Ok(0)) => Err(unsupported("a grid with an endless side (0)")),
        (Ok(width), Ok(height)) => Ok(Grid { boundary, size: checked_size(width, height)? }),
        _ => Err(unsupported("not a grid")),
    }
}

impl FromStr for GollyRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.split_once(':') {
            Some((rule, grid)) => Self { rule: rule.parse()?, grid: Some(golly_grid(grid)?) },
            None => Self { rule: text.parse()?, grid: None },
        })
    }
}

impl fmt::Display for GollyRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, size) = match self.grid {
            Some(Grid { boundary: Boundary::Dead, size }) => ('P', size),
            Some(Grid { boundary: Boundary::Torus, size }) => ('T', size),
            _ => return write!(f, "{}", self.rule),
        };
        write!(f, "{}:{letter}{},{}", self.rule, size.width, size.height)
    }
}

/// A warning if Golly would run a rule differently, as it does any with B0.
pub fn golly_note(rule: Rule) -> Option<String> {
    rule.fills_the_void().then(|| {
        format!(
            "{rule} has B0, so Golly will show other cells: Golly emulates such a rule by \
                 inverting the grid, while soupstat applies the rule literally"
        )
    })
}
