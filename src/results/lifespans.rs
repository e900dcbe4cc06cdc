//! The lines that lead after a job with `until-settled`: how long the runs lived, and how many
//! died out.

use soupstat_base::words::{counted, grouped, percent, rounded};

use crate::experiment::Experiment;
use crate::measure::{Fates, Tally, Variety};

/// The lifespans of the conditions, gathered one by one.
#[derive(Default)]
pub(super) struct Lifespans {
    /// The lines of a single condition, or the rows of those of a sweep that are shown.
    alone: Vec<String>,
    rows: Vec<[String; 6]>,
    /// What became of each condition's runs, as far as the lines on all of them need it.
    means: Vec<MeanLifespan>,
    runs: u64,
    unsettled: u64,
}

struct MeanLifespan {
    condition: usize,
    /// The mean, or a value that it is more than if the condition has unsettled runs.
    least: f64,
    /// The ends of its interval. The high end is infinite with unsettled runs.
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
        let fates = tally.fates();
        let least = fates.least_mean.mean;
        let (low, high) = fates.least_mean.interval.unwrap_or((least, least));
        let ends = (low, if fates.unsettled() > 0 { f64::INFINITY } else { high });
        self.means.push(MeanLifespan { condition: number, least, ends });
        (self.runs, self.unsettled) = (self.runs + fates.runs, self.unsettled + fates.unsettled());

        if experiment.conditions().len() == 1 {
            self.alone = lines_alone(tally, &fates);
        } else if is_shown {
            let [mean, median, longest, extinct] = figures(tally, &fates, ["", ""]);
            let (number, contrast) = (format!("{number:4}"), experiment.contrast(number));
            self.rows.push([number, contrast, mean, median, longest, extinct]);
        }
    }

    /// `generations` is the name of that setting, as the reader would type it.
    pub(super) fn lines(self, experiment: &Experiment, generations: &str) -> Vec<String> {
        let mut lines = self.alone.clone();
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
        lines.push(format!(
            "A run's lifespan ends when it settles: from then on {}.",
            experiment.meaning_of_settled()
        ));
        if self.unsettled > 0 {
            lines.push(format!(
                "{} of {} never settled by generation {}. Try more {generations}, or a smaller world. Under some rules, most worlds never settle.",
                grouped(self.unsettled),
                counted(self.runs, "run"),
                experiment.timeline.last
            ));
        }
        lines
    }

    fn table(&self) -> Vec<String> {
        let header = ["", "", "mean", "median", "longest", "died out"].map(String::from);
        let rows = || [&header].into_iter().chain(&self.rows);
        let width =
            |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let line = |row: &[String; 6]| {
            let padded = |(column, text)| format!("{text:0$}", width(column));
            Vec::from_iter(row.iter().enumerate().map(padded)).join("  ").trim_end().to_string()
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
        let rivals = others().filter(|other| other.ends.1 >= first.ends.0).count() as u64;
        if tied > 0 {
            let others = counted(tied, "other");
            return Some(format!(
                "These runs cannot tell which lives longest: {name} ties with {others}."
            ));
        }
        let mut verdict = format!("The longest mean lifespan here is that of {name}.");
        if rivals > 0 {
            let more = if self.unsettled > 0 { "runs or generations" } else { "runs" };
            verdict +=
                &format!(" With more {more}, {} could overtake it.", counted(rivals, "other"));
        }
        Some(verdict)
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
    vec![
        format!("Mean lifespan in generations: {mean}."),
        format!("Median lifespan, by which half of the runs had settled: {median}."),
        format!("Longest lifespan: {longest}."),
        format!(
            "Died out: {} of {}, or {extinct}.",
            grouped(fates.extinct),
            counted(fates.runs, "run")
        ),
        format!("Mean population at generation {generation}: {last}."),
    ]
}

/// The mean, the median and the longest lifespan, and the share that died out. `before_ends` may
/// name the interval of the mean, and that of the others.
fn figures(tally: &Tally, fates: &Fates, before_ends: [&str; 2]) -> [String; 4] {
    let context = &tally.context;
    let or_later = |generation: Option<u64>| {
        generation.map_or(format!("more than {}", context.timeline.last), |at| at.to_string())
    };
    let with_ends = |value: String, ends: Option<[String; 2]>| match ends {
        Some([low, high]) => format!("{value} ({}{low} to {high})", before_ends[1]),
        None => value,
    };
    let mean = match fates.mean() {
        Some(mean) => context.mean_in_words(fates.runs, (mean.mean, mean.interval), before_ends[0]),
        None if fates.settled == 0 => or_later(None),
        None => format!("more than {}", rounded(fates.least_mean.mean, None).0),
    };
    let (median, (low, high)) = tally.median_lifespan();
    let has_ends = low.is_some() && context.variety != Variety::None;
    let median = with_ends(or_later(median), has_ends.then(|| [low, high].map(or_later)));
    let (share, ends) = (fates.extinct_share.mean, fates.extinct_share.interval);
    let in_percent = |share| percent(share, ends.map_or(0.0, |(low, high)| high - low));
    let extinct = with_ends(in_percent(share), ends.map(|(low, high)| [low, high].map(in_percent)));
    [mean, median, or_later(fates.longest()), extinct]
}
