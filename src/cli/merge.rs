//! `soupstat merge`: joins the shares of an experiment that several machines ran (its shards) into
//! one results folder.

use std::path::{Path, PathBuf};

use super::closing::carry_out;
use super::console::Outcome;
use super::options::JobFlags;
use crate::Job;
use crate::system::disk;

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
    let shards: Vec<_> = args.shards.into_iter().flat_map(expand_star).collect();
    carry_out(Job::merging(&shards)?, &args.job, &args.out)
}

/// The folders that a name such as `shard-*` stands for, since the shells of Windows and Python do
/// not expand it. Any other path, or one that matches nothing, stays as it is.
pub(crate) fn expand_star(path: PathBuf) -> Vec<PathBuf> {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let name = name_of(&path);
    let Some((start, end)) = name.split_once('*').filter(|_| !path.exists()) else {
        return vec![path];
    };
    let matches = |name: &str| {
        let is_hidden = start.is_empty() && name.starts_with('.');
        !is_hidden && name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
    };
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let mut found = disk::entries(parent.unwrap_or(Path::new(".")));
    found.retain(|entry| entry.is_dir() && matches(&name_of(entry)));
    if found.is_empty() { vec![path] } else { found }
}
