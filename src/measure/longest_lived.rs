//! The run that took longest to settle.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use soupstat_engine::{FinishedRun, Needs};

use super::census::FirstRun;
use super::measurement::{Context, Measurement};

#[derive(Clone, Debug)]
pub(super) struct LongestLived;

/// The latest generation at which a run settled, and the lowest-numbered run that settled then.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lifespan {
    pub(crate) settled_at: u32,
    pub(crate) run: FirstRun,
}

impl Measurement for LongestLived {
    /// The sums are `None` if no run has settled.
    type Sums = Option<Lifespan>;
    type Scratch = ();

    fn name(&self) -> String {
        "longest_lived".into()
    }

    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.settling = true;
    }

    fn add(&self, sums: &mut Option<Lifespan>, run: &FinishedRun, _: &mut (), _: &Context) {
        let number = FirstRun { at_least: run.number, is_exact: true };
        let lifespan = run.settling.map(|found| Lifespan { settled_at: found.at, run: number });
        Self::merge(sums, lifespan);
    }

    fn merge(sums: &mut Option<Lifespan>, other: Option<Lifespan>) {
        let both = sums.take().into_iter().chain(other);
        *sums = both.max_by_key(|lifespan| (lifespan.settled_at, Reverse(lifespan.run)));
    }
}
