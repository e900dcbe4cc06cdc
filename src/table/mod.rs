//! Typed columns, and their CSV.

mod column;
mod lines;
mod name;
mod number;
mod order;
mod read;
mod source;
mod write;

pub use self::column::{Column, Table, Values};
pub(crate) use self::lines::{Renumbering, whole_lines};
pub(crate) use self::name::TableName;
pub(crate) use self::number::write_statistic;
pub(crate) use self::read::{CsvReader, unreadable};
pub(crate) use self::source::{CsvSource, ReadAndSeek};
pub(crate) use self::write::{header_line, write_rows};
