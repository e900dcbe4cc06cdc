//! `soupstat merge`.

use std::path::PathBuf;

use super::closing::carry_out;
use super::console::Outcome;
use super::options::JobFlags;
use crate::Job;

/// Join shards into the folder that one run of the whole experiment would have written
#[derive(clap::Args)]
#[command(after_help = "Example:\n  soupstat merge results/sizes/shard-* --out results/sizes")]
pub(crate) struct Args {
    /// The folders of all shards, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The merged folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    job: JobFlags,
}

pub(crate) fn merge(args: Args) -> Outcome {
    carry_out(Job::merging(&args.shards)?, &args.job, &args.out)
}
