//! What the names of the tables' columns say about their values.

use soupstat_stats::Possible;

/// The columns that average a share of the cells over time, or give its variance.
const OF_SHARES: [&str; 4] = ["mean_density", "mean_activity", "var_density", "var_activity"];

/// The values that a run can have in a column of `runs.csv`. `area` is the number of cells in the
/// world, if that is known and bounded.
pub(crate) fn possible_in(column: &str, area: Option<f64>) -> Possible {
    match column {
        "initial_population" | "final_population" => Possible::up_to(area),
        "settled" | "extinct" => Possible::ZeroOrOne,
        "period" => Possible::RarelyHuge,
        _ if OF_SHARES.contains(&column) => Possible::UpTo(1.0),
        _ => Possible::NOT_NEGATIVE,
    }
}

/// A column of the user's own, of which only its name and its values are known.
#[cfg(feature = "python")]
pub(crate) struct OwnColumn {
    pub(crate) name: String,
    pub(crate) least: f64,
    pub(crate) most: f64,
    /// Whether the column is boolean, or holds both 0 and 1 and nothing else.
    pub(crate) is_yes_or_no: bool,
}

#[cfg(feature = "python")]
impl OwnColumn {
    /// The values that a run can have. `of_runs` are those it has, each the mean of a run's rows.
    pub(crate) fn possible(&self, of_runs: &[f64]) -> Possible {
        match possible_in(&self.name, None) {
            _ if self.least < 0.0 => Possible::Any,
            _ if self.is_yes_or_no && of_runs.iter().all(|value| value.fract() == 0.0) => {
                Possible::ZeroOrOne
            }
            _ if self.is_yes_or_no => Possible::UpTo(1.0),
            Possible::RarelyHuge => Possible::RarelyHuge,
            Possible::UpTo(most) if self.most <= most => Possible::UpTo(most),
            _ => Possible::NOT_NEGATIVE,
        }
    }
}
