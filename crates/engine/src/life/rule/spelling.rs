//! Reads the spellings of rules, and writes the one that Golly uses.

use std::fmt;
use std::str::FromStr;

use soupstat_base::error::{Error, Result, refuse};
use soupstat_base::words::{excerpt, suggestion};

use super::Rule;

/// The names that rules can be given by. A rule's usual name comes directly before its other names.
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

/// Well-known rules that are not Life-like.
const OTHER_NAMES: [(&str, &str); 4] = [
    ("briansbrain", "a Generations rule"),
    ("starwars", "a Generations rule"),
    ("wireworld", "a rule of four states"),
    ("lifesuper", "a rule of 26 states"),
];

impl Rule {
    /// Reads the spelling in which rules are printed.
    fn from_usual(text: &str) -> Option<Self> {
        let (birth, survival) = text.strip_prefix('B')?.split_once('/')?;
        let counts =
            |digits: &str| digits.chars().try_fold(0, |all, c| Some(all | 1 << c.to_digit(9)?));
        Some(Self { birth: counts(birth)?, survival: counts(survival.strip_prefix('S')?)? })
    }

    /// Reads the `B3/S23` family of spellings, in lower case and without spaces.
    fn from_counts(text: &str) -> Option<Self> {
        let second_letter = text.rfind(['b', 's']).filter(|&at| at > 0);
        let (first, second) = match (text.split_once(['/', '_']), second_letter) {
            (Some(halves), _) => halves,
            (None, Some(at)) if text.starts_with(['b', 's']) => {
                (text[..at].strip_suffix('-').unwrap_or(&text[..at]), &text[at..])
            }
            (None, None) if text.starts_with('b') && text.len() > 1 => (text, ""),
            _ => return None,
        };
        // A `b` or an `s` tells which half is which. Without either letter, survival comes first.
        let birth_is_first = first.starts_with('b') || second.starts_with('s');
        let (birth, survival) = if birth_is_first { (first, second) } else { (second, first) };
        let counts = |half: &str, letter: char| {
            let digits = half.strip_prefix(letter).unwrap_or(half);
            digits.chars().try_fold(0, |all, c| Some(all | 1 << c.to_digit(9)?))
        };
        if text.contains('_') && !(birth.starts_with('b') && survival.starts_with('s')) {
            return None;
        }
        Some(Self { birth: counts(birth, 'b')?, survival: counts(survival, 's')? })
    }
}

/// The rule of a Catagolue census, such as `b3s23/C1` or `b36s23/D8_4`.
fn census_rule(text: &str) -> Option<Rule> {
    let (rule, soups) = text.rsplit_once('/')?;
    let is_symmetry = ["c2_", "c4_", "d2_", "d4_", "d8_"].iter().any(|s| soups.starts_with(s));
    let is_shape = soups.split_once('x').is_some_and(|(side, _)| side.parse::<u32>().is_ok());
    Rule::from_counts(rule).filter(|_| soups == "c1" || is_symmetry || is_shape)
}

/// Names the family of a rule that is not Life-like, for the error message. None if the text fits
/// no known family.
fn other_family(text: &str) -> Option<&'static str> {
    let is_rule = |text: &str| Rule::from_counts(text).is_some();
    let without = |drop: &str| text.replace(|c| drop.contains(c), "");
    let has_count = text.contains(|c: char| c.is_ascii_digit());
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
    } else if (text.starts_with("map") && text.len() > 20)
        || is_rule(&without("-aceijknqrtwyz")) && has_count
    {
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
        // A folder may list all 262,144 rules, so the usual spelling is read without more ado.
        if let Some(rule) = Self::from_usual(typed) {
            return Ok(rule);
        }
        let text: String = typed.to_lowercase().split_whitespace().collect();
        // Golly's History rules only add colours to the cells of the plain rule.
        let text = text.strip_suffix("history").unwrap_or(&text);
        let name = text.replace('&', "and").replace(['-', '_', '\'', '’'], "");
        let counts = NAMES.iter().find(|(known, _)| *known == name).map_or(text, |(_, rule)| rule);
        if let Some(rule) = Self::from_counts(&counts.to_lowercase()) {
            return Ok(rule);
        }
        let typed = excerpt(typed.trim());
        if let Some(rule) = census_rule(text) {
            refuse!(
                "\"{typed}\" is a Catagolue census, a rule with a kind of soup; \
                 write the rule alone, {rule}, and give the soup's size and symmetry separately"
            );
        }
        let named_family = OTHER_NAMES.iter().find(|(known, _)| *known == name);
        if let Some(family) = named_family.map(|(_, family)| *family).or(other_family(text)) {
            refuse!("\"{typed}\" is {family}; soupstat runs Life-like rules, such as B3/S23");
        }
        if let Some(rule) =
            Self::from_counts(&format!("b/{text}")).filter(|_| text.starts_with('s'))
        {
            refuse!("\"{typed}\" is half a rule; write it like B3/S23, or {rule} for no births");
        }
        if name.chars().all(char::is_alphabetic) {
            if let Some(close) = suggestion(&name, NAMES.map(|(name, _)| name)) {
                refuse!("\"{typed}\" is not a known rule; did you mean {close}?");
            }
            let mut choices = NAMES.to_vec();
            choices.dedup_by_key(|(_, rule)| *rule);
            let choices: Vec<&str> = choices.into_iter().map(|(name, _)| name).collect();
            refuse!(
                "\"{typed}\" is not a known rule; write it like B3/S23, or name one of {}",
                choices.join(", ")
            );
        }
        refuse!(
            "\"{typed}\" is not a rule; write it like B3/S23, with neighbour counts from 0 to 8"
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(21);
        for (letter, alive) in [("B", false), ("/S", true)] {
            let counts = (0..=8).filter(|&count| self.next_state(alive, count));
            text.push_str(letter);
            text.extend(counts.map(|count| char::from(b'0' + count)));
        }
        f.pad(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::GollyRule;

    #[test]
    fn spellings_are_read() {
        for (typed, rule) in [
            ("b3s23", "B3/S23"),
            ("S23/B3", "B3/S23"),
            ("s32b3", "B3/S23"),
            ("23/3", "B3/S23"),
            ("/2", "B2/S"),
            ("B/S", "B/S"),
            ("B234", "B234/S"),
            ("B3/23", "B3/S23"),
            ("23/B3", "B3/S23"),
            ("3/S23", "B3/S23"),
            ("S23/3", "B3/S23"),
            ("B3-S23", "B3/S23"),
            ("B3_S23", "B3/S23"),
            ("LifeHistory:T31,20", "B3/S23:T31,20"),
            ("B36/S23History", "B36/S23"),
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
            ("S23", "half a rule"),
            ("B3/B23", "0 to 8"),
            ("23_3", "0 to 8"),
            ("b3s23/C1", "Catagolue"),
            ("b36s23/D8_4", "write the rule alone, B36/S23"),
            ("Brian's Brain", "Generations"),
            ("bacteria", "one of life, highlife, seeds, dayandnight, lifewithoutdeath"),
            ("hilife", "did you mean highlife?"),
            ("B3/S23:K10*,10", "Klein"),
            ("B3/S23:T10+1,10", "shifted"),
            ("B3/S23:T0,10", "endless"),
        ] {
            let message = typed.parse::<GollyRule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
