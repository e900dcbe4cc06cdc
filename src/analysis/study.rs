//! Joins several folders or results, so that their conditions (combinations of settings) are
//! numbered in one sequence.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::path::Path;

use soupstat_engine::life::Condition;
use soupstat_message::{Error, Result, counted, flag, input_error, message, refuse};

use super::tables::{Tables, Visitor};
use crate::experiment::{Experiment, Shard, check_condition_number};
use crate::measure::Variety;
use crate::results::Results;
use crate::table::TableName;

/// One folder or one [`Results`] of a study. Its tables number its conditions from 0.
pub(crate) struct Member<'a> {
    /// The folder's path, by which messages and legends name the member. None for results in memory.
    pub(crate) folder: Option<&'a Path>,
    pub(crate) experiment: Experiment,
    pub(crate) shard: Option<Shard>,
    pub(crate) is_finished: bool,
    /// Whether today's version would compute some values of the runs differently.
    pub(crate) has_outdated_runs: bool,
    pub(crate) tables: Box<dyn Tables + 'a>,
}

impl<'a> Member<'a> {
    pub(crate) fn of_results(results: &'a Results) -> Self {
        Self {
            folder: None,
            experiment: results.experiment().clone(),
            shard: results.shard,
            is_finished: results.is_finished(),
            has_outdated_runs: results.has_outdated_runs,
            tables: Box::new(results),
        }
    }
}

/// The folders or results that are analysed together. The conditions of the first keep their
/// numbers, and those of each further one are numbered on.
///
/// A study is itself [`Tables`], with the study's numbers in the column `condition`. It has the
/// tables and the columns that all its members have.
pub(crate) struct Study<'a> {
    members: Vec<Member<'a>>,
    /// The study's numbers for the conditions of each member.
    numbers: Vec<Range<usize>>,
    /// Gives the bytes of memory that are free. Only `review` can ask the system, so by default
    /// there is no limit.
    pub(crate) available_memory: fn() -> f64,
}

impl<'a> Study<'a> {
    /// Joins the members in this order. Fails if there is none.
    pub(crate) fn new(members: Vec<Member<'a>>) -> Result<Self> {
        if members.is_empty() {
            refuse!("there are no results to analyse; name at least one results folder");
        }
        let mut end = 0;
        let mut number_on = |member: &Member| {
            let start = end;
            end += member.experiment.conditions().len();
            start..end
        };
        let numbers = members.iter().map(&mut number_on).collect();
        Ok(Self { members, numbers, available_memory: || f64::INFINITY })
    }

    pub(crate) fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    pub(crate) fn condition_count(&self) -> usize {
        self.numbers.last().map_or(0, |numbers| numbers.end)
    }

    /// Fails if there is no such condition.
    pub(crate) fn check_condition(&self, condition: usize) -> Result<()> {
        check_condition_number(condition, self.condition_count())
    }

    /// The index of the member that holds a condition, which must exist.
    pub(crate) fn member_index(&self, condition: usize) -> usize {
        self.numbers.partition_point(|numbers| numbers.end <= condition)
    }

    /// The member that holds a condition, and the condition's number in that member's own tables.
    pub(crate) fn locate(&self, condition: usize) -> (&Member<'a>, usize) {
        let index = self.member_index(condition);
        (&self.members[index], condition - self.numbers[index].start)
    }

    pub(crate) fn experiment(&self, condition: usize) -> &Experiment {
        &self.locate(condition).0.experiment
    }

    pub(crate) fn condition(&self, condition: usize) -> Condition {
        let (member, own_number) = self.locate(condition);
        member.experiment.condition(own_number)
    }

    /// Whether a condition's runs can differ from each other.
    pub(crate) fn runs_differ(&self, condition: usize) -> bool {
        self.experiment(condition).variety(&self.condition(condition)) != Variety::None
    }

    /// Whether the runs of the same number in two conditions start alike, so that their
    /// differences can be taken run by run. That needs the same seed, soup size and density,
    /// whatever the symmetry; or the same stack; or the same pattern, seed and size.
    pub(crate) fn are_paired(&self, first: usize, second: usize) -> bool {
        let (one, other) = (self.experiment(first), self.experiment(second));
        let (first, second) = (self.condition(first), self.condition(second));
        let has_same_seed = one.seed == other.seed;
        match (one.stack(), other.stack(), &one.pattern, &other.pattern) {
            (Some(one), Some(other), ..) => one.to_string() == other.to_string(),
            (.., Some(one), Some(other)) => {
                has_same_seed && one.cells == other.cells && first.size == second.size
            }
            (None, None, None, None) => {
                has_same_seed
                    && first.soup_size() == second.soup_size()
                    && first.density == second.density
            }
            _ => false,
        }
    }

    /// Keeps one of these conditions for each member that holds any.
    pub(super) fn one_of_each_member(&self, conditions: &[usize]) -> Vec<usize> {
        let mut is_seen = vec![false; self.members.len()];
        let is_first = |&condition: &usize| {
            !std::mem::replace(&mut is_seen[self.member_index(condition)], true)
        };
        conditions.iter().copied().filter(is_first).collect()
    }

    /// Fails if a column of `runs.csv` means one thing in some of these conditions, and another in
    /// the rest. That is so for `period` on the plane, between older folders and today's.
    pub(crate) fn check_one_meaning(&self, column: &str, conditions: &[usize]) -> Result<()> {
        let mut on_the_plane = conditions.to_vec();
        on_the_plane.retain(|&one| column == "period" && self.condition(one).area().is_none());
        let (older, newer): (Vec<usize>, Vec<usize>) = self
            .one_of_each_member(&on_the_plane)
            .into_iter()
            .partition(|&condition| self.locate(condition).0.has_outdated_runs);
        if let ([older, ..], [newer, ..]) = (&older[..], &newer[..]) {
            refuse!(
                "condition {older} is from an older soupstat, whose period on the plane was that of the population, and condition {newer} has that of the objects; run the older folder again to bring it up to date"
            );
        }
        Ok(())
    }

    /// The variables that a condition has over time: `population`, `density` and its measures.
    pub(super) fn variables(&self, condition: usize) -> Result<Vec<String>> {
        self.require(condition, TableName::SUMMARY)?;
        let columns = self.locate(condition).0.tables.columns(TableName::SUMMARY)?;
        let measures = columns.iter().filter_map(|column| column.strip_suffix("_mean"));
        Ok(["population", "density"].into_iter().chain(measures).map(String::from).collect())
    }

    /// The generations within a range that all of these conditions record, in rising order.
    pub(crate) fn recorded(&self, conditions: &[usize], within: RangeInclusive<u64>) -> Vec<u64> {
        let conditions = self.one_of_each_member(conditions);
        let timelines: Vec<_> =
            conditions.iter().map(|&condition| &self.experiment(condition).timeline).collect();
        let Some(first) = timelines.first() else { return Vec::new() };
        let start = first.count_before((*within.start()).min(first.last.into()) as u32);
        let is_common = |&generation: &u32| {
            timelines.iter().all(|timeline| {
                generation <= timeline.last
                    && timeline.generation(timeline.count_before(generation)) == generation
            })
        };
        let own = (start..first.len()).map(|index| first.generation(index));
        let own = own.take_while(|&generation| u64::from(generation) <= *within.end());
        own.filter(is_common).map(u64::from).filter(|g| within.contains(g)).collect()
    }

    /// Fails if the table of a condition's member cannot be read.
    pub(crate) fn require(&self, condition: usize, table: TableName) -> Result<()> {
        self.locate(condition).0.tables.check_readable(table)
    }

    /// The error for a condition with no run or with one, which has no interval.
    pub(super) fn too_few_runs(&self, condition: usize, runs: u64) -> Error {
        let member = self.locate(condition).0;
        let is_fixed =
            member.experiment.pattern.is_some() && !self.condition(condition).has_random_steps();
        let remedy = if !member.is_finished {
            "run the experiment again to finish it".into()
        } else if is_fixed {
            "a pattern without random steps gives exact values, so read them in the tables".into()
        } else if member.shard.is_some() {
            "merge the shards first".into()
        } else {
            message!("run the experiment with more {}", flag("runs"))
        };
        input_error(message!(
            "condition {} has {}, and an interval needs at least 2; {}",
            condition,
            counted(runs, "run"),
            remedy
        ))
    }

    /// Visits a member's rows with the study's numbers in the column `condition`. Returns whether
    /// more rows are wanted.
    fn numbers_of_member(
        &self,
        index: usize,
        table: TableName,
        own_number: Option<usize>,
        columns: &[&str],
        visit: Visitor,
    ) -> Result<ControlFlow<()>> {
        let offset = self.numbers[index].start as f64;
        let place = columns.iter().position(|&name| name == "condition").filter(|_| offset > 0.0);
        let mut renumbered = vec![0.0; columns.len()];
        let mut flow = ControlFlow::Continue(());
        self.members[index].tables.numbers(table, own_number, columns, &mut |row| {
            flow = match place {
                Some(place) => {
                    renumbered.copy_from_slice(row);
                    renumbered[place] += offset;
                    visit(&renumbered)
                }
                None => visit(row),
            };
            flow
        })?;
        Ok(flow)
    }
}

impl Tables for Study<'_> {
    fn lacks(&self, table: TableName) -> Option<String> {
        self.members.iter().find_map(|member| {
            let reason = member.tables.lacks(table)?;
            Some(match member.folder.filter(|_| self.members.len() > 1) {
                Some(folder) => format!("in {}, {reason}", folder.display()),
                None => reason,
            })
        })
    }

    fn columns(&self, table: TableName) -> Result<Vec<String>> {
        let mut common = self.members[0].tables.columns(table)?;
        for member in &self.members[1..] {
            let columns = member.tables.columns(table)?;
            common.retain(|name| columns.contains(name));
        }
        Ok(common)
    }

    fn numbers(
        &self,
        table: TableName,
        condition: Option<usize>,
        columns: &[&str],
        visit: Visitor,
    ) -> Result<()> {
        if let Some(condition) = condition {
            let (index, own_number) = (self.member_index(condition), self.locate(condition).1);
            return self
                .numbers_of_member(index, table, Some(own_number), columns, visit)
                .map(drop);
        }
        for index in 0..self.members.len() {
            if self.numbers_of_member(index, table, None, columns, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn texts(
        &self,
        table: TableName,
        condition: usize,
        column: &str,
        rows: usize,
    ) -> Result<Vec<String>> {
        let (member, own_number) = self.locate(condition);
        member.tables.texts(table, own_number, column, rows)
    }
}
