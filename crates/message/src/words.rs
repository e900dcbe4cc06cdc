//! Numbers and users' words, as messages show them.

use std::cmp::Reverse;
use std::time::Duration;

/// These words stand near the start of every picture, pattern and experiment file that soupstat
/// writes. A file without them is the user's own, and is never replaced.
pub const SIGNATURE: &str = "Written by soupstat";

/// The known word that a mistyped or shortened one stands for, if one is close.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let known: Vec<&str> = known.into_iter().collect();
    let edits = |name: &str| strsim::damerau_levenshtein(&word, &name.to_lowercase());
    let is_mistyped = |name: &&str| edits(name) <= (word.len().max(name.len()) / 3).min(2);
    let rank = |name: &&str| (edits(name), Reverse(name.len()));
    if let Some(name) = known.iter().copied().filter(is_mistyped).min_by_key(rank) {
        return Some(name);
    }
    let is_shortened = |name: &&str| {
        let name = name.to_lowercase();
        word.len() > 2
            && (name.starts_with(&word) || name.split(['_', '-']).any(|part| part == word))
    };
    let mut longer = known.into_iter().filter(is_shortened);
    longer.next().filter(|_| longer.next().is_none())
}

/// The first 60 characters of a user's text, with control characters replaced, so that a message
/// can quote it safely.
pub fn excerpt(text: &str) -> String {
    let printable = |c: char| if c.is_control() { '\u{fffd}' } else { c };
    let mut start: String = text.chars().take(60).map(printable).collect();
    if text.chars().nth(60).is_some() {
        start.push('…');
    }
    start
}

/// Writes `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Writes a number with its noun, as in `1 run` or `1,000 runs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Makes the first letter a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Joins items as in `a, b and c`.
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Rounds a mean and the two ends of its interval for people to read. They get two decimals, or as
/// many as it takes to show two digits of the interval's width. If the interval is missing or has
/// no width, the mean decides instead.
pub fn rounded(mean: f64, interval: Option<(f64, f64)>) -> (String, Option<[String; 2]>) {
    let width = interval.map(|(low, high)| high - low).filter(|&width| width > 0.0);
    let places = match width.unwrap_or(mean) {
        small if small > 0.0 && small < 0.1 => (1.0 - libm::log10(small).floor()) as usize,
        _ => 2,
    };
    let round = |value: f64| format!("{value:.places$}");
    (round(mean), interval.map(|(low, high)| [low, high].map(round)))
}

/// Writes a number that has no interval: a whole one as it is, and any other [`rounded`].
pub fn plain(number: f64) -> String {
    if number.fract() == 0.0 { number.to_string() } else { rounded(number, None).0 }
}

/// Writes a share as a percentage. It shows two digits of the `width` of the share's interval, and
/// a share that is not 0 or 1 never reads as 0% or 100%.
pub fn percent(share: f64, width: f64) -> String {
    let places_for = |small: f64, digits: f64| {
        if small > 0.0 { (digits - 3.0 - libm::log10(small).floor()) as usize } else { 0 }
    };
    let places = match share.min(1.0 - share) {
        0.0 => 0,
        rest => places_for(width, 2.0).max(places_for(rest, 1.0)),
    };
    format!("{:.places$}%", 100.0 * share)
}

/// Writes a share and the two ends of its interval, each as a [`percent`].
pub fn percents(share: f64, interval: Option<(f64, f64)>) -> (String, Option<[String; 2]>) {
    let words = |share| percent(share, interval.map_or(0.0, |(low, high)| high - low));
    (words(share), interval.map(|(low, high)| [low, high].map(words)))
}

/// Formats a duration in a unit that suits its length, such as `0.25 s`, `3 min` or `2.5 h`.
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..10.0 => format!("{seconds:.2} s"),
        seconds @ ..120.0 => format!("{seconds:.0} s"),
        seconds @ ..7200.0 => format!("{:.0} min", seconds / 60.0),
        seconds @ ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        seconds => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// The end of a line of progress. It is empty while there is no estimate.
pub fn time_left(seconds: f64) -> String {
    Duration::try_from_secs_f64(seconds)
        .map_or(String::new(), |left| format!(", about {} left", duration(left)))
}

/// Writes `1500000` as `1.5 MB`.
pub fn byte_size(bytes: f64) -> String {
    let units = ["kB", "MB", "GB", "TB", "PB", "EB"];
    let power = (1..units.len()).take_while(|&i| bytes >= 1e3f64.powi(i as i32 + 1)).count();
    format!("{:.1} {}", bytes / 1e3f64.powi(power as i32 + 1), units[power])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_word_is_suggested() {
        let known = ["series", "density", "generations", "gosper_gun", "glider", "block", "boat"];
        for (word, expected) in [
            ("Densty", Some("density")),
            ("gilder", Some("glider")),
            ("gen", Some("generations")),
            ("gun", Some("gosper_gun")),
            ("steps", None),
            ("iterations", None),
            ("loaf", None),
            ("", None),
        ] {
            assert_eq!(suggestion(word, known), expected, "{word}");
        }
    }

    #[test]
    fn the_ends_of_an_interval_can_be_told_apart() {
        let ends = |low: f64, high| rounded(low, Some((low, high))).1.unwrap();
        assert_eq!(ends(290.123, 333.987), ["290.12", "333.99"]);
        assert_eq!(ends(0.01631, 0.02049), ["0.0163", "0.0205"]);
        assert_eq!(ends(5.0, 5.0), ["5.00", "5.00"]);
    }

    #[test]
    fn numbers_are_written_for_people() {
        assert_eq!(counted(1_002_003, "run"), "1,002,003 runs");
        assert_eq!(byte_size(1.5e6), "1.5 MB");
        let shares = [(0.0, 0.07), (0.1684, 0.17), (0.9987, 0.25), (0.47012, 0.002), (1.0, 0.0)];
        let expected = ["0%", "17%", "99.9%", "47.01%", "100%"];
        assert_eq!(shares.map(|(share, width)| percent(share, width)), expected);
    }
}
