//! The lines that lead after a job with `until-settled`: how long the runs lived, and how many
//! died out.

use soupstat_engine::MIN_PLANE_SETTLING;
use soupstat_engine::life::Boundary;
use soupstat_message::{counted, grouped, percents, plain};

use crate::experiment::Experiment;
use crate::measure::{Fates, Tally, Variety};

/// The lifespans of the conditions, gathered one by one.
#[derive(Default)]
pub(super) struct Lifespans {
    /// The lines of a single condition, or those that go below the table of a sweep.
    lines: Vec<String>,
    /// The table's row for each condition that is shown.
    rows: Vec<[String; 6]>,
    means: Vec<MeanLifespan>,
    runs: u64,
    unsettled: u64,
}

/// What the line on the longest-lived condition needs of each.
struct MeanLifespan {
    condition: usize,
    /// The mean, or a value that it is more than.
    least: f64,
    is_known: bool,
    /// The values between which the true mean probably lies.
    ends: (f64, f64),
}

impl Lifespans {
    pub(super) fn add(
        &mut self,
        experiment: &Experiment,
        number: usize,
        tally: &Tally,
        is_shown: bool,
    ) {
        let (fates, context) = (tally.fates(), &tally.context);
        let (least, is_known) = (fates.least_mean.mean, fates.unsettled() == 0);
        let is_guess = fates.runs == 1 && context.variety != Variety::None;
        let unbounded = if is_guess { (0.0, f64::INFINITY) } else { (least, least) };
        let (low, high) = fates.least_mean.interval.unwrap_or(unbounded);
        let ends = (low, if is_known { high } else { f64::INFINITY });
        self.means.push(MeanLifespan { condition: number, least, is_known, ends });
        (self.runs, self.unsettled) = (self.runs + fates.runs, self.unsettled + fates.unsettled());

        if experiment.conditions().len() == 1 {
            self.lines = lines_alone(tally, &fates);
        } else if is_shown {
            let [mut mean, median, longest, extinct] = figures(tally, &fates, ["", ""]);
            // The words on runs that all agree are too long for a table.
            if is_known && fates.least_mean.interval.is_none() && mean != longest {
                self.lines.push(format!("For the lifespan in condition {number}, {mean}."));
                mean.clone_from(&longest);
            }
            let (number, contrast) = (format!("{number:4}"), experiment.contrast(number));
            self.rows.push([number, contrast, mean, median, longest, extinct]);
        }
    }

    /// `generations` is the name of that setting, as the reader would type it.
    pub(super) fn lines(&self, experiment: &Experiment, generations: &str) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.rows.is_empty() {
            let has_intervals = self.rows.iter().any(|row| row[2..].concat().contains('('));
            let intervals = format!(", with {}s", experiment.interval_name());
            lines.push(format!(
                "Lifespans in generations{}:",
                if has_intervals { &intervals } else { "" }
            ));
            lines.extend(self.table());
            lines.extend(more_conditions(self.means.len() - self.rows.len()));
            lines.extend(self.verdict(experiment));
        }
        lines.extend_from_slice(&self.lines);
        lines.push(format!(
            "A run's lifespan ends when it settles: from then on {}.",
            experiment.meaning_of_settled()
        ));
        lines.extend(self.on_unsettled_runs(experiment, generations));
        lines
    }

    fn table(&self) -> Vec<String> {
        let died = if self.unsettled > 0 { "died out so far" } else { "died out" };
        let header = ["", "", "mean", "median", "longest", died].map(String::from);
        let rows = || [&header].into_iter().chain(&self.rows);
        let width =
            |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let line = |row: &[String; 6]| {
            let padded = |(column, text)| format!("{text:0$}", width(column));
            row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ").trim_end().to_string()
        };
        rows().map(line).collect()
    }

    /// Names the condition whose runs lived longest, among all and not only those shown.
    fn verdict(&self, experiment: &Experiment) -> Option<String> {
        let first = self.means.iter().rev().max_by(|a, b| a.least.total_cmp(&b.least))?;
        let others = || self.means.iter().filter(|other| other.condition != first.condition);
        let name =
            format!("condition {} ({})", first.condition, experiment.contrast(first.condition));
        let tied = others().filter(|other| other.least == first.least).count() as u64;
        if tied > 0 {
            let others = counted(tied, "other");
            return Some(format!(
                "These runs cannot tell which lives longest: {name} ties with {others}."
            ));
        }
        let (when, more) =
            if self.unsettled > 0 { ("so far", "runs or generations") } else { ("here", "runs") };
        let mut verdict = format!(
            "The longest mean lifespan {when} is that of {name}: {}{}.",
            if first.is_known { "" } else { "more than " },
            plain(first.least)
        );
        let rivals = others().filter(|other| other.ends.1 >= first.ends.0).count() as u64;
        if rivals > 0 {
            verdict +=
                &format!(" With more {more}, {} could overtake it.", counted(rivals, "other"));
        }
        Some(verdict)
    }

    /// A run may have begun to repeat itself too late for that to show, so the lines say so.
    fn on_unsettled_runs(&self, experiment: &Experiment, generations: &str) -> Vec<String> {
        if self.unsettled == 0 {
            return Vec::new();
        }
        let is_on_the_plane = experiment.sweep.boundaries.contains(&Boundary::Plane);
        let proof = if is_on_the_plane {
            format!(
                ", as far as can be told: on the plane, that takes {MIN_PLANE_SETTLING} generations to show"
            )
        } else if experiment.conditions().all(|condition| condition.has_random_steps()) {
            String::new()
        } else {
            ", as far as can be told: that takes a whole cycle of the world to show".into()
        };
        let smaller = if is_on_the_plane { "" } else { ", or a smaller world" };
        let (unsettled, runs) = (grouped(self.unsettled), counted(self.runs, "run"));
        vec![
            format!(
                "{unsettled} of {runs} never settled by generation {}{proof}.",
                experiment.timeline.last
            ),
            format!("Try more {generations}{smaller}. Some worlds never settle, though."),
        ]
    }
}

/// The line that stands for the conditions which a list leaves out, if it leaves any out.
pub(crate) fn more_conditions(count: usize) -> Option<String> {
    (count > 0).then(|| format!("      and {} more in the tables", grouped(count as u64)))
}

fn lines_alone(tally: &Tally, fates: &Fates) -> Vec<String> {
    let context = &tally.context;
    let level = format!("{}% interval ", context.confidence.percent());
    let named = format!("{} ", context.confidence);
    let [mean, median, longest, extinct] = figures(tally, fates, [&named, &level]);
    let last = tally.final_population();
    let last = context.mean_in_words(fates.runs, (last.mean, last.interval), &named);
    let generation = context.timeline.last;
    if fates.runs == 1 {
        let fate = if fates.extinct > 0 { ", so the run died out" } else { "" };
        return vec![
            format!("Lifespan in generations: {longest}."),
            format!("Population at generation {generation}: {last}{fate}."),
        ];
    }
    let of_all = |count| format!("{} of {}", grouped(count), counted(fates.runs, "run"));
    let mut lines = vec![
        format!("Mean lifespan in generations: {mean}."),
        format!("Median lifespan, by which half of the runs had settled: {median}."),
        format!("Longest lifespan: {longest}."),
    ];
    let mut so_far = "";
    if fates.unsettled() > 0 {
        let settled = &fates.settled_share;
        let ends = settled.interval.map(|(low, high)| (1.0 - high, 1.0 - low));
        let (count, share) = (of_all(fates.unsettled()), share(1.0 - settled.mean, ends, &level));
        lines.push(format!("Lived past generation {generation}: {count}, or {share}."));
        so_far = " so far";
    }
    lines.push(format!("Died out{so_far}: {}, or {extinct}.", of_all(fates.extinct)));
    lines.push(format!("Mean population at generation {generation}: {last}."));
    lines
}

/// The mean, the median and the longest lifespan, and the share that died out. `before_ends` may
/// name the interval of the mean, and that of the others.
fn figures(tally: &Tally, fates: &Fates, before_ends: [&str; 2]) -> [String; 4] {
    let context = &tally.context;
    let or_later = |generation: Option<u64>| {
        generation.map_or(format!("more than {}", context.timeline.last), |at| at.to_string())
    };
    let mean = match fates.mean() {
        Some(mean) => context.mean_in_words(fates.runs, (mean.mean, mean.interval), before_ends[0]),
        None => format!("more than {}", plain(fates.least_mean.mean)),
    };
    let (median, (low, high)) = tally.median_lifespan();
    let has_ends = low.is_some() && context.variety != Variety::None;
    let median =
        with_ends(or_later(median), has_ends.then(|| [low, high].map(or_later)), before_ends[1]);
    let extinct = share(fates.extinct_share.mean, fates.extinct_share.interval, before_ends[1]);
    [mean, median, or_later(fates.longest()), extinct]
}

/// A share of the runs in percent, with as many digits as its interval calls for.
fn share(share: f64, ends: Option<(f64, f64)>, before_ends: &str) -> String {
    let (share, ends) = percents(share, ends);
    with_ends(share, ends, before_ends)
}

fn with_ends(value: String, ends: Option<[String; 2]>, before_ends: &str) -> String {
    match ends {
        Some([low, high]) => format!("{value} ({before_ends}{low} to {high})"),
        None => value,
    }
}
