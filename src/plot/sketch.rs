//! The charts that a request gets from a study, as figures and as the bytes of pictures.

use std::path::Path;

use soupstat_chart::{Figure, Layout, Page, to_png, to_svg};
use soupstat_message::{
    Error, IoContext, Message, Result, Stop, flag, input_error, message, refuse,
};
use soupstat_stats::Progress;

use super::chart::Chart;
use super::design::Design;
use super::figures;
use super::options::PlotOptions;
use super::view::{Drawing, View};
use crate::analysis::Study;

#[derive(Clone, Copy)]
pub(crate) enum PictureFormat {
    Png,
    Svg,
}

/// A chart's figure with its page, before it is laid out. [`PlotOptions::stem`] names its files.
pub(crate) struct Sketch {
    pub(crate) chart: Chart,
    pub(crate) figure: Figure,
    pub(crate) page: Page,
}

impl Sketch {
    /// The bytes of the chart's file.
    pub(crate) fn encode(&self, format: PictureFormat) -> Result<Vec<u8>> {
        let Some(layout) = Layout::new(&self.figure, self.page) else {
            refuse!("the chart's text leaves no room for the data; draw fewer conditions");
        };
        let bytes = match format {
            PictureFormat::Png => to_png(&layout),
            PictureFormat::Svg => to_svg(&layout),
        };
        bytes.trying_to("draw", Path::new("the chart"))
    }
}

/// All that a request gets from a study.
pub(crate) struct Sketches {
    pub(crate) charts: Vec<Sketch>,
    /// The CSV of the numbers that the chart shows. It is empty unless a table was asked for.
    pub(crate) table: Vec<u8>,
    pub(crate) notes: Vec<Message>,
}

impl Sketches {
    /// Sketches all standard charts, or the one that the options choose, so that each fits its
    /// page. A chart that cannot be drawn is left out with a note.
    ///
    /// `before_each` lets the caller refuse a chart, or add notes on it, before the time is spent.
    pub(crate) fn fitted(
        options: &PlotOptions,
        study: &Study,
        stop: &dyn Stop,
        progress: Progress,
        mut before_each: impl FnMut(Chart) -> Result<Vec<Message>>,
    ) -> Result<Self> {
        let design = Design::new(study);
        let view = View::new(options, &design, stop, progress)?;
        let mut charts = Vec::new();
        for chart in figures::charts(&view)? {
            view.add_notes(before_each(chart)?);
            match figures::figure(&view, chart)?.and_then(|figure| fit(&view, figure)) {
                Ok(figure) => charts.push(Sketch { chart, figure, page: view.page }),
                Err(reason) => view.note(message!("skipped the {} chart: {}", chart, reason)),
            }
        }
        Ok(Self::of_view(view, charts))
    }

    /// Sketches just one chart, or fails. The figure need not fit its page, since matplotlib lays
    /// it out in its own way.
    #[cfg(feature = "python")]
    pub(crate) fn single(
        options: &PlotOptions,
        study: &Study,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Self> {
        let (options, design) = (options.for_one_chart(), Design::new(study));
        let view = View::new(&options, &design, stop, progress)?;
        let chart = figures::charts(&view)?[0];
        let sketch = match figures::figure(&view, chart)? {
            Ok(figure) => Sketch { chart, figure, page: view.page },
            Err(reason) => refuse!(message!("there is no {} chart: {}", chart, reason)),
        };
        Ok(Self::of_view(view, vec![sketch]))
    }

    fn of_view(view: View, charts: Vec<Sketch>) -> Self {
        Self { charts, table: view.table.take(), notes: view.into_notes() }
    }
}

/// The error for a request that got no chart, whose notes say why.
pub(crate) fn nothing_to_draw(notes: Vec<Message>) -> Error {
    input_error(message!("nothing can be drawn: {}", Message::joined(notes, "; ")))
}

/// Returns the figure if it fits on the page. If it fits only without its caption, the caption
/// moves into a note.
fn fit(view: &View, mut figure: Figure) -> Drawing {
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
