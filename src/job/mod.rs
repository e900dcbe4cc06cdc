//! Carries an experiment out: on threads, into memory or a folder, from the start or from where
//! it was.

mod admission;
mod chain_trial;
mod estimate;
mod folder_sink;
mod forecast;
mod merge;
mod options;
mod place;
mod progress;
mod queue;
mod report;
mod runner;
mod sink;
mod stop;
mod to_folder;
mod to_memory;
mod unit;
mod work;
mod worker;

pub use self::forecast::Forecast;
pub use self::options::Job;
pub use self::progress::Progress;
pub use self::report::{FinalPopulation, Report};
#[cfg(feature = "cli")]
pub(crate) use self::to_folder::FolderStatus;
