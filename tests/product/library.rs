//! The library's typed side: setters, tables in memory, and stopping.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use soupstat::{
    Boundary, Experiment, Interval, Job, Measure, Replay, Results, Rule, Shard, Symmetry, Table,
    Values,
};

use crate::common::{Scratch, experiment};

#[test]
fn typed_setters_give_what_text_gives() {
    let typed = Experiment::builder()
        .runs(7)
        .generations(50)
        .seed(3)
        .rules([Rule::LIFE, "highlife".parse().unwrap()])
        .boundaries([Boundary::Torus, Boundary::Dead])
        .sizes([(20, 30), (40, 40)])
        .soups([(5, 5), (8, 8)])
        .symmetries([Symmetry::D2Cross, Symmetry::C1])
        .densities([0.1, 0.3])
        .synchronies([1.0, 0.9])
        .noises([-0.0, 0.01])
        .birth_chances([0.5, 1.0])
        .survival_chance(0.99)
        .at(2, 3)
        .every_log(5)
        .all_series()
        .confidence(0.9)
        .interval(Interval::Normal)
        .precision(1.5)
        .burn_in(10)
        .census(true)
        .measures([Measure::Damage, Measure::Activity])
        .quantiles([0.5, 0.025]);
    let text = experiment(
        "runs 7 generations 50 seed 3 rule life,B36/S23 boundary torus,dead size 20x30,40 soup 5,8 \
         symmetry D2_x,C1 density 0.1,0.3 synchrony 1,0.9 noise 0,1% at 2,3 every log:5 series all \
         confidence 90% interval z precision 1.5 burn-in 10 census true measure activity,damage \
         quantiles 2.5%,50% birth-chance 0.5,1 survival-chance 99%",
    );
    assert_eq!(typed.build().unwrap().to_string(), text.to_string());

    let builder = Experiment::builder;
    for (wrong, cause) in [
        (builder().density(f64::NAN), "--density: NaN is out of range"),
        (builder().noises([0.1, 0.1]), "repeated"),
        (builder().rules([]), "empty"),
        (builder().size(0, 5), "a side is from 1"),
        (builder().every(0), "--every: 0 is out of range"),
        (builder().precision(f64::INFINITY), "above 0"),
        (builder().quantiles([1.5]), "from 0 to 1"),
    ] {
        let message = wrong.build().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(builder().runs(0).runs(1).build().is_ok());
}

fn assert_same_to_ten_digits(computed: &Table, loaded: &Table) {
    assert!(!computed.is_empty() && computed.columns().len() == loaded.columns().len());
    for (ours, theirs) in computed.columns().iter().zip(loaded.columns()) {
        assert_eq!(ours.name(), theirs.name());
        match (ours.values(), theirs.values()) {
            (Values::Real(ours), Values::Real(theirs)) => {
                let round = |value: &Option<f64>| value.map(|value| format!("{value:.9e}"));
                assert!(ours.iter().map(round).eq(theirs.iter().map(round)));
            }
            (ours, theirs) => assert_eq!(ours, theirs),
        }
    }
}

#[test]
fn tables_in_memory_are_those_of_the_folder() {
    let scratch = Scratch::new();
    let experiment = experiment(
        "size 12,15 runs 30 series 11 generations 70 burn-in 9 census true measure unrest,occupancy quantiles 50%",
    );
    let computed = Job::new(&experiment).threads(3).run().unwrap();
    Job::new(&experiment).charts(false).write_to(scratch.path("o")).unwrap();
    let loaded = Results::load(scratch.path("o")).unwrap();
    assert!(computed.is_finished() && loaded.is_finished() && *loaded.experiment() == experiment);
    for name in ["populations", "runs", "summary", "conditions", "census", "occupancy"] {
        assert_same_to_ten_digits(computed.table(name).unwrap(), loaded.table(name).unwrap());
    }
    let settled_at = computed.runs().column("settled_at").unwrap().values();
    assert!(matches!(settled_at, Values::OptionalWhole(runs) if runs.contains(&None)));

    scratch.remove("o/runs.csv");
    let loaded = Results::load(scratch.path("o")).unwrap();
    assert!(loaded.runs().is_empty() && loaded.notes()[0].contains("runs.csv is missing"));
    scratch.edit("o/summary.csv", "\n0,0,", "\n0,1,");
    assert!(
        Results::load(scratch.path("o"))
            .unwrap_err()
            .to_string()
            .contains("summary.csv is damaged")
    );
}

#[test]
fn a_callback_stops_a_job_with_its_first_runs() {
    let settings = "size 20 density 0.3,0.5 generations 100 every 50 series 5";
    let endless = experiment(&format!("{settings} runs 3e6"));
    let stopped = Job::new(&endless)
        .threads(2)
        .continue_while(|progress| progress.runs_done < 500)
        .run()
        .unwrap();
    let runs = stopped.runs().len();
    assert!(!stopped.is_finished() && stopped.conditions().len() == 1 && runs < 3_000_000);

    let settings = settings.replace("0.3,0.5", "0.3");
    let whole = Job::new(&experiment(&format!("{settings} runs {runs}"))).run().unwrap();
    assert!(whole.runs() == stopped.runs() && whole.summary() == stopped.summary());
}

#[test]
fn no_thread_outlives_a_replay() {
    static ALIVE: AtomicUsize = AtomicUsize::new(0);
    struct Mark;
    impl Drop for Mark {
        fn drop(&mut self) {
            ALIVE.fetch_sub(1, SeqCst);
        }
    }
    thread_local!(static MARK: Mark = {
        ALIVE.fetch_add(1, SeqCst);
        Mark
    });
    let replay = Replay::new(&experiment("size 20 runs 500")).threads(3);
    let seen = replay.map(|_| MARK.with(|_| ALIVE.load(SeqCst))).unwrap();
    assert!(seen[0] > 0 && ALIVE.load(SeqCst) == 0);
}

#[test]
fn a_merge_is_summarised_from_its_shards_and_is_no_shard_itself() {
    let scratch = Scratch::new();
    for shard in 1..=2 {
        scratch.run(&format!(
            "--size 10,12 --runs 9 --generations 30 --shard {shard}/2 --out s{shard}"
        ));
    }
    let merging = || Job::merging(["s1", "s2"].map(|name| scratch.path(name))).unwrap();
    let mut last = None;
    let merged = merging().on_progress(|progress| last = Some(progress)).summarise().unwrap();
    assert!(last.is_none_or(|progress| progress.runs_reused == progress.runs_done));
    let whole = Job::new(&experiment("size 10,12 runs 9 generations 30")).summarise().unwrap();
    assert!(merged.len() == 2 && merged[1].generations().eq(whole[1].generations()));

    let as_shard = merging().shard(Shard::new(1, 2).unwrap()).write_to(scratch.path("m"));
    assert!(as_shard.unwrap_err().to_string().contains("cannot be one of them"));
}

#[test]
fn the_calling_thread_alone_gives_the_results_of_a_job() {
    for settings in [
        "size 20 generations 120 runs 2300 series 3",
        "size 16 generations 90 density 0,0.2,0.5 precision 0.8 measure unrest",
        "size 12 generations 60 runs 450 precision 0.01 quantiles 0.5",
        "size 9,300 generations 70 runs 5 boundary dead,torus,plane census true",
        "size 24 runs 3 avalanches 5000",
        "size 30 generations 200 synchrony 0.8 burn-in 50 measure occupancy",
        "size 14 until-settled true",
    ] {
        let experiment = experiment(settings);
        let (alone, job) = (experiment.run().unwrap(), Job::new(&experiment).run().unwrap());
        for name in "populations runs summary conditions census occupancy avalanches".split(' ') {
            assert_eq!(alone.table(name), job.table(name), "{name} of {settings}");
        }
        assert_eq!((alone.details(), alone.notes()), (job.details(), job.notes()), "{settings}");
    }
}
