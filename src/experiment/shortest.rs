//! The fewest flags that give an experiment again.

use super::commands::Pairs;
use super::definition::Experiment;
use super::named_files::NoFiles;
use super::settings::SETTINGS;

/// A reader wants to see these even where they have their defaults.
const ALWAYS_GIVEN: [&str; 3] = ["runs", "generations", "seed"];
/// A list of more values than this is written as a range, if it is one.
const MAX_LISTED: usize = 5;

impl Experiment {
    /// Gives None if the experiment starts from a file, which flags cannot hold.
    pub(crate) fn shortest_flags(&self) -> Option<Pairs> {
        let is_same = |pairs: &Pairs| {
            let mut pairs = pairs.iter();
            let builder = pairs.try_fold(Self::builder(), |builder, (key, text)| {
                builder.set_with(key, text, &NoFiles)
            });
            builder.and_then(|builder| builder.build()).is_ok_and(|other| other == *self)
        };
        let values = SETTINGS.iter().map(|setting| (setting.key, setting.values(self)));
        let values: Vec<_> = values.filter(|(_, values)| !values.is_empty()).collect();
        let mut pairs: Pairs =
            values.iter().map(|(key, values)| (key.to_string(), values.join(","))).collect();
        if !is_same(&pairs) {
            return None;
        }
        // Each shorter form is tried, and kept only if the experiment stays the same.
        for (index, (key, values)) in values.iter().enumerate() {
            if let Some(short) = as_range(key, values) {
                let long = std::mem::replace(&mut pairs[index].1, short);
                if !is_same(&pairs) {
                    pairs[index].1 = long;
                }
            }
        }
        for index in (0..pairs.len()).rev() {
            let key = pairs[index].0.as_str();
            if !(ALWAYS_GIVEN.contains(&key) && self.takes_effect_anywhere(key)) {
                let pair = pairs.remove(index);
                if !is_same(&pairs) {
                    pairs.insert(index, pair);
                }
            }
        }
        Some(pairs)
    }
}

/// A guess at a short form of a long list.
fn as_range(key: &str, values: &[String]) -> Option<String> {
    // A square size counts as its side.
    let number = |value: &String| value.split('x').next()?.parse::<f64>().ok();
    match values {
        _ if values.len() <= MAX_LISTED => None,
        _ if key == "rule" => Some("all".into()),
        [first, second, .., last] => {
            let (first, second, last) = (number(first)?, number(second)?, number(last)?);
            // Rounding removes the binary error of the difference.
            let step: f64 = format!("{:.9e}", second - first).parse().ok()?;
            Some(format!("{first}:{last}:{step}"))
        }
        _ => None,
    }
}
