//! Results as typed columns, and CSV as one way to write them.

mod column;
mod name;
mod number;
mod read;
mod rows;
mod write;

pub use self::column::{Column, Table, Values};
pub(crate) use self::name::TableName;
pub(crate) use self::read::{CsvReader, unreadable};
pub(crate) use self::rows::{CsvLines, CsvRows, RowFile, RowForm, Rows, TypedRows};
pub(crate) use self::write::{header_line, write_rows};
