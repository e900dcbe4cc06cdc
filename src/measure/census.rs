//! Counts the objects in the final worlds (the census).

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use soupstat_engine::census::{self, ACTIVE, EDGE, Object};
use soupstat_engine::life::Condition;
use soupstat_engine::{FinishedRun, Needs};
use soupstat_message::{Result, Stop, flag, message, refuse};
use soupstat_stats::{Estimate, Possible, Sums};

use super::measurement::{Context, Cost, Estimator, Finding, Measurement, estimate_columns};
use crate::table::{Column, TableName};

/// The rough memory of one kind of object in [`CensusSums`].
const BYTES_PER_KIND: usize = 200;
/// How many of the commonest kinds the summary after a job names.
const KINDS_IN_A_LINE: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct CensusMeasure;

/// The sums for each kind of object, by apgcode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CensusSums(pub(crate) BTreeMap<String, KindSums>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct KindSums {
    /// The sums over runs of how many objects of this kind a run has.
    pub(crate) counts: Sums,
    /// The live cells of these objects, in all runs.
    pub(crate) cells: u64,
    pub(crate) first_run: FirstRun,
}

/// The lowest-numbered run that has some property, such as holding a kind of object. Format 1 did
/// not record the run, and so gives only a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FirstRun {
    pub(crate) at_least: u64,
    pub(crate) is_exact: bool,
}

impl KindSums {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.cells += other.cells;
        self.first_run = self.first_run.min(other.first_run);
    }
}

#[derive(Default)]
pub(super) struct CensusScratch {
    /// The engine's census is kept, because it remembers shapes from run to run.
    census: Option<census::Census>,
    /// The objects of the run that was examined last.
    objects: Vec<Object>,
}

/// One kind of object in the final worlds: a row of `census.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectSummary {
    /// Catagolue's code, or `active` or `edge`.
    pub apgcode: String,
    /// The customary name, if it has one under this rule.
    pub name: Option<&'static str>,
    /// The number of these objects in all runs together.
    pub count: u64,
    /// The mean number of these objects in a run.
    pub per_run: Estimate,
    /// The live cells of these objects, in all runs together.
    pub cells: u64,
    /// This kind's share of all objects. It is `None` for `active` and `edge`, which do not count
    /// as objects.
    pub share: Option<f64>,
    /// The lowest-numbered run that holds this kind. It is `None` if the kind was counted in a
    /// folder of format 1, which did not record the run.
    pub first_run: Option<u64>,
}

impl CensusSums {
    fn add(&mut self, code: &str, more: KindSums) {
        match self.0.get_mut(code) {
            Some(kind) => kind.merge(more),
            None => drop(self.0.insert(code.into(), more)),
        }
    }

    /// A range of the kinds, ordered by falling count and then by apgcode.
    pub(super) fn kinds(&self, rows: Range<usize>, estimator: &Estimator) -> Vec<ObjectSummary> {
        let is_object = |code: &str| code != ACTIVE && code != EDGE;
        let objects = self.0.iter().filter(|(code, _)| is_object(code));
        let all: u128 = objects.map(|(_, kind)| kind.counts.values).sum();
        let mut kinds: Vec<_> = self.0.iter().collect();
        kinds.sort_by_key(|(_, kind)| Reverse(kind.counts.values));
        let summarise = |&(code, kind): &(&String, &KindSums)| ObjectSummary {
            apgcode: code.clone(),
            name: census::name(code, estimator.context.condition.rule),
            count: kind.counts.values as u64,
            per_run: estimator.estimate(kind.counts, Possible::NOT_NEGATIVE),
            cells: kind.cells,
            share: is_object(code).then(|| kind.counts.values as f64 / all as f64),
            first_run: kind.first_run.is_exact.then_some(kind.first_run.at_least),
        };
        kinds[rows].iter().map(summarise).collect()
    }

    /// Up to `most` kinds, rarest first. Among equally rare kinds, still lifes come last, and
    /// otherwise larger objects come first.
    pub(super) fn rarest(&self, most: usize, estimator: &Estimator) -> Vec<ObjectSummary> {
        let mut kinds = self.kinds(0..self.0.len(), estimator);
        kinds.retain(|kind| kind.share.is_some());
        kinds.sort_by_key(|kind| (kind.count, kind.apgcode.starts_with("xs"), Reverse(kind.cells)));
        kinds.truncate(most);
        kinds
    }
}

impl Measurement for CensusMeasure {
    type Sums = CensusSums;
    type Scratch = CensusScratch;

    fn name(&self) -> String {
        "census".into()
    }

    fn admit(&self, condition: &Condition) -> Result<()> {
        if condition.rule.is_hexagonal() {
            refuse!(message!(
                "{} is a hexagonal rule, and a census only knows the objects of a square grid; \
                 leave out {}, or use another rule",
                condition.rule.to_string(),
                flag("census")
            ));
        }
        Ok(())
    }

    fn ask(&self, needs: &mut Needs, context: &Context) {
        needs.add_world(context.timeline.last);
        needs.settling = true;
    }

    fn examine(
        &self,
        run: &FinishedRun,
        scratch: &mut CensusScratch,
        context: &Context,
        stop: &dyn Stop,
    ) -> Result<()> {
        let new = || census::Census::new(&context.condition, context.engine);
        let period = run.settling.map(|settling| settling.period);
        let census = scratch.census.get_or_insert_with(new);
        scratch.objects = census.take(run.last_world(), period, stop)?;
        Ok(())
    }

    fn add(
        &self,
        sums: &mut CensusSums,
        run: &FinishedRun,
        scratch: &mut CensusScratch,
        _: &Context,
    ) {
        let mut objects = std::mem::take(&mut scratch.objects);
        objects.sort_unstable();
        for kind in objects.chunk_by(|a, b| a.0 == b.0) {
            let mut counts = Sums::default();
            counts.add(kind.len() as u64);
            let cells = kind.iter().map(|object| object.1).sum();
            let first_run = FirstRun { at_least: run.number, is_exact: true };
            sums.add(&kind[0].0, KindSums { counts, cells, first_run });
        }
    }

    fn merge(sums: &mut CensusSums, other: CensusSums) {
        other.0.into_iter().for_each(|(code, kind)| sums.add(&code, kind));
    }

    fn cost(&self, context: &Context, runs: u64) -> Cost {
        // New kinds turn up ever more slowly, so their number is estimated by a cube root.
        let rows = libm::cbrt(runs as f64 * context.condition.size.cells() as f64).min(1e5);
        let scratch = census::memory(context.condition.size);
        Cost { sums: rows * BYTES_PER_KIND as f64, scratch, rows, ..Cost::default() }
    }

    fn bytes(sums: &CensusSums) -> usize {
        sums.0.len() * BYTES_PER_KIND
    }

    fn own_table(&self, sums: &CensusSums) -> Option<(TableName, usize)> {
        Some((TableName::CENSUS, sums.0.len()))
    }

    fn own_columns(
        &self,
        sums: &CensusSums,
        rows: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        let kinds = sums.kinds(rows, estimator);
        let mut columns = vec![
            Column::text("apgcode", kinds.iter().map(|kind| &kind.apgcode)),
            Column::text("name", kinds.iter().map(|kind| kind.name.unwrap_or(""))),
            Column::whole("count", kinds.iter().map(|kind| kind.count)),
        ];
        let per_run: Vec<_> = kinds.iter().map(|kind| Some(kind.per_run)).collect();
        columns.extend(estimate_columns("per_run", "", &per_run));
        columns.extend([
            Column::whole("cells", kinds.iter().map(|kind| kind.cells)),
            Column::real("share", kinds.iter().map(|kind| kind.share)),
            Column::optional_whole("first_run", kinds.iter().map(|kind| kind.first_run)),
        ]);
        columns
    }

    fn findings(&self, sums: &CensusSums, estimator: &Estimator) -> Vec<Finding> {
        // Two of the commonest kinds may be `active` and `edge`.
        let kinds = sums.kinds(0..sums.0.len().min(KINDS_IN_A_LINE + 2), estimator);
        let describe = |kind: &ObjectSummary| {
            Some(format!("{} {:.1}%", kind.name.unwrap_or(&kind.apgcode), 100.0 * kind.share?))
        };
        let commonest: Vec<_> = kinds.iter().filter_map(describe).take(KINDS_IN_A_LINE).collect();
        let value = if commonest.is_empty() { "none".into() } else { commonest.join(", ") };
        vec![Finding { what: "Commonest objects".into(), value }]
    }
}
