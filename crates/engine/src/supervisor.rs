//! How a scheduler is told what to run, and hands over its results.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use soupstat_base::error::Result;

use crate::plan::{Avalanche, FinishedRun, Settling};
use crate::quantity::Quantity;

/// Writes the state of a run that is under way.
pub type WriteState<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// Folders of format 2 hold saved runs whose readings have this many quantities.
const RELEASED_QUANTITIES: usize = 4;

/// The label under which a state of some `form` is saved. A state holds a count for each quantity,
/// so each later quantity changes the label by itself, and runs that were saved before it start again.
fn label(form: &str) -> String {
    let later = Quantity::ALL[RELEASED_QUANTITIES..].iter().map(|quantity| quantity.name());
    Vec::from_iter([form].into_iter().chain(later)).join(" ")
}

/// Saves a run's state. `form` names the state's type and meaning.
pub(crate) fn write_state(
    form: &str,
    state: &impl Serialize,
    to: &mut dyn Write,
) -> io::Result<()> {
    postcard::to_io(&(label(form), state), to).map(drop).map_err(io::Error::other)
}

/// None if the state was saved in another form.
pub(crate) fn read_state<T: DeserializeOwned>(form: &str, bytes: &[u8]) -> Option<T> {
    let (saved_as, state) = postcard::take_from_bytes::<&str>(bytes).ok()?;
    (saved_as == label(form)).then(|| postcard::from_bytes(state).ok())?
}

/// Avalanches are handed over so many at a time. Unit tests reach a lower limit.
pub const AVALANCHES_AT_ONCE: usize = if cfg!(test) { 7 } else { 1 << 12 };

#[derive(Clone, Copy, Debug)]
pub enum Order {
    GoOn,
    /// Save the runs under way, and then ask again.
    Save,
}

/// An error from any of these ends the simulation with it, which is also how it is stopped.
pub trait Supervisor {
    /// The next run to start.
    fn next_run(&mut self) -> Option<u64>;

    /// How many more it will probably hand out. It only decides how they are best stepped.
    fn runs_left(&self) -> u64 {
        0
    }

    /// Is asked between steps, and told how many generations were stepped since the last time.
    fn poll(&mut self, steps: u32) -> Result<Order>;

    /// Runs do not finish in order.
    fn finish(&mut self, run: FinishedRun) -> Result<()>;

    /// Takes the avalanches of a run from number `first` on. With avalanches, one run is under way
    /// at a time, and only its last call has fewer than [`AVALANCHES_AT_ONCE`].
    fn take_avalanches(&mut self, _run: u64, _first: u32, _: &[Avalanche]) -> Result<()> {
        Ok(())
    }

    /// Keeps the state of a run, after an [`Order::Save`].
    fn save(&mut self, _run: u64, _state: WriteState) -> Result<()> {
        Ok(())
    }

    /// The state that was last kept of a run, if there is one.
    fn saved(&mut self, _run: u64) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// Stands in for a supervisor with some runs that it has already handed out.
pub(crate) struct SomeRuns<'a> {
    supervisor: &'a mut dyn Supervisor,
    numbers: std::vec::IntoIter<u64>,
    /// Of those that have finished.
    pub(crate) settlings: Vec<Option<Settling>>,
}

impl<'a> SomeRuns<'a> {
    pub(crate) fn new(numbers: Vec<u64>, supervisor: &'a mut dyn Supervisor) -> Self {
        Self { supervisor, numbers: numbers.into_iter(), settlings: Vec::new() }
    }
}

impl Supervisor for SomeRuns<'_> {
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
