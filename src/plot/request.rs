//! A request for charts, from its options to its files.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use soupstat_chart::{Figure, Layout, to_png, to_svg};
use soupstat_message::{Explain, IoContext, Message, Never, Result, Stop, flag, message, refuse};
use soupstat_stats::Progress;

use super::chart::Chart;
use super::design::Design;
use super::occupant::{Occupant, note_on_old_names};
use super::options::PlotOptions;
use super::view::{Drawing, View};
use super::{figures, files, table};
use crate::analysis::{CsvFiles, Member, Study};
use crate::folder::Contents;
use crate::system::disk::{self, Draft};

/// A request for a folder's charts.
///
/// Without options, it draws all standard charts again. With any option it draws one chart into a
/// new file, and leaves the standard charts as they are.
///
/// ```no_run
/// let plot = soupstat::Plot::new().set("y", "density")?.set("size", "3.4x2.5in")?;
/// plot.file("density.svg").draw("results/figure2")?;
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Plot {
    pub(super) options: PlotOptions,
}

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
#[derive(Default)]
struct Pictures {
    files: Vec<(PathBuf, Vec<u8>)>,
    table: Option<(PathBuf, Vec<u8>)>,
    notes: Vec<Message>,
}

impl Plot {
    /// Requests the standard charts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option from text, as the flag of `soupstat plot` takes it. The options are `chart`,
    /// `x`, `y`, `baseline`, `band`, `from`, `to`, `condition`, `single-runs`, `bins`, `y-range`,
    /// `interval`, `confidence`, `size`, `font-size`, `dpi`, `title`, `x-label`, `y-label` and
    /// `table`, and the switches `simultaneous`, `log-x`, `log-y`, `linear-x` and `no-caption`,
    /// which take `true` or `false`.
    ///
    /// An option that does not apply to the chart is refused when the chart is drawn.
    pub fn set(mut self, option: &str, value: &str) -> Result<Self> {
        let option = option.replace('_', "-");
        self.options.set(&option, value).map_err(|error| error.within(flag(&option)))?;
        Ok(self)
    }

    /// Chooses the chart to draw.
    pub fn chart(mut self, chart: Chart) -> Self {
        self.options.chart = Some(chart);
        self
    }

    /// Makes the horizontal or the vertical axis logarithmic. With `false`, the chart chooses.
    pub fn log_axes(mut self, log_x: bool, log_y: bool) -> Self {
        self.options.log_x = log_x;
        self.options.log_y = log_y;
        self
    }

    /// Writes to a `.png` or an `.svg` file. A folder, or a name without an ending, gets a file of
    /// each format.
    pub fn file(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.file = Some(file.into());
        self
    }

    /// Also writes the numbers that the chart shows to a `.csv` file.
    pub fn table(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.table = Some(file.into());
        self
    }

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
        self.draw_announcing(&folders, &Never, Progress::hidden(), &mut || ())
    }

    /// Like `draw_together`, but calls `announce` just before it writes the first file. The command
    /// holds signals back from then on, so that it leaves no half-written files behind.
    pub(crate) fn draw_announcing(
        &self,
        folders: &[&Path],
        stop: &dyn Stop,
        progress: Progress,
        announce: &mut dyn FnMut(),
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
            refuse!(message!("nothing can be drawn: {}", Message::joined(pictures.notes, "; ")));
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
        let member = Member::of_files(CsvFiles::of_job(folder, contents, stop)?);
        match self.pictures(&Study::new(vec![member])?, &[folder], &Never, Progress::hidden()) {
            Err(_) if stop.is_asked() => Ok(Plotted::default()),
            pictures => pictures?.write(),
        }
    }

    fn pictures(
        &self,
        study: &Study,
        folders: &[&Path],
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Pictures> {
        self.options.table.as_deref().map(|file| table::FILE.check(file)).transpose()?;
        let design = Design::new(study);
        let view = View::new(&self.options, &design, stop, progress)?;

        let mut drawn = Vec::new();
        for chart in figures::charts(&view)? {
            let mut files = Vec::new();
            for file in files::of_request(&self.options, folders, chart)? {
                match Occupant::of(&file)? {
                    Occupant::Replaceable | Occupant::Unsealed(_) => files.push(file),
                    Occupant::Users(error) if self.options.are_standard() => {
                        view.note(error.to_string())
                    }
                    Occupant::Users(error) => return Err(error),
                }
            }
            match figures::figure(&view, chart)?.and_then(|figure| fitted(&view, figure)) {
                Ok(figure) => drawn.push((figure, files)),
                Err(reason) => view.note(message!("skipped the {} chart: {}", chart, reason)),
            }
        }

        let page = view.page;
        let mut work = Vec::new();
        for (figure, files) in &drawn {
            work.extend(files.iter().filter_map(|file| Some((Layout::new(figure, page)?, file))));
        }
        let encode = |&(ref layout, file): &(Layout, &PathBuf)| {
            let bytes = if files::is_png(file) { to_png(layout) } else { to_svg(layout) };
            Ok((file.clone(), bytes.trying_to("draw", file)?))
        };
        let files = work.par_iter().map(encode).collect::<Result<_>>()?;
        let table = self.options.table.clone().map(|file| (file, view.table.take()));
        Ok(Pictures { files, table, notes: view.into_notes() })
    }
}

/// Returns the figure if it fits on the page. If it fits only without its caption, the caption
/// moves into a note.
fn fitted(view: &View, mut figure: Figure) -> Drawing {
    if Layout::new(&figure, view.page).is_some() {
        return Ok(figure);
    }
    let caption = std::mem::take(&mut figure.caption);
    if Layout::new(&figure, view.page).is_none() {
        return Err(message!(
            "its text leaves no room for the data; choose a larger {}, a smaller {}, or fewer conditions",
            flag("size"),
            flag("font-size")
        ));
    }
    view.note(format!("there is no room for the caption, which is: {caption}"));
    Ok(figure)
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
            table::FILE.write(file, text)?;
        }
        Ok(Plotted {
            files: self.files.into_iter().chain(self.table).map(|(file, _)| file).collect(),
            notes: self.notes.iter().map(Message::with_flags).collect(),
            messages: self.notes,
        })
    }
}
