//! Progress on standard error: a bar in a terminal, plain lines in a log, nothing for quick work.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use soupstat_base::words::grouped;

use super::console::{duration, tell};
use crate::Progress;

/// How long a job runs before a terminal shows the bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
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
        let elapsed = self.start.elapsed();
        if elapsed < self.due {
            return;
        }
        let (share, text) = describe(progress, elapsed);
        if self.is_terminal {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:20} {msg}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar());
                ProgressBar::new(1000).with_style(style)
            });
            bar.set_position((1000.0 * share) as u64);
            bar.set_message(text);
            self.due = elapsed + Duration::from_millis(100);
        } else {
            tell(text);
            self.due = elapsed + elapsed.min(MAX_LINE_GAP);
        }
    }
}

/// Returns the share of the runs that is done, from 0 to 1, and a line such as `5 of 20 runs (25%),
/// about 30 s left`. Reused runs do not count towards the speed.
pub(crate) fn describe(progress: Progress, elapsed: Duration) -> (f64, String) {
    let (done, all) =
        (progress.runs_done as f64 + progress.runs_under_way, progress.runs_expected.max(1) as f64);
    let left = elapsed.as_secs_f64() * (all - done).max(0.0) / (done - progress.runs_reused as f64);
    let left = Duration::try_from_secs_f64(left)
        .map_or(String::new(), |left| format!(", about {} left", duration(left)));
    let share = (done / all).min(1.0);
    let text = format!(
        "{} of {} runs ({:.0}%){left}",
        grouped(progress.runs_done),
        grouped(progress.runs_expected),
        100.0 * share
    );
    (share, text)
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
