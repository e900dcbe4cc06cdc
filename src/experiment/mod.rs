//! What to run: flags, experiment files and pattern files become one validated value.

mod amend;
mod builder;
mod commands;
mod decimal;
mod definition;
mod description;
mod file;
mod given;
pub(crate) mod keys;
mod matching;
mod multiplying;
mod named_files;
mod naming;
mod number_list;
pub(crate) mod numbers;
mod plain_words;
mod recording_advice;
mod resolve;
mod setters;
mod settings;
mod shard;
mod shortest;
mod start;
mod suggester;
mod sweep;
mod worlds;

pub use self::builder::ExperimentBuilder;
pub(crate) use self::commands::Commands;
#[cfg(feature = "web")]
pub(crate) use self::commands::Pairs;
pub use self::definition::Experiment;
pub(crate) use self::definition::{
    AUTO_SERIES_ROWS, PRECISION_STEP, Series, check_condition_number,
};
pub(crate) use self::file::{EXPERIMENT_FILE, FORMAT, check_format};
pub(crate) use self::named_files::Files;
#[cfg(feature = "web")]
pub(crate) use self::named_files::NoFiles;
pub(crate) use self::number_list::NumberList;
#[cfg(feature = "web")]
pub(crate) use self::plain_words::RULE_NAMES;
pub(crate) use self::recording_advice::fewer_recorded;
pub(crate) use self::settings::{Group, SETTINGS, Setting, switch};
pub use self::shard::Shard;
pub(crate) use self::suggester::Suggester;
pub(crate) use self::sweep::{SWEPT, Swept};
pub use self::worlds::Worlds;
pub(crate) use self::worlds::rows_within;
