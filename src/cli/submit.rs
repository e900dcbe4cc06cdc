//! `soupstat submit`: a Slurm job array of shards, and their merge as a job that waits for it.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use soupstat::{Job, Shard};

use crate::console::{Failure, Outcome, print, quoted};
use crate::options::{ExperimentFlags, whole};

const EXAMPLES: &str = "\
Example:
  soupstat submit experiments/sizes.toml --shards 50 -- --partition short --cpus-per-task 8 --time 60";

/// Runs COMMAND in the background, so that the shell can act on signals. Slurm sends USR1 shortly
/// before the time limit; the task then saves its runs and goes back into the queue.
const SCRIPT: &str = r#"#!/bin/sh
COMMAND &
task=$!
trap 'out_of_time=yes; kill -TERM $task' USR1
trap 'kill -TERM $task' TERM
wait $task
status=$?
while kill -0 $task 2>/dev/null; do
    wait $task
    status=$?
done
if [ -n "$out_of_time" ] && [ $status -ne 0 ]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
fi
exit $status
"#;

/// Submit an experiment to Slurm, as an array of shards and their merge
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An experiment file, which the flags override
    #[arg(value_name = "EXPERIMENT.toml")]
    file: Option<PathBuf>,
    /// How many tasks share the work
    #[arg(long, value_name = "N", value_parser = whole)]
    shards: u64,
    /// The results folder, which all nodes must see [default: as for `run`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace another experiment in the folder and its shards
    #[arg(long)]
    force: bool,
    /// Options for sbatch, which both jobs get
    #[arg(last = true, value_name = "SBATCH_OPTIONS")]
    sbatch: Vec<OsString>,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

pub(crate) fn submit(args: Args) -> Outcome {
    let builder = args.experiment.over(args.file)?;
    let (experiment, shards) = (builder.build()?, args.shards);
    Job::check_shardable(&experiment)?;
    Shard::new(1, shards)?;
    if args
        .sbatch
        .iter()
        .filter_map(|option| option.to_str())
        .any(|option| option.starts_with("--array") || option.starts_with("-a"))
    {
        return Err(Failure::Input("--shards sets sbatch's --array; leave that out".into()));
    }
    let folder = std::path::absolute(
        args.out.map_or_else(|| builder.default_folder(None).map(|place| place.0), Ok)?,
    )?;
    let (logs, program) = (folder.join("slurm"), env::current_exe()?);
    if folder.to_str().and(program.to_str()).is_none() {
        return Err(Failure::Input(format!(
            "{} cannot be written in a script, since it is not UTF-8",
            folder.display()
        )));
    }
    let file = freeze(&experiment.to_string(), &logs)
        .map_err(|cause| Failure::System(format!("cannot write to {}: {cause}", logs.display())))?;

    let (program, file, out) = (quoted(&program), quoted(&file), quoted(&folder));
    let force = if args.force { " --force" } else { "" };
    let task = "$SLURM_ARRAY_TASK_ID";
    let run = format!(
        "{program} run {file} --shard {task}/{shards} --out {out}/shard-{task}-of-{shards}{force}"
    );
    let array =
        sbatch(&run, &logs, "shard-%a.log", &args.sbatch, &[format!("--array=1-{shards}")])?;
    let merge = format!("cd {out} || exit\n{program} merge shard-*-of-{shards} --out {out}{force}");
    let after_array = [format!("--dependency=afterok:{array}"), "--kill-on-invalid-dep=yes".into()];
    let merge = sbatch(&merge, &logs, "merge.log", &args.sbatch, &after_array).map_err(
        |failure| match failure {
            Failure::System(cause) => Failure::System(format!(
                "{cause}; job {array} runs the shards all the same, for `soupstat merge` to join"
            )),
            other => other,
        },
    )?;
    print(format!("Submitted job {array} for {shards} shards, and job {merge} to merge them."))?;
    print(format!("The results will be in {}, and the logs in its folder slurm.", folder.display()))
}

/// Saves the experiment under a name of its own, so that no later edit reaches a waiting task.
fn freeze(experiment: &str, folder: &Path) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    experiment.hash(&mut hasher);
    let path = folder.join(format!("submitted-{:016x}.toml", hasher.finish()));
    if !fs::read_to_string(&path).is_ok_and(|saved| saved == experiment) {
        fs::create_dir_all(folder)?;
        fs::write(&path, experiment)?;
    }
    Ok(path)
}

/// Submits a command, and gives its job's number. Later options override earlier ones.
fn sbatch(
    command: &str,
    logs: &Path,
    log: &str,
    users: &[OsString],
    binding: &[String],
) -> Outcome<String> {
    // Slurm expands % in a log's whole path, unless the path has a backslash, which it then
    // drops. In such a path all tasks append to one log.
    let place = logs.display().to_string();
    let place =
        if place.contains('\\') { place.replace('\\', r"\\") } else { place.replace('%', "%%") };
    let mut sbatch = Command::new("sbatch");
    sbatch.args([
        "--parsable",
        "--job-name=soupstat",
        "--requeue",
        "--signal=B:USR1@20",
        "--open-mode=append",
    ]);
    sbatch.arg(format!("--output={place}/{log}")).args(users).args(binding);
    let started = sbatch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = started.map_err(|cause| {
        Failure::System(format!("cannot run sbatch: {cause}; submit from a Slurm login node"))
    })?;
    // If sbatch rejects its options it reads nothing, and its status tells.
    let _ = child
        .stdin
        .take()
        .map(|mut input| input.write_all(SCRIPT.replace("COMMAND", command).as_bytes()));
    let output = child.wait_with_output()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    match answer
        .lines()
        .last()
        .and_then(|line| line.split(';').next())
        .filter(|job| job.parse::<u64>().is_ok())
    {
        Some(job) if output.status.success() => Ok(job.into()),
        _ => Err(Failure::System("sbatch did not accept the job".into())),
    }
}
