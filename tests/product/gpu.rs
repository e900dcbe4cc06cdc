//! Whole jobs on the machine's first OpenCL device. `.ci/drivers.py` has those that need a faulty one.

use std::io::Write;

use soupstat::{Engine, Job};

use crate::common::{Scratch, experiment, text};

/// Whether there is a device. If not, this says what is left out, or fails if SOUPSTAT_NEEDS_GPU is set.
fn has_device(test: &str) -> bool {
    let has_device = !soupstat::devices().unwrap().is_empty();
    if !has_device {
        assert!(std::env::var_os("SOUPSTAT_NEEDS_GPU").is_none(), "there is no OpenCL device");
        // The test harness would hide what `eprintln!` prints.
        let _ = writeln!(std::io::stderr(), "left out, since there is no OpenCL device: {test}");
    }
    has_device
}

/// These jobs all have one program, which a driver compiles once and keeps.
const WORLD: &str = "--size 14x11 --generations 150 --burn-in 40 --no-plot";

#[test]
fn every_table_has_the_bytes_of_the_cpu() {
    if !has_device("the tables of a GPU") {
        return;
    }
    let scratch = Scratch::new();
    let jobs = [
        "--runs 700 --series 30 --density 0.2,0.5 --census --quantiles 5%,50% --measure activity,occupancy,variance",
        "--runs 900 --series 130 --precision 0.4 --every log --soup 6 --symmetry C1,D8",
        "--pattern r_pentomino",
    ];
    for (number, job) in jobs.iter().enumerate() {
        scratch.run(&format!("{WORLD} {job} --out cpu{number}"));
        let notes = scratch.notes(&format!("{WORLD} {job} --engine gpu --out gpu{number}"));
        let device = &soupstat::devices().unwrap()[0];
        assert!(notes.contains(&format!("Using device 0, {device}.")), "{notes}");
        assert_eq!(notes.matches("posing as a GPU").count(), usize::from(!device.is_gpu));
        assert!(!notes.contains("on the CPU"), "{notes}");
        scratch.assert_same_tables(&format!("cpu{number}"), &format!("gpu{number}"));
    }
}

#[test]
fn a_folder_can_change_its_engine() {
    if !has_device("folders on a GPU") {
        return;
    }
    let scratch = Scratch::new();
    let job = format!("{WORLD} --quantiles 50%");
    scratch.run(&format!("{job} --runs 400 --series 50 --out whole"));
    for (engine, runs, series) in [("gpu", 100, 0), ("auto", 200, 20), ("gpu", 400, 50)] {
        scratch
            .run(&format!("{job} --runs {runs} --series {series} --engine {engine} --out mixed"));
    }
    scratch.assert_same_tables("whole", "mixed");
    for (shard, engine) in [(1, "auto"), (2, "gpu")] {
        let shard = format!("--shard {shard}/2 --engine {engine} --out shard{shard}");
        scratch.run(&format!("{job} --runs 400 --series 50 {shard}"));
    }
    scratch.run("merge shard1 shard2 --out merged --no-plot");
    scratch.assert_same_tables("whole", "merged");
}

#[test]
fn the_library_gets_the_same_results_in_memory() {
    if !has_device("the library on a GPU") {
        return;
    }
    let experiment = experiment("size 14x11 generations 150 burn-in 40 runs 300 series 3");
    let on_gpu = Job::new(&experiment).engine(Engine::Gpu).device(0).run().unwrap();
    let on_cpu = Job::new(&experiment).run().unwrap();
    assert_eq!(on_gpu.runs().len(), 300);
    assert!(on_gpu.runs() == on_cpu.runs() && on_gpu.summary() == on_cpu.summary());
}

#[test]
fn what_the_device_cannot_do_gets_one_note_that_names_the_setting() {
    if !has_device("jobs that a GPU declines") {
        return;
    }
    let scratch = Scratch::new();
    let jobs = [
        ("--boundary plane --size 9", "--boundary plane, so this job runs"),
        ("--size 9 --avalanches 2", "--avalanches, so this job runs"),
        ("--size 513x2", "--size beyond 512x512, so this job runs"),
        ("--size 9 --measure unrest", "--measure unrest, so this job runs"),
        ("--size 14x11,2x600 --burn-in 40", "512x512, so 1 of 2 conditions runs"),
    ];
    for (number, (job, note)) in jobs.iter().enumerate() {
        let job = format!("{job} --generations 300 --runs 9 --no-plot");
        scratch.run(&format!("{job} --out cpu{number}"));
        let notes = scratch.notes(&format!("{job} --engine gpu --out gpu{number}"));
        assert!(notes.contains(note) && notes.matches("on the CPU").count() == 1, "{notes}");
        scratch.assert_same_tables(&format!("cpu{number}"), &format!("gpu{number}"));
    }
    scratch.refuses("--engine gpu --device 99", "there is no --device 99; use 0 (");
}

#[test]
fn without_a_driver_only_the_gpu_is_refused() {
    let scratch = Scratch::new();
    let run = |words| {
        let mut command = scratch.command(words);
        command.env("OPENCL_DYLIB_PATH", scratch.path("missing")).output().unwrap()
    };
    let (listed, refused) = (run("devices"), run("--engine gpu"));
    assert!(listed.status.success() && listed.stdout.is_empty());
    assert_eq!(refused.status.code(), Some(1));
    for message in [listed, refused].map(|output| text(&output.stderr)) {
        assert!(message.contains("install") && message.contains("WSL2"), "{message}");
    }
    assert!(scratch.files("").is_empty());
    assert!(run("--size 5 --no-plot").status.success());
    scratch.refuses("--device 0", "needs --engine gpu");
}
