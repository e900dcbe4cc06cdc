//! A typed setter for each setting. No setter fails: `build` reports any wrong value.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use soupstat_engine::life::{Boundary, Every, Rule, Size, Symmetry, check_reach};
use soupstat_message::Result;
use soupstat_stats::Interval;

use super::builder::ExperimentBuilder;
use super::definition::Series;
use super::given::{Given, assign, assign_list};
use super::numbers::{self, in_range, nonempty, unrepeated};
use super::settings::shares;
use super::sweep::Sweep;
use super::worlds::Worlds;
use crate::limits;
use crate::measure::Measure;
use crate::pattern::Pattern;

fn chances(values: impl IntoIterator<Item = f64>) -> Result<Vec<f64>> {
    let checked = values.into_iter().map(|value| numbers::real_in_range(value, numbers::CHANCE));
    unrepeated(checked.collect::<Result<Vec<_>>>()?)
}

fn sizes(sides: impl IntoIterator<Item = (u32, u32)>) -> Result<Vec<Size>> {
    let checked = sides.into_iter().map(|(width, height)| Size::new(width, height));
    unrepeated(checked.collect::<Result<Vec<_>>>()?)
}

impl ExperimentBuilder {
    fn put<T: Clone + Send + Sync + RefUnwindSafe + 'static>(
        self,
        key: &'static str,
        value: Result<T>,
        field: fn(&mut Given) -> &mut Option<T>,
    ) -> Self {
        self.with(key, value.map(|value| assign(value, field)))
    }

    fn put_list<T: Clone + Send + Sync + RefUnwindSafe + 'static>(
        self,
        key: &'static str,
        values: Result<Vec<T>>,
        list: fn(&mut Sweep) -> &mut Vec<T>,
    ) -> Self {
        self.with(key, values.map(|values| assign_list(values, list)))
    }

    /// Sets the runs of each condition. The default is 20, but 1 if nothing is random, one for each
    /// world of a stack, and a cap of a million with a precision.
    pub fn runs(self, runs: u64) -> Self {
        self.put("runs", in_range(runs, 1..=limits::RUNS), |given| &mut given.runs)
    }

    /// Sets the generations of a run, counting generation 0. The default is 2001.
    pub fn generations(self, generations: u64) -> Self {
        let generations = in_range(generations, numbers::GENERATIONS);
        self.put("generations", generations, |given| &mut given.generations)
    }

    /// Asks how long the runs live, and how many die out. The generations then default to 100,001,
    /// of which ten in each power of ten are recorded. Noise is refused, since it lets nothing settle.
    pub fn until_settled(self, until_settled: bool) -> Self {
        self.put("until-settled", Ok(until_settled), |given| &mut given.until_settled)
    }

    /// Sets the seed from which all random choices follow. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        self.put("seed", Ok(Some(seed)), |given| &mut given.seed)
    }

    /// Draws a seed when the experiment is built.
    pub fn random_seed(self) -> Self {
        self.put("seed", Ok(None), |given| &mut given.seed)
    }

    /// Sets the rule. The default is B3/S23.
    pub fn rule(self, rule: Rule) -> Self {
        self.rules([rule])
    }

    /// Sweeps the rule.
    pub fn rules(self, rules: impl IntoIterator<Item = Rule>) -> Self {
        let rules = unrepeated(rules).and_then(nonempty).map(|rules| (rules, None));
        self.put("rule", rules, |given| &mut given.rules)
    }

    /// Sets what lies past the edges. The default is dead edges, or the plane for a pattern with no
    /// size.
    pub fn boundary(self, boundary: Boundary) -> Self {
        self.boundaries([boundary])
    }

    /// Sweeps the boundary.
    pub fn boundaries(self, boundaries: impl IntoIterator<Item = Boundary>) -> Self {
        let boundaries = unrepeated(boundaries).and_then(nonempty);
        self.put("boundary", boundaries, |given| &mut given.boundaries)
    }

    /// Sets the size of the world, or on the plane that of the soup. The default is 100x100.
    pub fn size(self, width: u32, height: u32) -> Self {
        self.sizes([(width, height)])
    }

    /// Sweeps the width and the height.
    pub fn sizes(self, sides: impl IntoIterator<Item = (u32, u32)>) -> Self {
        self.put("size", sizes(sides).and_then(nonempty), |given| &mut given.sizes)
    }

    /// Sets the size of a soup that is smaller than the world.
    pub fn soup(self, width: u32, height: u32) -> Self {
        self.soups([(width, height)])
    }

    /// Sweeps the soup's width and height.
    pub fn soups(self, sides: impl IntoIterator<Item = (u32, u32)>) -> Self {
        self.put("soup", sizes(sides), |given| &mut given.soups)
    }

    /// Makes the soups symmetric.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        self.symmetries([symmetry])
    }

    /// Sweeps the symmetry.
    pub fn symmetries(self, symmetries: impl IntoIterator<Item = Symmetry>) -> Self {
        self.put("symmetry", unrepeated(symmetries), |given| &mut given.symmetries)
    }

    /// Sets the chance that a cell starts alive. The default is 0.5.
    pub fn density(self, density: f64) -> Self {
        self.densities([density])
    }

    /// Sweeps the density.
    pub fn densities(self, densities: impl IntoIterator<Item = f64>) -> Self {
        self.put("density", chances(densities).and_then(nonempty), |given| &mut given.densities)
    }

    /// Sets the chance that a cell follows the rule in a step. The default is 1.
    pub fn synchrony(self, synchrony: f64) -> Self {
        self.synchronies([synchrony])
    }

    /// Sweeps the synchrony.
    pub fn synchronies(self, synchronies: impl IntoIterator<Item = f64>) -> Self {
        let synchronies = chances(synchronies).and_then(nonempty);
        self.put_list("synchrony", synchronies, |sweep| &mut sweep.synchronies)
    }

    /// Sets the chance that a cell flips after each step. The default is 0.
    pub fn noise(self, noise: f64) -> Self {
        self.noises([noise])
    }

    /// Sweeps the noise.
    pub fn noises(self, noises: impl IntoIterator<Item = f64>) -> Self {
        self.put_list("noise", chances(noises).and_then(nonempty), |sweep| &mut sweep.noises)
    }

    /// Sets the chance that a birth which the rule calls for does happen. The default is 1.
    pub fn birth_chance(self, chance: f64) -> Self {
        self.birth_chances([chance])
    }

    /// Sweeps the chance of a birth.
    pub fn birth_chances(self, values: impl IntoIterator<Item = f64>) -> Self {
        self.put_list("birth-chance", chances(values), |sweep| &mut sweep.birth_chances)
    }

    /// Sets the chance that a survival which the rule calls for does happen. The default is 1.
    pub fn survival_chance(self, chance: f64) -> Self {
        self.survival_chances([chance])
    }

    /// Sweeps the chance of a survival.
    pub fn survival_chances(self, values: impl IntoIterator<Item = f64>) -> Self {
        self.put_list("survival-chance", chances(values), |sweep| &mut sweep.survival_chances)
    }

    /// Starts every run from a pattern instead of a soup.
    pub fn pattern(self, pattern: Pattern) -> Self {
        self.put("pattern", Ok(Some(Arc::new(pattern))), |given| &mut given.pattern)
    }

    /// Starts run k from world k instead of a soup.
    pub fn worlds(self, worlds: Worlds) -> Self {
        self.put("worlds", Ok(Some(worlds)), |given| &mut given.worlds)
    }

    /// Places the top left corner of a pattern's live cells, or of a start that is smaller than the
    /// world. By default the start is centred, unless a pattern's file gives a position.
    pub fn at(self, x: i64, y: i64) -> Self {
        self.put("at", check_reach((x, y)).map(|()| Some((x, y))), |given| &mut given.at)
    }

    /// Records generations 0, `step`, 2 × `step`, … and the last generation. By default every
    /// generation is recorded.
    pub fn every(self, step: u64) -> Self {
        let every = in_range(step, numbers::GENERATIONS).map(|step| Every::Step(step as u32));
        self.put("every", every, |given| &mut given.every)
    }

    /// Records the first and the last generation, and `per_decade` generations in each power of
    /// ten.
    pub fn every_log(self, per_decade: u64) -> Self {
        let every = in_range(per_decade, numbers::PER_DECADE).map(|count| Every::Log(count as u32));
        self.put("every", every, |given| &mut given.every)
    }

    /// Sets how many runs of each condition keep their whole series. The default is as many as fit
    /// in 10 million rows.
    pub fn series(self, runs: u64) -> Self {
        let series = in_range(runs, 0..=limits::RUNS).map(Series::First);
        self.put("series", series, |given| &mut given.series)
    }

    /// Keeps the whole series of every run.
    pub fn all_series(self) -> Self {
        self.put("series", Ok(Series::All), |given| &mut given.series)
    }

    /// Sets the confidence level of all intervals. The default is 0.95.
    pub fn confidence(self, level: f64) -> Self {
        let level = numbers::real_in_range(level, numbers::CONFIDENCE);
        self.put("confidence", level, |given| &mut given.confidence)
    }

    /// Sets the kind of confidence interval. The default is [`Interval::Auto`].
    pub fn interval(self, interval: Interval) -> Self {
        self.put("interval", Ok(interval), |given| &mut given.interval)
    }

    /// Stops each condition once its mean final population is known to within `cells` cells.
    pub fn precision(self, cells: f64) -> Self {
        self.put("precision", numbers::above_zero(cells).map(Some), |given| &mut given.precision)
    }

    /// Also averages density and activity over time, from this generation on.
    pub fn burn_in(self, generation: u64) -> Self {
        self.put("burn-in", Ok(Some(generation)), |given| &mut given.burn_in)
    }

    /// Sets whether to count the objects in each final world.
    pub fn census(self, census: bool) -> Self {
        self.put("census", Ok(census), |given| &mut given.census)
    }

    /// Sets what to record besides the population.
    pub fn measures(self, measures: impl IntoIterator<Item = Measure>) -> Self {
        self.put("measure", unrepeated(measures), |given| &mut given.measures)
    }

    /// Also records these quantiles across the runs. Each level is a share from 0 to 1.
    pub fn quantiles(self, levels: impl IntoIterator<Item = f64>) -> Self {
        self.put("quantiles", chances(levels).and_then(shares), |given| &mut given.quantiles)
    }

    /// Flips a cell of each settled world, `flips` times in turn, and times what follows. The
    /// generations then default to 100,001, of which ten in each power of ten are recorded.
    pub fn avalanches(self, flips: u64) -> Self {
        self.put("avalanches", in_range(flips, numbers::AVALANCHES), |given| &mut given.avalanches)
    }
}
