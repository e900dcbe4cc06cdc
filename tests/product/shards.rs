//! However a job is cut up, its tables are the same as those of one whole job.

use soupstat::{Experiment, Job, Results, Shard};

use crate::common::{Scratch, experiment};

const JOB: &str = "--size 10,15,20 --generations 40 --census --burn-in 10 --series 6 \
                   --measure unrest,occupancy,variance --quantiles 50%";

fn run_shards(scratch: &Scratch, job: &str, count: usize) -> String {
    let run = |index| {
        scratch.run(&format!("{job} --shard {index}/{count} --out s{index}"));
        format!("s{index}")
    };
    (1..=count).rev().map(run).collect::<Vec<_>>().join(" ")
}

#[test]
fn merged_shards_are_the_whole_and_can_be_extended() {
    for (runs, count) in [(17, 4), (2, 5), (9, 1)] {
        let (scratch, job) = (Scratch::new(), format!("{JOB} --runs {runs}"));
        scratch.run(&format!("{job} --out whole"));
        scratch.run(&format!("merge {} --out merged", run_shards(&scratch, &job, count)));
        assert!(scratch.files("whole") == scratch.files("merged"));
        for row in scratch.rows("s1/conditions.csv") {
            assert!(row["runs"].parse::<usize>().unwrap().abs_diff(runs / count) <= 1);
        }
        assert!(
            scratch
                .run("run merged/experiment.toml --runs 30")
                .contains(&format!("{} were already", 3 * runs))
        );
        scratch.run(&format!("{JOB} --runs 30 --out more"));
        scratch.assert_same_tables("merged", "more");
    }
}

#[test]
fn a_merge_names_each_wrong_shard() {
    let scratch = Scratch::new();
    run_shards(&scratch, JOB, 3);
    scratch.run(&format!("{JOB} --shard 3/3 --seed 2 --out other"));
    scratch.run(&format!("{JOB} --out whole"));
    scratch.refuses("merge s1 s3 --out m", "shard 2/3 (shard-2-of-3) is missing");
    scratch.refuses("merge s1 s2 s2 s3 --out m", "shard 2/3 is given twice");
    scratch.refuses(
        "merge s1 s2 other --out m",
        "other is from another experiment than s1, with a different seed",
    );
    scratch.refuses("merge other s1 s2 --out m", "other is from another experiment than s1");
    scratch.refuses("merge s1 s2 s3 whole --out m", "whole is not a shard");
    scratch.refuses("merge s1 s2 s3 --out ./s2 --force", "one of the shards");
    scratch.refuses("merge s1 s2 s3 --out other", "another experiment");
    scratch.refuses(&format!("{JOB} --shard 2/3 --out s1"), "different shard");

    scratch.remove("s2/runs.csv");
    scratch.refuses("merge s1 s2 s3 --out m", "runs.csv is missing");
    scratch.run("run s2/experiment.toml");
    scratch.run("run s1/experiment.toml --out s1");
    scratch.edit("s3/runs.csv", "\n0,", "\n1,");
    scratch.refuses("merge s1 s2 s3 --out m", "runs.csv is damaged");
}

fn shards_in_memory(experiment: &Experiment, count: u64) -> Vec<Results> {
    let run = |index| Job::new(experiment).shard(Shard::new(index, count).unwrap()).run().unwrap();
    (1..=count).rev().map(run).collect()
}

#[test]
fn shards_in_memory_merge_into_the_whole_without_simulating() {
    const TABLES: [&str; 7] =
        ["populations", "runs", "summary", "conditions", "census", "occupancy", "avalanches"];
    let measures = "size 10,15,20 generations 40 census on burn-in 10 series 6 \
                    measure unrest,occupancy,variance quantiles 50%";
    let avalanches = "size 8,10 generations 300 avalanches 5";
    for (settings, runs, count) in [(measures, 17, 4), (measures, 2, 5), (avalanches, 7, 3)] {
        let (scratch, experiment) =
            (Scratch::new(), experiment(&format!("{settings} runs {runs}")));
        let shards = shards_in_memory(&experiment, count);
        let merging = || Job::merging_results(shards.clone()).unwrap().charts(false);
        let (merged, whole) = (merging().run().unwrap(), Job::new(&experiment).run().unwrap());
        assert!(TABLES.iter().all(|name| merged.table(name) == whole.table(name)));
        assert_eq!(merged.details(), whole.details());

        let report = merging().write_to(scratch.path("merged")).unwrap();
        assert!(report.finished && report.runs_reused == report.runs);
        Job::new(&experiment).charts(false).write_to(scratch.path("whole")).unwrap();
        assert!(scratch.files("merged") == scratch.files("whole"));
    }
}

#[test]
fn shards_of_the_later_runs_need_the_folder_that_they_extend() {
    let settings = "size 9,10 generations 20 series 7";
    let (scratch, all) = (Scratch::new(), experiment(&format!("{settings} runs 12")));
    let run = |shard: &str| Job::new(&all).shard(shard.parse().unwrap()).run().unwrap();
    let merging = || Job::merging_results(["2/2+5", "1/2+5"].map(run)).unwrap().charts(false);
    assert!(merging().run().unwrap_err().to_string().contains("go on from run 5"));

    let first = experiment(&format!("{settings} runs 5"));
    Job::new(&first).charts(false).write_to(scratch.path("merged")).unwrap();
    assert_eq!(merging().write_to(scratch.path("merged")).unwrap().runs_reused, 24);
    Job::new(&all).charts(false).write_to(scratch.path("whole")).unwrap();
    scratch.assert_same_tables("merged", "whole");
}

#[test]
fn released_shards_merge_once_they_are_loaded() {
    // The runs with an outdated census are computed again.
    for (format, kept) in [(1, 0), (2, 6)] {
        let scratch = Scratch::new();
        let names = ["shard-1-of-2", "shard-2-of-2"];
        for name in names {
            scratch.copy(&format!("tests/fixtures/format-{format}/{name}"), name);
        }
        scratch.run("merge shard-1-of-2 shard-2-of-2 --no-plot --out of-folders");
        let loaded = names.map(|name| Results::load(scratch.path(name)).unwrap());
        let merging = Job::merging_results(loaded).unwrap().charts(false);
        let report = merging.write_to(scratch.path("of-results")).unwrap();
        assert_eq!(report.runs_reused, kept);
        scratch.assert_same_tables("of-folders", "of-results");
        scratch.run("run of-results --no-plot --out fresh");
        scratch.assert_same_tables("of-results", "fresh");
    }
}

#[test]
fn a_merge_expands_the_star_that_windows_leaves() {
    let (scratch, job) = (Scratch::new(), "--size 9 --runs 4 --generations 9 --no-plot");
    for shard in 1..=2 {
        scratch.run(&format!("{job} --shard {shard}/2 --out o/shard-{shard}-of-2"));
    }
    scratch.run(&format!("{job} --out o/whole"));
    scratch.refuses("merge o/part-* --out merged", "part-*");
    scratch.run("merge o/shard-*-of-2 --no-plot --out merged");
    scratch.assert_same_tables("merged", "o/whole");
}

#[test]
fn only_a_shard_says_that_it_is_one() {
    let scratch = Scratch::new();
    let job = "--runs 40 --size 9 --generations 5 --no-plot";
    assert!(scratch.run(&format!("{job} --shard 2/4 --out a")).starts_with("This is shard 2/4,"));
    assert!(!scratch.run(&format!("{job} --out b")).contains("shard"));
}
