//! A job whose units the page's workers simulate.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use soupstat_message::{Explain, Result, duration};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::crossing::{Answer, from_js, to_js};
use super::outcome::{Outcome, first_chart};
use super::runner::{SentUnit, unpack, work_of};
use super::settings::{experiment_of, respelled, values_of};
use crate::experiment::{Commands, Pairs};
use crate::forecast::forecast;
use crate::results::Gatherer;
use crate::work::{ConditionQueue, ExistingRuns, Progress, UnitEnd, Work};

#[wasm_bindgen]
pub struct Job {
    pairs: Pairs,
    work: Work,
    /// The conditions in progress, in order. They take turns, so that a chart of several sharpens
    /// evenly.
    queues: VecDeque<ConditionQueue>,
    /// The first condition that has no queue yet.
    next_condition: usize,
    /// How many units were given out.
    turns: usize,
    /// The conditions before those in progress, and the ready runs of the first that is.
    gatherer: Gatherer,
    ended_runs: u64,
    /// When the first unit was given out.
    start: Option<Instant>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description<'a> {
    pairs: &'a Pairs,
    values: BTreeMap<&'static str, String>,
    toml: String,
    command: String,
    python: String,
    needs_file: bool,
    conditions: usize,
    runs: u64,
    generations: u64,
    notes: &'a [String],
}

#[derive(Serialize)]
struct ExpectedTime {
    seconds: f64,
    text: String,
}

#[derive(Serialize)]
struct RunsDone {
    done: u64,
    share: f64,
    text: String,
}

#[wasm_bindgen]
impl Job {
    /// Checks the settings, and that the job fits in a browser's memory.
    #[wasm_bindgen(constructor)]
    pub fn new(pairs: JsValue, workers: usize) -> Answer<Self> {
        let mut pairs = respelled(from_js(pairs)?);
        let experiment = experiment_of(&pairs)?;
        if experiment.seed_is_drawn {
            pairs.retain(|(key, _)| key != "seed");
            pairs.push(("seed".into(), experiment.seed.to_string()));
        }
        let work = work_of(&experiment, workers).map_err(|error| {
            if !error.is_out_of_memory() {
                return error;
            }
            let command = Commands::of(&pairs).shell;
            error.followed_by(format!(
                "The installed command is not bound by a browser's memory: {command}"
            ))
        })?;
        Ok(Self {
            pairs,
            work,
            queues: VecDeque::new(),
            next_condition: 0,
            turns: 0,
            gatherer: Gatherer::new(&experiment, None),
            ended_runs: 0,
            start: None,
        })
    }

    pub fn describe(&self) -> JsValue {
        let (experiment, commands) = (&self.work.experiment, Commands::of(&self.pairs));
        to_js(&Description {
            pairs: &self.pairs,
            values: values_of(experiment),
            toml: experiment.to_string(),
            command: commands.shell,
            python: commands.python,
            needs_file: commands.needs_file,
            conditions: experiment.conditions().len(),
            runs: experiment.runs,
            generations: experiment.generations(),
            notes: experiment.notes(),
        })
    }

    /// What tells a condition from the others.
    #[wasm_bindgen(js_name = conditionName)]
    pub fn condition_name(&self, number: usize) -> String {
        self.work.experiment.contrast(number)
    }

    /// Times a few short runs, and estimates the whole job from them.
    pub fn forecast(&self) -> Answer {
        let time = forecast(&self.work, &[], true)?.time;
        Ok(to_js(&ExpectedTime { seconds: time.as_secs_f64(), text: duration(time) }))
    }

    /// Gives the next unit, or `undefined` if none is wanted until more results are in.
    #[wasm_bindgen(js_name = nextUnit)]
    pub fn next_unit(&mut self) -> Answer {
        self.start.get_or_insert_with(Instant::now);
        self.open_queues();
        for _ in 0..self.queues.len() {
            let index = self.turns % self.queues.len();
            self.turns += 1;
            let later_runs = self.work.runs_from(self.queues[index].condition + 1);
            if let Some(unit) = self.queues[index].next_unit(&self.work, later_runs)? {
                let (first, end) = (unit.runs.start, unit.runs.end);
                return Ok(to_js(&SentUnit { condition: unit.condition, first, end }));
            }
        }
        Ok(JsValue::UNDEFINED)
    }

    /// Takes what a runner gave for a unit, which took it `seconds`.
    pub fn accept(&mut self, unit: JsValue, bytes: &[u8], seconds: f64) -> Answer<()> {
        let SentUnit { condition, first, end } = from_js(unit)?;
        // A precision may have ended the condition meanwhile.
        if let Some(queue) = self.queues.iter_mut().find(|queue| queue.condition == condition) {
            for part in unpack(&self.work, condition, bytes)? {
                queue.accept(&self.work, part);
            }
            let runs_per_second = (end - first) as f64 / seconds;
            let left = end..end;
            queue.end_unit(UnitEnd {
                condition,
                first_run: first,
                left,
                runs_per_second,
                failure: None,
            });
        }
        while self.gather_first() && self.queues[0].is_complete() {
            self.end_first()?;
        }
        let waiting: usize = self.queues.iter().map(|queue| queue.tally_bytes).sum();
        Ok(self.work.budget.check_held((self.gatherer.bytes() + waiting) as f64)?)
    }

    /// `runs_under_way` is the work that the runners have done on their present units.
    pub fn progress(&self, runs_under_way: f64) -> JsValue {
        let mut progress =
            Progress::of(&self.work, &self.queues, self.next_condition, self.ended_runs, 0);
        progress.runs_under_way = runs_under_way;
        let (share, text) =
            progress.describe(self.start.map(|start| start.elapsed()).unwrap_or_default());
        to_js(&RunsDone { done: progress.runs_done, share, text })
    }

    /// The leading chart of the runs so far at `size`, or `undefined` if there is none yet.
    pub fn preview(&self, size: &str) -> Answer {
        let mut gatherer = self.gatherer.without_runs();
        for queue in self.queues.iter().filter(|queue| queue.runs_done() > 0) {
            let mut tally = queue.tally.clone();
            queue.parts().for_each(|part| tally.merge(part.tally.clone()));
            gatherer.end_with_rows(queue.condition, &tally)?;
        }
        Ok(first_chart(&gatherer.finish(false, Vec::new()), size))
    }

    /// Ends the job. If it is not complete, each condition keeps its runs up to the first that is
    /// unfinished.
    pub fn finish(mut self) -> Answer<Outcome> {
        let is_finished = self.is_complete();
        while self.gather_first() {
            self.end_first()?;
        }
        Ok(Outcome::new(self.gatherer.finish(is_finished, Vec::new()))?)
    }
}

impl Job {
    fn is_complete(&self) -> bool {
        self.queues.is_empty() && self.next_condition == self.work.experiment.conditions().len()
    }

    fn open_queues(&mut self) {
        let conditions = self.work.experiment.conditions().len();
        while self.next_condition < conditions && self.queues.len() < self.work.budget.max_open {
            let none = ExistingRuns::only(self.work.tally(self.next_condition));
            self.queues.push_back(ConditionQueue::new(&self.work, self.next_condition, none));
            self.next_condition += 1;
        }
    }

    /// Gathers the ready runs of the first condition in progress. Returns false if there is none.
    fn gather_first(&mut self) -> bool {
        let Some(first) = self.queues.front_mut() else { return false };
        while let Some((rows, _)) = first.take_ready() {
            self.gatherer.append(rows);
        }
        true
    }

    fn end_first(&mut self) -> Result<()> {
        match self.queues.pop_front() {
            Some(first) if first.tally.runs > 0 => {
                self.ended_runs += first.tally.runs;
                self.gatherer.end_with_rows(first.condition, &first.tally)
            }
            _ => Ok(()),
        }
    }
}
