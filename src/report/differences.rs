//! How the conditions of a report differ from its first.

use soupstat_message::{ErrorKind, Result, Stop};
use soupstat_stats::Progress;

use super::estimates::{Cell, ListedRow, Listing, name_of};
use super::text::sentence;
use crate::analysis::{Compare, Comparison, Study};

/// More differences than this are easier to read as a table.
const MAX_SENTENCES: usize = 3;

#[derive(Default)]
pub(super) struct Differences {
    pub(super) table: Option<Listing>,
    /// The notes on that table.
    pub(super) notes: Vec<String>,
    /// Few differences are told in words instead, with their notes, and stand among the findings.
    pub(super) sentences: Vec<String>,
}

impl Differences {
    /// Compares the conditions that the report lists.
    pub(super) fn of(study: &Study, shown: &[usize], stop: &dyn Stop) -> Result<Option<Self>> {
        let &[baseline, _, ..] = shown else { return Ok(None) };
        let others: Vec<_> = shown[1..].iter().map(usize::to_string).collect();
        let compare = Compare::suiting(study.experiment(baseline)).baseline(baseline);
        let compare = compare.set("condition", &others.join(","))?;
        let mut found = Self::default();
        match compare.of_study(study, stop, Progress::hidden()) {
            Ok(comparison) => {
                let notes = comparison.notes.messages().iter().map(sentence).collect();
                match comparison.sentences() {
                    few if few.len() <= MAX_SENTENCES => {
                        found.sentences = [few.into(), notes].concat()
                    }
                    _ => {
                        (found.table, found.notes) =
                            (Some(listing(study, baseline, &comparison)), notes)
                    }
                }
            }
            Err(error) if error.kind() == ErrorKind::Input => {
                found.sentences.push(format!("There is no comparison: {error}."));
            }
            Err(error) => return Err(error),
        }
        // The report's reader has not seen the names of the tables' columns.
        for sentence in &mut found.sentences {
            *sentence = sentence
                .replace("mean final_population", "mean population")
                .replace("mean settled_at", "mean lifespan");
        }
        Ok(Some(found))
    }
}

fn listing(study: &Study, baseline: usize, comparison: &Comparison) -> Listing {
    let table = comparison.table();
    let listed_row = |row: usize| {
        let value = |column| table.number(column, row);
        let (condition, ends) =
            (value("condition")? as usize, value("ci_low").zip(value("ci_high")));
        let verdict = match ends {
            Some((low, _)) if low > 0.0 => "higher",
            Some((_, high)) if high < 0.0 => "lower",
            Some(_) => "cannot tell",
            None => "no interval",
        };
        let pairing = if value("paired") == Some(1.0) { "paired" } else { "unpaired" };
        let cells =
            vec![Cell::mean(value("difference")?, ends), Cell::text(verdict), Cell::text(pairing)];
        Some(ListedRow { condition, name: name_of(study, condition), cells })
    };
    let experiment = study.experiment(baseline);
    let subject = if experiment.until_settled { "lifespan" } else { "final population" };
    let has_pairs = (0..table.len()).any(|row| table.number("paired", row) == Some(1.0));
    let pairs = if has_pairs { " Paired runs start from the same worlds." } else { "" };
    Listing {
        lead: format!(
            "Each row is a condition's mean {subject} minus that of condition {baseline} ({}), with the {} of that difference. If the interval holds 0, these runs cannot tell which is higher. Each interval holds by itself, so among many rows a few may miss by chance.{pairs}",
            name_of(study, baseline),
            experiment.interval_name()
        ),
        headings: vec!["difference", "verdict", "runs"],
        rows: (0..table.len()).filter_map(listed_row).collect(),
    }
}
