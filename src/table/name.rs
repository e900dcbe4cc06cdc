//! The names of tables.

/// A table's name, which is its file's name without `.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableName(pub(crate) &'static str);

impl TableName {
    /// The table with a row for each run and recorded generation.
    pub(crate) const POPULATIONS: Self = Self("populations");
    /// The table with a row for each run.
    pub(crate) const RUNS: Self = Self("runs");
    /// The table with a row for each condition and recorded generation.
    pub(crate) const SUMMARY: Self = Self("summary");
    /// The table with a row for each condition.
    pub(crate) const CONDITIONS: Self = Self("conditions");
    /// The table with a row for each avalanche, if avalanches are measured.
    pub(crate) const AVALANCHES: Self = Self("avalanches");
    /// The table with a row for each condition and kind of object, if a census is taken.
    pub(crate) const CENSUS: Self = Self("census");
    /// The table with a row for each condition and cell, if the occupancy is measured.
    pub(crate) const OCCUPANCY: Self = Self("occupancy");

    /// The tables whose rows come from single runs. All others are made from the sums.
    pub(crate) const OF_RUNS: [Self; 3] = [Self::POPULATIONS, Self::RUNS, Self::AVALANCHES];

    pub(crate) fn file_name(self) -> String {
        format!("{}.csv", self.0)
    }
}
