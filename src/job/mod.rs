//! Carries an experiment out on threads, with the results going to memory or to a folder.
//!
//! A `Job` checks its options and turns them into a `Work`. The `runner` keeps a `queue` for each
//! combination of settings (condition) in progress, and gives ranges of runs (units) from the
//! queues to `worker`s. The batches of finished runs that come back (parts) go to a `sink`, which
//! stores them. Before a job writes to a folder, `admission` decides what can be reused there.
//! If the folder holds a smaller experiment, `losses` and `growth` help it.

mod admission;
mod chain_trial;
mod closing;
mod estimate;
mod folder_sink;
mod forecast;
mod growth;
mod hardware;
mod losses;
mod merge;
mod merge_sink;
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

pub(crate) use self::closing::closing_lines;
pub use self::forecast::Forecast;
#[cfg(feature = "cli")]
pub(crate) use self::growth::Outlook;
#[cfg(feature = "python")]
pub(crate) use self::merge::GivenShard;
pub use self::options::Job;
pub use self::progress::Progress;
pub use self::report::{FinalPopulation, Report};
#[cfg(feature = "cli")]
pub(crate) use self::to_folder::FolderStatus;
