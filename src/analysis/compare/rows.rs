//! The rows of a comparison, and how they were made.

use soupstat_message::{Message, Result, flag, grouped, message, refuse};
use soupstat_stats::{Confidence, Estimate, RESAMPLES, estimate};

use crate::analysis::difference::Difference;
use crate::analysis::method::Method;
use crate::analysis::study::Study;

/// The most notes on how runs were used. Among many conditions, each can have its own.
const MOST_NOTES: usize = 12;

/// One condition minus the baseline, at one generation or for one column of `runs.csv`.
pub(super) struct Row {
    pub(super) condition: usize,
    pub(super) generation: Option<u64>,
    pub(super) difference: Estimate,
    pub(super) is_paired: bool,
    pub(super) runs: u64,
    pub(super) baseline_runs: u64,
}

impl Row {
    /// The ends of the difference's interval, which are NaN if there is none.
    pub(super) fn ends(&self) -> (f64, f64) {
        estimate::ends(self.difference)
    }
}

/// The rows of a comparison, and how they were made.
pub(super) struct Rows {
    pub(super) rows: Vec<Row>,
    pub(super) baseline: usize,
    /// The column or the variable that is compared.
    pub(super) y: String,
    /// The confidence that was asked for. With `is_simultaneous`, each row has a higher level.
    pub(super) confidence: Confidence,
    pub(super) is_simultaneous: bool,
    pub(super) notes: Vec<Message>,
    /// Whether there were more than [`MOST_NOTES`].
    pub(super) has_more_notes: bool,
}

impl Rows {
    /// The method for each of `rows` rows. Bonferroni's makes them hold together, by giving each an
    /// equal share of the chance to miss.
    pub(super) fn method(&self, rows: usize) -> Result<Method> {
        let mut method = Method { confidence: self.confidence, is_simultaneous: false };
        method.check_level()?;
        if self.is_simultaneous && rows > 1 {
            method.confidence.level = 1.0 - (1.0 - self.confidence.level) / rows as f64;
            if method.check_level().is_err() {
                refuse!(message!(
                    "{} resamples are too few for {} intervals that hold together; compare fewer conditions or generations, or give {}",
                    RESAMPLES,
                    grouped(rows as u64),
                    flag("interval").set_to("t")
                ));
            }
        }
        Ok(method)
    }

    /// Adds a condition's rows. `generations` is empty for a column of `runs.csv`.
    pub(super) fn add(
        &mut self,
        study: &Study,
        condition: usize,
        found: Difference,
        generations: &[u64],
    ) -> Result<()> {
        let Difference { means, is_paired, runs, baseline_runs, notes } = found;
        for (condition, runs) in [(self.baseline, baseline_runs), (condition, runs)] {
            if runs < 2 {
                return Err(study.too_few_runs(condition, runs));
            }
        }
        for (index, difference) in means.into_iter().enumerate() {
            let generation = generations.get(index).copied();
            self.rows.push(Row {
                condition,
                generation,
                difference,
                is_paired,
                runs,
                baseline_runs,
            });
        }
        for note in notes {
            if self.notes.contains(&note) {
                continue;
            } else if self.notes.len() < MOST_NOTES {
                self.notes.push(note);
            } else {
                self.has_more_notes = true;
            }
        }
        Ok(())
    }
}
