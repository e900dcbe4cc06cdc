//! The order of each table's rows.

use std::cmp::Ordering;

use super::column::{Table, Values};
use super::name::TableName;

impl TableName {
    /// The columns that sort the table's rows, and together tell them apart. All rise, but the
    /// `count` of a census.
    pub(crate) fn keys(self) -> &'static [&'static str] {
        match self {
            Self::POPULATIONS => &["condition", "run", "generation"],
            Self::RUNS => &["condition", "run"],
            Self::SUMMARY => &["condition", "generation"],
            Self::AVALANCHES => &["condition", "run", "avalanche"],
            Self::CENSUS => &["condition", "count", "apgcode"],
            Self::OCCUPANCY => &["condition", "y", "x"],
            _ => &["condition"],
        }
    }
}

/// The values of a table's keys, each with whether it falls.
struct Keys<'a>(Vec<(&'a Values, bool)>);

impl<'a> Keys<'a> {
    fn of(table: &'a Table, name: TableName) -> Self {
        let of_key = |&key: &&str| Some((table.column(key)?.values(), key == "count"));
        Self(name.keys().iter().filter_map(of_key).collect())
    }

    /// Compares a row with a row of `other`, a table with the same columns.
    fn compare(&self, row: usize, other: &Self, other_row: usize) -> Ordering {
        let mut orders = self.0.iter().zip(&other.0).map(|(&(own, falls), &(theirs, _))| {
            let order = match (own, theirs) {
                (Values::Whole(own), Values::Whole(theirs)) => own[row].cmp(&theirs[other_row]),
                (Values::Text(own), Values::Text(theirs)) => own[row].cmp(&theirs[other_row]),
                _ => unreachable!("a key is a whole number or a text"),
            };
            if falls { order.reverse() } else { order }
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl Table {
    /// Whether the rows have the order of the table `name`, with none twice, and go on from the rows
    /// `before` them.
    pub(crate) fn is_in_order(&self, name: TableName, before: &Self) -> bool {
        let keys = Keys::of(self, name);
        let goes_on = self.is_empty()
            || before.is_empty()
            || Keys::of(before, name).compare(before.len() - 1, &keys, 0).is_lt();
        goes_on && (1..self.len()).all(|row| keys.compare(row - 1, &keys, row).is_lt())
    }

    /// Gives the rows the order of the table `name`.
    pub(crate) fn sort(&mut self, name: TableName) {
        let keys = Keys::of(self, name);
        let mut rows: Vec<_> = (0..self.len()).collect();
        rows.sort_unstable_by(|&a, &b| keys.compare(a, &keys, b));
        self.pick_rows(&rows);
    }
}
