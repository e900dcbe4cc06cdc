//! The numbers that a chart shows, as CSV.

use std::cell::RefCell;

use soupstat_chart::Sample;

use super::setting::SweptSetting;
use crate::experiment::SWEPT;
use crate::table::{CsvWriter, Notation};

pub(super) const OVER_TIME: &str = "condition,generation,mean,ci_low,ci_high";
pub(super) const SETTLING: &str = "condition,generation,percent_active,ci_low,ci_high";
pub(super) const SWEEP: &str = "condition,estimate,value,ci_low,ci_high";
pub(super) const RANKING: &str = "condition,rank,estimate,value,ci_low,ci_high";
pub(super) const CENSUS: &str = "condition,apgcode,name,per_run,ci_low,ci_high";
pub(super) const HISTOGRAM: &str = "condition,bin_low,bin_high,runs,percent";
pub(super) const DURATIONS: &str = "condition,duration,share_at_least";
pub(super) const SIZES: &str = "condition,size,share_at_least";
pub(super) const PROFILE: &str = "condition,distance,cells,share";

/// The columns with which a chart's table can start.
pub(crate) const HEADERS: [&str; 9] =
    [OVER_TIME, SETTLING, SWEEP, RANKING, CENSUS, HISTOGRAM, DURATIONS, SIZES, PROFILE];

/// Whether a chart's table can have a column of this name after those of its header.
pub(crate) fn may_follow_header(name: &str) -> bool {
    SWEPT.iter().any(|setting| setting.column() == name)
}

/// A field of a row, after the condition's number.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    /// A number. One that is not finite, such as an open end, leaves the field empty.
    Number(f64),
    Text(&'a str),
    /// Three fields: a value and the ends of its interval. A mere lower bound is no value.
    Estimate(Sample),
    /// A field for the condition's value of each setting.
    Settings(&'a [SweptSetting<'a>]),
}

/// The table that a chart fills while it reads its numbers, before it thins them. It keeps nothing
/// unless it was asked for.
pub(super) struct ChartTable(Option<RefCell<Vec<u8>>>);

impl ChartTable {
    pub(super) fn new(is_wanted: bool) -> Self {
        Self(is_wanted.then(RefCell::default))
    }

    pub(super) fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Writes one of the headers above, followed by a column for each of `settings`.
    pub(super) fn start(&self, header: &str, settings: &[SweptSetting]) {
        let Some(text) = &self.0 else { return };
        let columns = of_conditions(settings).map(SweptSetting::column);
        let names: Vec<_> = [header.into()].into_iter().chain(columns).collect();
        text.replace((names.join(",") + "\n").into_bytes());
    }

    pub(super) fn add(&self, condition: usize, fields: &[Field]) {
        let Some(text) = &self.0 else { return };
        let mut text = text.borrow_mut();
        let csv = &mut CsvWriter(&mut text);
        csv.whole(condition as u64);
        for field in fields {
            match *field {
                Field::Number(number) => add_number(csv, number),
                Field::Text(words) => csv.text(words),
                Field::Estimate(sample) => {
                    add_number(csv, if sample.is_lower_bound { f64::NAN } else { sample.y });
                    add_number(csv, sample.low);
                    add_number(csv, sample.high);
                }
                Field::Settings(settings) => {
                    for setting in of_conditions(settings) {
                        csv.text(&setting.field(condition));
                    }
                }
            }
        }
        csv.end_row();
    }

    pub(super) fn take(&self) -> Vec<u8> {
        self.0.as_ref().map(RefCell::take).unwrap_or_default()
    }
}

/// The settings without the folder, which a condition's number already tells.
fn of_conditions<'a>(settings: &[SweptSetting<'a>]) -> impl Iterator<Item = SweptSetting<'a>> {
    settings.iter().copied().filter(|setting| !setting.is_folder())
}

fn add_number(csv: &mut CsvWriter, number: f64) {
    if !number.is_finite() {
        csv.empty();
    } else if number.fract() != 0.0 {
        csv.real(number, Notation::Statistic);
    } else if number < 0.0 {
        csv.real(number, Notation::Exact);
    } else {
        // A count keeps all its digits.
        csv.whole(number as u64);
    }
}
