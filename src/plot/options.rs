//! The options of a plot: how each is read from text, and how it shows in a file's name.

use std::path::PathBuf;

use soupstat_chart::PageSize;
use soupstat_message::{Result, excerpt, refuse};
use soupstat_stats::Interval;

use super::chart::Chart;
use crate::experiment::{NumberList, numbers, switch};
use crate::limits;

const CM_PER_INCH: f64 = 2.54;
const MAX_SINGLE_RUNS: u64 = 1000;
const MAX_BINS: u64 = 1000;
/// The longest stem, which is a file's name without its ending. A longer stem is cut, so that the
/// file and its temporary draft have names that every system accepts.
const MAX_STEM: usize = 180;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PlotOptions {
    pub(super) chart: Option<Chart>,
    pub(super) x: Option<String>,
    pub(super) y: Option<String>,
    pub(super) baseline: Option<usize>,
    pub(super) band: Option<Band>,
    pub(super) from: Option<u64>,
    pub(super) to: Option<u64>,
    /// The indices of the conditions to draw, sorted and without repeats. None means all.
    pub(super) conditions: Option<Vec<usize>>,
    pub(super) single_runs: Option<usize>,
    pub(super) bins: Option<usize>,
    pub(super) linear_x: bool,
    pub(super) log_x: bool,
    pub(super) log_y: bool,
    pub(super) y_range: Option<(f64, f64)>,
    pub(super) interval: Option<Interval>,
    pub(super) simultaneous: bool,
    pub(super) confidence: Option<f64>,
    pub(super) size: Option<PageSize>,
    pub(super) font_size: Option<f64>,
    pub(super) dpi: Option<f64>,
    pub(super) title: Option<String>,
    pub(super) x_label: Option<String>,
    pub(super) y_label: Option<String>,
    pub(super) no_caption: bool,
    pub(crate) file: Option<PathBuf>,
    pub(crate) table: Option<PathBuf>,
}

/// What a ribbon shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Band {
    /// The confidence interval of the mean.
    Interval,
    /// The range between the lowest and the highest quantile in `summary.csv`.
    Quantiles,
}

impl PlotOptions {
    /// Whether no option is set, which asks for the folder's standard charts.
    pub(crate) fn are_standard(&self) -> bool {
        *self == Self::default()
    }

    /// These options, but with the population chart in place of all standard charts.
    pub(super) fn for_one_chart(&self) -> Self {
        let chart = if self.are_standard() { Some(Chart::Population) } else { self.chart };
        Self { chart, ..self.clone() }
    }

    pub(super) fn set(&mut self, option: &str, value: &str) -> Result<()> {
        let generation = || numbers::whole(value, 0..=u32::MAX.into());
        match option {
            "chart" => self.chart = Some(value.parse()?),
            "x" => self.x = Some(name(value)?),
            "y" => self.y = Some(name(value)?),
            "baseline" => {
                self.baseline = Some(numbers::whole(value, 0..=u32::MAX.into())? as usize)
            }
            "simultaneous" => self.simultaneous = switch(value)?,
            "band" => self.band = Some(band(value)?),
            "from" => self.from = Some(generation()?),
            "to" => self.to = Some(generation()?),
            "condition" => self.conditions = Some(conditions(value)?),
            "single-runs" => {
                self.single_runs = Some(numbers::whole(value, 0..=MAX_SINGLE_RUNS)? as usize)
            }
            "bins" => self.bins = Some(numbers::whole(value, 1..=MAX_BINS)? as usize),
            "table" => self.table = Some(value.into()),
            "linear-x" => self.linear_x = switch(value)?,
            "log-x" => self.log_x = switch(value)?,
            "log-y" => self.log_y = switch(value)?,
            "y-range" => self.y_range = Some(range(value)?),
            "interval" => self.interval = Some(value.parse()?),
            "confidence" => self.confidence = Some(numbers::confidence(value)?),
            "size" => self.size = Some(size(value)?),
            "font-size" => self.font_size = Some(font_size(value)?),
            "dpi" => self.dpi = Some(numbers::whole(value, 10..=4800)? as f64),
            "title" => self.title = Some(value.into()),
            "x-label" => self.x_label = Some(value.into()),
            "y-label" => self.y_label = Some(value.into()),
            "no-caption" => self.no_caption = switch(value)?,
            _ => refuse!("a plot has no such option"),
        }
        Ok(())
    }

    /// The names of the options that are set, except the chart and the files. Each comes with the
    /// text that it adds to a file's name, such as `to-1000` in `population_to-1000_z`.
    pub(super) fn given(&self) -> Vec<(&'static str, String)> {
        let mut given = Vec::new();
        let mut add = |option: &'static str, part: Option<String>| {
            given.extend(part.map(|part| (option, part)));
        };
        add("y", self.y.as_ref().map(|y| format!("y-{y}")));
        add("x", self.x.as_ref().map(|x| format!("x-{x}")));
        add("baseline", self.baseline.map(|baseline| format!("baseline-{baseline}")));
        add("band", self.band.map(|band| format!("band-{band:?}").to_lowercase()));
        add("from", self.from.map(|from| format!("from-{from}")));
        add("to", self.to.map(|to| format!("to-{to}")));
        add("condition", self.conditions.as_deref().map(conditions_part));
        add("single-runs", self.single_runs.map(|runs| format!("single-runs-{runs}")));
        add("bins", self.bins.map(|bins| format!("bins-{bins}")));
        add("linear-x", self.linear_x.then(|| "linear-x".into()));
        add("log-x", self.log_x.then(|| "log-x".into()));
        add("log-y", self.log_y.then(|| "log-y".into()));
        add(
            "y-range",
            self.y_range.map(|(low, high)| format!("y-range-{}-to-{}", short(low), short(high))),
        );
        add("interval", self.interval.map(|interval| interval.to_string()));
        add("simultaneous", self.simultaneous.then(|| "simultaneous".into()));
        add("confidence", self.confidence.map(|confidence| confidence.to_string()));
        add("size", self.size.map(size_part));
        add("font-size", self.font_size.map(|points| format!("{points}pt")));
        add("dpi", self.dpi.map(|dpi| format!("{dpi}dpi")));
        add("title", self.title.as_ref().map(|text| format!("title-{}", tag(text))));
        add("x-label", self.x_label.as_ref().map(|text| format!("x-label-{}", tag(text))));
        add("y-label", self.y_label.as_ref().map(|text| format!("y-label-{}", tag(text))));
        add("no-caption", self.no_caption.then(|| "no-caption".into()));
        given
    }

    /// The name of a chart's files without their ending. It shows the options, as in
    /// `population_to-1000_z`.
    pub(crate) fn stem(&self, chart: Chart) -> String {
        let mut stem = chart.to_string();
        for (_, part) in self.given() {
            stem += &format!("_{part}");
        }
        if stem == chart.name()
            && !self.are_standard()
            && Chart::standard().any(|other| other == chart)
        {
            stem += "_copy";
        } else if stem.len() > MAX_STEM {
            stem = format!("{}-{}", &stem[..MAX_STEM], tag(&stem));
        }
        stem
    }

    /// The first of these options that is set.
    pub(super) fn first_given(&self, options: &[&str]) -> Option<&'static str> {
        self.given().into_iter().map(|(option, _)| option).find(|option| options.contains(option))
    }
}

/// A short hash, which stands in a file's name for text that is too long or not safe there.
fn tag(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

/// Formats a number for a file's name, with an exponent if it would otherwise be long.
fn short(number: f64) -> String {
    let plain = number.to_string();
    if plain.len() > 12 { format!("{number:e}") } else { plain }
}

fn conditions_part(conditions: &[usize]) -> String {
    let list = conditions.iter().map(usize::to_string).collect::<Vec<_>>().join("+");
    format!("condition-{}", if conditions.len() > 6 { tag(&list) } else { list })
}

fn size_part(size: PageSize) -> String {
    let rounded = |inches: f64| (inches * 1000.0).round() / 1000.0;
    match size {
        PageSize::Pixels(width, height) => format!("{width}x{height}"),
        PageSize::Inches(width, height) => format!("{}x{}in", rounded(width), rounded(height)),
    }
}

/// Parses the name of a column or a setting. Whether it exists is checked when the chart is drawn.
fn name(text: &str) -> Result<String> {
    let name = text.trim().to_lowercase().replace('-', "_");
    if name.is_empty()
        || name.len() > 60
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        refuse!(
            "\"{}\" is not the name of a column or a setting; give one such as density",
            excerpt(text)
        );
    }
    Ok(name)
}

fn band(text: &str) -> Result<Band> {
    match text.trim().to_lowercase().as_str() {
        "interval" => Ok(Band::Interval),
        "quantiles" => Ok(Band::Quantiles),
        _ => refuse!("\"{}\" is not a band; use interval or quantiles", excerpt(text)),
    }
}

/// Parses numbers and ranges of conditions, such as `0,4:7` or `0:100:10`.
fn conditions(text: &str) -> Result<Vec<usize>> {
    let mut is_listed = vec![false; limits::CONDITIONS + 1];
    for condition in NumberList::parse(text, limits::CONDITIONS as u64)?.each() {
        is_listed[condition as usize] = true;
    }
    Ok((0..is_listed.len()).filter(|&condition| is_listed[condition]).collect())
}

fn decimal(text: &str) -> Option<f64> {
    text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.abs() < 1e30)
}

fn range(text: &str) -> Result<(f64, f64)> {
    match text.split_once(':').and_then(|(low, high)| decimal(low).zip(decimal(high))) {
        Some((low, high)) if high - low > (1e-8 * high.abs()).max(1e-30) => Ok((low, high)),
        _ => refuse!(
            "\"{}\" is not a range; write it as LOW:HIGH with LOW below HIGH, like 300:400",
            excerpt(text)
        ),
    }
}

fn font_size(text: &str) -> Result<f64> {
    match decimal(text.trim().trim_end_matches("pt")) {
        Some(points) if (3.0..=200.0).contains(&points) => Ok(points),
        _ => refuse!("\"{}\" is not a font size; give 3 to 200 points", excerpt(text)),
    }
}

fn size(text: &str) -> Result<PageSize> {
    let lower = text.trim().to_lowercase();
    for (unit, per_inch) in [("in", 1.0), ("cm", CM_PER_INCH), ("mm", 10.0 * CM_PER_INCH)] {
        let Some(sides) = lower.strip_suffix(unit) else { continue };
        let (width, height) = sides.split_once(['x', '×']).unwrap_or((sides, sides));
        let inches = |side: &str| {
            let inches = decimal(side.trim().trim_end_matches(unit))? / per_inch;
            (0.5..=100.0).contains(&inches).then_some(inches)
        };
        return match inches(width).zip(inches(height)) {
            Some((width, height)) => Ok(PageSize::Inches(width, height)),
            None => refuse!(
                "\"{}\" is not a picture size; write it like 3.4x2.5in or 8.6x6cm, with sides from 0.5 to 100 inches",
                excerpt(text)
            ),
        };
    }
    match numbers::size(text).map(|size| (size.width(), size.height())) {
        Ok((width @ 200..=10_000, height @ 200..=10_000)) => Ok(PageSize::Pixels(width, height)),
        _ => refuse!(
            "\"{}\" is not a picture size; write it like 1600x1000, with sides from 200 to 10000 pixels, or like 3.4x2.5in or 8.6x6cm",
            excerpt(text)
        ),
    }
}
