//! What is measured of the runs. Each measure is one file. Only avalanches also need code in the
//! job and the results, since their rows are written while a run is under way.

mod accumulator;
mod avalanches;
mod burn_in;
mod census;
mod encoder;
mod fates;
mod in_words;
mod longest_lived;
mod measurement;
mod named;
mod over_time;
mod population;
mod quantiles;
mod run_column;
mod selection;
mod settling;
mod summary;
mod tally;

pub(crate) use self::avalanches::avalanche_columns;
pub(crate) use self::burn_in::BurnInSums;
pub use self::census::ObjectSummary;
pub(crate) use self::census::{CensusSums, FirstRun, KindSums};
pub(crate) use self::encoder::{Encoder, Put};
pub(crate) use self::fates::Fates;
pub(crate) use self::longest_lived::Lifespan;
pub(crate) use self::measurement::{Context, Variety};
pub use self::named::Measure;
pub(crate) use self::population::PopulationSums;
pub(crate) use self::run_column::RunColumn;
pub(crate) use self::selection::Selection;
pub(crate) use self::settling::SettlingSums;
pub use self::summary::{GenerationSummary, Summary};
pub(crate) use self::tally::{Scratch, Tally};
