//! The rows of `conditions.csv`, and the table that a report makes of them.

use std::ops::ControlFlow;

use soupstat_message::{Result, grouped, percents, plain, rounded};

use crate::analysis::{MEAN_LIFESPAN, MEDIAN_LIFESPAN, Member, Study, interval_columns};
use crate::results::FinalPopulation;
use crate::table::TableName;

/// The most conditions that are all listed. Of more, about half as many are.
const MAX_LISTED: usize = 120;
const EXTINCT: &str = "extinct_share";
/// The estimates that the table shows where they exist, each with its heading.
const ESTIMATES: [(&str, &str); 9] = [
    ("final_mean", "mean final population"),
    (MEDIAN_LIFESPAN, "median lifespan"),
    (MEAN_LIFESPAN, "mean lifespan"),
    (EXTINCT, "died out"),
    ("mean_density", "density over time"),
    ("mean_activity", "activity over time"),
    ("var_density", "variance of density"),
    ("var_activity", "variance of activity"),
    ("mean_duration", "mean avalanche duration"),
];

/// The numbers in one experiment's `conditions.csv`. There are none if that table is missing.
pub(super) struct ConditionRows {
    /// The study's number for the experiment's condition 0.
    pub(super) first: usize,
    names: Vec<String>,
    rows: Vec<Vec<f64>>,
    pub(super) finals: Vec<FinalPopulation>,
}

impl ConditionRows {
    pub(super) fn read(member: &Member, first: usize) -> Result<Self> {
        let mut read = Self { first, names: Vec::new(), rows: Vec::new(), finals: Vec::new() };
        if member.tables.lacks(TableName::CONDITIONS).is_some() {
            return Ok(read);
        }
        // The columns between the condition's number and its runs are its settings.
        read.names = member.tables.columns(TableName::CONDITIONS)?;
        read.names.drain(1..read.names.iter().position(|name| name == "runs").unwrap_or(1));
        let names: Vec<_> = read.names.iter().map(String::as_str).collect();
        member.tables.numbers(TableName::CONDITIONS, None, &names, &mut |row| {
            read.rows.push(row.into());
            ControlFlow::Continue(())
        })?;
        let of_row =
            |row| FinalPopulation::of_row(&member.experiment, |name| read.value(row, name));
        read.finals = (0..read.rows.len()).filter_map(of_row).collect();
        Ok(read)
    }

    fn value(&self, row: usize, column: &str) -> Option<f64> {
        let place = self.names.iter().position(|name| name == column)?;
        Some(self.rows[row][place]).filter(|value| !value.is_nan())
    }

    pub(super) fn total(&self, column: &str) -> u64 {
        (0..self.rows.len()).filter_map(|row| self.value(row, column)).sum::<f64>() as u64
    }
}

/// A table for the page.
pub(super) struct Listing {
    pub(super) lead: String,
    pub(super) headings: Vec<&'static str>,
    pub(super) rows: Vec<ListedRow>,
}

impl Listing {
    /// Whether the rows need their conditions, which a single row without a name does not.
    pub(super) fn has_conditions(&self) -> bool {
        self.rows.iter().any(|row| row.condition > 0 || !row.name.is_empty())
    }
}

pub(super) struct ListedRow {
    pub(super) condition: usize,
    /// What tells the condition from the others.
    pub(super) name: String,
    pub(super) cells: Vec<Cell>,
}

/// A value, with its interval or else an empty text.
#[derive(Default)]
pub(super) struct Cell {
    pub(super) value: String,
    pub(super) interval: String,
}

impl Cell {
    pub(super) fn text(value: impl Into<String>) -> Self {
        Self::new(value.into(), None)
    }

    pub(super) fn mean(mean: f64, ends: Option<(f64, f64)>) -> Self {
        match rounded(mean, ends) {
            (_, None) => Self::text(plain(mean)),
            (mean, ends) => Self::new(mean, ends),
        }
    }

    fn new(value: String, ends: Option<[String; 2]>) -> Self {
        Self { value, interval: ends.map(|ends| ends.join(" to ")).unwrap_or_default() }
    }
}

/// The study's numbers of the conditions that the tables list: all that have runs, or evenly spaced
/// ones.
pub(super) fn shown(all: &[ConditionRows]) -> Vec<usize> {
    let numbers = |rows: &ConditionRows| {
        rows.finals.iter().map(|last| rows.first + last.number).collect::<Vec<_>>()
    };
    let conditions: Vec<_> = all.iter().flat_map(numbers).collect();
    if conditions.len() <= MAX_LISTED {
        return conditions;
    }
    let gaps = MAX_LISTED / 2;
    (0..=gaps).map(|index| conditions[index * (conditions.len() - 1) / gaps]).collect()
}

/// Names a condition by its folder, if there are several, and by its swept settings.
pub(super) fn name_of(study: &Study, condition: usize) -> String {
    let (member, own) = study.locate(condition);
    let folder = member.folder.filter(|_| study.members().len() > 1);
    let folder = folder.map(|folder| folder.display().to_string());
    let contrast = Some(member.experiment.contrast(own)).filter(|contrast| !contrast.is_empty());
    folder.into_iter().chain(contrast).collect::<Vec<_>>().join(", ")
}

pub(super) fn listing(study: &Study, all: &[ConditionRows], shown: &[usize]) -> Option<Listing> {
    let locate = |condition: usize| {
        let (rows, own) = (&all[study.member_index(condition)], study.locate(condition).1);
        (rows, rows.finals.partition_point(|last| last.number < own))
    };
    let cell = |condition: usize, column: &str| {
        let (rows, row) = locate(condition);
        let experiment = study.experiment(condition);
        let [low, high] = interval_columns(column).map(|name| rows.value(row, &name));
        let (value, ends) = (rows.value(row, column), low.zip(high));
        match column {
            MEDIAN_LIFESPAN | MEAN_LIFESPAN | EXTINCT if study.condition(condition).noise > 0.0 => {
                None
            }
            MEAN_LIFESPAN if !experiment.until_settled => None,
            MEDIAN_LIFESPAN => {
                let or_later = |at: Option<f64>| {
                    at.map_or(format!("over {}", experiment.timeline.last), plain)
                };
                let has_ends = low.is_some() && study.runs_differ(condition);
                Some(Cell::new(or_later(value), has_ends.then(|| [low, high].map(or_later))))
            }
            EXTINCT => {
                let (share, ends) = percents(value?, ends);
                Some(Cell::new(share, ends))
            }
            _ => Some(Cell::mean(value?, ends)),
        }
    };
    let is_used = |(column, _): &(&str, &str)| shown.iter().any(|&one| cell(one, column).is_some());
    let used: Vec<_> = ESTIMATES.into_iter().filter(is_used).collect();
    let listed_row = |&condition: &usize| {
        let (rows, row) = locate(condition);
        let counts = [rows.finals[row].runs, rows.finals[row].settled].map(grouped).map(Cell::text);
        let estimates = used.iter().map(|(column, _)| cell(condition, column).unwrap_or_default());
        ListedRow {
            condition,
            name: name_of(study, condition),
            cells: counts.into_iter().chain(estimates).collect(),
        }
    };

    let count: usize = all.iter().map(|rows| rows.finals.len()).sum();
    let mut lead = String::from("Any confidence interval stands below its value.");
    if used.iter().any(|&(column, _)| column == MEDIAN_LIFESPAN) {
        lead += " A run's lifespan is the generation at which it settled.";
    }
    if shown.len() < count {
        lead += &format!(
            " Of the {} conditions, {} evenly spaced ones are listed, and conditions.csv has all.",
            grouped(count as u64),
            shown.len()
        );
    }
    (count > 0).then(|| Listing {
        lead,
        headings: ["runs", "settled"]
            .into_iter()
            .chain(used.iter().map(|(_, heading)| *heading))
            .collect(),
        rows: shown.iter().map(listed_row).collect(),
    })
}
