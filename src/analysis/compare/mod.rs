//! Each condition minus a baseline, as a table and in sentences.

mod comparison;
mod of_runs;
mod request;
mod rows;
mod sentence;
mod settings;
mod stretches;
mod unsettled;

pub use self::comparison::Comparison;
pub use self::request::Compare;
