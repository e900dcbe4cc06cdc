//! Draws the charts of results folders into files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use soupstat_message::{IoContext, Message, Never, Result, Stop, flag, message, refuse};
use soupstat_stats::Progress;

use super::csv_files::CsvFiles;
use super::occupant::{Occupant, note_on_old_names};
use super::pool::in_own_pool;
use super::{chart_files, table_file};
use crate::analysis::{Member, Study};
use crate::folder::Contents;
use crate::plot::{Chart, Plot, Sketch, Sketches, nothing_to_draw};
use crate::system::disk::{self, Draft};

/// The files and notes that drawing a [`Plot`] produced.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plotted {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// What was skipped or is doubtful, and why.
    pub notes: Vec<String>,
    /// The notes as messages, whose settings can still be spelled as flags or as Python keywords.
    pub(crate) messages: Vec<Message>,
}

/// Charts that are drawn, but not yet written.
struct Pictures {
    files: Vec<(PathBuf, Vec<u8>)>,
    table: Option<(PathBuf, Vec<u8>)>,
    notes: Vec<Message>,
}

impl Plot {
    /// Draws from the files of a results folder, without simulating.
    pub fn draw(&self, folder: impl AsRef<Path>) -> Result<Plotted> {
        self.draw_together([folder])
    }

    /// Draws one chart of several results folders, into the [`file`](Self::file) that was named.
    /// The conditions of each folder are numbered on from those of the one before.
    pub fn draw_together(
        &self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Plotted> {
        let folders: Vec<_> = folders.into_iter().collect();
        let folders: Vec<_> = folders.iter().map(AsRef::as_ref).collect();
        in_own_pool(None, || self.draw_announcing(&folders, &Never, Progress::hidden(), || ()))
    }

    /// Like `draw_together`, but calls `announce` just before it writes the first file. The command
    /// holds signals back from then on, so that it leaves no half-written files behind.
    pub(crate) fn draw_announcing(
        &self,
        folders: &[&Path],
        stop: &dyn Stop,
        progress: Progress,
        announce: impl FnOnce(),
    ) -> Result<Plotted> {
        if folders.len() > 1 && self.options.file.is_none() {
            refuse!(message!(
                "a chart of several folders belongs in none of them; name its file, as with {}",
                flag("out").set_to("chart.png")
            ));
        }
        let study = Study::open(folders, stop)?;
        let mut pictures = self.pictures(&study, folders, stop, progress)?;
        for (folder, member) in folders.iter().zip(study.members()).rev() {
            if !member.is_finished {
                let note = if pictures.files.is_empty() {
                    "is unfinished, so run its experiment.toml to complete it"
                } else {
                    "is unfinished, so the charts show only the runs in its tables"
                };
                pictures.notes.insert(0, message!("{} {}", folder.display().to_string(), note));
            }
        }
        if pictures.files.is_empty() {
            return Err(nothing_to_draw(pictures.notes));
        }
        announce();
        pictures.write()
    }

    /// Draws from a folder whose tables are already checked. After a stop, nothing is drawn.
    pub(crate) fn draw_checked(
        &self,
        folder: &Path,
        contents: &Contents,
        stop: &dyn Stop,
    ) -> Result<Plotted> {
        let member = Member::from(CsvFiles::of_job(folder, contents, stop)?);
        match self.pictures(&Study::new(vec![member])?, &[folder], &Never, Progress::hidden()) {
            Err(_) if stop.is_asked() => Ok(Plotted::default()),
            pictures => pictures?.write(),
        }
    }

    /// Does [`Sketches::single`], and writes the table if one was asked for.
    #[cfg(feature = "python")]
    pub(crate) fn sketch(
        &self,
        study: &Study,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Sketches> {
        self.check_table_file()?;
        let sketches = Sketches::single(&self.options, study, stop, progress)?;
        if let Some(file) = &self.options.table {
            table_file::CHART.write(file, &sketches.table)?;
        }
        Ok(sketches)
    }

    fn check_table_file(&self) -> Result<()> {
        self.options.table.as_deref().map_or(Ok(()), |file| table_file::CHART.check(file))
    }

    fn pictures(
        &self,
        study: &Study,
        folders: &[&Path],
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Pictures> {
        self.check_table_file()?;
        let mut files_of = HashMap::new();
        let Sketches { charts, table, notes } =
            Sketches::fitted(&self.options, study, stop, progress, |chart| {
                let (files, notes) = self.writable_files(folders, chart)?;
                files_of.insert(chart, files);
                Ok(notes)
            })?;

        let encode = |sketch: &Sketch, file: &PathBuf| {
            Ok((file.clone(), sketch.encode(chart_files::format_of(file))?))
        };
        let files = charts
            .par_iter()
            .flat_map(|sketch| files_of[&sketch.chart].par_iter().map(|file| encode(sketch, file)))
            .collect::<Result<_>>()?;
        Ok(Pictures { files, table: self.options.table.clone().map(|file| (file, table)), notes })
    }

    /// The files that a chart goes to. A user's own file in the place of a standard chart is left
    /// out with a note, and in the place of any other chart it is an error.
    fn writable_files(
        &self,
        folders: &[&Path],
        chart: Chart,
    ) -> Result<(Vec<PathBuf>, Vec<Message>)> {
        let (mut files, mut notes) = (Vec::new(), Vec::new());
        for file in chart_files::of_request(self, folders, chart)? {
            match Occupant::of(&file)? {
                Occupant::Replaceable | Occupant::Unsealed(_) => files.push(file),
                Occupant::Users(error) if self.options.are_standard() => {
                    notes.push(error.to_string().into())
                }
                Occupant::Users(error) => return Err(error),
            }
        }
        Ok((files, notes))
    }
}

impl Pictures {
    fn write(mut self) -> Result<Plotted> {
        let mut old_names = Vec::new();
        for (file, _) in &self.files {
            file.parent().map(disk::create_dir).transpose()?;
            match Occupant::of(file)? {
                Occupant::Replaceable => {}
                Occupant::Unsealed(name) => {
                    // A copy leaves a link in place, and the chart too if drawing then fails.
                    std::fs::copy(file, &name).trying_to("write", &name)?;
                    old_names.push(name);
                }
                Occupant::Users(error) => return Err(error),
            }
        }
        self.notes.extend(note_on_old_names(&old_names));
        let write = |(file, bytes): &(PathBuf, Vec<u8>)| Draft::new(file)?.finish_with(bytes);
        self.files.par_iter().try_for_each(write)?;
        if let Some((file, text)) = &self.table {
            table_file::CHART.write(file, text)?;
        }
        Ok(Plotted {
            files: self.files.into_iter().chain(self.table).map(|(file, _)| file).collect(),
            notes: self.notes.iter().map(Message::with_flags).collect(),
            messages: self.notes,
        })
    }
}
