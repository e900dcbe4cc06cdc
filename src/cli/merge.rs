//! `soupstat merge`: joins the shares of an experiment that several machines ran (its shards) into
//! one results folder.

use std::path::PathBuf;

use super::closing::carry_out;
use super::console::Outcome;
use super::options::JobFlags;
use crate::Job;

/// Join the shards of an experiment into one results folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  soupstat merge results/sizes/shard-* --out results/sizes")]
pub(crate) struct Args {
    /// The folders of all shards, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The results folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    job: JobFlags,
}

pub(crate) fn merge(args: Args) -> Outcome {
    carry_out(Job::merging(&args.shards)?, &args.job, &args.out)
}
