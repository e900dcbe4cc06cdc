//! The flags of an experiment, generated from the library's table of settings. Clap only collects
//! their text, and the table parses it.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::console::{Failure, Outcome};
use crate::experiment::{Group, SETTINGS, Setting};
use crate::{Experiment, ExperimentBuilder, Pattern};

/// The key and text of each setting that was given as a flag. With `ONLY_WORLD`, only the settings
/// that describe one world are offered, as `show` and `export` need.
pub(crate) struct SettingFlags<const ONLY_WORLD: bool>(Vec<(&'static str, String)>);

pub(crate) type ExperimentFlags = SettingFlags<false>;
pub(crate) type WorldFlags = SettingFlags<true>;

/// Applies one setting to `builder`. The pattern `-` is read from standard input.
pub(crate) fn set(
    builder: ExperimentBuilder,
    key: &str,
    value: &str,
) -> Outcome<ExperimentBuilder> {
    if (key, value) != ("pattern", "-") {
        return Ok(builder.set(key, value)?);
    }
    match Pattern::read(std::io::stdin()) {
        Ok(pattern) => Ok(builder.pattern(pattern)),
        Err(error) => Err(Failure::Input(format!("standard input: {error}"))),
    }
}

impl<const ONLY_WORLD: bool> SettingFlags<ONLY_WORLD> {
    fn settings() -> impl Iterator<Item = &'static Setting> {
        SETTINGS.iter().filter(|setting| !ONLY_WORLD || setting.group == Group::World)
    }

    pub(crate) fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (*key, value.as_str()))
    }

    /// Applies the flags to `builder`, overriding its values.
    pub(crate) fn over(&self, builder: ExperimentBuilder) -> Outcome<ExperimentBuilder> {
        self.given().try_fold(builder, |builder, (key, value)| set(builder, key, value))
    }

    /// Reads an experiment file or a results folder, if one is given, and applies the flags to it.
    pub(crate) fn over_file(&self, file: Option<PathBuf>) -> Outcome<ExperimentBuilder> {
        self.over(file.map_or(Ok(Experiment::builder()), ExperimentBuilder::from_file_or_folder)?)
    }
}

fn flag(setting: &Setting) -> Arg {
    let heading = match setting.key {
        "runs" | "generations" | "until-settled" | "size" | "density" | "seed" => "The experiment",
        _ if setting.group == Group::World => "The world and its start",
        _ => "What is measured",
    };
    let flag = Arg::new(setting.key).long(setting.key).help(setting.help).help_heading(heading);
    match setting.placeholder {
        Some("X,Y") => flag.value_name("X,Y").allow_hyphen_values(true),
        Some(placeholder) => flag.value_name(placeholder).allow_negative_numbers(true),
        None => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
    }
}

impl<const ONLY_WORLD: bool> Args for SettingFlags<ONLY_WORLD> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::settings().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ONLY_WORLD: bool> FromArgMatches for SettingFlags<ONLY_WORLD> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &Setting| {
            Some((setting.key, matches.get_one::<String>(setting.key)?.clone()))
        };
        Ok(Self(Self::settings().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
