//! `soupstat report`: one page to hand in.

use std::fs;

use soupstat::{Job, Results};

use crate::common::{Scratch, experiment, project};

/// The page's text between two marks, without its tags and with its characters unescaped.
fn between(page: &str, start: &str, end: &str) -> String {
    let part = page.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let mut pieces = part.split('<');
    let first = pieces.next().unwrap();
    let text: String =
        [first].into_iter().chain(pieces.map(|piece| piece.split_once('>').unwrap().1)).collect();
    let escapes = [("&#34;", "\""), ("&#39;", "'"), ("&#60;", "<"), ("&#62;", ">"), ("&#38;", "&")];
    escapes.into_iter().fold(text, |text, (escape, plain)| text.replace(escape, plain))
}

fn text_of(page: &str) -> String {
    between(page, "<body>", "</body>")
}

fn report(scratch: &Scratch, flags: &str) -> String {
    scratch.run(&format!("{flags} --no-plot --force --out first"));
    scratch.run("report first");
    scratch.read("first/report.html")
}

#[test]
fn figure_2_has_its_findings_methods_limits_and_command() {
    let page = report(&Scratch::new(), "run");
    for words in [
        "How many cells are alive after 2,000 generations?",
        "312.05 (95% interval 289.03 to 335.07); 17 of 20 runs settled",
        "Figure 1. 20 runs: B3/S23, dead edges, 100x100, density 0.5, seed 1.",
        "3 of 20 runs had not settled by generation 2000",
        "soupstat run --runs 20 --generations 2001 --seed 1\n",
    ] {
        assert!(text_of(&page).contains(words), "{words}");
    }
    let methods = between(&page, "class=\"methods\">", "</p>");
    let version = concat!("soupstat ", env!("CARGO_PKG_VERSION"));
    for fact in [
        "B3/S23",
        "100x100",
        "density 0.5",
        "generation 2000",
        "20 runs",
        "seed 1",
        "ChaCha8",
        "has settled",
        "Student's t",
        version,
    ] {
        assert!(methods.contains(fact), "{fact}");
    }
    assert_eq!(page.matches("<img src=\"data:image/svg+xml;base64,").count(), 2);
    assert!(
        page.matches("src=").count() == 2 && !page.contains("<script") && !page.contains("href")
    );
}

#[test]
fn a_folder_and_results_in_memory_give_the_same_bytes() {
    let scratch = Scratch::new();
    for settings in [
        "size 20 generations 301 census true rule life,highlife",
        "size 12 runs 50 until-settled true",
        "size 30 runs 3 avalanches 20 boundary dead,torus",
        "size 16 generations 101 density 0.1:0.9:0.1 burn-in 50 measure variance,unrest",
    ] {
        let in_memory = Job::new(&experiment(settings)).threads(3).run().unwrap().report().unwrap();
        let words: Vec<_> = settings.split(' ').collect();
        let flags: Vec<_> =
            words.chunks(2).map(|pair| format!("--{}={}", pair[0], pair[1])).collect();
        assert!(report(&scratch, &flags.join(" ")) == in_memory, "{settings}");
        assert!(
            Results::load(scratch.path("first")).unwrap().report().unwrap() == in_memory,
            "{settings}"
        );
    }
}

#[test]
fn the_command_of_a_report_gives_the_same_tables() {
    let scratch = Scratch::new();
    scratch.write("mine.rle", "x = 3, y = 3\nb2o$2o$bo!");
    for (flags, short_form) in [
        (
            "--size 8:32:4 --density 0.05:0.95:0.05 --runs 3 --generations 9",
            "--size 8:32:4 --density 0.05:0.95:0.05",
        ),
        (
            "--size 9 --density 0.1,0.2,0.3,0.4,0.5,0.7 --runs 2 --generations 9",
            "0.1,0.2,0.3,0.4,0.5,0.7",
        ),
        (
            "--size 12 --seed random --interval z --confidence 0.9 --quantiles 5%,95%",
            "--interval z",
        ),
        ("--size 12 --precision 2 --generations 31 --noise 0,0.01 --every log:3", "--precision 2"),
        ("--size 20 --soup 8 --symmetry D8 --at 1,2 --series 3 --shard 2/3", "--shard 2/3"),
        ("--pattern acorn --at -30,-4 --generations 101", "--pattern acorn"),
        ("--pattern mine.rle --size 20 --generations 51", "run experiment.toml"),
    ] {
        let page = report(&scratch, flags);
        let command = between(&page, "class=\"command\">", "</pre>");
        assert!(command.contains(short_form), "{command}");
        if page.contains("class=\"file\"") {
            scratch.write("experiment.toml", between(&page, "class=\"file\">", "</pre>"));
        }
        let words = command.strip_prefix("soupstat ").unwrap();
        scratch.run(&format!("{words} --no-plot --force --out second"));
        scratch.assert_same_tables("first", "second");
    }
}

#[test]
fn conditions_are_compared_in_words_or_in_a_table() {
    let scratch = Scratch::new();
    let text = text_of(&report(&scratch, "--size 30 --generations 101 --rule life,B3/S12345"));
    assert!(
        text.contains("The mean population at generation 100 is higher in condition 1 (B3/S12345)")
    );

    let page =
        report(&scratch, "--size 8 --generations 3 --runs 4 --density 0.0002:1:0.0002 --series 0");
    assert!(text_of(&page).contains("Of the 5,000 conditions, 61 evenly spaced ones are listed"));
    assert_eq!(
        between(&page, "How the conditions differ", "</section>").matches("unpaired").count(),
        60
    );
    assert!(page.len() < 2_000_000);
}

#[test]
fn a_report_claims_no_runs_and_no_generations_that_the_tables_lack() {
    let scratch = Scratch::new();
    let flags = "--size 8 --density 0.2,0.5,0.8 --runs 1 --every 500 --shard 1/3";
    let text = text_of(&report(&scratch, flags));
    assert!(text.contains("There are 3 of them, and each has 0 to 1 run,"), "{text}");
    assert!(text.contains("Only 5 of the 2,001 generations are recorded"), "{text}");
}

#[test]
fn several_folders_need_a_file_of_their_own() {
    let scratch = Scratch::new();
    scratch.run("--size 16 --generations 51 --no-plot --out a");
    scratch.run("--size 16 --generations 51 --no-plot --boundary torus --out b");
    scratch.run("--size 16 --generations 81 --no-plot --out longer");
    scratch.refuses("report a b", "--out");
    scratch.run("report a b --out both.html");
    assert!(text_of(&scratch.read("both.html")).contains("condition 1 (b, torus)"));
    scratch.run("report a longer --out both.html");
    assert!(text_of(&scratch.read("both.html")).contains("There is no comparison"));
}

#[test]
#[cfg(unix)]
fn a_users_text_stays_text() {
    let (scratch, name) = (Scratch::new(), "<script>&\"x");
    scratch.write(&format!("{name}.rle"), "3o!");
    scratch.run(&format!("--pattern {name}.rle --generations 5 --no-plot --out {name}"));
    scratch.run("--pattern blinker --generations 5 --no-plot --out other");
    scratch.run(&format!("report {name} other --out both.html"));
    let page = scratch.read("both.html");
    assert!(!page.contains("<script") && text_of(&page).contains(&format!("starts from {name}")));
}

#[test]
fn only_an_untouched_report_is_replaced() {
    let scratch = Scratch::new();
    report(&scratch, "--size 8 --generations 9");
    scratch.run("report first");
    scratch.edit("first/report.html", "What was asked", "My question");
    scratch.refuses("report first", "was changed since");
    scratch.write("mine.html", "<p>my essay");
    scratch.refuses("report first --out mine.html", "was not written by soupstat");
    scratch.refuses("report first --out first/experiment.toml", "end its name in .html");
}

#[test]
fn folders_of_every_format_have_a_report_and_keep_their_files() {
    let mut unfinished = 0;
    for format in 1..=3 {
        for folder in fs::read_dir(project(&format!("tests/fixtures/format-{format}"))).unwrap() {
            let (scratch, folder) = (Scratch::new(), folder.unwrap().path());
            scratch.copy(folder.to_str().unwrap(), "old");
            let before = scratch.files("old");
            scratch.run("report old --out report.html");
            let text = text_of(&scratch.read("report.html"));
            assert!(text.contains("soupstat run") && before == scratch.files("old"), "{folder:?}");
            assert_eq!(
                text.split("What was asked").next().unwrap().contains("is unfinished"),
                before.contains_key("UNFINISHED.txt"),
                "{folder:?}"
            );
            unfinished += usize::from(text.contains("is unfinished"));
        }
    }
    assert!(unfinished >= 5);
}
