#![doc = include_str!("../README.md")]

mod column;
mod lines;
mod name;
mod number;
mod order;
mod read;
mod source;
mod write;

pub use self::column::{Column, Table, Values};
pub use self::lines::{Renumbering, whole_lines};
pub use self::name::TableName;
pub use self::number::write_statistic;
pub use self::read::{CsvReader, unreadable};
pub use self::source::{CsvSource, ReadAndSeek};
pub use self::write::{header_line, write_rows};
