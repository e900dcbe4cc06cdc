//! Submits scripts to Slurm.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::console::{Failure, Outcome, WORTH_RESUMING};

/// The batch script, in which [`sbatch`] fills in `COMMAND` and `WORTH_RESUMING`.
///
/// The command runs in the background, so that the shell can act on signals. Slurm sends USR1
/// shortly before the time limit, and the script then stops the command, which saves its work. The
/// task is requeued only if some of that work was new, since a task that makes no progress would be
/// requeued for ever.
const SCRIPT: &str = r#"#!/bin/sh
COMMAND --tell-if-saved &
task=$!
trap 'out_of_time=yes; kill -TERM $task' USR1
trap 'kill -TERM $task' TERM
wait $task
status=$?
while kill -0 $task 2>/dev/null; do
    wait $task
    status=$?
done
if [ -n "$out_of_time" ] && [ $status -eq WORTH_RESUMING ]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
elif [ -n "$out_of_time" ] && [ $status -ne 0 ]; then
    echo "This task saved nothing new in its time, so it is not requeued. Submit again with a longer --time." >&2
fi
exit $status
"#;

/// The options of sbatch that would leave the job array without its merge. Each entry has the short
/// letter (a space if there is none), the long name, the length of the shortest abbreviation that
/// sbatch accepts, and the reason for refusing it.
const REFUSED: [(char, &str, usize, &str); 8] = [
    ('a', "array", 2, "--shards sets the array"),
    ('Q', "quiet", 2, "sbatch then prints no job number, which the merge needs"),
    ('W', "wait", 4, "the merge would not be submitted until the shards had finished"),
    ('h', "help", 2, "nothing would be submitted"),
    ('V', "version", 4, "nothing would be submitted"),
    (' ', "usage", 3, "nothing would be submitted"),
    (
        ' ',
        "test-only",
        2,
        "nothing would be submitted; --dry-run of `soupstat run` estimates a job",
    ),
    (' ', "wrap", 2, "soupstat supplies the script itself"),
];

/// The short options of sbatch that take no value, so another can follow in one word, as in `-vQ`.
const SWITCHES: &str = "HOsvQWhV";

/// Fails if the user's options for sbatch include one of [`REFUSED`], even abbreviated.
pub(crate) fn check_options(options: &[OsString]) -> Outcome {
    for option in options.iter().filter_map(|option| option.to_str()) {
        let is_meant = |&(letter, name, fewest, _): &(char, &str, usize, &str)| {
            if let Some(long) = option.strip_prefix("--") {
                let long = long.split('=').next().unwrap_or(long);
                return long.len() >= fewest && name.starts_with(long);
            }
            let Some(letters) = option.strip_prefix('-') else { return false };
            let switches = letters.chars().take_while(|&c| SWITCHES.contains(c)).count();
            letters.chars().take(switches + 1).any(|c| c == letter)
        };
        if let Some((_, name, _, reason)) = REFUSED.into_iter().find(is_meant) {
            return Err(Failure::Input(format!("leave out sbatch's --{name}: {reason}")));
        }
    }
    Ok(())
}

/// A job that Slurm has accepted.
pub(crate) struct SlurmJob {
    pub(crate) number: String,
    /// The cluster that took the job, if sbatch named one.
    pub(crate) cluster: Option<String>,
}

impl SlurmJob {
    /// Cancels the job with scancel, and returns whether that succeeded.
    pub(crate) fn cancel(&self) -> bool {
        let cluster = self.cluster.iter().map(|cluster| format!("--clusters={cluster}"));
        Command::new("scancel")
            .args(cluster)
            .arg(&self.number)
            .status()
            .is_ok_and(|status| status.success())
    }
}

/// Submits a soupstat command line, whose output goes to the file `log` in the folder `logs`.
///
/// sbatch lets later options override earlier ones. So `user_options` override the defaults set
/// here, and `own_options` override the defaults and `user_options`.
pub(crate) fn sbatch(
    command: &str,
    logs: &Path,
    log: &str,
    user_options: &[OsString],
    own_options: &[String],
) -> Outcome<SlurmJob> {
    // Slurm expands % anywhere in a log's path, so a % in the folder's name is doubled. A backslash
    // in the path turns the expansion off and is dropped, so it is doubled instead. All tasks then
    // append to one log.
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
    sbatch
        .arg(format!("--output={place}/{log}"))
        .args(user_options)
        .args(own_options)
        .env_remove("SBATCH_WAIT");
    let started = sbatch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = started.map_err(|cause| {
        Failure::System(format!("cannot run sbatch: {cause}; submit from a Slurm login node"))
    })?;
    let script =
        SCRIPT.replace("WORTH_RESUMING", &WORTH_RESUMING.to_string()).replace("COMMAND", command);
    // A failed write is ignored: sbatch reads nothing if it rejects its options, and its exit
    // status reports that.
    let _ = child.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(Failure::System("sbatch did not accept the job".into()));
    }
    let answer = String::from_utf8_lossy(&output.stdout);
    let job = |line: &str| {
        let mut fields = line.trim().split(';').map(String::from);
        let number = fields.next().filter(|number| number.parse::<u64>().is_ok())?;
        Some(SlurmJob { number, cluster: fields.next() })
    };
    answer.lines().rev().find_map(job).ok_or_else(|| {
        Failure::System(
            "sbatch gave no job number; look for a job called soupstat with squeue, and cancel it"
                .into(),
        )
    })
}
