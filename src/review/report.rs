//! Makes the report of results folders, and saves it.

use std::path::Path;

use soupstat_message::{Result, Stop, refuse};

use super::csv_files::CsvFiles;
use super::occupant::Occupant;
use crate::analysis::{Member, Study};
use crate::folder::Manifest;
use crate::report;
use crate::system::disk::{self, Draft};

pub(crate) fn of_folders(folders: &[&Path], stop: &dyn Stop) -> Result<String> {
    let (mut members, mut details) = (Vec::new(), Vec::new());
    for &folder in folders {
        let (files, found) = Manifest::while_unchanged(folder, || {
            let files = CsvFiles::open(folder, stop)?;
            let found = files.snapshot.contents.details(folder);
            Ok((files, found))
        })?;
        let member = Member::from(files);
        details.push(found.map(|found| found.lines(&member.experiment, None)).unwrap_or_default());
        members.push(member);
    }
    let details: Vec<_> = details.iter().map(Vec::as_slice).collect();
    report::page(&Study::within_free_memory(members)?, &details, stop)
}

/// Fails unless a report may be written to this file. It replaces only a report that nobody has
/// changed.
fn check_file(file: &Path) -> Result<()> {
    let is_html = |ending: &std::ffi::OsStr| {
        ["html", "htm"].iter().any(|own| ending.eq_ignore_ascii_case(own))
    };
    if !file.extension().is_some_and(is_html) {
        refuse!(
            "{} would hold a report; end its name in .html. A browser can print that as a PDF",
            file.display()
        );
    }
    disk::check_dir(file.parent().unwrap_or(Path::new("")))?;
    disk::refuse_if_foreign(file)?;
    if !matches!(Occupant::of(file)?, Occupant::Replaceable) {
        refuse!(
            "{} was changed since soupstat wrote it, so it is not replaced; move it, or choose another place",
            file.display()
        );
    }
    Ok(())
}

pub(crate) fn write(file: &Path, page: &str) -> Result<()> {
    check_file(file)?;
    file.parent().map(disk::create_dir).transpose()?;
    Draft::new(file)?.finish_with(page.as_bytes())
}
