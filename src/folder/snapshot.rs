//! A folder's tables as they were at one moment, for a reader that takes no lock.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::Path;

use soupstat_message::{IoContext, Never, Result, Stop, refuse};
use soupstat_message::{byte_size, refuse_for_memory};

use super::contents::{Contents, changed};
use super::csv_source::CsvSource;
use super::layout::{Stored, table_path, work_dir};
use super::manifest::{Integrity, Manifest};
use crate::checksum::Checksum;
use crate::results::rows;
use crate::system::machine;
use crate::table::{TableName, header_line};

pub(crate) struct Snapshot {
    pub(crate) contents: Contents,
    /// The tables that are not missing.
    pub(crate) tables: BTreeMap<TableName, CsvSource>,
    /// The checksum that each table should have, if one is known.
    checksums: BTreeMap<TableName, Checksum>,
}

impl Snapshot {
    /// Opens a folder, and reads what `more` gives at the same moment. Fails as
    /// [`Contents::require`] does.
    pub(crate) fn take<T>(
        folder: &Path,
        more: impl Fn(&Contents) -> Result<T>,
    ) -> Result<(Self, T)> {
        Manifest::while_unchanged(folder, || {
            let mut snapshot = Self::of(folder, Contents::require(folder)?)?;
            snapshot.add_new_columns(folder)?;
            let more = more(&snapshot.contents)?;
            Ok((snapshot, more))
        })
    }

    /// Opens the tables of a folder that still has these `contents`.
    pub(crate) fn of(folder: &Path, contents: Contents) -> Result<Self> {
        let (manifest, mut tables, mut checksums) =
            (&contents.manifest, BTreeMap::new(), BTreeMap::new());
        for (name, _) in rows::headers(&manifest.experiment) {
            let path = table_path(folder, name);
            // A new table leaves the work folder for its own place, so this order cannot miss it.
            let on_its_way = manifest.state.moving.then(|| table_path(&work_dir(folder), name));
            let mut attempts =
                on_its_way.iter().chain([&path]).map(|place| CsvSource::open(&path, place));
            let found = attempts.find(|attempt| {
                !attempt.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::NotFound)
            });
            tables.extend(found.transpose().trying_to("read", &path)?.map(|source| (name, source)));
            checksums
                .extend(manifest.checksum(Stored::Table(name)).map(|checksum| (name, checksum)));
        }
        Ok(Self { contents, tables, checksums })
    }

    /// Fails if a table was changed since it was written.
    pub(crate) fn check(&self, name: TableName, stop: &dyn Stop) -> Result<()> {
        let (Some(source), Some(&checksum)) = (self.tables.get(&name), self.checksums.get(&name))
        else {
            return Ok(());
        };
        if Checksum::of(source.reader()?, &source.path, stop)? == checksum {
            Ok(())
        } else if self.contents.manifest.state.moving {
            refuse!(
                "the new {} is missing, since the folder was copied while a job replaced its tables; copy it again",
                source.path.display()
            )
        } else {
            Err(changed(&source.path))
        }
    }

    /// Makes the tables that lack some of today's columns again in memory, if the sums allow it.
    fn add_new_columns(&mut self, folder: &Path) -> Result<()> {
        let (manifest, mut texts) = (&self.contents.manifest, BTreeMap::new());
        for (name, header) in rows::headers(&manifest.experiment) {
            let (line, mut start) = (header_line(&header).into_bytes(), Vec::new());
            let Some(source) = self.tables.get(&name) else { continue };
            let mut reader = source.reader()?.take(line.len() as u64);
            reader.read_to_end(&mut start).trying_to("read", &source.path)?;
            if start != line && Stored::Table(name).is_made_from_sums() {
                texts.insert(name, line);
            }
        }
        if texts.is_empty() || manifest.check(folder, Stored::Sums, &Never)? != Integrity::Intact {
            return Ok(());
        }
        let names: Vec<_> = texts.keys().copied().collect();
        names.iter().try_for_each(|&name| self.check(name, &Never))?;
        super::sums::rows_of_sums(
            &manifest.experiment,
            &names,
            folder,
            &Never,
            &mut |name, lines| {
                texts.entry(name).or_default().extend_from_slice(lines);
                Ok(())
            },
        )?;
        for (name, text) in texts {
            self.tables.insert(name, CsvSource::in_memory(&table_path(folder, name), text));
            self.checksums.remove(&name);
        }
        Ok(())
    }
}

/// The rough peak memory of a table that is being read, for each byte of its CSV.
const BYTES_PER_CSV_BYTE: f64 = 4.0;

/// Fails if so many bytes of a folder's CSV and of its sums cannot be read into memory.
pub(super) fn check_memory(folder: &Path, csv_bytes: u64, sums_bytes: u64) -> Result<()> {
    let needed = BYTES_PER_CSV_BYTE * csv_bytes as f64 + sums_bytes as f64;
    let available = machine::available_memory(0);
    if needed > available {
        refuse_for_memory!(
            "the tables of {} need about {} of memory, and {} are available; read the CSVs in parts",
            folder.display(),
            byte_size(needed),
            byte_size(available)
        );
    }
    Ok(())
}
