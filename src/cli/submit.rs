//! `soupstat submit`: submits a Slurm job array with a task for each share of an experiment (each
//! shard), and a second job that merges the shards.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use soupstat_message::grouped;

use super::console::{Failure, Outcome, print, tell_notes};
use super::options::whole;
use super::program::Program;
use super::settings::ExperimentFlags;
use super::slurm::{self, SlurmJob, sbatch};
use crate::shell::quoted_for_posix;
use crate::update::FolderStatus;
use crate::{Engine, Experiment, Job, Shard};

const EXAMPLES: &str = "\
Example:
  soupstat submit experiments/sizes.toml --shards 50 -- --partition short --cpus-per-task 8 --time 60";

/// Submit an experiment to Slurm, as a job array of shards and a job that merges them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An experiment file, which the flags override
    #[arg(value_name = "EXPERIMENT.toml")]
    file: Option<PathBuf>,
    /// How many shards to split the work into. Each is one task of the job array
    #[arg(long, value_name = "N", value_parser = whole)]
    shards: u64,
    /// The results folder, which all nodes must be able to reach [default: as for `run`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Overwrite a different experiment in the results folder or in its shards
    #[arg(long)]
    force: bool,
    /// What steps the shards' worlds, as for `run`. For gpu, also ask sbatch for one: -- --gpus 1
    #[arg(long, default_value = "auto")]
    engine: Engine,
    /// Refused, with the reason
    #[arg(long, hide = true)]
    grow: bool,
    /// Options for sbatch, given after --. They apply to the shards and to the merge
    #[arg(last = true, value_name = "SBATCH_OPTIONS")]
    sbatch: Vec<OsString>,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

/// The shards to submit: how many there are, which runs they skip, and where they write.
struct Submission {
    count: u64,
    /// How many runs of each condition the results folder already has. The shards do the rest.
    earlier_runs: u64,
    /// The folder that will hold the shards' folders.
    parent: PathBuf,
}

impl Submission {
    /// Checks the folders, and fails now for anything that a shard or the merge would refuse later.
    /// Returns `None` if the results folder already holds all the runs. Tables that only its sums
    /// are needed for are then made at once.
    fn prepare(
        experiment: &Experiment,
        count: u64,
        folder: &Path,
        force: bool,
    ) -> Outcome<Option<Self>> {
        let job = || Job::new(experiment).force(force).unable_to_grow().threads(1);
        let earlier_runs = match job().check_folder(folder)? {
            FolderStatus::Everything => return Ok(None),
            FolderStatus::AllRuns => {
                tell_notes(&job().write_to(folder)?.notes);
                return Ok(None);
            }
            FolderStatus::Runs(runs) if runs < experiment.runs() => runs,
            FolderStatus::Runs(_) | FolderStatus::Smaller(_) => 0,
            FolderStatus::Unchecked => {
                return Err(Failure::Input(format!(
                    "{} has no .soupstat folder, which holds the checksums that the merge needs; run its experiment.toml once to check the tables, or replace them with --force",
                    folder.display()
                )));
            }
        };
        // Shards that extend an experiment get a subfolder, because the shards of the earlier runs
        // may still be there under the same names.
        let parent = match earlier_runs {
            0 => folder.into(),
            _ => folder.join(format!("runs-{earlier_runs}-to-{}", experiment.runs() - 1)),
        };
        for index in 1..=count {
            let shard = Shard::new(index, count)?.after(earlier_runs);
            let place = parent.join(shard.folder_name());
            if place.exists() {
                job().shard(shard).charts(false).check_folder(place)?;
            }
        }
        Ok(Some(Self { count, earlier_runs, parent }))
    }
}

pub(crate) fn submit(args: Args, program: &Program) -> Outcome {
    if args.grow {
        return Err(Failure::Input(
            "submit cannot grow a folder, since its shards would compute the old conditions again; \
             give `soupstat run --grow` to sbatch as one job, or submit the new values with another \
             --out, and give both folders to `plot` and `compare`"
                .into(),
        ));
    }
    let builder = args.experiment.over_file(args.file)?;
    let experiment = builder.build()?;
    tell_notes(experiment.notes());
    Job::check_shardable(&experiment)?;
    Shard::new(1, args.shards)?;
    slurm::check_options(&args.sbatch)?;
    let folder = args.out.map_or_else(|| builder.default_folder(None).map(|place| place.0), Ok)?;
    let (folder, program) = (std::path::absolute(folder)?, program.words()?);
    let mut words = program.iter().map(Path::new).chain([folder.as_path()]);
    if let Some(word) = words.find(|word| word.to_str().is_none()) {
        return Err(Failure::Input(format!(
            "{} cannot be written in a Slurm script, since the path is not UTF-8; rename or move it",
            word.display()
        )));
    }
    let Some(Submission { count, earlier_runs, parent }) =
        Submission::prepare(&experiment, args.shards, &folder, args.force)?
    else {
        return print(format!(
            "{} holds all these runs, so nothing was submitted.",
            folder.display()
        ));
    };
    let logs = folder.join("slurm");
    // The tasks read a copy of the experiment, so later edits to the user's file cannot reach them.
    let file = experiment.freeze_in(&logs)?;

    let program =
        program.iter().map(|word| quoted_for_posix(Path::new(word))).collect::<Vec<_>>().join(" ");
    let [file, parent, out] = [&file, &parent, &folder].map(|path| quoted_for_posix(path));
    let force = if args.force { " --force" } else { "" };
    let engine = if args.engine == Engine::Auto {
        String::new()
    } else {
        format!(" --engine {}", args.engine)
    };
    let task = "$SLURM_ARRAY_TASK_ID";
    let after = if earlier_runs > 0 { format!("+{earlier_runs}") } else { String::new() };
    let run = format!(
        "{program} run {file} --shard {task}/{count}{after} --out {parent}/shard-{task}-of-{count}{force}{engine}"
    );
    let merge =
        format!("cd {parent} || exit\n{program} merge shard-*-of-{count} --out {out}{force}");
    let array = sbatch(&run, &logs, "shard-%a.log", &args.sbatch, &[format!("--array=1-{count}")])?;
    let merge = submit_after(&array, &merge, &logs, &args.sbatch)?;

    let cluster = array.cluster.map_or(String::new(), |cluster| format!(", on cluster {cluster}"));
    print(format!(
        "Submitted job {} for {count} shards, and job {} to merge them{cluster}.",
        array.number, merge.number
    ))?;
    if earlier_runs > 0 {
        print(format!(
            "The shards add to the {} runs of each condition that the folder already holds.",
            grouped(earlier_runs)
        ))?;
    }
    print(format!(
        "The results will be in {}, and the logs in its subfolder slurm.",
        folder.display()
    ))
}

/// Submits the merge, to start once all of `array` has succeeded. If submitting fails, `array` is
/// cancelled.
fn submit_after(
    array: &SlurmJob,
    merge: &str,
    logs: &Path,
    user_options: &[OsString],
) -> Outcome<SlurmJob> {
    let mut own_options =
        vec![format!("--dependency=afterok:{}", array.number), "--kill-on-invalid-dep=yes".into()];
    // A job's number means something only on its own cluster.
    own_options.extend(array.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
    sbatch(merge, logs, "merge.log", user_options, &own_options).map_err(|failure| {
        let outcome = if array.cancel() {
            "was cancelled"
        } else {
            "runs without its merge; cancel it, or join its shards with `soupstat merge`"
        };
        match failure {
            Failure::System(cause) => Failure::System(format!(
                "cannot submit the merge: {cause}. Job {} for the shards {outcome}",
                array.number
            )),
            other => other,
        }
    })
}
