//! Means across runs, as the lines after a job give them.

use soupstat_message::{grouped, percent, plain, rounded};

use super::measurement::{Context, Variety};

impl Context {
    /// Writes a mean of `runs` runs, as in `312.05 (289.03 to 335.07)`. `before_ends` may name the
    /// interval. If the runs all agree, this says how common an exception could still be.
    pub(crate) fn mean_in_words(
        &self,
        runs: u64,
        (mean, interval): (f64, Option<(f64, f64)>),
        before_ends: &str,
    ) -> String {
        if let (mean, Some([low, high])) = rounded(mean, interval) {
            return format!("{mean} ({before_ends}{low} to {high})");
        }
        let value = plain(mean);
        let others = match self.variety {
            Variety::Soups if runs > 1 => "soups",
            Variety::Other if runs > 1 => "possible runs",
            _ => return value,
        };
        let (_, share) = self.confidence.share_interval(0, runs);
        format!(
            "all {} runs gave {value}; up to {} of all {others} could give something else",
            grouped(runs),
            percent(share, share)
        )
    }
}
