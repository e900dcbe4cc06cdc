//! `submit`, with stand-ins for Slurm's commands. `.ci/slurm.sh` tries a real Slurm.

use std::process::Output;

use crate::common::{Scratch, text};

const JOB: &str = "--size 12,14 --generations 30";

/// A scratch folder with stand-ins for Slurm's commands, which log their arguments in `calls`.
/// `sbatch` also keeps its script as `script-N`, and then runs the shell code `answer`.
fn with_stand_ins(answer: &str) -> Scratch {
    let scratch = Scratch::new();
    let note = "#!/bin/sh\necho \"${0##*/} $*\" >> calls\n";
    scratch.write(
        "text/sbatch",
        format!("{note}n=$(grep -c sbatch calls)\ncat > script-$n\n{answer}\n"),
    );
    scratch.write("text/scancel", note);
    scratch.write("text/scontrol", note);
    // `cp` makes the copies. If this process did, a fork in another test could inherit an open
    // file, and running that file would fail as "text file busy".
    assert!(shell(&scratch, "cp -r text bin && chmod +x bin/*").status.success());
    scratch
}

fn shell(scratch: &Scratch, script: &str) -> Output {
    let script = format!("PATH=\"$PWD/bin:$PATH\"; soupstat() {{ \"$0\" \"$@\"; }}; {script}");
    let mut command = crate::surroundings::command("sh");
    command
        .args(["-c", &script, env!("CARGO_BIN_EXE_soupstat")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap()
}

#[test]
fn a_finished_folder_is_extended_by_its_new_runs_alone() {
    let scratch = with_stand_ins("echo 7$n");
    for (round, runs) in [(0, 10), (2, 25)] {
        let (array, merge) = (round + 1, round + 2);
        let output = shell(&scratch, &format!(
            "set -e; soupstat submit {JOB} --runs {runs} --shards 2 --out o
             for task in 1 2; do SLURM_ARRAY_TASK_ID=$task sh script-{array}; done; sh script-{merge}"
        ));
        assert!(output.status.success(), "{}", text(&output.stderr));
        assert!(text(&output.stdout).contains(&format!("; {} were already there", 2 * runs)));
        scratch.run(&format!("{JOB} --runs {runs} --out whole"));
        scratch.assert_same_tables("o", "whole");
    }
    assert!(scratch.run("submit o --shards 2").contains("nothing was submitted"));
    assert!(scratch.run("submit o --shards 2 --confidence 0.5").contains("nothing was submitted"));
    scratch.run(&format!("{JOB} --runs 25 --confidence 0.5 --out half"));
    scratch.assert_same_tables("o", "half");
    assert_eq!(scratch.rows("o/runs-10-to-24/shard-1-of-2/runs.csv")[0]["run"], "10");
    scratch.refuses(
        "merge o/runs-10-to-24/shard-1-of-2 o/runs-10-to-24/shard-2-of-2 --out m",
        "does not hold the runs before",
    );
}

#[test]
fn what_would_fail_later_is_refused_at_once() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    scratch.run(&format!("{JOB} --shard 1/2 --out half/shard-1-of-2"));
    scratch.write("mine/summary.csv", "mine");
    for name in ["experiment.toml", "summary.csv"] {
        scratch.write(&format!("copy/{name}"), scratch.read(&format!("o/{name}")));
    }
    for (words, cause) in [
        ("--out o --seed 2", "another experiment"),
        ("--out o --runs 5", "more than the 5"),
        ("--out copy --runs 50", "has no .soupstat"),
        ("--out mine", "not written by soupstat"),
        ("--out half --runs 50", "number of runs to shard"),
        ("-- --quiet", "no job number"),
        ("-- -vQ", "no job number"),
        ("-- --arr=1-3", "sets the array"),
        ("-- --test-only", "nothing would be submitted"),
    ] {
        scratch.refuses(&format!("submit {JOB} --shards 2 {words}"), cause);
    }
}

#[test]
fn an_array_is_never_left_without_its_merge() {
    let scratch = with_stand_ins("echo \"7$n;south\"");
    assert!(
        shell(&scratch, "soupstat submit --shards 2 -- -M north,south -A quiet").status.success()
    );
    assert!(
        scratch
            .read("calls")
            .trim_end()
            .ends_with("--dependency=afterok:71 --kill-on-invalid-dep=yes --clusters=south")
    );

    let scratch = with_stand_ins("[ $n = 1 ] && echo 71");
    let output = shell(&scratch, "soupstat submit --shards 2");
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("was cancelled"));
    assert!(scratch.read("calls").ends_with("scancel 71\n"));
}

#[test]
fn only_a_task_that_saved_something_requeues_itself() {
    // A task that is stopped at once has not yet saved its one long run.
    for (moment, requeues) in [("UNFINISHED.txt", false), (".soupstat/paused/0-0.bin", true)] {
        let scratch = with_stand_ins("echo 7$n");
        let output = shell(
            &scratch,
            &format!(
            "soupstat submit --noise 0.01 --generations 1e8 --every log --runs 1 --shards 1 --out o
             SLURM_ARRAY_JOB_ID=71 SLURM_ARRAY_TASK_ID=1 sh script-1 &
             until [ -e o/shard-1-of-1/{moment} ]; do sleep 0.01; done; kill -USR1 $!; wait $!"
        ),
        );
        assert!(!output.status.success());
        assert_eq!(scratch.read("calls").contains("scontrol requeue 71_1"), requeues);
        assert_eq!(text(&output.stderr).contains("saved nothing new"), !requeues);
    }
}
