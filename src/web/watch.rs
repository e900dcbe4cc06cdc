//! One run of an experiment, to be watched forwards and backwards.

use std::collections::BTreeMap;

use serde::Serialize;
use soupstat_engine::Engine;
use soupstat_engine::life::Boundary;
use wasm_bindgen::prelude::*;

use super::crossing::{Answer, to_js};
use super::patterns::{Picture, middle_of};
use super::pulse::Pulse;
use super::runner::work_of;
use crate::results::Recording;
use crate::rows::Rows;
use crate::run;
use crate::simulation::Simulation;
use crate::table::TableName;
use crate::work::Work;

/// The most copies of earlier generations that are kept, so that going back is quick.
const MAX_COPIES: u64 = 64;
/// The most cells in all those copies together.
const MAX_COPIED_CELLS: u64 = 1 << 28;
/// A curve with many more points than this would only be slower to draw.
const MAX_CURVE_POINTS: usize = 4096;
/// Even a run that settles at once is shown for this long, so that its oscillators can be seen.
const GENERATIONS_AT_REST: u64 = 30;

#[wasm_bindgen]
pub struct Watch {
    work: Work,
    condition: usize,
    run: u64,
    /// The middle of the start, around which a large world is shown.
    middle: (i64, i64),
    simulation: Simulation,
    /// The copies by their generation, which is a multiple of `spacing`.
    copies: BTreeMap<u64, Simulation>,
    spacing: u64,
}

#[derive(Serialize)]
struct Curve {
    generations: Vec<f64>,
    populations: Vec<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    generation: u64,
    population: u64,
    picture: Picture,
    is_bounded: bool,
}

#[wasm_bindgen]
impl Watch {
    /// `toml` is the text of an experiment file.
    #[wasm_bindgen(constructor)]
    pub fn new(toml: &str, condition: usize, run: u32) -> Answer<Self> {
        let work = work_of(&toml.parse()?, 1)?;
        let setup = work.experiment.setup(condition)?;
        let simulation = Simulation::of_run(Engine::Auto, &setup, run.into())?;
        let copies = (MAX_COPIED_CELLS / setup.condition.size.cells()).clamp(1, MAX_COPIES);
        Ok(Self {
            condition,
            run: run.into(),
            middle: middle_of(setup.place),
            copies: BTreeMap::from([(0, simulation.clone())]),
            simulation,
            spacing: work.experiment.generations().div_ceil(copies),
            work,
        })
    }

    /// The run's population at evenly spaced recorded generations, and at the last. A run that is
    /// followed until it settles ends soon after that, since nothing new comes later.
    pub fn curve(&self, on_share: &js_sys::Function) -> Answer {
        let mut pulse = Pulse::new(on_share, self.work.experiment.generations() as f64);
        // Only a run that is counted gets its row in `runs.csv`, which has its lifespan.
        let until_settled = self.work.experiment.until_settled;
        let plan = self.work.plan(self.condition, until_settled)?;
        let recording = Recording {
            series_end: u64::MAX,
            ..self.work.recording(self.condition, until_settled)
        };
        let mut parts =
            run::simulate(&plan, recording, self.run..self.run + 1, &mut |steps| pulse.add(steps))?;
        let Some(Rows::Typed(rows)) = parts.pop().map(|part| part.rows) else {
            unreachable!("a run gives a part, and the page keeps typed rows")
        };
        if until_settled && let Some(lifespan) = rows.0[&TableName::RUNS].number("settled_at", 0) {
            let end = (lifespan * 1.25) as u64 + GENERATIONS_AT_REST;
            return self.curve_to(end.min(self.work.experiment.timeline.last.into()), on_share);
        }
        let series = &rows.0[&TableName::POPULATIONS];
        let last = series.len() - 1;
        let rows = (0..last).step_by(series.len().div_ceil(MAX_CURVE_POINTS)).chain([last]);
        let column = |name| rows.clone().filter_map(|row| series.number(name, row)).collect();
        Ok(to_js(&Curve { generations: column("generation"), populations: column("population") }))
    }

    /// The world at a generation, or at the last one if that is earlier.
    pub fn frame(&mut self, generation: u32, on_share: &js_sys::Function) -> Answer {
        let wanted = u64::from(generation.min(self.work.experiment.timeline.last));
        if let Some((&copied, copy)) = self.copies.range(..=wanted).next_back()
            && !(copied..=wanted).contains(&self.simulation.generation())
        {
            self.simulation = copy.clone();
        }
        let mut pulse = Pulse::new(on_share, (wanted - self.simulation.generation()) as f64);
        while self.simulation.generation() < wanted {
            self.simulation.step()?;
            pulse.add(1);
            let reached = self.simulation.generation();
            if reached.is_multiple_of(self.spacing) {
                self.copies.entry(reached).or_insert_with(|| self.simulation.clone());
            }
        }
        let world = self.simulation.world();
        Ok(to_js(&Frame {
            generation: wanted,
            population: self.simulation.population(),
            picture: Picture::of_world(&world, self.middle),
            is_bounded: world.boundary() != Boundary::Plane,
        }))
    }
}

impl Watch {
    /// The run's population at evenly spaced generations up to `end`, recorded or not.
    fn curve_to(&self, end: u64, on_share: &js_sys::Function) -> Answer {
        let (mut simulation, mut pulse) =
            (self.copies[&0].clone(), Pulse::new(on_share, end as f64));
        let mut curve = Curve { generations: Vec::new(), populations: Vec::new() };
        let gap = (end as usize).div_ceil(MAX_CURVE_POINTS).max(1);
        for generation in (0..end).step_by(gap).chain([end]) {
            pulse.add((generation - simulation.generation()) as u32);
            simulation.advance_to(generation)?;
            curve.generations.push(generation as f64);
            curve.populations.push(simulation.population() as f64);
        }
        Ok(to_js(&curve))
    }
}
