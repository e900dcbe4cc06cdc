//! Chooses how the CPU lays worlds out in memory and steps them (the scheduler).
//!
//! Large worlds and the plane are cut into squares (tiles). Small worlds get a 64-bit word of each
//! vector (lanes). Many small worlds get one bit of each vector (slices), if a sample of the runs
//! in lanes shows that slices would be faster. All schedulers give the same results.

use soupstat_message::{Result, refuse};

use crate::feature::Feature;
use crate::life::{Condition, Grid, words_per_row};
use crate::plan::{Outline, Plan, Settling};
use crate::supervisor::{SomeRuns, Supervisor};
use crate::{lanes, plane, slices, tiles};

/// The size of the sample that shows how long the runs last, and with which periods they end.
const SAMPLE_RUNS: usize = 32;
/// What a step costs in a lane besides its words. The unit of cost is one step of one bit of a
/// lane, and all costs were fitted to times with AVX2 and AVX-512.
const LANE_STEP: f64 = 2500.0;
/// About how many extra steps a lane takes to confirm a repeat.
const LANE_PROOF: u32 = 45;
/// What one step of one cell costs in a slice.
const SLICED_CELL: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheduler {
    Slices,
    Lanes,
    Plane,
    Tiles,
}

impl Scheduler {
    pub(crate) fn offers(self, feature: Feature) -> bool {
        match self {
            Self::Slices => slices::offers(feature),
            Self::Lanes => lanes::offers(feature),
            Self::Plane => plane::offers(feature),
            Self::Tiles => tiles::offers(feature),
        }
    }

    fn fits(self, outline: &Outline) -> bool {
        match self {
            Self::Slices => slices::fits(outline),
            Self::Lanes => lanes::fits(Grid::of(outline.condition)),
            Self::Plane | Self::Tiles => true,
        }
    }

    /// The first thing that a plan asks for and this scheduler does not offer.
    fn lacks(self, outline: &Outline) -> Option<Feature> {
        Feature::needed(outline.condition, outline.needs).find(|&feature| !self.offers(feature))
    }

    pub(crate) fn supports(self, outline: &Outline) -> bool {
        self.lacks(outline).is_none() && self.fits(outline)
    }

    /// Chooses the CPU's fastest scheduler that supports a plan, leaving out slices, which need
    /// many runs. Fails if there is none.
    pub(crate) fn for_few_runs(outline: &Outline) -> Result<Self> {
        let candidates = [Self::Lanes, Self::Plane, Self::Tiles];
        if let Some(scheduler) = candidates.into_iter().find(|one| one.supports(outline)) {
            return Ok(scheduler);
        }
        let feature = Self::Tiles.lacks(outline).expect("tiles fit any size");
        let Condition { boundary, size, .. } = outline.condition;
        refuse!("the engine cannot {feature} in a world of {size} with the boundary \"{boundary}\"")
    }

    /// Simulates all runs of a plan that this scheduler [supports](Self::supports).
    pub(crate) fn simulate(self, plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
        debug_assert!(self.supports(&plan.outline()));
        match self {
            Self::Slices => slices::simulate(plan, 3 * slices::SHORTEST_ROUND, supervisor),
            Self::Lanes => lanes::simulate(plan, supervisor),
            Self::Plane => plane::simulate(plan, supervisor),
            Self::Tiles => tiles::simulate(plan, supervisor),
        }
    }

    /// The scheduler that `benches/schedulers.py` asks for.
    #[cfg(feature = "benchmark")]
    fn forced() -> Option<Self> {
        let name = std::env::var("SOUPSTAT_SCHEDULER").ok()?;
        let is_named = |scheduler: &Self| format!("{scheduler:?}").eq_ignore_ascii_case(&name);
        [Self::Slices, Self::Lanes, Self::Tiles].into_iter().find(is_named)
    }
}

/// Simulates the supervisor's runs on the scheduler that is fastest for them.
pub(crate) fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    let outline = plan.outline();
    #[cfg(feature = "benchmark")]
    if let Some(forced) = Scheduler::forced().filter(|forced| forced.supports(&outline)) {
        return forced.simulate(plan, supervisor);
    }
    // The choice goes by when the sample's runs settle, so the plan must ask for settling.
    if supervisor.runs_left() > slices::count(plan.backend) as u64
        && plan.needs.settling
        && Scheduler::Slices.supports(&outline)
    {
        let numbers = std::iter::from_fn(|| supervisor.next_run()).take(SAMPLE_RUNS).collect();
        let mut sample = SomeRuns::new(numbers, supervisor);
        lanes::simulate(plan, &mut sample)?;
        let settlings = sample.settlings;
        if let Some(round) = round_of_slices(plan, &settlings, supervisor.runs_left()) {
            return slices::simulate(plan, round, supervisor);
        }
    }
    Scheduler::for_few_runs(&outline)?.simulate(plan, supervisor)
}

/// Estimates whether slices or lanes are faster for `runs` runs that behave like the sample. Gives
/// the best number of steps in a round of slices, or None if lanes are faster.
pub(crate) fn round_of_slices(plan: &Plan, sample: &[Option<Settling>], runs: u64) -> Option<u32> {
    let (condition, last) = (&plan.setup.condition, plan.timeline.last);
    let (horizon, longest_period) = (slices::horizon(last), slices::longest_period(condition));
    let (mut in_lanes, mut in_slices, mut again_in_lanes, mut longest) = (0.0, 0.0, 0.0, 0);
    for &settling in sample {
        let end = settling.map_or(last, |settling| settling.at + settling.period);
        let is_seen = settling.is_none_or(|found| longest_period.is_multiple_of(found.period));
        let stay = if is_seen { horizon.min(end + longest_period) } else { horizon };
        in_lanes += f64::from(end + LANE_PROOF);
        in_slices += f64::from(stay);
        // Runs that slices cannot decide start again in lanes. They are few and leave some lanes
        // empty, so each costs a little more.
        again_in_lanes +=
            if is_seen && end < horizon { 0.0 } else { 1.2 * f64::from(end + LANE_PROOF) };
        longest = longest.max(stay);
    }
    let [in_lanes, in_slices, again_in_lanes] =
        [in_lanes, in_slices, again_in_lanes].map(|steps| steps / sample.len() as f64);

    // A round costs two steps besides its own, and a run leaves half of its last round unused.
    let multiple = ((4.0 * in_slices).sqrt() / f64::from(slices::SHORTEST_ROUND)).round() as u32;
    let round = slices::SHORTEST_ROUND * multiple.clamp(1, 5);
    // In the end, all slices are stepped until the last run has left.
    let idle = slices::count(plan.backend) as f64 * (f64::from(longest) - in_slices / 2.0);
    let in_slices = (in_slices + f64::from(round / 2) + idle / runs as f64) * f64::from(round + 2)
        / f64::from(round);

    let size = condition.size;
    let lane_step = (64 * words_per_row(size) * size.height as usize) as f64 + LANE_STEP;
    let slice_step = SLICED_CELL * f64::from((size.width + 3) * size.height);
    (in_slices * slice_step + again_in_lanes * lane_step < in_lanes * lane_step).then_some(round)
}
