//! The bounds on a worker's memory. The tests take the engine's place, to choose the order of runs.

use std::cell::RefCell;
use std::ops::Range;

use soupstat_engine::Engine;
use soupstat_message::{Never, Stop};

use super::*;
use crate::budget::Destination;
use crate::experiment::Experiment;
use crate::hardware::Hardware;

/// Gives `test` a worker for 200 short runs with quantiles, and those runs. Returns the runs of
/// each part that was sent.
fn parts_sent(
    max_part_sums: f64,
    test: impl FnOnce(&mut Worker, Vec<FinishedRun>),
) -> Vec<Range<u64>> {
    let text = "runs = 200\nsize = 12\ngenerations = 50\nquantiles = 0.5";
    let experiment: Experiment = text.parse().unwrap();
    let mut work = Work::new(
        &experiment,
        None,
        Hardware::of_cpu(Engine::Auto, 1, f64::INFINITY),
        Destination::Folder,
    )
    .unwrap();
    work.budget.max_part_sums = max_part_sums;
    let unit = Unit {
        plan: Arc::new(work.plan(0, true).unwrap()),
        condition: 0,
        runs: 0..200,
        seconds: 1e6,
        is_counted: true,
        is_whole: false,
        status: Arc::default(),
    };
    let mut runs = InOrder(0..200, Vec::new());
    soupstat_engine::simulate(&unit.plan, &mut runs).unwrap();
    runs.1.sort_by_key(|run| run.number);

    let parts = RefCell::new(Vec::new());
    let send = |message| {
        if let FromWorker::Part(part, ..) = message {
            assert_eq!(part.tally.runs, part.runs.end - part.runs.start);
            parts.borrow_mut().push(part.runs.clone());
        }
    };
    let context = WorkerContext { work: &work, stop: &Never, paused: None };
    let mut worker = Worker::new(&context, &unit, &send);
    test(&mut worker, runs.1);
    worker.send_finished().unwrap();
    drop(worker);
    parts.into_inner()
}

struct InOrder(Range<u64>, Vec<FinishedRun>);

impl Supervisor for InOrder {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        self.0.next()
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.1.push(run);
        Ok(())
    }
}

#[test]
fn a_part_is_sent_once_its_sums_outgrow_the_budget() {
    let finish_all = |worker: &mut Worker, runs: Vec<FinishedRun>| {
        for run in runs {
            worker.next_run().unwrap();
            worker.finish(run).unwrap();
        }
    };
    let whole = parts_sent(f64::MAX, finish_all);
    assert_eq!(whole.len(), 1);
    let parts = parts_sent(1000.0, finish_all);
    let ends: Vec<_> = parts.iter().map(|runs| runs.end).collect();
    assert_eq!(ends, [32, 64, 96, 128, 160, 192, 200]);
}

#[test]
fn slow_runs_are_passed_within_the_budget_and_then_no_more_runs_start() {
    let parts = parts_sent(f64::MAX, |worker, runs| {
        (worker.runs.most_waiting, worker.runs.most_passed) = (8, 2);
        let mut slow = Vec::new();
        for run in runs {
            if worker.next_run().is_none() {
                break;
            } else if run.number % 20 == 5 {
                slow.push(run);
            } else {
                worker.finish(run).unwrap();
            }
            assert!(worker.runs.waiting.len() <= 9);
        }
        // Runs 5 and 25 were passed, and nine runs wait behind run 45.
        assert_eq!(worker.runs.next, 55);
        slow.into_iter().for_each(|run| worker.finish(run).unwrap());
        assert_eq!(worker.next_run(), Some(55));
    });
    assert_eq!(parts, [0..5, 6..25, 5..6, 26..45, 25..26, 45..46, 46..55]);
}
