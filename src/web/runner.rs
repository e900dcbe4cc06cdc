//! Simulates units in a worker, and packs their results for the worker that holds the job.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use soupstat_engine::{Engine, Plan};
use soupstat_message::{Never, Result, system_error};
use wasm_bindgen::prelude::*;

use super::crossing::{Answer, from_js};
use super::pulse::Pulse;
use crate::budget::Destination;
use crate::experiment::Experiment;
use crate::hardware::Hardware;
use crate::results::Part;
use crate::rows::{RowForm, Rows};
use crate::run;
use crate::table::{Table, TableName};
use crate::work::Work;

/// The memory that a job may take. WebAssembly can address 4 GB, but the downloads need room too,
/// and browsers close a tab that takes much more than this.
const MEMORY_BYTES: f64 = 1.5e9;

/// The work of an experiment on so many workers. Fails if it does not fit in a browser's memory.
pub(super) fn work_of(experiment: &Experiment, workers: usize) -> Result<Work> {
    let hardware = Hardware::of_cpu(Engine::Auto, workers.max(1), MEMORY_BYTES);
    Work::new(experiment, None, hardware, Destination::Tables)
}

/// A range of one condition's runs, as the workers pass it on.
#[derive(Serialize, Deserialize)]
pub(super) struct SentUnit {
    pub(super) condition: usize,
    pub(super) first: u64,
    pub(super) end: u64,
}

/// A [`Part`] as the workers pass it on, in postcard.
#[derive(Serialize, Deserialize)]
struct SentPart {
    runs: Range<u64>,
    series_runs: u64,
    #[serde(with = "serde_bytes")]
    tally: Vec<u8>,
    /// The rows of each of [`TableName::OF_RUNS`].
    rows: [Option<Table>; 3],
}

fn pack(parts: Vec<Part>) -> Result<Vec<u8>> {
    let sent = parts.into_iter().map(|Part { runs, series_runs, tally, rows, .. }| {
        let Rows::Typed(mut rows) = rows else { unreachable!("the page keeps typed rows") };
        let rows = TableName::OF_RUNS.map(|name| rows.0.remove(&name));
        Ok(SentPart { runs, series_runs, tally: tally.to_bytes(&Never)?, rows })
    });
    let sent: Vec<_> = sent.collect::<Result<_>>()?;
    postcard::to_stdvec(&sent).map_err(|cause| system_error(cause.to_string()))
}

/// Reads what a [`Runner`] gave for a unit of `condition`.
pub(super) fn unpack(work: &Work, condition: usize, bytes: &[u8]) -> Result<Vec<Part>> {
    let part = |SentPart { runs, series_runs, tally, rows: tables }| {
        let mut rows = Rows::new(RowForm::Typed);
        for (name, table) in TableName::OF_RUNS.into_iter().zip(tables) {
            table.into_iter().for_each(|table| rows.push(name, table));
        }
        let tally = work.tally(condition).decode(&tally)?;
        Some(Part { condition, runs, tally, rows, series_runs })
    };
    let sent = postcard::from_bytes::<Vec<SentPart>>(bytes).ok();
    let parts = sent.and_then(|sent| sent.into_iter().map(part).collect());
    parts.ok_or_else(|| system_error("a worker sent results that cannot be read"))
}

#[wasm_bindgen]
pub struct Runner {
    work: Work,
    /// The last condition and its plan, which the next unit is likely to need again.
    last: Option<(usize, Plan)>,
}

#[wasm_bindgen]
impl Runner {
    /// `toml` is the text of an experiment file.
    #[wasm_bindgen(constructor)]
    pub fn new(toml: &str) -> Answer<Self> {
        Ok(Self { work: work_of(&toml.parse()?, 1)?, last: None })
    }

    /// Simulates a unit. `on_share` is told how much of it is done, from 0 to 1.
    pub fn simulate(&mut self, unit: JsValue, on_share: &js_sys::Function) -> Answer<Vec<u8>> {
        let SentUnit { condition, first, end } = from_js(unit)?;
        let plan = match self.last.take() {
            Some((last, plan)) if last == condition => plan,
            _ => self.work.plan(condition, true)?,
        };
        let all_steps = (end - first) as f64 * self.work.experiment.generations() as f64;
        let mut pulse = Pulse::new(on_share, all_steps);
        let recording = self.work.recording(condition, true);
        let parts = run::simulate(&plan, recording, first..end, &mut |steps| pulse.add(steps))?;
        self.last = Some((condition, plan));
        Ok(pack(parts)?)
    }
}
