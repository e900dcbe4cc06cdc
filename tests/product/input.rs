//! Wrong input is refused before any work, with its cause; odd but right input is read.

use crate::common::Scratch;

#[test]
fn wrong_flags_are_refused_with_their_cause() {
    let scratch = Scratch::new();
    for (words, cause) in [
        ("--runs 0", "from 1 to 1,000,000,000"),
        ("--runs -3", "-3 is out of range"),
        ("--runs 1,000", "no comma"),
        ("--runs 1000000001 --dry-run", "1,000,000,000"),
        ("--generations 100000001 --every 1e6 --dry-run", "100,000,000"),
        ("--density 50", "50%"),
        ("--density NaN", "not a number"),
        ("--density 0,5", "decimal comma"),
        ("--quantiles 0,25,50,75,100", "25%"),
        ("--boundary plane --soup 8 --at 3,3", "on the plane"),
        ("--runs 8 --shard 1/2+600", "past the last run"),
        ("--size 32769x1", "32768"),
        ("--size 0", "from 1 to"),
        ("--size 10,10x10", "repeated"),
        ("--size 20:10:1", "backwards"),
        ("--rule life,B3/S23", "repeated"),
        ("--rule all --size 3,4", "262,144"),
        ("--rule B2/S/C3", "Generations"),
        ("--rule B3/S23:T10 --size 20", "suffix"),
        ("--rule B0/S8 --boundary plane", "B0"),
        ("--noise 0.1 --boundary plane", "plane"),
        ("--confidence 1", "out of range"),
        ("--interval w", "t (Student) or z"),
        ("--burn-in 2001", "past the last generation"),
        ("--precision 0", "above 0"),
        ("--threads 0", "--threads 0"),
        ("--at 1,1", "there is none"),
        ("--pattern acron", "acorn"),
        ("--pattern acorn --size 5", "7x3 pattern does not fit the 5x5 world"),
        ("--shard 3/2", "no shard 3/2"),
        ("--shard 1/2 --seed random", "cannot be sharded"),
        ("--shard 1/2 --precision 1", "cannot be sharded"),
        ("--runs 1e9 --series all --generations 1e6", "--series"),
        ("--steps 50", "the length of a run is --generations"),
        ("--width 50", "together in --size"),
        ("--densty 0.3", "did you mean --density?"),
        ("show --colour", "'--colour'; `soupstat show --help` lists the flags\n"),
        ("--output o", "did you mean --out?"),
        ("-o o", "did you mean --out?"),
        ("show --output o", "did you mean --save?"),
        ("--jobs 4", "did you mean --threads?"),
        ("-j4", "'-j'; did you mean --threads?"),
        ("submit --jobs 4", "did you mean --shards?"),
        ("--overwrite", "did you mean --force?"),
        ("-runs 4", "'-runs'; did you mean --runs?"),
        ("--run 4", "did you mean --runs?"),
        ("--band quantiles", "--band is a flag of `soupstat plot`"),
        ("run --gif a.gif", "--gif is a flag of `soupstat show`"),
        ("--merge", "the command is `soupstat merge`"),
        ("--seed 1,2,3", "an experiment has one seed"),
        ("--runs 10,20", "takes one whole number"),
        ("--measure entropy", "use activity, unrest, damage, occupancy"),
        ("--measure unrest,unrest", "repeated"),
        ("--measure occupancy --boundary dead,plane", "not the plane"),
        ("--quantiles 5,95", "5%"),
        ("--every log:0", "from 1 to"),
        ("--every often", "log or log:K"),
        ("--soup 101x5", "soup of 101x5 does not fit the 100x100 world"),
        ("--soup 10 --at 95,0", "at 95,0"),
        ("--soup 10x12 --symmetry C4", "square soup"),
        ("--symmetry D8_1", "use one of C1, C2"),
        ("--soup 10 --pattern acorn", "--soup would do nothing"),
        ("--soup 10 --size 20 --boundary plane", "another name for --size"),
        ("run missing.toml", "missing.toml"),
        ("plot nowhere", "no such folder"),
    ] {
        scratch.refuses(words, cause);
    }
    scratch.refuses(
        if cfg!(target_arch = "aarch64") { "--engine avx2" } else { "--engine neon" },
        "lacks",
    );
}

#[test]
fn a_dry_run_accepts_jobs_at_the_limits_and_writes_nothing() {
    let scratch = Scratch::new();
    for (words, line) in [
        ("--generations 1e8 --every 1e6", "100,000,000 generations"),
        ("--size 32768 --runs 1 --generations 3", "32768x32768"),
        ("--runs 1e9 --shard 1/1000 --series 0", "1,000,000 runs"),
        ("--rule all --size 3 --runs 1 --generations 2", "262,144 conditions"),
    ] {
        assert!(scratch.run(&format!("{words} --dry-run")).contains(line), "{words}");
    }
    assert!(scratch.files("").is_empty());
}

#[test]
fn experiment_files_read_alike_however_they_were_saved() {
    let scratch = Scratch::new();
    scratch.run("--runs 1e1 --size 12X8 --density 37.5%,0.5 --rule B36/S23 --boundary torus --generations 1_00 --census --out flags");
    let file = "# é\r\nRuns = 10\r\ndensity = [0.375, \"50%\"]\r\nrule = \"highlife:t12,8\"\r\ngenerations = 1e2\r\ncensus = TRUE\r\n";
    scratch.write("bom.toml", format!("\u{feff}{file}"));
    scratch.write(
        "wide.toml",
        format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    for stem in ["bom", "wide"] {
        scratch.run(&format!("run {stem}.toml --no-plot"));
        scratch.assert_same_tables("flags", &format!("results/{stem}"));
    }
}

#[test]
fn a_wrong_experiment_file_gets_its_line() {
    let scratch = Scratch::new();
    for (line, cause) in [
        ("densty = 0.3", "line 2: unknown key \"densty\"; did you mean \"density\"?"),
        ("density = 0,5", "decimal comma"),
        ("density = []", "line 2, density: the list is empty"),
        ("size = 10x10", "quotes"),
        ("RUNS = 4", "set twice"),
        ("threads = 2", "--threads"),
        ("format = 4", "format 4, and this soupstat reads up to format 3"),
        ("max_steps = 50", "the length of a run is \"generations\""),
        ("iterations = 50", "is \"runs\", and the length of each is \"generations\""),
        ("width = 30", "together in \"size\""),
        ("replicates = 5", "the number of worlds is \"runs\""),
        ("colour = 5", "the keys are runs, generations"),
    ] {
        scratch.write("e.toml", format!("runs = 3\n{line}\n"));
        scratch.refuses("run e.toml", cause);
    }
}

#[test]
fn a_setting_that_may_mean_something_else_gets_a_note() {
    let scratch = Scratch::new();
    for (line, note, conditions) in
        [("density = \"0.1:0.1:0.9\"", "write 0.1:0.9:0.1", 1), ("size = [30, 20]", "\"30x20\"", 2)]
    {
        scratch.write("e.toml", format!("generations = 2\n{line}\n"));
        assert!(scratch.notes("run e.toml --no-plot --force").contains(note), "{line}");
        assert_eq!(scratch.rows("results/e/conditions.csv").len(), conditions);
        assert_eq!(scratch.notes("run results/e --no-plot"), "");
    }
}

#[test]
fn the_short_help_fits_a_screen_and_the_long_one_has_all_that_it_names() {
    let scratch = Scratch::new();
    let (short, long) = (scratch.run("-h"), scratch.run("--help"));
    assert!(short.lines().count() <= 36 && short.lines().all(|line| line.chars().count() <= 80));
    assert_eq!(scratch.run("run -h"), short);
    let flags: Vec<_> = short.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert!(flags.contains(&"--runs") && !flags.contains(&"--shard") && long.contains("--shard"));
    for flag in flags {
        assert!(long.contains(flag.trim_end_matches('`')), "{flag}");
    }
}

#[test]
fn help_version_and_completions_are_there() {
    let scratch = Scratch::new();
    assert!(scratch.run("--help").contains("Examples:"));
    assert!(scratch.run("--version").contains(env!("CARGO_PKG_VERSION")));
    assert!(scratch.run("completions bash").contains("--burn-in"));
    assert!(scratch.run("patterns").contains("block_switch_engine"));
}
