//! Seeded random sequences of growths, with stops, kills and full disks in between. At any moment
//! the folder must open with its old tables or those of a fresh run, and never show both kinds.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::common::{Scratch, text};
use crate::processes::{signal, start, wait_until, with_limit};

/// A fixture to start from, or the flags of a new folder.
const STARTS: [&str; 14] = [
    "--size 20 --generations 61 --every 20 --runs 150 --series 40",
    "--size 12 --generations 90 --every log --runs 30 --avalanches 2 --quantiles 50%",
    "--size 16 --generations 40 --every 8 --runs 90 --noise 0.01 --density 0.3,0.6",
    "--size 10 --generations 31 --every 10 --series 5 --runs 700 --precision 0.9",
    "format-1/pattern",
    "format-1/plane",
    "format-1/precision",
    "format-1/killed",
    "format-2/finished",
    "format-2/avalanches",
    "format-2/worlds",
    "format-2/plane",
    "format-1/finished",
    "format-1/interrupted",
];
/// How many of the starts the short test takes.
const QUICK_STARTS: usize = 12;
/// Fixtures whose runs take seconds.
const SLOW_STARTS: [&str; 2] = ["format-2/killed", "format-2/interrupted"];

/// Lists that can grow: the key, the value that it has when it is not given, and values to add.
const LISTS: [(&str, &[&str], &[&str]); 12] = [
    ("synchrony", &[], &["0.5", "0.9"]),
    ("noise", &[], &["0.002", "0.02"]),
    ("birth-chance", &["1"], &["0.7", "0.95"]),
    ("survival-chance", &["1"], &["0.9", "0.99"]),
    ("rule", &[], &["B36/S23", "B3/S12"]),
    ("boundary", &[], &["dead", "torus"]),
    ("size", &[], &["12x12", "14x14", "17x17", "22x22"]),
    ("soup", &["size"], &["6x6", "8x8"]),
    ("symmetry", &["C1"], &["C2", "D2_+"]),
    ("density", &[], &["0.15", "0.25", "0.35", "0.45", "0.55"]),
    ("measure", &[], &["activity", "unrest", "damage", "occupancy", "variance"]),
    ("quantiles", &[], &["10%", "50%", "90%"]),
];

/// How many of the lists, from the first one on, make the steps random.
const RANDOM_STEPS: usize = 4;

type Tables = BTreeMap<String, Vec<u8>>;

struct Sequence {
    scratch: Scratch,
    random: ChaCha8Rng,
    /// What has happened so far, for the message of a failure.
    story: String,
    /// How many mishaps left the old tables.
    cut_short: u32,
}

impl Sequence {
    fn new(first: &str, seed: usize) -> Self {
        let (scratch, mut random) = (Scratch::new(), ChaCha8Rng::seed_from_u64(seed as u64));
        if !first.starts_with("--") {
            scratch.copy(&format!("tests/fixtures/{first}"), "o");
        } else if random.next_u32().is_multiple_of(3) {
            let mut child = start(&scratch, &format!("{first} --no-plot --checkpoint 0 --out o"));
            wait_until(&mut child, || scratch.path("o/.soupstat/work/checkpoint.bin").exists());
            child.kill().and_then(|()| child.wait()).unwrap();
        } else {
            scratch.run(&format!("{first} --no-plot --out o"));
        }
        Self { scratch, random, story: format!("seed {seed}: {first}"), cut_short: 0 }
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn pick(&mut self, values: &[&'static str]) -> &'static str {
        values[self.below(values.len())]
    }

    /// The values that the folder's `experiment.toml` gives a key.
    fn values(&self, key: &str) -> Vec<String> {
        let settings: toml::Table =
            toml::from_str(&self.scratch.read("o/experiment.toml")).unwrap();
        let spelled = |value: &toml::Value| value.to_string().replace('"', "");
        match settings.get(key) {
            Some(toml::Value::Array(values)) => values.iter().map(spelled).collect(),
            value => value.map(spelled).into_iter().collect(),
        }
    }

    /// One key, and a value for it that makes the experiment larger.
    fn change(&mut self) -> (&'static str, String) {
        if self.below(5) < 3 {
            // Random steps would take the large worlds of some fixtures many seconds.
            let is_large = self.values("size").iter().any(|size| size == "300x70");
            let lists = if is_large { &LISTS[RANDOM_STEPS..] } else { &LISTS[..] };
            let (key, unsaid, more) = lists[self.below(lists.len())];
            let mut values = match (self.values(key), unsaid) {
                (values, _) if !values.is_empty() => values,
                (_, ["size"]) => self.values("size"),
                _ => unsaid.iter().map(|value| value.to_string()).collect(),
            };
            let value = self.pick(more).to_string();
            // A value that is there already only moves.
            values.retain(|old| *old != value);
            values.insert(self.below(values.len() + 1), value);
            return (key, values.join(","));
        }
        let key = self.pick(&[
            "runs",
            "runs",
            "series",
            "generations",
            "avalanches",
            "burn-in",
            "census",
            "confidence",
            "interval",
        ]);
        let old = self.values(key).first().and_then(|value| value.parse::<usize>().ok());
        let value = match key {
            "runs" | "generations" => (old.unwrap() + 1 + self.below(20)).to_string(),
            "avalanches" => (old.unwrap_or(0) + 2).to_string(),
            "series" => old.map_or("all".into(), |old| (old + 3).to_string()),
            "burn-in" => old.unwrap_or(5).to_string(),
            "census" => "true".into(),
            "confidence" => self.pick(&["0.9", "0.95", "0.99"]).into(),
            _ => self.pick(&["t", "z"]).into(),
        };
        (key, value)
    }

    /// Draws flags that make a valid larger experiment, and gives them with the tables of a fresh
    /// run and the time that it took.
    fn draw_growth(&mut self) -> (String, Tables, Duration) {
        loop {
            let changes: BTreeMap<_, _> = (0..=self.below(2)).map(|_| self.change()).collect();
            let flags: String = changes.iter().map(|(key, to)| format!("--{key}={to} ")).collect();
            let _ = fs::remove_dir_all(self.scratch.path("fresh"));
            let started = Instant::now();
            let mut fresh = self.scratch.command(&format!("run o {flags} --no-plot --out fresh"));
            let is_valid = fresh.output().unwrap().status.success();
            let time = started.elapsed();
            let is_larger =
                |file| self.scratch.read(file) != self.scratch.read("o/experiment.toml");
            if is_valid && is_larger("fresh/experiment.toml") {
                return (flags, self.scratch.tables("fresh"), time);
            }
        }
    }

    /// Runs the command until a signal or a full disk ends it, unless it is done before.
    fn mishap(&mut self, words: &str, time: Duration, fresh: &Tables) {
        let kind = self.pick(&["KILL", "KILL", "INT", "move", "disk"]);
        self.story += &format!(", {kind}");
        if kind == "disk" {
            let largest = fresh.values().map(Vec::len).max().unwrap();
            let blocks = self.below(largest / 512 + 2);
            with_limit(&self.scratch, &format!("-f {blocks}"), words);
            return;
        }
        let deadline = Instant::now() + time.mul_f64(self.below(1000) as f64 / 1000.0);
        let moved = self.pick(&["old-populations.csv", "old-sums.bin"]);
        let moved = self.scratch.path("o/.soupstat/work").join(moved);
        let mut child = start(&self.scratch, words);
        let is_time = || if kind == "move" { moved.exists() } else { Instant::now() > deadline };
        if wait_until(&mut child, is_time) && kind == "INT" {
            signal(child, kind);
        } else {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }

    fn is_moving(&self) -> bool {
        self.scratch.read("o/.soupstat/manifest.toml").contains("moving = true")
    }

    /// Has a job complete the move that a kill cut short, which may replace `experiment.toml`.
    fn complete_move(&self) {
        if self.is_moving() {
            let output = self.scratch.command("run o --no-plot").output().unwrap();
            let is_told = text(&output.stderr).contains("try the same command again");
            assert!((output.status.success() || is_told) && !self.is_moving(), "{}", self.story);
        }
    }

    /// The folder's tables, with those that a kill has left on their way into place.
    fn tables(&self) -> Tables {
        let mut tables = self.scratch.tables("o");
        let work = "o/.soupstat/work";
        if self.is_moving() && self.scratch.path(work).exists() {
            let new = self.scratch.tables(work).into_iter();
            tables.extend(new.filter(|(name, _)| !name.starts_with("old-")));
        }
        tables
    }

    /// Whether the saved runs of a growth that was left stand in the way of the command.
    fn is_held_up(&mut self, words: &str) -> bool {
        let output = self.scratch.command(&format!("{words} --dry-run")).output().unwrap();
        let is_held_up = text(&output.stderr).contains("would throw its saved runs away");
        self.story += if is_held_up { " --force" } else { "" };
        is_held_up
    }

    /// Tries one growth, which is then finished, or given up for the old experiment or the next growth.
    fn step(&mut self) {
        self.complete_move();
        let (flags, fresh, time) = self.draw_growth();
        let old = self.tables();
        let mut words = format!("run o {flags} --grow --no-plot --checkpoint 0");
        self.story += &format!("\n{words}");
        if self.is_held_up(&words) {
            words += " --force";
        }
        for _ in 0..self.below(4) {
            self.mishap(&words, time, &fresh);
            let (now, shown) = (self.tables(), self.scratch.tables("o"));
            assert!(now == old || now == fresh, "{}", self.story);
            let is_part_of =
                |all: &Tables| shown.iter().all(|(name, own)| all.get(name) == Some(own));
            assert!(is_part_of(&old) || is_part_of(&fresh), "{}", self.story);
            self.cut_short += u32::from(now != fresh);
        }
        match self.below(6) {
            0 => self.story += ", left",
            1 => self.finish_as_it_is(),
            _ => {
                let output = self.scratch.command(&words).output().unwrap();
                let (message, now) = (text(&output.stderr), self.tables());
                let expected = if output.status.success() { &fresh } else { &old };
                let is_too_precise = message.contains("would be precise enough");
                assert!(output.status.success() || is_too_precise, "{}\n{message}", self.story);
                assert!(now == *expected, "{}", self.story);
            }
        }
    }

    /// Runs the folder's own experiment, whichever that is now.
    fn finish_as_it_is(&mut self) {
        self.story += "\nrun o";
        self.complete_move();
        let force = if self.is_held_up("run o --no-plot") { "--force" } else { "" };
        let output = self.scratch.command(&format!("run o --no-plot {force}")).output().unwrap();
        assert!(output.status.success(), "{}\n{}", self.story, text(&output.stderr));
        self.scratch.run("run o --no-plot --force --out fresh");
        assert!(self.scratch.tables("o") == self.scratch.tables("fresh"), "{}", self.story);
    }
}

/// Gives the number of mishaps that cut a growth short.
fn run_sequence(first: &str, seed: usize, steps: usize) -> u32 {
    let mut sequence = Sequence::new(first, seed);
    (0..steps).for_each(|_| sequence.step());
    sequence.finish_as_it_is();
    println!("{}", sequence.story);
    sequence.cut_short
}

#[test]
fn any_sequence_leaves_the_old_tables_or_a_fresh_runs() {
    let cut_short: u32 = (0..QUICK_STARTS).map(|seed| run_sequence(STARTS[seed], seed, 2)).sum();
    assert!(cut_short >= 8, "only {cut_short} growths were cut short");
}

#[test]
#[ignore = "takes many minutes"]
fn many_long_sequences_do_too() {
    let of_seed = |seed| run_sequence(STARTS[seed % STARTS.len()], seed, 5);
    let mut cut_short: u32 = (100..310).map(of_seed).sum();
    cut_short += SLOW_STARTS.map(|first| run_sequence(first, 1, 2)).iter().sum::<u32>();
    println!("{cut_short} growths were cut short");
}
