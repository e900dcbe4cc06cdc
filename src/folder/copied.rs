//! Reads the tables of a folder that has lost its checksums, as one from an e-mail has.
//!
//! Any program may have saved such a table again. Readers get it in the form that soupstat wrote,
//! and only if all tables are whole and agree.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use soupstat_message::{IoContext, Result, Stop, refuse};

use super::agreement::Agreement;
use super::csv_source::CsvSource;
use super::snapshot::Snapshot;
use super::snapshot::check_memory;
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::rows::TypedRows;
use crate::table::{CsvReader, Table, TableName, header_line, unreadable, write_rows};

/// Checks the tables without holding them in memory. Only a table that was saved in another form or
/// order is then replaced, by a copy in memory.
pub(crate) fn tidy(folder: &Path, snapshot: &mut Snapshot, stop: &dyn Stop) -> Result<()> {
    let manifest = &snapshot.contents.manifest;
    let mut agreement = Agreement::new(folder, manifest);
    for (name, header) in rows::headers(&manifest.experiment) {
        let Some(source) = snapshot.tables.get_mut(&name) else { continue };
        let mut reader = open(source, name, &header)?;
        let (mut before, mut is_tidy) = (Table::default(), true);
        loop {
            stop.check()?;
            let mut rows = reader.read(ROWS_AT_ONCE)?;
            is_tidy &= !rows.arrange_like(&header) && rows.is_in_order(name, &before);
            agreement.add(name, &rows)?;
            if rows.is_empty() {
                break;
            }
            before = rows;
        }
        if !(is_tidy && reader.is_plain()) {
            check_memory(folder, source.length, 0)?;
            let table = read_sorted(source, name, &header)?;
            let mut text = header_line(&table).into_bytes();
            write_rows(&table, &mut text);
            *source = CsvSource::in_memory(&source.path, text);
        }
    }
    agreement.check()
}

/// Reads and checks all tables that are there.
pub(crate) fn load(folder: &Path, snapshot: &Snapshot) -> Result<TypedRows> {
    let manifest = &snapshot.contents.manifest;
    let (mut agreement, mut tables) = (Agreement::new(folder, manifest), TypedRows::default());
    for (name, header) in rows::headers(&manifest.experiment) {
        let Some(source) = snapshot.tables.get(&name) else { continue };
        let table = read_sorted(source, name, &header)?;
        agreement.add(name, &table)?;
        tables.push(name, table);
    }
    agreement.check().map(|()| tables)
}

fn read_sorted(source: &CsvSource, name: TableName, header: &Table) -> Result<Table> {
    let mut table = open(source, name, header)?.read(usize::MAX)?;
    table.arrange_like(header);
    if !table.is_in_order(name, &Table::default()) {
        table.sort(name);
        if !table.is_in_order(name, &Table::default()) {
            return Err(unreadable(&source.path, "it has a row twice"));
        }
    }
    if !table.has_plain_texts() {
        return Err(unreadable(&source.path, "a name holds a comma, a quote or a line end"));
    }
    Ok(table)
}

/// Opens a table. Fails if it lacks a column that tells its rows apart, or ends within a line.
fn open(source: &CsvSource, name: TableName, header: &Table) -> Result<CsvReader> {
    let mut reader = CsvReader::of(source, header)?;
    let columns = reader.read(0)?;
    if let Some(key) = name.keys().iter().find(|key| columns.column(key).is_none()) {
        return Err(unreadable(&source.path, format!("it has no column \"{key}\"")));
    }
    let (mut file, mut end) = (source.reader()?, Vec::new());
    let start = file.seek(SeekFrom::Start(source.length.saturating_sub(1 << 16)));
    start.and_then(|_| file.read_to_end(&mut end)).trying_to("read", &source.path)?;
    // Some spreadsheets that write CRLF put none after the last line.
    if !end.ends_with(b"\n") && !end.contains(&b'\r') {
        refuse!(
            "{} ends in the middle of a line, so it was cut; get a whole copy of it, or move it away",
            source.path.display()
        );
    }
    Ok(reader)
}
