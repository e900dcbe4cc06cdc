//! The progress that a job reports while it runs.

/// How far a job has come. Each count covers all conditions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The runs that are done.
    pub runs_done: u64,
    /// The runs among `runs_done` that an earlier job had already computed.
    pub runs_reused: u64,
    /// The work spent on runs that are not yet in `runs_done`, measured in whole runs and
    /// fractions.
    pub runs_under_way: f64,
    /// The runs that the finished job will have. With a precision, this is an estimate.
    pub runs_expected: u64,
}
