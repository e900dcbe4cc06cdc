//! Life-like rules and their spellings.

use std::{fmt, str::FromStr};

use super::{Boundary, Grid, Point, Size};
use crate::error::{Error, Result, refuse};
use crate::text::{excerpt, nearest};

/// One of the 262,144 Life-like rules: the neighbour counts that give birth, and that keep alive.
///
/// It parses from `B3/S23`, `b3s23`, `S23/B3`, `23/3` and names such as `HighLife`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit n stands for n live neighbours.
    birth: u16,
    survival: u16,
}

const NAMES: [(&str, &str); 17] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("dayandnight", "B3678/S34678"),
    ("daynight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("maze", "B3/S12345"),
    ("coral", "B3/S45678"),
    ("diamoeba", "B35678/S5678"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
];

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell with so many live neighbours is alive in the next generation.
    pub fn next_state(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= 8 && counts >> neighbours & 1 == 1
    }

    /// Every rule, by birth and then survival, each read as a binary number.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..512).flat_map(|birth| (0..512).map(move |survival| Self { birth, survival }))
    }

    /// Whether empty space comes alive (B0).
    pub(crate) fn fills_the_void(self) -> bool {
        self.next_state(false, 0)
    }

    /// Reads the `B3/S23` family of spellings, in lower case and without spaces.
    fn from_counts(text: &str) -> Option<Self> {
        let (first, second) = match text.split_once(['/', '_']) {
            Some(halves) => halves,
            None => text.split_at(text.rfind(['b', 's']).filter(|&at| at > 0)?),
        };
        let (birth, survival) = match (first.strip_prefix('b'), first.strip_prefix('s')) {
            (Some(birth), _) => (birth, second.strip_prefix('s')?),
            (_, Some(survival)) => (second.strip_prefix('b')?, survival),
            _ if text.contains('/') => (second, first),
            _ => return None,
        };
        let counts =
            |digits: &str| digits.chars().try_fold(0, |all, c| Some(all | 1 << c.to_digit(9)?));
        Some(Self { birth: counts(birth)?, survival: counts(survival)? })
    }
}

/// Names the family of a rule that is not Life-like, so that it is never half read.
fn other_family(text: &str) -> Option<&'static str> {
    let is_rule = |text: &str| Rule::from_counts(text).is_some();
    let without = |drop: &str| text.replace(|c| drop.contains(c), "");
    let states = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let before_states = states.trim_end_matches(['c', 'g']).trim_end_matches('/');
    let after_states = text.strip_prefix('g').map(|rest| rest.trim_start_matches(char::is_numeric));
    if text.strip_suffix('h').is_some_and(|rest| is_rule(&rest.replace(['o', 'm', 'p', '-'], ""))) {
        Some("a hexagonal rule")
    } else if text.strip_suffix('v').is_some_and(is_rule) {
        Some("a von Neumann rule")
    } else if (states.ends_with(['/', 'c', 'g']) && states != text && is_rule(before_states))
        || after_states.is_some_and(|rest| is_rule(rest.trim_start_matches('/')))
    {
        Some("a Generations rule")
    } else if text.starts_with("map") || is_rule(&without("-aceijknqrtwyz")) {
        Some("a non-totalistic rule")
    } else if text.strip_prefix('r').is_some_and(|rest| rest.starts_with(char::is_numeric)) {
        Some("a Larger than Life rule")
    } else {
        None
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text: String = typed.to_lowercase().split_whitespace().collect();
        let name = text.replace('&', "and").replace(['-', '_', '\''], "");
        let spelled = NAMES.iter().find(|(known, _)| *known == name).map(|(_, rule)| rule);
        if let Some(rule) = Self::from_counts(&spelled.map_or(text.clone(), |r| r.to_lowercase())) {
            return Ok(rule);
        }
        let typed = excerpt(typed.trim());
        if let Some(family) = other_family(&text) {
            refuse!("\"{typed}\" is {family}; soupstat runs Life-like rules, such as B3/S23");
        }
        if name.chars().all(char::is_alphabetic) {
            let name = nearest(&name, NAMES.map(|(name, _)| name));
            refuse!(
                "\"{typed}\" is not a known rule; write it like B3/S23, or by a name such as {name}"
            );
        }
        refuse!(
            "\"{typed}\" is not a rule; write it like B3/S23, with neighbour counts from 0 to 8"
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| {
            let counts = (0..=8).filter(|&count| self.next_state(alive, count));
            counts.map(|count| char::from(b'0' + count)).collect::<String>()
        };
        f.pad(&format!("B{}/S{}", digits(false), digits(true)))
    }
}

/// A rule with Golly's optional suffix for a bounded grid: `B3/S23:T100,100`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GollyRule {
    pub(crate) rule: Rule,
    pub(crate) grid: Option<Grid>,
}

/// The cell that Golly calls (0, 0) in a box of this size.
pub(crate) fn golly_origin(size: Size) -> Point {
    (i64::from(size.width / 2), i64::from(size.height / 2))
}

fn golly_grid(typed: &str) -> Result<Grid> {
    let suffix: String = typed.to_lowercase().split_whitespace().collect();
    let unsupported = |what: &str| {
        let remedy = "use :Pwidth,height for dead edges or :Twidth,height for a torus";
        Error::input(format!("\":{}\" is {what}; {remedy}", excerpt(typed)))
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
        (Ok(width), Ok(height)) => Ok(Grid { boundary, size: Size::checked(width, height)? }),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_read() {
        for (typed, rule) in [
            ("b3s23", "B3/S23"),
            ("S23/B3", "B3/S23"),
            ("s32b3", "B3/S23"),
            ("23/3", "B3/S23"),
            ("/2", "B2/S"),
            ("B/S", "B/S"),
            ("Day & Night", "B3678/S34678"),
            ("high-life:t30", "B36/S23:T30,30"),
            ("B3/S23:P10, 20", "B3/S23:P10,20"),
        ] {
            assert_eq!(typed.parse::<GollyRule>().unwrap().to_string(), rule);
        }
    }

    #[test]
    fn every_rule_reads_back() {
        for rule in Rule::all() {
            assert_eq!(Rule::from_counts(&rule.to_string().to_lowercase()), Some(rule));
        }
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for (typed, cause) in [
            ("345/2/4", "Generations"),
            ("B2/S/C3", "Generations"),
            ("g3b2s", "Generations"),
            ("B2-a/S12", "non-totalistic"),
            ("B3/S23-c", "non-totalistic"),
            ("B2/S34H", "hexagonal"),
            ("B2/S013V", "von Neumann"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B39/S23", "0 to 8"),
            ("B3", "B3/S23"),
            ("hilife", "highlife"),
            ("B3/S23:K10*,10", "Klein"),
            ("B3/S23:T10+1,10", "shifted"),
            ("B3/S23:T0,10", "endless"),
        ] {
            let message = typed.parse::<GollyRule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
