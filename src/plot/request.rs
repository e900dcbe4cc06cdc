//! A request for charts.

use std::path::PathBuf;

use soupstat_message::{Explain, Never, Result, flag};
use soupstat_stats::Progress;

use super::chart::Chart;
use super::options::PlotOptions;
use super::sketch::{PictureFormat, Sketches, nothing_to_draw};
use crate::analysis::{Member, Study};
use crate::results::Results;

/// A request for the charts of a results folder, or for one chart of [`Results`] in memory.
///
/// Without options, it draws all standard charts of a folder again. With any option it draws one
/// chart into a new file, and leaves the standard charts as they are.
///
/// ```no_run
/// let plot = soupstat::Plot::new().set("y", "density")?.set("size", "3.4x2.5in")?;
/// plot.file("density.svg").draw("results/figure2")?;
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Plot {
    pub(crate) options: PlotOptions,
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

    /// Draws one chart of results in memory as an SVG, just as [`draw`](Self::draw) does for their
    /// folder. Without options, that is the population chart. No file or table is written.
    ///
    /// ```
    /// use soupstat::{Chart, Experiment, Job, Plot};
    ///
    /// let results = Job::new(&Experiment::builder().generations(101).build()?).run()?;
    /// let svg = Plot::new().chart(Chart::Histogram).svg(&results)?;
    /// assert!(svg.starts_with("<svg"));
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn svg(&self, results: &Results) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.picture(results, PictureFormat::Svg)?).into())
    }

    /// Does the same as [`svg`](Self::svg), and gives the bytes of a PNG file.
    pub fn png(&self, results: &Results) -> Result<Vec<u8>> {
        self.picture(results, PictureFormat::Png)
    }

    fn picture(&self, results: &Results, format: PictureFormat) -> Result<Vec<u8>> {
        let study = Study::new(vec![Member::of_results(results)])?;
        let options = self.options.for_one_chart();
        let Sketches { charts, notes, .. } =
            Sketches::fitted(&options, &study, &Never, Progress::hidden(), |_| Ok(Vec::new()))?;
        charts.first().ok_or_else(|| nothing_to_draw(notes))?.encode(format)
    }
}
