//! The flags that say how a job is carried out, and the parsers that several commands share.

use std::time::Duration;

use clap::Args;

use crate::experiment::numbers;
use crate::limits;

pub(crate) fn whole(text: &str) -> crate::Result<u64> {
    numbers::whole(text, 0..=u64::MAX)
}

pub(crate) fn positive(text: &str) -> crate::Result<u64> {
    numbers::whole(text, 1..=limits::GENERATIONS.into())
}

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give seconds from 0 to 86400, like 0.5".into())
}

#[derive(Args)]
#[command(next_help_heading = "How it is carried out", about = None, long_about = None)]
pub(crate) struct JobFlags {
    /// How many threads simulate [default: all, or those that Slurm grants]
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    threads: Option<u64>,
    /// Draw no charts
    #[arg(long)]
    pub(crate) no_plot: bool,
    /// Print only notes and errors
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// Overwrite a folder that holds another experiment, or more runs or series than are asked for
    #[arg(long)]
    pub(crate) force: bool,
    /// Let the folder take a larger experiment than it holds, such as more densities or generations
    #[arg(long)]
    pub(crate) grow: bool,
    /// For `submit`'s script: exit with 75 after a stop, if new work was saved
    #[arg(long, hide = true)]
    pub(crate) tell_if_saved: bool,
}

impl JobFlags {
    pub(crate) fn apply<'a>(&self, job: crate::Job<'a>) -> crate::Job<'a> {
        let job = job.charts(!self.no_plot).force(self.force).grow(self.grow);
        match threads_or_granted(self.threads) {
            Some(threads) => job.threads(threads),
            None => job,
        }
    }
}

/// The number of threads: `asked` if given, or else the CPUs that Slurm grants. `None` means all
/// CPUs. Slurm may count the CPUs of a whole job step, so its number is capped at those that this
/// process may use.
pub(crate) fn threads_or_granted(asked: Option<u64>) -> Option<usize> {
    let granted = |name| std::env::var(name).ok()?.parse().ok().filter(|&cpus: &usize| cpus > 0);
    let granted = granted("SLURM_CPUS_PER_TASK").or_else(|| granted("SLURM_CPUS_ON_NODE"));
    let usable = || std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    asked.map(|threads| threads as usize).or(granted.map(|cpus| cpus.min(usable())))
}
