//! The results of a job, as the page shows them and offers them for download.

use serde::Serialize;
use soupstat_message::{Message, Never, Result, input_error};
use soupstat_stats::Progress;
use wasm_bindgen::prelude::*;

use super::crossing::{Answer, to_js};
use super::patterns::Picture;
use crate::analysis::{Compare, Member, Study};
use crate::experiment::EXPERIMENT_FILE;
use crate::pattern::Pattern;
use crate::plot::{Chart, PictureFormat, Plot, Sketch, Sketches};
use crate::report::REPORT_FILE;
use crate::results::{FinalPopulation, MAX_CONDITIONS_SHOWN, Results, closing_lines, rows};
use crate::table::{Table, TableName, Values};

/// The most rows of a chart's numbers that are shown as text.
const MAX_ROWS_SHOWN: usize = 60;
/// How many of a condition's commonest objects are shown.
const OBJECTS_SHOWN: usize = 12;
const FORMATS: [(&str, PictureFormat); 2] =
    [("svg", PictureFormat::Svg), ("png", PictureFormat::Png)];

#[wasm_bindgen]
pub struct Outcome {
    results: Results,
    /// The charts that a results folder would get.
    standard: Sketches,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    is_finished: bool,
    lines: Vec<String>,
    notes: Vec<String>,
    comparison: Vec<String>,
    objects: Vec<Object<'a>>,
    conditions: Rows,
}

#[derive(Serialize)]
struct Object<'a> {
    condition: usize,
    name: &'a str,
    apgcode: &'a str,
    count: f64,
    picture: Picture,
}

#[derive(Serialize)]
struct ShownChart {
    name: String,
    svg: String,
    caption: String,
    guide: &'static str,
    #[serde(flatten)]
    numbers: Rows,
}

/// Some rows of a table as text.
#[derive(Serialize)]
struct Rows {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Rows {
    /// Takes evenly spaced rows of a CSV, and its last.
    fn of(csv: &[u8]) -> Self {
        let fields = |row: &csv::StringRecord| row.iter().map(String::from).collect();
        let mut reader = csv::Reader::from_reader(csv);
        let header = reader.headers().map(fields).unwrap_or_default();
        let last = csv.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(2);
        let step = last.div_ceil(MAX_ROWS_SHOWN).max(1);
        let shown = reader.records().enumerate().filter(|(row, _)| row % step == 0 || *row == last);
        Self { header, rows: shown.filter_map(|(_, row)| Some(fields(&row.ok()?))).collect() }
    }
}

fn sketch(plot: &Plot, results: &Results) -> Result<Sketches> {
    let study = Study::new(vec![Member::of_results(results)])?;
    Sketches::fitted(&plot.options, &study, &Never, Progress::hidden(), |_| Ok(Vec::new()))
}

fn name_of(chart: Chart) -> String {
    Plot::new().options.stem(chart)
}

/// Draws a chart with its numbers. Gives None if it cannot be drawn so.
fn shown(chart: Chart, results: &Results, size: Option<&str>) -> Result<Option<ShownChart>> {
    let plot = Plot::new().chart(chart).table("numbers.csv");
    let plot = size.into_iter().try_fold(plot, |plot, size| plot.set("size", size))?;
    let Sketches { charts, table, .. } = sketch(&plot, results)?;
    let Some(sketch) = charts.first() else { return Ok(None) };
    Ok(Some(ShownChart {
        name: name_of(chart),
        svg: String::from_utf8_lossy(&sketch.encode(PictureFormat::Svg)?).into(),
        caption: sketch.figure.caption.clone(),
        guide: chart.guide(),
        numbers: Rows::of(&table),
    }))
}

/// Draws a chart at `size`, or at the usual size if it does not fit in that.
fn shown_fitting(chart: Chart, results: &Results, size: &str) -> Result<Option<ShownChart>> {
    match shown(chart, results, Some(size)) {
        Ok(None) | Err(_) => shown(chart, results, None),
        drawn => drawn,
    }
}

/// The leading chart of unfinished results, or else that of the population, or else `undefined`.
pub(super) fn first_chart(results: &Results, size: &str) -> JsValue {
    let mut charts = [Chart::leading(results.experiment()), Chart::Population].into_iter();
    to_js(&charts.find_map(|chart| shown_fitting(chart, results, size).ok().flatten()))
}

impl Outcome {
    pub(super) fn new(results: Results) -> Result<Self> {
        let none = Sketches { charts: Vec::new(), table: Vec::new(), notes: Vec::new() };
        let has_runs = !results.conditions().is_empty();
        Ok(Self {
            standard: if has_runs { sketch(&Plot::new(), &results)? } else { none },
            results,
        })
    }

    /// How each condition differs from the first.
    fn comparison(&self) -> Vec<String> {
        if !(2..=MAX_CONDITIONS_SHOWN).contains(&self.results.conditions().len()) {
            return Vec::new();
        }
        match Compare::suiting(self.results.experiment()).of_results([&self.results]) {
            Ok(comparison) => comparison.sentences().into(),
            Err(reason) => vec![format!("The conditions cannot be compared: {reason}.")],
        }
    }

    fn pictures(&self) -> impl Iterator<Item = (String, &Sketch, PictureFormat)> {
        self.standard.charts.iter().flat_map(|sketch| {
            FORMATS.map(|(ending, format)| {
                (format!("{}.{ending}", name_of(sketch.chart)), sketch, format)
            })
        })
    }

    fn tables(&self) -> impl Iterator<Item = (String, &Table)> {
        let names = rows::headers(self.results.experiment()).into_iter().map(|(name, _)| name);
        names.filter_map(|name| Some((name.file_name(), self.results.table(name.0)?)))
    }
}

/// The commonest objects of each condition. A census lists them first.
fn commonest(census: &Table) -> Vec<Object<'_>> {
    let text = |column: &str, row: usize| match census.column(column)?.values() {
        Values::Text(texts) => Some(texts[row].as_str()),
        _ => None,
    };
    let mut objects: Vec<Object> = Vec::new();
    for row in 0..census.len() {
        let condition = census.number("condition", row).unwrap_or_default() as usize;
        let shown = objects.iter().rev().take_while(|object| object.condition == condition).count();
        if condition < MAX_CONDITIONS_SHOWN
            && shown < OBJECTS_SHOWN
            && let Some(apgcode) = text("apgcode", row)
            && let Ok(pattern) = Pattern::named(apgcode)
        {
            let name = text("name", row).unwrap_or_default();
            let count = census.number("count", row).unwrap_or_default();
            objects.push(Object {
                condition,
                name,
                apgcode,
                count,
                picture: Picture::of_pattern(&pattern),
            });
        }
    }
    objects
}

#[wasm_bindgen]
impl Outcome {
    pub fn summary(&self) -> JsValue {
        let (results, experiment) = (&self.results, self.results.experiment());
        let conditions = results.conditions();
        let finals = FinalPopulation::in_table(experiment, conditions);
        let chart_notes = self.standard.notes.iter().map(Message::with_flags);
        let first_rows = conditions.rows(0..conditions.len().min(MAX_ROWS_SHOWN));
        to_js(&Summary {
            is_finished: results.is_finished(),
            lines: closing_lines(experiment, &finals, results.details()),
            notes: results.notes().iter().cloned().chain(chart_notes).collect(),
            comparison: self.comparison(),
            objects: results.table(TableName::CENSUS.0).map(commonest).unwrap_or_default(),
            conditions: Rows::of(first_rows.to_csv().as_bytes()),
        })
    }

    /// The standard charts, at a `size` as `soupstat plot` takes it. The leading one is first.
    pub fn charts(&self, size: &str) -> Answer {
        let mut charts: Vec<_> = self.standard.charts.iter().map(|sketch| sketch.chart).collect();
        charts.sort_by_key(|&chart| chart != Chart::leading(self.results.experiment()));
        let charts = charts.into_iter().map(|chart| shown_fitting(chart, &self.results, size));
        Ok(to_js(&charts.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?))
    }

    /// The names of the files that a results folder would have.
    #[wasm_bindgen(js_name = fileNames)]
    pub fn file_names(&self) -> Vec<String> {
        let tables = self.tables().map(|(name, _)| name);
        [REPORT_FILE.into()]
            .into_iter()
            .chain(tables)
            .chain(self.pictures().map(|(name, ..)| name))
            .chain([EXPERIMENT_FILE.into()])
            .collect()
    }

    pub fn file(&self, name: &str) -> Answer<Vec<u8>> {
        if name == EXPERIMENT_FILE {
            Ok(self.results.experiment().to_string().into())
        } else if name == REPORT_FILE {
            Ok(self.results.report()?.into())
        } else if let Some((_, table)) = self.tables().find(|(own, _)| own == name) {
            Ok(table.to_csv().into())
        } else if let Some((_, sketch, format)) = self.pictures().find(|(own, ..)| own == name) {
            Ok(sketch.encode(format)?)
        } else {
            Err(input_error("the results have no such file").into())
        }
    }
}
