//! Tables in a folder that has lost `.soupstat/`, as a copy without dot files has. With no
//! checksums left, only computing the runs again can prove that the tables belong to the
//! `experiment.toml` beside them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use soupstat_message::{Error, IoContext, Result, Stop, flag, input_error, message, refuse};

use super::layout::{STATE_DIR, Stored, table_path};
use super::writer::Writer;
use crate::experiment::{EXPERIMENT_FILE, Experiment, Shard};
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::system::disk;
use crate::table::{Column, CsvReader, Table, TableName, header_line};

/// How many runs' starting worlds are made again, to check the tables against the seed.
const SAMPLED_RUNS: usize = 4;
/// The largest world, in cells, for which that check of the seed is made.
const MAX_SAMPLED_CELLS: u64 = 1 << 24;

/// The tables of a folder without state, and how many runs they hold.
#[derive(Clone, Debug)]
pub(crate) struct Unchecked {
    pub(crate) tables: Vec<TableName>,
    /// The number of runs in each condition.
    pub(crate) runs: Vec<u64>,
    /// The number of runs with a series in each condition, if `populations.csv` is there.
    pub(crate) series_runs: Option<Vec<u64>>,
}

/// The error for a table that does not match the `experiment.toml` beside it.
pub(super) fn differs(path: &Path) -> Error {
    input_error(message!(
        "{} is not what the {} beside it gives, and with the folder {} missing, soupstat cannot \
         tell which file was cut or edited; undo the edit, move the tables away, or run with {} to replace them",
        path.display(),
        EXPERIMENT_FILE,
        STATE_DIR,
        flag("force").switched_on()
    ))
}

/// Fails for a table whose first line ends in CRLF.
pub(super) fn refuse_crlf(path: &Path) -> Result<()> {
    let mut first = Vec::new();
    let file = File::open(path).trying_to("read", path)?;
    BufReader::new(file).take(1 << 20).read_until(b'\n', &mut first).trying_to("read", path)?;
    if first.starts_with(b"condition,") && first.ends_with(b"\r\n") {
        refuse!(
            "{} has CRLF line ends, as git or an editor on Windows makes them, and soupstat wrote LF; \
             convert the tables back (dos2unix *.csv), and put the line \"*.csv -text\" in .gitattributes to keep git from changing them",
            path.display()
        );
    }
    Ok(())
}

fn open(folder: &Path, experiment: &Experiment, table: TableName) -> Result<Option<CsvReader>> {
    let path = table_path(folder, table);
    path.is_file().then(|| CsvReader::open(&path, &rows::header(experiment, table))).transpose()
}

/// Fails if the tables plainly belong to another experiment. This quick check compares the
/// settings, the recorded generations and a few starting populations, so passing it is no proof.
/// The rows may have any order.
pub(super) fn check_description(folder: &Path, experiment: &Experiment) -> Result<()> {
    let fail = |table| Err(differs(&table_path(folder, table)));
    let conditions = experiment.conditions().len();
    let condition_in = |row: &Table| row.number("condition", 0).map(|number| number as usize);
    if let Some(mut reader) = open(folder, experiment, TableName::CONDITIONS)? {
        let mut row = reader.read(1)?;
        while let Some(number) = condition_in(&row) {
            let is_as_set = |set: &_| row.column(Column::name(set)) == Some(set);
            if number >= conditions || !experiment.setting_columns(number).iter().all(is_as_set) {
                return fail(TableName::CONDITIONS);
            }
            row = reader.read(1)?;
        }
    }
    if let Some(mut reader) = open(folder, experiment, TableName::SUMMARY)? {
        let (timeline, mut is_empty) = (&experiment.timeline, true);
        let mut is_seen = vec![false; timeline.len()];
        while let Some(rows) = Some(reader.read(ROWS_AT_ONCE)?).filter(|rows| !rows.is_empty()) {
            let Some(column) = rows.column("generation") else { return fail(TableName::SUMMARY) };
            for generation in (0..rows.len()).filter_map(|row| column.number(row)) {
                let index = timeline.count_before(timeline.last.min(generation as u32));
                if f64::from(timeline.generation(index)) != generation {
                    return fail(TableName::SUMMARY);
                }
                (is_seen[index], is_empty) = (true, false);
            }
        }
        if !is_empty && is_seen.contains(&false) {
            return fail(TableName::SUMMARY);
        }
    }
    for (table, column, runs) in [
        (TableName::RUNS, "initial_population", SAMPLED_RUNS),
        (TableName::POPULATIONS, "population", 1),
    ] {
        let Some(mut reader) = open(folder, experiment, table)? else { continue };
        let rows = reader.read(ROWS_AT_ONCE)?;
        let is_start = |&row: &usize| rows.number("generation", row).is_none_or(|own| own == 0.0);
        for row in (0..rows.len()).filter(is_start).take(runs) {
            let row = rows.rows(row..row + 1);
            let (Some(number), Some(run)) = (condition_in(&row), row.number("run", 0)) else {
                break;
            };
            let Ok(setup) = experiment.setup(number) else { return fail(table) };
            if setup.condition.size.cells() <= MAX_SAMPLED_CELLS
                && let Ok(start) = setup.cells(run as u64)
                && row.number(column, 0) != Some(start.population() as f64)
            {
                return fail(table);
            }
        }
    }
    Ok(())
}

impl Unchecked {
    /// Lists the experiment's tables that are in the folder. Fails for a file that has a table's
    /// name but not its first columns.
    pub(crate) fn find_tables(folder: &Path, experiment: &Experiment) -> Result<Vec<TableName>> {
        let mut tables = Vec::new();
        for (table, header) in rows::headers(experiment) {
            let path = table_path(folder, table);
            let Some(head) = disk::head(&path)? else { continue };
            refuse_crlf(&path)?;
            // An older release, or the experiment before an edit, may have had other columns.
            let keys = header_line(&header).split_inclusive(',').take(3).collect::<String>();
            if !head.starts_with(keys.as_bytes()) {
                return Err(disk::not_ours(&path));
            }
            tables.push(table);
        }
        Ok(tables)
    }

    /// Counts the runs and the series that the folder's tables hold.
    pub(crate) fn read(
        folder: &Path,
        experiment: &Experiment,
        tables: Vec<TableName>,
        stop: &dyn Stop,
    ) -> Result<Self> {
        check_description(folder, experiment)?;
        let conditions = experiment.conditions().len();
        let scan = |table: TableName, note: &mut dyn FnMut(usize, &Table, usize)| {
            let Some(mut reader) = open(folder, experiment, table)? else { return Ok(false) };
            loop {
                stop.check()?;
                let rows = reader.read(ROWS_AT_ONCE)?;
                if rows.is_empty() {
                    return Ok(true);
                }
                for row in 0..rows.len() {
                    match rows.number("condition", row).map(|number| number as usize) {
                        Some(condition) if condition < conditions => note(condition, &rows, row),
                        _ => return Err(differs(&table_path(folder, table))),
                    }
                }
            }
        };
        let whole = |rows: &Table, column, row| rows.number(column, row).unwrap_or(0.0) as u64;

        let mut with_series = vec![0; conditions];
        let has_series = scan(TableName::POPULATIONS, &mut |condition, rows, row| {
            with_series[condition] += u64::from(whole(rows, "generation", row) == 0);
        })?;
        let mut runs = vec![0; conditions];
        let mut take_stated =
            |condition: usize, rows: &Table, row| runs[condition] = whole(rows, "runs", row);
        let is_told = scan(TableName::CONDITIONS, &mut take_stated)?
            || scan(TableName::SUMMARY, &mut take_stated)?
            || scan(TableName::RUNS, &mut |condition, _, _| runs[condition] += 1)?;
        if !is_told {
            let has_others = tables.iter().any(|&table| table != TableName::POPULATIONS);
            runs = if has_others { vec![experiment.runs; conditions] } else { with_series.clone() };
        }
        Ok(Self { tables, runs, series_runs: has_series.then_some(with_series) })
    }

    /// The largest number of runs in any condition.
    pub(crate) fn most_runs(&self) -> u64 {
        self.runs.iter().copied().max().unwrap_or(0)
    }

    /// Whether these are all the runs and series of a shard of `experiment`, or of the whole.
    pub(crate) fn are_complete(&self, experiment: &Experiment, shard: Option<Shard>) -> bool {
        self.runs.iter().enumerate().all(|(condition, &runs)| {
            let share = Shard::share(shard, condition, experiment.runs);
            let series = experiment.series_runs().clamp(share.start, share.end) - share.start;
            runs == share.end - share.start
                && self.series_runs.as_ref().is_none_or(|held| held[condition] == series)
        })
    }

    /// Fails unless each of the folder's tables equals the newly `computed` one. Only what both
    /// versions have is compared: an old table may lack columns, and if the folder `is_outdated`,
    /// its periods and its census have another meaning.
    pub(crate) fn compare(
        &self,
        folder: &Path,
        is_outdated: bool,
        computed: &mut Writer,
        stop: &dyn Stop,
    ) -> Result<()> {
        computed.sync()?;
        for &table in self.tables.iter().filter(|&&t| !(is_outdated && t == TableName::CENSUS)) {
            let ignored = (is_outdated && table == TableName::RUNS).then_some("period");
            let (old, new) = (table_path(folder, table), computed.path(Stored::Table(table)));
            if !has_same_values(&old, &new, ignored, stop)? {
                return Err(differs(&old));
            }
        }
        Ok(())
    }
}

/// Whether the table `new` has the rows and columns of `old`, with the same values in all but the
/// `ignored` column.
fn has_same_values(old: &Path, new: &Path, ignored: Option<&str>, stop: &dyn Stop) -> Result<bool> {
    fn fields(line: &[u8]) -> Vec<&[u8]> {
        line.strip_suffix(b"\n")
            .map_or(Vec::new(), |line| line.split(|&byte| byte == b',').collect())
    }
    let open = |path| File::open(path).map(BufReader::new).trying_to("read", path);
    let (mut old_file, mut new_file) = (open(old)?, open(new)?);
    let mut read = |old_line: &mut Vec<u8>, new_line: &mut Vec<u8>| {
        old_line.clear();
        new_line.clear();
        old_file.read_until(b'\n', old_line).trying_to("read", old)?;
        new_file.read_until(b'\n', new_line).trying_to("read", new)
    };
    let (mut old_line, mut new_line) = (Vec::new(), Vec::new());
    read(&mut old_line, &mut new_line)?;
    let (old_names, new_names) = (fields(&old_line), fields(&new_line));
    // Each pair is the place of a column in the old table and in the new one.
    let (width, mut places) = (old_names.len(), Vec::new());
    for (place, name) in old_names.iter().enumerate() {
        let Some(new_place) = new_names.iter().position(|new| new == name) else {
            return Ok(false);
        };
        places.extend((ignored.map(str::as_bytes) != Some(name)).then_some((place, new_place)));
    }
    let has_same_columns = old_line == new_line;
    for row in 0.. {
        if row % ROWS_AT_ONCE == 0 {
            stop.check()?;
        }
        if read(&mut old_line, &mut new_line)? == 0 {
            break;
        } else if !(has_same_columns && old_line == new_line) {
            let (old, new) = (fields(&old_line), fields(&new_line));
            if old.len() != width || places.iter().any(|&(a, b)| old[a] != new[b]) {
                return Ok(false);
            }
        }
    }
    Ok(width > 0 && old_line.is_empty())
}
