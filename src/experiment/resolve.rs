//! Turns settings into an experiment: defaults, precedence, and what does not go together.

use std::cmp::Ordering;
use std::fmt::Display;

use super::numbers::{self, chances, distinct, whole};
use super::{Experiment, ExperimentBuilder, Series};
use crate::error::{Result, refuse};
use crate::life::{Boundary, GollyRule, Grid, Rule, Size, Timeline};
use crate::limits;
use crate::stats::{Confidence, Interval};
use crate::text::{excerpt, grouped};

const DEFAULT_SIZE: Size = Size { width: 100, height: 100 };
const DEFAULT_DENSITY: f64 = 0.5;

/// A parser that also takes a word for "no value".
fn unless<T>(
    word: &str,
    parse: impl FnOnce(&str) -> Result<T>,
) -> impl FnOnce(&str) -> Result<Option<T>> {
    move |text| (!text.eq_ignore_ascii_case(word)).then(|| parse(text)).transpose()
}

/// A drawn seed is left at 0.
pub(super) fn experiment(settings: &ExperimentBuilder) -> Result<Experiment> {
    let (rules, suffix) = settings.get("rule", rules)?.unzip();
    let pattern = settings.pattern.clone();
    let own_rule = pattern.as_ref().and_then(|pattern| pattern.rule);
    let (boundaries, sizes) =
        grid(settings, suffix.flatten(), own_rule.and_then(|rule| rule.grid))?;
    let seed = settings.get("seed", unless("random", |text| whole(text, 0..=u64::MAX)))?;
    let mut experiment = Experiment {
        runs: 0,
        timeline: timeline(settings)?,
        seed: seed.map_or(1, Option::unwrap_or_default),
        seed_is_drawn: seed == Some(None),
        rules: rules.unwrap_or(vec![own_rule.map_or(Rule::LIFE, |own| own.rule)]),
        boundaries,
        sizes,
        densities: settings.get("density", chances)?.unwrap_or(vec![DEFAULT_DENSITY]),
        synchronies: settings.get("synchrony", chances)?.unwrap_or(vec![1.0]),
        noises: settings.get("noise", chances)?.unwrap_or(vec![0.0]),
        pattern,
        at: None,
        series: settings.get("series", series)?.unwrap_or(Series::Auto),
        confidence: Confidence {
            level: settings.get("confidence", numbers::confidence)?.unwrap_or(0.95),
            interval: settings.get("interval", str::parse)?.unwrap_or(Interval::Student),
        },
        precision: settings.get("precision", unless("none", numbers::positive))?.flatten(),
        census: settings.get("census", switch)?.unwrap_or(false),
    };
    let has_random_steps = experiment.synchronies != [1.0] || experiment.noises != [0.0];
    experiment.runs =
        settings.get("runs", |text| whole(text, 1..=limits::RUNS))?.unwrap_or(match experiment {
            Experiment { pattern: Some(_), .. } if !has_random_steps => 1,
            Experiment { precision: Some(_), .. } => 1_000_000,
            _ => 20,
        });

    let conditions = experiment.shape().iter().fold(1u64, |all, &n| all.saturating_mul(n as u64));
    if conditions > limits::CONDITIONS as u64 {
        let limit = grouped(limits::CONDITIONS as u64);
        refuse!(
            "the lists give {} conditions, past the limit of {limit}; shorten one",
            grouped(conditions)
        );
    }
    if experiment.boundaries.contains(&Boundary::Plane) {
        experiment.rules.iter().try_for_each(|&rule| Grid::PLANE.admit(rule))?;
        if has_random_steps {
            refuse!(
                "noise and a synchrony below 1 cannot run on the plane; give a --size, with --boundary dead or torus"
            );
        }
    }
    place_pattern(settings, &mut experiment)?;
    Ok(experiment)
}

fn timeline(settings: &ExperimentBuilder) -> Result<Timeline> {
    let count = |text: &str| whole(text, 1..=limits::GENERATIONS.into()).map(|count| count as u32);
    let last = settings.get("generations", count)?.unwrap_or(2001) - 1;
    let burn_in = |text: &str| match whole(text, 0..=u64::MAX)? {
        first if first <= last.into() => Ok(first as u32),
        first => refuse!(
            "{first} lies past the last generation, {last}; lower it, or raise --generations"
        ),
    };
    Ok(Timeline {
        last,
        every: settings.get("every", count)?.unwrap_or(1),
        burn_in: settings.get("burn-in", unless("none", burn_in))?.flatten(),
    })
}

/// A list of rules, and the grid of their Golly suffix.
fn rules(text: &str) -> Result<(Vec<Rule>, Option<Grid>)> {
    if text.eq_ignore_ascii_case("all") {
        return Ok((Rule::all().collect(), None));
    }
    let mut items: Vec<String> = Vec::new();
    for item in text.split(',') {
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
        refuse!(
            "the rules have different grid suffixes; sweep the grid with --boundary and --size"
        );
    }
    Ok((typed.iter().map(|typed| typed.rule).collect(), typed[0].grid))
}

/// The boundaries and sizes, from their own settings, a rule's suffix, or the pattern's file.
fn grid(
    settings: &ExperimentBuilder,
    suffix: Option<Grid>,
    own: Option<Grid>,
) -> Result<(Vec<Boundary>, Vec<Size>)> {
    let boundaries = settings.get("boundary", |text| distinct(text.split(','), str::parse))?;
    let sizes = settings.get("size", |text| numbers::series(text, numbers::size))?;
    let boundaries =
        prevailing(settings, "boundary", boundaries, suffix.map(|grid| grid.boundary))?;
    let sizes = prevailing(settings, "size", sizes, suffix.map(|grid| grid.size))?;
    let sizes = sizes.or(own.map(|grid| vec![grid.size]));
    let unsaid = if settings.pattern.is_some() && sizes.is_none() {
        Boundary::Plane
    } else {
        Boundary::Dead
    };
    let boundaries = boundaries.unwrap_or(vec![own.map_or(unsaid, |grid| grid.boundary)]);
    let unsaid =
        settings.pattern.as_ref().filter(|_| boundaries == [Boundary::Plane]).map(|p| p.size);
    Ok((boundaries, sizes.unwrap_or(vec![unsaid.unwrap_or(DEFAULT_SIZE)])))
}

fn prevailing<T: PartialEq + Display>(
    settings: &ExperimentBuilder,
    key: &str,
    values: Option<Vec<T>>,
    from_suffix: Option<T>,
) -> Result<Option<Vec<T>>> {
    let Some(from_suffix) = from_suffix.map(|value| vec![value]) else { return Ok(values) };
    match settings.rank(key).cmp(&settings.rank("rule")) {
        Ordering::Less => Ok(Some(from_suffix)),
        Ordering::Equal if values.as_ref() != Some(&from_suffix) => {
            refuse!(
                "the rule's suffix makes the {key} {}, but --{key} says otherwise; leave one out",
                from_suffix[0]
            )
        }
        _ => Ok(values),
    }
}

fn place_pattern(settings: &ExperimentBuilder, experiment: &mut Experiment) -> Result<()> {
    let centred = |text: &str| {
        ["centred", "centered", "none"].iter().any(|word| text.eq_ignore_ascii_case(word))
    };
    let at =
        settings.get("at", |text| (!centred(text)).then(|| numbers::position(text)).transpose())?;
    let Some(pattern) = &experiment.pattern else {
        if at.flatten().is_some() && settings.rank("at") >= settings.rank("pattern") {
            refuse!("--at places a pattern, but there is none; name one, or leave --at out");
        }
        return Ok(());
    };
    if experiment.densities != [DEFAULT_DENSITY]
        && settings.rank("density") >= settings.rank("pattern")
    {
        refuse!(
            "a pattern takes the place of the soup, so --density would do nothing; leave one out"
        );
    }
    experiment.densities = vec![DEFAULT_DENSITY];
    let boundary = experiment
        .boundaries
        .iter()
        .copied()
        .find(|&b| b != Boundary::Plane)
        .unwrap_or(Boundary::Plane);
    let grids = || experiment.sizes.iter().map(|&size| Grid { boundary, size });
    let from_file = || {
        grids()
            .next()
            .filter(|_| experiment.sizes.len() == 1)
            .and_then(|grid| pattern.position_in(grid))
    };
    experiment.at = at.unwrap_or_else(from_file);
    grids().try_for_each(|grid| pattern.fit(grid, experiment.at).map(drop))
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

fn switch(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "true" | "on" | "yes" => Ok(true),
        "false" | "off" | "no" => Ok(false),
        _ => refuse!("\"{}\" is neither true nor false", excerpt(text)),
    }
}
