//! Draws conclusions from finished tables. Nothing here simulates.

mod csv_files;
mod study;
mod tables;

pub(crate) use self::csv_files::CsvFiles;
pub(crate) use self::study::{Member, Study};
pub(crate) use self::tables::Tables;
