//! Typed columns, and their CSV.

mod column;
mod lines;
mod name;
mod number;
mod order;
mod read;
mod write;

pub use self::column::{Column, Table, Values};
pub(crate) use self::lines::{Renumbering, whole_lines};
pub(crate) use self::name::TableName;
pub(crate) use self::number::Notation;
pub(crate) use self::read::{CsvReader, ReadAndSeek, unreadable};
pub(crate) use self::write::{CsvWriter, header_line, write_rows};
