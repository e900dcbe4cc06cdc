//! The one table of an experiment's settings. Flags, experiment files and folder names read it.

use std::sync::Arc;

use soupstat_engine::life::{Every, GollyRule, Grid, Rule};
use soupstat_message::{Result, excerpt, flag, message, refuse};
use soupstat_stats::Share;

use super::definition::{Experiment, Series};
use super::given::{Assignment, assign, assign_list};
use super::named_files::Files;
use super::numbers::{self, chances, distinct, whole};
use crate::limits;
use crate::measure::Measure;

/// A flag, and the key of the same name in an experiment file.
pub(crate) struct Setting {
    /// The name of the key, and of the flag without its dashes.
    pub(crate) key: &'static str,
    /// The word that stands for the value in the help, or `None` for a switch.
    pub(crate) placeholder: Option<&'static str>,
    /// One line of help.
    pub(crate) help: &'static str,
    pub(crate) group: Group,
    pub(super) form: ValueForm,
    /// Reads the flag's text.
    pub(super) read: fn(&str, &dyn Files) -> Result<Assignment>,
    /// Gives an experiment's values as they would be typed, or none if the setting is not in use.
    pub(super) write: fn(&Experiment) -> Vec<String>,
}

impl Setting {
    /// An experiment's values as they would be typed, or none if the setting is not in use.
    pub(crate) fn values(&self, experiment: &Experiment) -> Vec<String> {
        (self.write)(experiment)
    }
}

/// What a setting is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Group {
    /// How much is run and kept. Experiments that differ only in this share their runs.
    Amount,
    /// One world and its steps.
    World,
    /// What is recorded, and how it is summarised.
    Record,
}

/// How a setting's value is written in an experiment file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueForm {
    /// The value is bare if it is a whole number or a switch, and otherwise in quotes.
    Plain,
    /// The value is a TOML float, so it always has a decimal point.
    Real,
    /// The value is the name of a file or a pattern. The cells themselves have another key.
    Name,
}

pub(super) fn all<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

/// Parses a value, or returns `None` if the text is one of `words`, such as "none".
fn unless<T>(
    words: &[&str],
    text: &str,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    let is_none = words.iter().any(|word| text.eq_ignore_ascii_case(word));
    (!is_none).then(|| parse(text)).transpose()
}

/// Parses a list, which may be `none`.
fn list<T>(text: &str, parse: impl FnOnce(&str) -> Result<Vec<T>>) -> Result<Vec<T>> {
    Ok(unless(&["none"], text, parse)?.unwrap_or_default())
}

/// All settings, in the order in which an experiment file has them.
pub(crate) static SETTINGS: &[Setting] = &[
    Setting {
        key: "runs",
        placeholder: Some("N"),
        help: "The runs of each condition. With --precision, the most runs [default: 20]",
        group: Group::Amount,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(whole(text, 1..=limits::RUNS)?, |given| &mut given.runs)),
        write: |experiment| all([experiment.runs]),
    },
    Setting {
        key: "generations",
        placeholder: Some("N"),
        help: "The generations of a run, counting generation 0 [default: 2001]",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| {
            Ok(assign(whole(text, numbers::GENERATIONS)?, |given| &mut given.generations))
        },
        write: |experiment| all([experiment.generations()]),
    },
    Setting {
        key: "until-settled",
        placeholder: None,
        help: "Tell how long the runs live, and how many die out. --generations then defaults to 100001, and --every to log",
        group: Group::Amount,
        form: ValueForm::Plain,
        read: |text, _| {
            let is_on = unless(&["none"], text, switch)?.unwrap_or(false);
            Ok(assign(is_on, |given| &mut given.until_settled))
        },
        write: |experiment| all(experiment.until_settled.then_some(true)),
    },
    Setting {
        key: "seed",
        placeholder: Some("SEED"),
        help: "The seed of all random draws: a 64-bit number, or random [default: 1]",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(unless(&["random"], text, seed)?, |given| &mut given.seed)),
        write: |experiment| all([experiment.seed]),
    },
    Setting {
        key: "rule",
        placeholder: Some("RULE"),
        help: "A rule as in Golly, such as B36/S23, HighLife, B2-a/S12 or B2/S34H [default: B3/S23]",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(rules(text)?, |given| &mut given.rules)),
        write: |experiment| all(&experiment.sweep.rules),
    },
    Setting {
        key: "boundary",
        placeholder: Some("BOUNDARY"),
        help: "What lies past the edges: dead, torus or plane [default: dead; plane for a pattern with no size]",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| {
            Ok(assign(distinct(text.split(','), str::parse)?, |given| &mut given.boundaries))
        },
        write: |experiment| all(&experiment.sweep.boundaries),
    },
    Setting {
        key: "size",
        placeholder: Some("WxH"),
        help: "The size of the world, or on the plane of the soup [default: 100x100]",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(numbers::sizes(text)?, |given| &mut given.sizes)),
        write: |experiment| all(&experiment.sweep.sizes),
    },
    Setting {
        key: "soup",
        placeholder: Some("WxH"),
        help: "The size of the random start (the soup), if it is smaller than the world",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(list(text, numbers::sizes)?, |given| &mut given.soups)),
        write: |experiment| all(&experiment.sweep.soups),
    },
    Setting {
        key: "symmetry",
        placeholder: Some("NAME"),
        help: "The soup's symmetry: C1 (none), C2, C4, D2_+, D2_x, D4_+, D4_x or D8",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| {
            let symmetries = list(text, |text| distinct(text.split(','), str::parse))?;
            Ok(assign(symmetries, |given| &mut given.symmetries))
        },
        write: |experiment| all(&experiment.sweep.symmetries),
    },
    Setting {
        key: "density",
        placeholder: Some("P"),
        help: "The chance that a cell starts alive [default: 0.5]",
        group: Group::World,
        form: ValueForm::Real,
        read: |text, _| Ok(assign(chances(text)?, |given| &mut given.densities)),
        write: |experiment| {
            all(experiment.sweep.densities.iter().filter(|_| experiment.start_name().is_none()))
        },
    },
    Setting {
        key: "synchrony",
        placeholder: Some("P"),
        help: "The chance that a cell follows the rule in a step [default: 1]",
        group: Group::World,
        form: ValueForm::Real,
        read: |text, _| Ok(assign_list(chances(text)?, |sweep| &mut sweep.synchronies)),
        write: |experiment| all(&experiment.sweep.synchronies),
    },
    Setting {
        key: "noise",
        placeholder: Some("P"),
        help: "The chance that a cell flips after each step [default: 0]",
        group: Group::World,
        form: ValueForm::Real,
        read: |text, _| Ok(assign_list(chances(text)?, |sweep| &mut sweep.noises)),
        write: |experiment| all(&experiment.sweep.noises),
    },
    Setting {
        key: "birth-chance",
        placeholder: Some("P"),
        help: "The chance that a birth which the rule calls for does happen [default: 1]",
        group: Group::World,
        form: ValueForm::Real,
        read: |text, _| Ok(assign_list(list(text, chances)?, |sweep| &mut sweep.birth_chances)),
        write: |experiment| all(&experiment.sweep.birth_chances),
    },
    Setting {
        key: "survival-chance",
        placeholder: Some("P"),
        help: "The chance that a survival which the rule calls for does happen [default: 1]",
        group: Group::World,
        form: ValueForm::Real,
        read: |text, _| Ok(assign_list(list(text, chances)?, |sweep| &mut sweep.survival_chances)),
        write: |experiment| all(&experiment.sweep.survival_chances),
    },
    Setting {
        key: "pattern",
        placeholder: Some("PATTERN"),
        help: "Start from a named pattern, an apgcode or a file (- for standard input), not a soup",
        group: Group::World,
        form: ValueForm::Name,
        read: |text, files| {
            let pattern = unless(&["none"], text, |name| files.pattern(name))?;
            Ok(assign(pattern.map(Arc::new), |given| &mut given.pattern))
        },
        write: |experiment| all(experiment.pattern.iter().map(|pattern| &pattern.name)),
    },
    Setting {
        key: "worlds",
        placeholder: Some("PATH"),
        help: "Start run k from world k of a .npy or .npz stack, or of a folder of pattern files",
        group: Group::World,
        form: ValueForm::Name,
        read: |text, files| {
            let worlds = unless(&["none"], text, |name| files.worlds(name))?;
            Ok(assign(worlds, |given| &mut given.worlds))
        },
        write: |experiment| all(experiment.worlds.iter().map(|worlds| &worlds.name)),
    },
    Setting {
        key: "at",
        placeholder: Some("X,Y"),
        help: "The top left corner of a pattern's live cells, or of a smaller start [default: centred]",
        group: Group::World,
        form: ValueForm::Plain,
        read: |text, _| {
            let at = unless(&["centred", "centered", "none"], text, numbers::position)?;
            Ok(assign(at, |given| &mut given.at))
        },
        write: |experiment| match experiment.at {
            Some((x, y)) => vec![format!("{x},{y}")],
            None if experiment.start_name().is_none() && experiment.sweep.soups.is_empty() => {
                Vec::new()
            }
            None => all(["centred"]),
        },
    },
    Setting {
        key: "every",
        placeholder: Some("K"),
        help: "Record every Kth generation, or with log:K, K generations in each power of ten [default: 1]",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(every(text)?, |given| &mut given.every)),
        write: |experiment| all([experiment.timeline.every]),
    },
    Setting {
        key: "series",
        placeholder: Some("N"),
        help: "How many runs go into populations.csv: a number, all or auto [default: auto]",
        group: Group::Amount,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(series(text)?, |given| &mut given.series)),
        write: |experiment| match experiment.series {
            Series::Auto => all(["auto"]),
            Series::All => all(["all"]),
            Series::First(runs) => all([runs]),
        },
    },
    Setting {
        key: "confidence",
        placeholder: Some("P"),
        help: "The level of all confidence intervals [default: 0.95]",
        group: Group::Record,
        form: ValueForm::Real,
        read: |text, _| Ok(assign(numbers::confidence(text)?, |given| &mut given.confidence)),
        write: |experiment| all([experiment.confidence.level]),
    },
    Setting {
        key: "interval",
        placeholder: Some("KIND"),
        help: "The kind of confidence interval: auto, which allows for skewed values, t (Student) or z (normal) [default: auto]",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(text.parse()?, |given| &mut given.interval)),
        write: |experiment| all([experiment.confidence.interval]),
    },
    Setting {
        key: "precision",
        placeholder: Some("CELLS"),
        help: "Add runs until each condition's final mean population is known to within ±CELLS",
        group: Group::Record,
        form: ValueForm::Real,
        read: |text, _| {
            Ok(assign(unless(&["none"], text, numbers::positive)?, |given| &mut given.precision))
        },
        write: |experiment| all(experiment.precision),
    },
    Setting {
        key: "burn-in",
        placeholder: Some("GENERATION"),
        help: "Also average density and activity over time, from this generation on",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| {
            let first = unless(&["none"], text, |text| whole(text, 0..=u64::MAX))?;
            Ok(assign(first, |given| &mut given.burn_in))
        },
        write: |experiment| all(experiment.measures.burn_in),
    },
    Setting {
        key: "census",
        placeholder: None,
        help: "Count the objects in each final world",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| Ok(assign(switch(text)?, |given| &mut given.census)),
        write: |experiment| all([experiment.measures.census]),
    },
    Setting {
        key: "measure",
        placeholder: Some("NAME,…"),
        help: Measure::HELP,
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| {
            let measures = list(text, |text| distinct(text.split(','), str::parse))?;
            Ok(assign(measures, |given| &mut given.measures))
        },
        write: |experiment| all(&experiment.measures.named),
    },
    Setting {
        key: "quantiles",
        placeholder: Some("P,…"),
        help: "Also give these quantiles across the runs, such as 5%,50%,95%",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| {
            Ok(assign(list(text, |text| shares(chances(text)?))?, |given| &mut given.quantiles))
        },
        write: |experiment| {
            all(experiment.measures.quantiles.iter().map(|share| format!("{share}%")))
        },
    },
    Setting {
        key: "avalanches",
        placeholder: Some("N"),
        help: "Flip N cells of each settled world, one after the other, and time how long each flip takes to settle. --generations then defaults to 100001, and --every to log",
        group: Group::Record,
        form: ValueForm::Plain,
        read: |text, _| {
            let flips = unless(&["none"], text, |text| whole(text, numbers::AVALANCHES))?;
            Ok(assign(flips.unwrap_or(0), |given| &mut given.avalanches))
        },
        write: |experiment| all(experiment.measures.avalanches),
    },
];

fn seed(text: &str) -> Result<u64> {
    if numbers::is_list(text) {
        refuse!(
            "\"{}\" is a list, and an experiment has one seed; each run gets its own soup from it, so raise the runs instead",
            excerpt(text)
        );
    }
    whole(text, 0..=u64::MAX)
}

/// Reads a list of rules, and the grid of their Golly suffix. The comma in a suffix such as
/// `:T100,50` does not start another rule.
fn rules(text: &str) -> Result<(Vec<Rule>, Option<Grid>)> {
    if text.eq_ignore_ascii_case("all") {
        return Ok((Rule::all().collect(), None));
    }
    let mut items: Vec<String> = Vec::new();
    for item in text.split(',') {
        if item.trim().eq_ignore_ascii_case("all") {
            refuse!("\"all\" cannot be part of a list; give it alone, for all Life-like rules");
        }
        let is_height = item.trim().starts_with(|c: char| c.is_ascii_digit())
            && !item.contains('/')
            && !item.contains(char::is_alphabetic);
        match items.last_mut() {
            Some(rule) if is_height && rule.contains(':') && !rule.contains(',') => {
                *rule += &format!(",{item}")
            }
            _ => items.push(item.into()),
        }
    }
    let typed: Vec<GollyRule> = distinct(items, str::parse)?;
    if typed.iter().any(|rule| rule.grid != typed[0].grid) {
        refuse!(message!(
            "the rules have different grid suffixes; sweep the grid with {} and {}",
            flag("boundary"),
            flag("size")
        ));
    }
    Ok((typed.iter().map(|typed| typed.rule).collect(), typed[0].grid))
}

fn every(text: &str) -> Result<Every> {
    let text = text.to_lowercase();
    match text.split_once(':').map(|(word, count)| (word.trim(), count)) {
        Some(("log", count)) => Ok(Every::Log(whole(count, numbers::PER_DECADE)? as u32)),
        _ if text == "log" => Ok(Every::Log(10)),
        _ if text.starts_with(char::is_alphabetic) => {
            refuse!("\"{}\" is not a number of generations, log or log:K", excerpt(&text))
        }
        _ => Ok(Every::Step(whole(&text, numbers::GENERATIONS)? as u32)),
    }
}

fn series(text: &str) -> Result<Series> {
    Ok(match text.to_lowercase().as_str() {
        "auto" => Series::Auto,
        "all" => Series::All,
        word if word.starts_with(char::is_alphabetic) => {
            refuse!("\"{}\" is not a number of runs, all or auto", excerpt(text))
        }
        _ => Series::First(whole(text, 0..=limits::RUNS)?),
    })
}

pub(crate) fn switch(text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" => Ok(true),
        "false" | "off" | "no" => Ok(false),
        _ => refuse!("\"{}\" is neither true nor false", excerpt(text)),
    }
}

pub(super) fn shares(chances: Vec<f64>) -> Result<Vec<Share>> {
    if chances.len() > limits::QUANTILES {
        refuse!(
            "{} quantiles are past the limit of {}; give fewer",
            chances.len(),
            limits::QUANTILES
        );
    }
    numbers::unrepeated(chances.into_iter().map(Share::new))
}
