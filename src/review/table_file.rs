//! CSV files that a user names, for the table of a comparison or of a chart.

use std::path::Path;

use soupstat_message::{Result, refuse};

use crate::analysis::{COMPARISON_HEADER, may_follow_comparison_header};
use crate::folder::Contents;
use crate::plot;
use crate::results::rows;
use crate::system::disk::{self, Draft};

pub(super) const COMPARISON: TableFile = TableFile {
    earlier: "an earlier comparison",
    headers: &[COMPARISON_HEADER],
    may_follow: may_follow_comparison_header,
};

pub(super) const CHART: TableFile = TableFile {
    earlier: "the table of an earlier chart",
    headers: &plot::table::HEADERS,
    may_follow: plot::table::may_follow_header,
};

/// A kind of table. A file of this kind may replace only an earlier one. A CSV has no room for a
/// signature, so that one is known by its header.
pub(super) struct TableFile {
    /// What errors call an earlier file of this kind.
    earlier: &'static str,
    /// The columns with which a header can start.
    headers: &'static [&'static str],
    /// Whether a column may follow those. Any other column was added by the user.
    may_follow: fn(&str) -> bool,
}

impl TableFile {
    /// Fails unless such a table may be written to this file.
    pub(super) fn check(&self, file: &Path) -> Result<()> {
        if !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
            refuse!("{} would hold a table; end its name in .csv", file.display());
        }
        // A table that is missing from a results folder keeps its name, since a job may restore it.
        let folder = file.parent().unwrap_or(Path::new(""));
        disk::check_dir(folder)?;
        if let Ok(Some(contents)) = Contents::read(&disk::real_folder(folder)) {
            let tables = rows::headers(&contents.manifest.experiment);
            if tables.iter().any(|(name, _)| file.ends_with(name.file_name())) {
                refuse!(
                    "{} is one of the folder's own tables; choose another name",
                    file.display()
                );
            }
        }
        let is_replaceable = match file.metadata() {
            Err(_) => true,
            Ok(found) if !found.is_file() => false,
            Ok(_) => disk::head(file)?.is_none_or(|head| head.is_empty() || self.starts(&head)),
        };
        if !is_replaceable {
            refuse!(
                "{} is not {}, so it is not replaced; move it, or choose another place",
                file.display(),
                self.earlier
            );
        }
        Ok(())
    }

    /// Whether a file's first bytes start with a header of this kind.
    fn starts(&self, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        let Some((line, _)) = text.split_once('\n') else { return false };
        self.headers.iter().filter_map(|header| line.strip_prefix(header)).any(|rest| {
            let mut names = rest.split(',');
            names.next() == Some("") && names.all(self.may_follow)
        })
    }

    pub(super) fn write(&self, file: &Path, text: &[u8]) -> Result<()> {
        self.check(file)?;
        file.parent().map(disk::create_dir).transpose()?;
        Draft::new(file)?.finish_with(text)
    }
}
