//! Finished runs that cannot go into the tables yet, since an earlier run is not finished.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use soupstat_message::{Result, Stop};

use super::inheritance::Inheritance;
use super::{layout, state_file};
use crate::measure::{Encoder, Tally};
use crate::results::Part;
use crate::rows::{CsvLines, CsvRows, Rows};
use crate::table::{Renumbering, TableName};

/// A part as `ahead.bin` stores it. The file's body is a sequence of these, in postcard.
#[derive(Serialize, Deserialize)]
struct SavedPart {
    condition: usize,
    runs: Range<u64>,
    series_runs: u64,
    tally: Vec<u8>,
    /// Each table's name and rows.
    rows: Vec<(String, Vec<CsvLines>)>,
}

impl SavedPart {
    /// The part under its condition's new number, unless it has rows in files that keep the old one.
    fn renumbered(mut self, to: usize) -> Option<Self> {
        let from = self.condition;
        for lines in self.rows.iter_mut().flat_map(|(_, lines)| lines).filter(|_| from != to) {
            let CsvLines::InMemory(text) = lines else { return None };
            Renumbering { from, to }.apply(&std::mem::take(text), text);
        }
        Some(Self { condition: to, ..self })
    }
}

/// The file `ahead.bin`. Each part in it is valid by itself, so the file need not be saved at the
/// same moment as the tables.
pub(crate) struct Ahead {
    path: PathBuf,
    heading: String,
    /// The saved parts of the conditions that the job has not reached yet.
    unclaimed: Vec<SavedPart>,
}

impl Ahead {
    /// Reads the parts that the job inherits. A file that is missing or damaged gives none.
    pub(crate) fn read(folder: &Path, inheritance: &Inheritance) -> Self {
        let (path, mut unclaimed) = (layout::ahead_file(folder), Vec::new());
        if let Some((origin, bytes)) = inheritance.read(&path, "ahead", "") {
            let mut rest = &bytes[..];
            while let Ok((part, more)) = postcard::take_from_bytes::<SavedPart>(rest) {
                let number = inheritance.new_number(origin, part.condition);
                unclaimed.extend(number.and_then(|number| part.renumbered(number)));
                rest = more;
            }
        }
        Self { path, heading: inheritance.heading("ahead", ""), unclaimed }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.unclaimed.is_empty()
    }

    /// Takes out the parts of a condition, and drops the parts of earlier conditions.
    pub(crate) fn claim(&mut self, condition: usize, empty: &Tally) -> Vec<Part> {
        let restore = |saved: SavedPart| {
            let mut rows = CsvRows::default();
            for (name, lines) in saved.rows {
                rows.0.insert(TableName::OF_RUNS.into_iter().find(|table| table.0 == name)?, lines);
            }
            let tally = empty.clone().decode(&saved.tally)?;
            Some(Part {
                condition,
                runs: saved.runs,
                tally,
                rows: Rows::Csv(rows),
                series_runs: saved.series_runs,
            })
        };
        let due = self.unclaimed.extract_if(.., |saved| saved.condition <= condition);
        due.filter(|saved| saved.condition == condition).filter_map(restore).collect()
    }

    /// Rewrites the file with `parts` and the parts that are still unclaimed.
    pub(crate) fn save(&self, parts: &[&Part], stop: &dyn Stop) -> Result<()> {
        if parts.is_empty() && self.unclaimed.is_empty() {
            return crate::system::disk::remove(&self.path);
        }
        state_file::write_pieces(&self.path, &self.heading, &|put| {
            // A part may be large, so the fields of its `SavedPart` are written without a copy.
            for Part { condition, runs, tally, rows, series_runs } in parts {
                let head = |length| state_file::encoded(&(condition, runs, series_runs, length));
                tally.encode_after(&head, stop, put)?;
                let rows = rows.as_csv().0.iter().map(|(name, lines)| (name.0, lines));
                let mut encoder = Encoder::new(stop, put);
                encoder.add(&rows.collect::<Vec<_>>())?;
                encoder.finish()?;
            }
            let mut encoder = Encoder::new(stop, put);
            self.unclaimed.iter().try_for_each(|part| encoder.add(part))?;
            encoder.finish()
        })
    }
}
