//! The checksums by which a job recognises the saved work that it can go on from.

use crate::experiment::{Experiment, FORMAT, Shard};
use crate::folder::{Goal, Inheritance};
use crate::results::rows;
use crate::table::header_line;
use crate::work::Work;

impl Work {
    /// The identity in the [`Goal`] of any job for this experiment and shard, and the one that such
    /// a job had in format 2.
    pub(super) fn identities(experiment: &Experiment, shard: Option<Shard>) -> [u32; 2] {
        [experiment.identity(), experiment.identity_with_intervals()]
            .map(|identity| with_shard(identity, shard, experiment.runs))
    }

    pub(super) fn goal(&self) -> Goal {
        let Self { experiment, series_runs, fixed_runs, fixed_series, .. } = self;
        let (runs, confidence) = (experiment.runs, experiment.confidence);
        let mut amount =
            format!("{FORMAT} {runs} {series_runs} {fixed_runs:?} {fixed_series:?} {confidence}");
        amount.extend(rows::headers(experiment).iter().map(|(_, header)| header_line(header)));
        Goal {
            identity: with_shard(experiment.identity(), self.shard, runs),
            amount: crc32fast::hash(amount.as_bytes()),
        }
    }

    /// What the job inherits from its own earlier attempts, and from those of an `earlier` experiment
    /// with the same conditions.
    pub(super) fn inheritance(&self, earlier: Option<&Experiment>) -> Inheritance {
        let identities = |experiment| Self::identities(experiment, self.shard);
        Inheritance {
            experiment: self.experiment.clone(),
            identity: self.goal().identity,
            earlier: earlier.into_iter().flat_map(identities).collect(),
            numbers: None,
        }
    }
}

/// Mixes the shard, if there is one, into an experiment's identity. Which runs a shard has depends
/// on the number of `runs`, so that is mixed in too.
fn with_shard(identity: u32, shard: Option<Shard>, runs: u64) -> u32 {
    let shard = shard.map_or(String::new(), |shard| format!("{shard} of {runs}"));
    crc32fast::hash(format!("{identity} {shard}").as_bytes())
}
