//! Reads the spellings of rules, and writes the one that Golly uses.

use std::fmt;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, refuse, suggestion};

use super::{Family, Rule, letters};

/// The names that rules can be given by. A rule's usual name comes directly before its other names.
const NAMES: [(&str, &str); 19] = [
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
    ("tlife", "B3/S2-i34q"),
    ("justfriends", "B2-a/S12"),
];

/// Well-known rules that soupstat does not run.
const OTHER_NAMES: [(&str, &str); 4] = [
    ("briansbrain", "a Generations rule"),
    ("starwars", "a Generations rule"),
    ("wireworld", "a rule of four states"),
    ("lifesuper", "a rule of 26 states"),
];

/// Why a text is not a rule of a family that soupstat runs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// The text does not have the form of a rule.
    Form,
    /// This letter follows a count that does not have it.
    Letter(u32, char),
    /// The count is larger than the number of neighbours in this family.
    Count(u32, Family),
    /// Letters follow a count in a family that only counts.
    Letters(Family),
    /// No letter follows a minus, as in a range of counts.
    Minus,
    /// The count is given twice, in a way that has two readings. The bits are the arrangements that
    /// either mention allows.
    Twice(u32, u64),
}

type Parsed<T> = std::result::Result<T, Fault>;

/// The counts of one half of a rule, and the arrangements that its letters choose among them.
#[derive(Default)]
struct Half {
    counts: u64,
    arrangements: u64,
    /// A bit for each count that has letters.
    lettered: u64,
    /// A bit for each count whose letters follow a minus.
    negated: u64,
}

impl Half {
    /// Reads a text such as `2-i34q`.
    fn read(text: &str) -> Parsed<Self> {
        let is_letter = |c: char| c.is_ascii_lowercase() && !"bshv".contains(c);
        let (mut half, mut rest) = (Self::default(), text);
        while let Some(digit) = rest.chars().next() {
            let count = digit.to_digit(9).ok_or(Fault::Form)?;
            let has_minus = rest[1..].starts_with('-');
            let letters = &rest[1 + usize::from(has_minus)..];
            rest = letters.trim_start_matches(is_letter);
            half.add(count, has_minus, &letters[..letters.len() - rest.len()])?;
        }
        Ok(half)
    }

    fn add(&mut self, count: u32, has_minus: bool, letters: &str) -> Parsed<()> {
        if has_minus && letters.is_empty() {
            return Err(Fault::Minus);
        }
        let mut written = 0;
        for letter in letters.chars() {
            written |= letters::of_letter(count, letter).ok_or(Fault::Letter(count, letter))?;
        }
        let all = letters::of_count(count);
        self.arrangements |= if has_minus || written == 0 { all & !written } else { written };

        // Golly joins the letters of a repeated count. That gives what either mention allows only
        // if neither has a minus, and both or neither have letters.
        let bit = 1 << count;
        let lettered = if written == 0 { 0 } else { bit };
        let is_alike = !has_minus && self.negated & bit == 0 && self.lettered & bit == lettered;
        if self.counts & bit != 0 && !is_alike {
            return Err(Fault::Twice(count, self.arrangements));
        }
        self.counts |= bit;
        self.lettered |= lettered;
        self.negated |= if has_minus { bit } else { 0 };
        Ok(())
    }

    /// The bits that a rule of this family has for this half.
    fn cases(&self, family: Family) -> Parsed<u64> {
        if family == Family::Isotropic {
            return Ok(self.arrangements);
        }
        match self.counts.checked_ilog2() {
            _ if self.lettered != 0 => Err(Fault::Letters(family)),
            Some(count) if count > family.neighbours().count_ones() => {
                Err(Fault::Count(count, family))
            }
            _ => Ok(self.counts),
        }
    }
}

impl Rule {
    /// Reads the spelling in which Life-like rules are printed.
    fn from_usual(text: &str) -> Option<Self> {
        let (birth, survival) = text.strip_prefix('B')?.split_once('/')?;
        let counts =
            |digits: &str| digits.chars().try_fold(0, |all, c| Some(all | 1 << c.to_digit(9)?));
        Some(Self::life_like(counts(birth)?, counts(survival.strip_prefix('S')?)?))
    }

    /// Reads all spellings that give counts, such as `B3/S23`, in lower case and without spaces.
    fn from_counts(text: &str) -> Parsed<Self> {
        let (text, family) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
            (Some(rest), _) => (rest, Family::VonNeumann),
            (_, Some(rest)) => (rest, Family::Hexagonal),
            _ => (text, Family::Isotropic),
        };
        let (birth, survival) = halves(text).ok_or(Fault::Form)?;
        // A wrong letter is worth naming only in a text that otherwise has the form of a rule.
        let (birth, survival) = match (Half::read(birth), Half::read(survival)) {
            (Ok(birth), Ok(survival)) => (birth, survival),
            (Err(Fault::Form), _) | (_, Err(Fault::Form)) => return Err(Fault::Form),
            (Err(Fault::Minus), _) | (_, Err(Fault::Minus)) => return Err(Fault::Minus),
            _ if family != Family::Isotropic => return Err(Fault::Letters(family)),
            (Err(fault), _) | (_, Err(fault)) => return Err(fault),
        };
        Ok(Self::new(family, birth.cases(family)?, survival.cases(family)?))
    }
}

/// Cuts a rule into what follows its `b` and what follows its `s`.
fn halves(text: &str) -> Option<(&str, &str)> {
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
    if text.contains('_') && !(birth.starts_with('b') && survival.starts_with('s')) {
        return None;
    }
    Some((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// Writes out each range of counts, so that `s1-5` becomes `s12345`.
fn without_ranges(text: &str) -> String {
    let mut text = text.to_owned();
    for first in '0'..='8' {
        for last in first..='8' {
            text = text.replace(&format!("{first}-{last}"), &(first..=last).collect::<String>());
        }
    }
    text
}

/// The rule of a Catagolue census, such as `b3s23/C1` or `b36s23/D8_4`.
fn census_rule(text: &str) -> Option<Rule> {
    let (rule, soups) = text.rsplit_once('/')?;
    let is_symmetry = ["c2_", "c4_", "d2_", "d4_", "d8_"].iter().any(|s| soups.starts_with(s));
    let is_shape = soups.split_once('x').is_some_and(|(side, _)| side.parse::<u32>().is_ok());
    Rule::from_counts(rule).ok().filter(|_| soups == "c1" || is_symmetry || is_shape)
}

/// Names the family of a rule that soupstat does not run, for the error message. None if the text
/// fits no known family.
fn other_family(text: &str) -> Option<&'static str> {
    let is_rule = |text: &str| Rule::from_counts(text).is_ok();
    let uncounted = text.strip_suffix(['v', 'h']).unwrap_or(text);
    let states = uncounted.trim_end_matches(|c: char| c.is_ascii_digit());
    let before_states = states.trim_end_matches(['c', 'g']).trim_end_matches('/');
    let after_states = text.strip_prefix('g').map(|rest| rest.trim_start_matches(char::is_numeric));
    if (states.ends_with(['/', 'c', 'g']) && states != uncounted && is_rule(before_states))
        || after_states.is_some_and(|rest| is_rule(rest.trim_start_matches('/')))
    {
        return Some("a Generations rule");
    }
    match Rule::from_counts(text) {
        Err(Fault::Letters(Family::Hexagonal)) => Some("a non-totalistic hexagonal rule"),
        Err(Fault::Letters(_)) => Some("a non-totalistic von Neumann rule"),
        _ if text.starts_with("map") && text.len() > 8 => Some("a MAP rule"),
        _ if text.strip_prefix('r').is_some_and(|rest| rest.starts_with(char::is_numeric)) => {
            Some("a Larger than Life rule")
        }
        _ if text.strip_suffix("super").is_some_and(is_rule) => Some("a rule of 26 states"),
        _ => None,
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
        let fault = match Self::from_counts(&counts.to_lowercase()) {
            Ok(rule) => return Ok(rule),
            Err(fault) => fault,
        };
        let typed = excerpt(typed.trim());
        if let Some(rule) = census_rule(text) {
            refuse!(
                "\"{typed}\" is a Catagolue census, a rule with a kind of soup; \
                 write the rule alone, {rule}, and give the soup's size and symmetry separately"
            );
        }
        let named_family = OTHER_NAMES.iter().find(|(known, _)| *known == name);
        if let Some(family) = named_family.map(|(_, family)| *family).or(other_family(text)) {
            refuse!(
                "\"{typed}\" is {family}; soupstat runs Life-like rules such as B3/S23, isotropic \
                 ones such as B2-a/S12, von Neumann's such as B2/S013V and hexagonal ones such \
                 as B2/S34H"
            );
        }
        match fault {
            Fault::Letter(count @ (0 | 8), letter) => refuse!(
                "\"{typed}\" has the letter {letter} after {count}, but the count {count} has no \
                 letters"
            ),
            Fault::Letter(count, letter) => refuse!(
                "\"{typed}\" has the letter {letter} after {count}, but the letters of the count \
                 {count} are {}",
                letters::letters(count)
            ),
            Fault::Count(count, family) => refuse!(
                "\"{typed}\" has the count {count}, but in a {} rule a cell has only {} neighbours",
                if family == Family::Hexagonal { "hexagonal" } else { "von Neumann" },
                family.neighbours().count_ones()
            ),
            Fault::Minus => match Self::from_counts(&without_ranges(text)) {
                Ok(rule) => refuse!(
                    "\"{typed}\" has a minus that no letter follows; for a range of counts, \
                     write each one: {rule}"
                ),
                Err(_) => refuse!(
                    "\"{typed}\" has a minus that no letter follows; a minus leaves out \
                     arrangements, as in B2-a/S12, and a range is written in full, as in B3/S12345"
                ),
            },
            Fault::Twice(count, either) => {
                let mut once = String::new();
                push_arrangements(&mut once, count, either);
                refuse!(
                    "\"{typed}\" gives the count {count} twice, which can mean all that either \
                     allows, or one list of letters as in Golly; give it once, as {once} for the \
                     first meaning"
                )
            }
            Fault::Form | Fault::Letters(_) => {}
        }
        if let Some(rule) =
            Self::from_counts(&format!("b/{text}")).ok().filter(|_| text.starts_with('s'))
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
            "\"{typed}\" is not a rule; write it like B3/S23, with neighbour counts from 0 to 8, \
             or like B2-a/S12 or B2/S34H"
        )
    }
}

/// Writes a count with the letters of the chosen arrangements, or with a minus and the other
/// letters if that is shorter.
fn push_arrangements(text: &mut String, count: u32, chosen: u64) {
    let all = letters::of_count(count);
    let (chosen, others) = (chosen & all, all & !chosen);
    if chosen == 0 {
        return;
    }
    text.push(char::from(b'0' + count as u8));
    let has_minus = others != 0 && others.count_ones() + 1 < chosen.count_ones();
    let written = if has_minus || others == 0 { others } else { chosen } >> all.trailing_zeros();
    text.extend(has_minus.then_some('-'));
    let letters = letters::letters(count).char_indices();
    text.extend(letters.filter(|(index, _)| written >> index & 1 == 1).map(|(_, letter)| letter));
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(21);
        for (letter, half) in [("B", self.birth), ("/S", self.survival)] {
            text.push_str(letter);
            for count in 0..=8 {
                if self.family == Family::Isotropic {
                    push_arrangements(&mut text, count, half);
                } else if half >> count & 1 == 1 {
                    text.push(char::from(b'0' + count as u8));
                }
            }
        }
        match self.family {
            Family::LifeLike | Family::Isotropic => {}
            Family::VonNeumann => text.push('V'),
            Family::Hexagonal => text.push('H'),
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
            ("Just Friends", "B2-a/S12"),
            ("tlife:T20", "B3/S2-i34q:T20,20"),
            ("b2ceiknS12", "B2-a/S12"),
            ("12/2-a", "B2-a/S12"),
            ("B2A2c/S1EHistory", "B2ac/S1e"),
            ("B2-cei/S2ceik", "B2akn/S2-an"),
            ("B4-qrtwyz/S4aceijknq", "B4aceijkn/S4-rtwyz"),
            ("B2-aceikn3/S22", "B3/S2"),
            ("B3aceijknqry/S2aceikn3", "B3/S23"),
            ("b2s310v", "B2/S013V"),
            ("34/2H", "B2/S34H"),
            ("B/S01234V", "B/S012345678"),
            ("B0123456/SH", "B012345678/S"),
        ] {
            assert_eq!(typed.parse::<GollyRule>().unwrap().to_string(), rule);
        }
    }

    #[test]
    fn a_range_or_a_repeated_count_is_refused_with_the_spelling_to_use() {
        for (typed, advice) in [
            ("B3/S1-5", "write each one: B3/S12345"),
            ("B3/S2-3", "write each one: B3/S23"),
            ("b36-8s3-46-8", "write each one: B3678/S34678"),
            ("1-3-5/3", "write each one: B3/S12345"),
            ("B3-S1 - 5:T20", "write each one: B3/S12345"),
            ("B2/S2-4H", "write each one: B2/S234H"),
            ("B2-a/S0-2", "write each one: B2-a/S012"),
            ("B3/S5-1", "a minus that no letter follows"),
            ("B3/S2-", "a minus that no letter follows"),
            ("B3-/S23", "a minus that no letter follows"),
            ("B2a2-c/S1", "as 2-c for the first"),
            ("B2-c32a/S1", "as 2-c for the first"),
            ("B3/S2-a2-c", "as 2 for the first"),
            ("B22a/S1", "as 2 for the first"),
            ("B2a2/S1", "as 2 for the first"),
        ] {
            let message = typed.parse::<GollyRule>().unwrap_err().to_string();
            assert!(message.contains(advice), "{message}");
        }
    }

    #[test]
    fn every_rule_reads_back() {
        for rule in Rule::all() {
            assert_eq!(Rule::from_counts(&rule.to_string().to_lowercase()), Ok(rule));
        }
        for family in [Family::Isotropic, Family::VonNeumann, Family::Hexagonal] {
            for rule in (0..2000).map(|seed| Rule::random(family, seed)) {
                assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
            }
        }
    }

    #[test]
    fn a_count_gives_life_if_all_its_arrangements_do() {
        let living = |rule: &str, alive| {
            let rule: Rule = rule.parse().unwrap();
            (0..=9).filter(|&count| rule.next_state(alive, count)).collect::<Vec<_>>()
        };
        assert_eq!(living("tlife", false), [3]);
        assert_eq!(living("tlife", true), [3]);
        assert_eq!(living("B2/S013V", true), [0, 1, 3]);
        assert_eq!(living("B2/S346H", true), [3, 4, 6]);
        assert_eq!(format!("{:?}", Rule::LIFE), "Rule { birth: 8, survival: 12 }");
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for (typed, cause) in [
            ("345/2/4", "Generations"),
            ("B2/S/C3", "Generations"),
            ("g3b2s", "Generations"),
            ("B2-a/S12/3", "Generations"),
            ("B2/S34/3H", "Generations"),
            ("B2o/S2m34H", "non-totalistic hexagonal"),
            ("B2-p/S34H", "non-totalistic hexagonal"),
            ("B2a/S1V", "non-totalistic von Neumann"),
            (
                "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgA",
                "MAP",
            ),
            ("MAPAAD//w", "MAP"),
            ("B3/S23Super", "26 states"),
            ("B2z/S23", "the letters of the count 2 are aceikn"),
            ("B3/S5-t", "the letters of the count 5 are aceijknqry"),
            ("B3/S8c", "the count 8 has no letters"),
            ("B5/S1V", "only 4 neighbours"),
            ("B2/S7H", "only 6 neighbours"),
            ("B2a-c/S1", "not a rule"),
            ("B2V/S1", "not a rule"),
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
