//! One chart of tables in memory, for the Python package to draw.

use std::path::Path;

use soupstat_chart::{Figure, Layout, Page, to_png};
use soupstat_message::{IoContext, Message, Result, Stop, message, refuse};
use soupstat_stats::Progress;

use super::chart::Chart;
use super::design::Design;
use super::request::Plot;
use super::view::View;
use super::{figures, table};
use crate::analysis::Study;

/// A figure with its page and its notes, before it is laid out.
pub(crate) struct Sketch {
    pub(crate) figure: Figure,
    pub(crate) page: Page,
    pub(crate) notes: Vec<Message>,
}

impl Plot {
    /// Makes the figure of one chart. Without any option, that is the population chart.
    /// A table that was asked for is written at once.
    pub(crate) fn sketch(
        &self,
        study: &Study,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Sketch> {
        let mut options = self.options.clone();
        if options.are_standard() {
            options.chart = Some(Chart::Population);
        }
        options.table.as_deref().map(|file| table::FILE.check(file)).transpose()?;
        let design = Design::new(study);
        let view = View::new(&options, &design, stop, progress)?;
        let chart = figures::charts(&view)?[0];
        let figure = match figures::figure(&view, chart)? {
            Ok(figure) => figure,
            Err(reason) => refuse!(message!("there is no {} chart: {}", chart, reason)),
        };
        if let Some(file) = &options.table {
            table::FILE.write(file, &view.table.take())?;
        }
        Ok(Sketch { figure, page: view.page, notes: view.into_notes() })
    }
}

impl Sketch {
    pub(crate) fn to_png(&self) -> Result<Vec<u8>> {
        match Layout::new(&self.figure, self.page) {
            Some(layout) => to_png(&layout).trying_to("draw", Path::new("the chart")),
            None => refuse!("the chart's text leaves no room for the data; draw fewer conditions"),
        }
    }
}
