//! The numbers that a chart shows, as a CSV file.

use std::cell::RefCell;
use std::io::Write;

use soupstat_chart::Sample;

use super::setting::SweptSetting;
use crate::analysis::TableFile;
use crate::experiment::SWEPT;
use crate::table::write_statistic;

pub(super) const OVER_TIME: &str = "condition,generation,mean,ci_low,ci_high";
pub(super) const SETTLING: &str = "condition,generation,percent_active,ci_low,ci_high";
pub(super) const SWEEP: &str = "condition,estimate,value,ci_low,ci_high";
pub(super) const RANKING: &str = "condition,rank,estimate,value,ci_low,ci_high";
pub(super) const CENSUS: &str = "condition,apgcode,name,per_run,ci_low,ci_high";
pub(super) const HISTOGRAM: &str = "condition,bin_low,bin_high,runs,percent";
pub(super) const DURATIONS: &str = "condition,duration,share_at_least";
pub(super) const SIZES: &str = "condition,size,share_at_least";
pub(super) const PROFILE: &str = "condition,distance,cells,share";

pub(super) const FILE: TableFile = TableFile {
    earlier: "the table of an earlier chart",
    headers: &[OVER_TIME, SETTLING, SWEEP, RANKING, CENSUS, HISTOGRAM, DURATIONS, SIZES, PROFILE],
    may_follow: |name| SWEPT.iter().any(|setting| setting.column() == name),
};

/// A field of a row, after the condition's number.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    /// A number. One that is not finite, such as an open end, leaves the field empty.
    Number(f64),
    /// Text that soupstat chose, which has no commas or quotes.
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
        let text = &mut *text.borrow_mut();
        text.extend(condition.to_string().bytes());
        for field in fields {
            match *field {
                Field::Number(number) => add_number(text, number),
                Field::Text(words) => add_text(text, words),
                Field::Estimate(sample) => {
                    add_number(text, if sample.is_lower_bound { f64::NAN } else { sample.y });
                    add_number(text, sample.low);
                    add_number(text, sample.high);
                }
                Field::Settings(settings) => {
                    for setting in of_conditions(settings) {
                        add_text(text, &setting.field(condition));
                    }
                }
            }
        }
        text.push(b'\n');
    }

    pub(super) fn take(&self) -> Vec<u8> {
        self.0.as_ref().map(RefCell::take).unwrap_or_default()
    }
}

/// The settings without the folder, which a condition's number already tells.
fn of_conditions<'a>(settings: &[SweptSetting<'a>]) -> impl Iterator<Item = SweptSetting<'a>> {
    settings.iter().copied().filter(|setting| !setting.is_folder())
}

fn add_number(text: &mut Vec<u8>, number: f64) {
    text.push(b',');
    if number.fract() == 0.0 {
        // A count keeps all its digits. Writing to memory cannot fail.
        let _ = write!(text, "{}", number as i64);
    } else if number.is_finite() {
        write_statistic(text, number);
    }
}

fn add_text(text: &mut Vec<u8>, words: &str) {
    text.push(b',');
    text.extend(words.bytes());
}
