//! The charts of a report, as pictures that the page holds itself.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use soupstat_message::{ErrorKind, Result, Stop};
use soupstat_stats::Progress;

use super::text::sentence;
use crate::analysis::Study;
use crate::plot::{Chart, PictureFormat, Plot, Sketch, Sketches};

pub(super) struct Figure {
    pub(super) title: String,
    /// The SVG in Base64. As an image it can run nothing, and shares no names with other charts.
    pub(super) svg: String,
    pub(super) caption: String,
    pub(super) guide: &'static str,
}

/// Draws the standard charts with the leading one first, and adds their notes to `limits`.
pub(super) fn figures(
    study: &Study,
    stop: &dyn Stop,
    limits: &mut Vec<String>,
) -> Result<Vec<Figure>> {
    let sketch = |plot: Plot| {
        Sketches::fitted(&plot.options, study, stop, Progress::hidden(), |_| Ok(Vec::new()))
    };
    let Sketches { mut charts, notes, .. } = match sketch(Plot::new()) {
        // Folders that end at different generations can share only a chart over time.
        Err(error) if error.kind() == ErrorKind::Input && study.members().len() > 1 => {
            limits.push(format!("Only the population is drawn, since {error}."));
            sketch(Plot::new().chart(Chart::Population))?
        }
        sketches => sketches?,
    };
    limits.extend(notes.iter().map(sentence));
    let experiment = study.experiment(0);
    charts.sort_by_key(|sketch| sketch.chart != Chart::leading(experiment));
    let figure = |mut sketch: Sketch| {
        // The caption is set as text, where it can be copied.
        let caption = std::mem::take(&mut sketch.figure.caption);
        Ok(Figure {
            svg: BASE64_STANDARD.encode(sketch.encode(PictureFormat::Svg)?),
            title: sketch.figure.title,
            caption,
            guide: if experiment.runs > 1 { sketch.chart.guide() } else { "" },
        })
    };
    charts.into_iter().map(figure).collect()
}
