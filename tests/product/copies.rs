//! Folders that were copied: without their state, through other programs, or in the middle of a job.

use std::fs;

use soupstat::{Job, Results, Table};

use crate::common::{Scratch, experiment};

const JOB: &str = "--size 12 --rule life,highlife --generations 300 --every 50 --runs 30 --census \
                   --burn-in 100 --measure unrest,occupancy,variance --avalanches 2 --no-plot";
const TABLES: [&str; 7] =
    ["populations", "runs", "summary", "conditions", "census", "occupancy", "avalanches"];
const READERS: [&str; 2] = ["plot o --out chart.svg", "compare o --y final_population"];

/// What a program makes of a table when it saves it.
type Save = fn(&str) -> String;

/// A scratch folder with the results `o`, which have lost their state.
fn without_state(job: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("{job} --out o"));
    fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    scratch
}

/// All that `load`, `compare` and `plot` make of the folder `o`.
fn answers(scratch: &Scratch) -> (Vec<Table>, Vec<String>) {
    let loaded = Results::load(scratch.path("o")).unwrap();
    let mut texts = Vec::new();
    for options in ["--y final_population", "--y population --generation 250"] {
        texts.push(scratch.run(&format!("compare o {options}")));
    }
    for options in ["--baseline 0", "--chart census", "--chart occupancy", "--chart avalanches"] {
        scratch.run(&format!("plot o {options} --out chart.svg"));
        texts.push(scratch.read("chart.svg"));
    }
    texts.push(scratch.run("show --from o --condition 1 --run 29 --generations 1"));
    (TABLES.map(|name| loaded.table(name).unwrap().clone()).into(), texts)
}

fn with_rows(text: &str, change: impl Fn(&mut Vec<&str>)) -> String {
    let (header, rows) = text.split_once('\n').unwrap();
    let mut rows: Vec<_> = rows.lines().collect();
    change(&mut rows);
    [header].iter().chain(&rows).map(|line| format!("{line}\n")).collect()
}

/// Changes the fields of each line. The header is line 0.
fn with_fields(text: &str, change: impl Fn(usize, &mut Vec<String>)) -> String {
    let of_line = |(number, line): (usize, &str)| {
        let mut fields: Vec<_> = line.split(',').map(String::from).collect();
        change(number, &mut fields);
        fields.join(",") + "\n"
    };
    text.lines().enumerate().map(of_line).collect()
}

fn as_r_writes(line: usize, fields: &mut Vec<String>) {
    for field in fields.iter_mut() {
        *field = match field.parse::<f64>() {
            Ok(number) => format!("{number:e}"),
            Err(_) if field.is_empty() => "NA".into(),
            Err(_) => format!("\"{field}\""),
        };
    }
    fields.insert(0, if line == 0 { "\"\"".into() } else { format!("\"{line}\"") });
}

#[test]
fn tables_that_were_saved_again_give_the_same_answers() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    let (expected, originals) =
        (answers(&scratch), TABLES.map(|name| scratch.read(&format!("o/{name}.csv"))));
    fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    let forms: [(&str, Save); 9] = [
        ("unchanged", |text| text.into()),
        ("reversed", |text| with_rows(text, |rows| rows.reverse())),
        ("sorted by a value", |text| {
            with_rows(text, |rows| rows.sort_by_key(|row| row.split(',').nth(3)))
        }),
        ("CRLF after a byte order mark", |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        ("CRLF but for the last line", |text| text.trim_end().replace('\n', "\r\n")),
        ("semicolons and decimal commas", |text| text.replace(',', ";").replace('.', ",")),
        ("R", |text| with_fields(text, as_r_writes)),
        ("other columns first", |text| with_fields(text, |_, fields| fields.rotate_left(2))),
        ("a cleared row", |text| {
            let commas = text.lines().next().unwrap().matches(',').count();
            format!("{text}{}\n\n", ",".repeat(commas))
        }),
    ];
    for (form, save) in forms {
        for (name, text) in TABLES.iter().zip(&originals) {
            scratch.write(&format!("o/{name}.csv"), save(text));
        }
        assert!(answers(&scratch) == expected, "{form}");
    }
}

/// Asserts that every reader refuses the folder `o` while a file has this text, and names the file.
fn assert_refused(scratch: &Scratch, file: &str, text: &str) {
    let path = format!("o/{file}");
    let whole = scratch.read(&path);
    assert!(whole != text);
    scratch.write(&path, text);
    READERS.iter().for_each(|words| scratch.fails(words, 2, file));
    let error = Results::load(scratch.path("o")).unwrap_err().to_string();
    assert!(error.contains(file), "{error}");
    scratch.write(&path, whole);
}

#[test]
fn a_table_that_was_cut_is_refused_by_name() {
    let scratch = without_state(JOB);
    for file in TABLES.map(|name| format!("{name}.csv")) {
        let whole = scratch.read(&format!("o/{file}"));
        for cut in [
            String::new(),
            whole[..whole.len() - 2].into(),
            whole[..whole.len() / 2].into(),
            with_rows(&whole, |rows| rows.clear()),
            with_rows(&whole, |rows| rows.truncate(rows.len() - 1)),
            with_rows(&whole, |rows| rows.retain(|row| row.starts_with("0,"))),
            with_rows(&whole, |rows| drop(rows.drain(..1))),
            with_rows(&whole, |rows| rows.push(rows[0])),
        ] {
            assert_refused(&scratch, &file, &cut);
        }
    }
}

#[test]
fn the_only_table_is_held_against_the_experiment() {
    let scratch = without_state("--size 9,10 --generations 9 --no-plot");
    ["populations", "summary", "conditions"]
        .iter()
        .for_each(|name| scratch.remove(&format!("o/{name}.csv")));
    scratch.run(READERS[1]);
    assert_refused(
        &scratch,
        "runs.csv",
        &with_rows(&scratch.read("o/runs.csv"), |rows| rows.truncate(39)),
    );
}

#[test]
fn tables_that_disagree_are_refused_by_name() {
    let scratch = without_state(JOB);
    for (file, column) in [
        ("populations.csv", "population"),
        ("populations.csv", "unrest"),
        ("runs.csv", "final_population"),
        ("runs.csv", "mean_density"),
        ("summary.csv", "mean"),
        ("summary.csv", "settled"),
        ("conditions.csv", "final_mean"),
        ("conditions.csv", "extinct"),
        ("census.csv", "cells"),
        ("occupancy.csv", "count"),
    ] {
        let whole = scratch.read(&format!("o/{file}"));
        let place = whole.split([',', '\n']).position(|name| name == column).unwrap();
        let edited = with_fields(&whole, |line, fields| {
            if line == 2 {
                fields[place] = (fields[place].parse::<f64>().unwrap() + 1.0).to_string();
            }
        });
        assert_refused(&scratch, file, &edited);
    }

    // One column was sorted alone, which keeps its sum.
    let runs = scratch.rows("o/runs.csv");
    let turned = with_fields(&scratch.read("o/runs.csv"), |line, fields| {
        if (1..=30).contains(&line) {
            fields[3] = runs[30 - line]["final_population"].clone();
        }
    });
    assert_refused(&scratch, "runs.csv", &turned);

    scratch.run(&format!("{JOB} --runs 31 --out more").replace("--runs 30", ""));
    assert_refused(&scratch, "summary.csv", &scratch.read("more/summary.csv"));
}

#[test]
fn whole_tables_of_any_kind_agree() {
    let scratch = Scratch::new();
    for (number, job) in [
        "--size 9,10 --generations 1",
        "--size 9,10 --generations 30 --series 7 --shard 2/3",
        "--size 9,10,11 --generations 30 --runs 2 --shard 1/5",
        "--size 9,10 --generations 21 --every 20 --series 150 --precision 0.7",
        "--boundary plane,torus --size 8 --generations 500 --every log --census --burn-in 9",
        "--size 9 --density 0,1 --generations 9 --measure activity,damage --series 0 --census",
    ]
    .iter()
    .enumerate()
    {
        scratch.run(&format!("{job} --no-plot --out {number}"));
    }
    for format in fs::read_dir(crate::common::project("tests/fixtures")).unwrap() {
        for fixture in
            fs::read_dir(format.unwrap().path()).unwrap().map(|entry| entry.unwrap().path())
        {
            let name = fixture.display().to_string();
            if fixture.is_dir() {
                scratch
                    .copy(&name, &name.replace(|character: char| !character.is_alphanumeric(), ""));
            }
        }
    }
    let folders: Vec<_> =
        fs::read_dir(scratch.path("")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(folders.len() > 20);
    for folder in folders {
        let runs = Results::load(&folder).unwrap().runs().clone();
        fs::remove_dir_all(folder.join(".soupstat")).unwrap();
        assert_eq!(*Results::load(&folder).unwrap().runs(), runs);
    }
}

#[test]
fn a_folder_can_be_read_at_any_moment_of_its_growth() {
    let scratch = Scratch::new();
    let grow = |largest: u32| {
        let larger = experiment(&format!("generations 5 runs 4 size {}:40:1", 41 - largest));
        Job::new(&larger).threads(1).charts(false).grow(true).write_to(scratch.path("o")).unwrap()
    };
    grow(2);
    std::thread::scope(|scope| {
        let job = scope.spawn(|| (3..=40).for_each(|largest| drop(grow(largest))));
        while !job.is_finished() {
            let loaded = Results::load(scratch.path("o")).unwrap();
            let conditions = loaded.experiment().conditions().len();
            assert!(loaded.notes().is_empty() && loaded.runs().len() == 4 * conditions);
            assert_eq!(loaded.conditions().number("width", 0), Some(41.0 - conditions as f64));
            let compared = soupstat::Compare::new().set("y", "final_population").unwrap();
            assert!(
                compared.of_folders([scratch.path("o")]).unwrap().table().len() >= conditions - 1
            );
        }
    });
}

#[test]
fn more_folders_than_can_stay_open_are_read_together() {
    let scratch = Scratch::new();
    scratch.run("--size 9 --generations 5 --no-plot --out o");
    let answer =
        scratch.run(&format!("compare {} --y final_population --out all.csv", "o ".repeat(300)));
    assert_eq!(scratch.rows("all.csv").len(), 299, "{answer}");
}
