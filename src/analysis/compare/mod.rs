//! Each condition minus a baseline, as a table and in sentences.

mod comparison;
mod find;
mod of_runs;
mod options;
mod request;
mod rows;
mod sentence;
mod settings;
mod stretches;
mod unsettled;

pub use self::comparison::Comparison;
pub(crate) use self::comparison::{COMPARISON_HEADER, may_follow_comparison_header};
pub use self::request::Compare;
