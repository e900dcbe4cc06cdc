//! The engine's caller (the supervisor), which says which runs to simulate and takes their results.

use std::io::{self, Write};

use soupstat_message::{Result, Stop};

use crate::plan::{Avalanche, FinishedRun, SeriesTotals, Settling};

/// Writes the state of a run that is under way.
pub type WriteState<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// How many avalanches are handed to the supervisor at a time. Unit tests use a lower limit.
pub const AVALANCHES_AT_ONCE: usize = if cfg!(test) { 7 } else { 1 << 12 };

/// The supervisor's answer when it is polled.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    GoOn,
    /// Save the runs under way, and then ask again.
    Save,
}

/// The engine's caller, which hands out runs and takes their results.
///
/// An error from any method ends the simulation with that error.
pub trait Supervisor {
    /// The stop that ends work which cannot be saved midway, such as a census or the wait for a
    /// GPU. Between steps the engine calls [`Supervisor::poll`] instead.
    fn stop(&self) -> &dyn Stop;

    /// Gives the number of the next run to start, or None if there are no more.
    fn next_run(&mut self) -> Option<u64>;

    /// Estimates how many more runs will be handed out. The answer only guides the choice of a
    /// scheduler.
    fn runs_left(&self) -> u64 {
        0
    }

    /// Gives an order between steps. `steps` is the number of generations that were stepped since
    /// the last poll. On a stop, a supervisor may order a last save before it fails.
    fn poll(&mut self, _steps: u32) -> Result<Order> {
        self.stop().check().map(|()| Order::GoOn)
    }

    /// Takes the results of a run. Runs may finish in any order.
    fn finish(&mut self, run: FinishedRun) -> Result<()>;

    /// How many runs from this one on may go to [`Supervisor::finish_summed`] together.
    fn summable_from(&self, _run: u64) -> u64 {
        0
    }

    /// Takes the results of the oldest unfinished runs, in order. The series of those that are
    /// [summed](FinishedRun::is_summed) are in the totals, so the runs count all together or not at
    /// all.
    fn finish_summed(
        &mut self,
        _: &[SeriesTotals],
        _: &mut dyn Iterator<Item = FinishedRun>,
    ) -> Result<()> {
        unreachable!("this supervisor lets no runs be summed")
    }

    /// Takes the avalanches of a run from number `first` on. With avalanches, only one run is under
    /// way at a time. Each call brings [`AVALANCHES_AT_ONCE`] avalanches, except the run's last
    /// call.
    fn take_avalanches(&mut self, _run: u64, _first: u32, _: &[Avalanche]) -> Result<()> {
        Ok(())
    }

    /// Keeps the state of a run, after an [`Order::Save`].
    fn save(&mut self, _run: u64, _state: WriteState) -> Result<()> {
        Ok(())
    }

    /// Gives the state that was last saved of a run, if there is one.
    fn saved(&mut self, _run: u64) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// Polls on behalf of runs that are never saved, and so passes over an order to save.
pub(crate) fn poll_without_saving(supervisor: &mut dyn Supervisor, mut steps: u32) -> Result<()> {
    while let Order::Save = supervisor.poll(std::mem::take(&mut steps))? {}
    Ok(())
}

/// A supervisor for work of the engine's own, which hands out a list of runs and keeps their
/// results.
pub(crate) struct ListedRuns<'a> {
    numbers: &'a [u64],
    started: usize,
    /// The results, in the order of the numbers.
    pub(crate) finished: Vec<FinishedRun>,
    stop: &'a dyn Stop,
}

impl<'a> ListedRuns<'a> {
    pub(crate) fn new(numbers: &'a [u64], stop: &'a dyn Stop) -> Self {
        let finished = numbers.iter().map(|_| FinishedRun::default()).collect();
        Self { numbers, started: 0, finished, stop }
    }
}

impl Supervisor for ListedRuns<'_> {
    fn stop(&self) -> &dyn Stop {
        self.stop
    }

    fn next_run(&mut self) -> Option<u64> {
        let number = self.numbers.get(self.started)?;
        self.started += 1;
        Some(*number)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        let place = self.numbers[..self.started].iter().rposition(|&number| number == run.number);
        self.finished[place.expect("it was started")] = run;
        Ok(())
    }
}

/// A supervisor for a fixed list of runs that the real supervisor has already handed out. Polls,
/// saves and results are passed on to the real one.
pub(crate) struct SomeRuns<'a> {
    supervisor: &'a mut dyn Supervisor,
    numbers: std::vec::IntoIter<u64>,
    /// The settling of each run that has finished.
    pub(crate) settlings: Vec<Option<Settling>>,
}

impl<'a> SomeRuns<'a> {
    pub(crate) fn new(numbers: Vec<u64>, supervisor: &'a mut dyn Supervisor) -> Self {
        Self { supervisor, numbers: numbers.into_iter(), settlings: Vec::new() }
    }
}

impl Supervisor for SomeRuns<'_> {
    fn stop(&self) -> &dyn Stop {
        self.supervisor.stop()
    }

    fn next_run(&mut self) -> Option<u64> {
        self.numbers.next()
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        self.supervisor.poll(steps)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.settlings.push(run.settling);
        self.supervisor.finish(run)
    }

    fn save(&mut self, run: u64, state: WriteState) -> Result<()> {
        self.supervisor.save(run, state)
    }

    fn saved(&mut self, run: u64) -> Result<Option<Vec<u8>>> {
        self.supervisor.saved(run)
    }
}
