//! Progress on standard error: a bar in a terminal, plain lines in a log, nothing for quick work.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use soupstat_message::{Result, time_left};

use super::console::tell;
use super::options::threads_or_granted;
use crate::Progress;
use crate::review::in_own_pool;

/// How long a job runs before a terminal shows the bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
/// How many positions the bar has.
const BAR_STEPS: u64 = 1000;
/// How long a job runs before a log gets its first line. The gaps between lines then double, up to
/// `MAX_LINE_GAP`.
const FIRST_LINE: Duration = Duration::from_secs(2);
const MAX_LINE_GAP: Duration = Duration::from_secs(60);

/// Displays a job's progress. Dropping the meter clears its bar.
pub(crate) struct Meter {
    start: Instant,
    /// The time after `start` at which the next update is shown.
    due: Duration,
    is_terminal: bool,
    /// The bar, once it is shown.
    bar: Option<ProgressBar>,
}

impl Meter {
    pub(crate) fn new() -> Self {
        let is_terminal = io::stderr().is_terminal()
            && std::env::var("TERM").is_ok_and(|term| term != "dumb") | cfg!(windows);
        Self {
            start: Instant::now(),
            due: if is_terminal { BAR_DELAY } else { FIRST_LINE },
            is_terminal,
            bar: None,
        }
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        self.show_if_due(|elapsed| progress.describe(elapsed));
    }

    /// Shows the progress of work that is not counted in runs, as a share from 0 to 1.
    fn show_share(&mut self, share: f64) {
        self.show_if_due(|elapsed| (share, describe_share(share, elapsed)));
    }

    fn show_if_due(&mut self, describe: impl FnOnce(Duration) -> (f64, String)) {
        let elapsed = self.start.elapsed();
        if elapsed < self.due {
            return;
        }
        let (share, text) = describe(elapsed);
        if self.is_terminal {
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.update(|state| state.set_pos((share * BAR_STEPS as f64) as u64));
            bar.set_message(text);
            self.due = elapsed + Duration::from_millis(100);
        } else {
            tell(text);
            self.due = elapsed + elapsed.min(MAX_LINE_GAP);
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style)
}

/// Runs an analysis on the threads that the command may use, and shows its progress.
pub(crate) fn analyse<T: Send>(
    mut work: impl FnMut(soupstat_stats::Progress) -> Result<T> + Send,
) -> Result<T> {
    let meter = Mutex::new(Meter::new());
    let show = |share| meter.lock().unwrap_or_else(PoisonError::into_inner).show_share(share);
    in_own_pool(threads_or_granted(None), || work(soupstat_stats::Progress::new(&show)))
}

/// Returns a line such as `25% analysed, about 30 s left`.
pub(crate) fn describe_share(share: f64, elapsed: Duration) -> String {
    let left = time_left(elapsed.as_secs_f64() * (1.0 - share) / share);
    format!("{:.0}% analysed{left}", 100.0 * share)
}
