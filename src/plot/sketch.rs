//! One chart of tables in memory, for the Python package to draw.

use std::path::Path;

use soupstat_base::error::{IoContext, Result, refuse};
use soupstat_base::message::{Message, message};
use soupstat_chart::{Figure, Layout, Page, to_png};

use super::chart::Chart;
use super::design::Design;
use super::figures;
use super::request::Plot;
use super::view::View;
use crate::experiment::Shard;
use crate::results::Results;

/// A figure with its page and its notes, before it is laid out.
pub(crate) struct Sketch {
    pub(crate) figure: Figure,
    pub(crate) page: Page,
    pub(crate) notes: Vec<Message>,
}

impl Plot {
    /// Makes the figure of one chart. Without any option, that is the population chart.
    pub(crate) fn sketch(&self, results: &Results, shard: Option<Shard>) -> Result<Sketch> {
        let mut options = self.options.clone();
        if options.are_standard() {
            options.chart = Some(Chart::Population);
        }
        let design =
            Design { experiment: results.experiment(), shard, is_finished: results.is_finished() };
        let view = View::new(&options, results, design)?;
        let chart = figures::charts(&view)?[0];
        match figures::figure(&view, chart)? {
            Ok(figure) => Ok(Sketch { figure, page: view.page, notes: view.into_notes() }),
            Err(reason) => refuse!(message!("there is no {} chart: {}", chart, reason)),
        }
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
