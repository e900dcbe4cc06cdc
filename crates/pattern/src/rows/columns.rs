//! The names of the columns in a list of cells.

/// What people and programs write above a column of row numbers.
const INDEX_NAMES: [&str; 7] = ["", "index", "idx", "id", "unnamed: 0", "no", "nr"];
// R's `melt` writes Var1 and Var2, and pandas' `stack` level_0 and level_1.
const X_NAMES: [&str; 9] = ["x", "col", "cols", "column", "columns", "c", "j", "var2", "level_1"];
const Y_NAMES: [&str; 7] = ["y", "row", "rows", "r", "i", "var1", "level_0"];
const STATE_NAMES: [&str; 9] =
    ["alive", "live", "living", "state", "status", "value", "val", "on", "active"];
const TIME_NAMES: [&str; 9] =
    ["generation", "gen", "t", "time", "step", "tick", "frame", "iteration", "run"];

/// The most columns that a list of cells may have. A wider table is a matrix.
const MAX_COLUMNS: usize = 64;

pub(super) fn is_index_name(name: &str) -> bool {
    INDEX_NAMES.contains(&name.to_lowercase().as_str())
}

pub(super) fn is_time_name(name: &str) -> bool {
    is_called(name, &TIME_NAMES)
}

/// Whether a column has one of these names, alone or with other words, as in `pos_x` or `cellX`.
fn is_called(name: &str, known: &[&str]) -> bool {
    let lower = name.to_lowercase();
    let is_known = |word: &str| word.len() > 1 || word == "x" || word == "y";
    let mut words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| is_known(word));
    let stem = ["coord", "pos", "cell"].iter().fold(lower.as_str(), |stem, affix| {
        stem.strip_prefix(affix).or(stem.strip_suffix(affix)).unwrap_or(stem)
    });
    let is_numbered = name.contains(|c: char| c.is_ascii_digit());
    known.contains(&stem) || (!is_numbered && words.any(|word| known.contains(&word)))
}

/// Says which field of a row holds what, by the fields' indices.
pub(super) struct Columns<'a> {
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) state: Option<usize>,
    /// The index and name of each column that holds no position, state or row number.
    pub(super) others: Vec<(usize, &'a str)>,
    pub(super) count: usize,
}

impl<'a> Columns<'a> {
    /// Finds the columns in a header. Returns `None` unless the header names x and y, or a row and
    /// a column, once each.
    pub(super) fn named(names: &[&'a str]) -> Option<Self> {
        if names.len() > MAX_COLUMNS {
            return None;
        }
        // When R reads its own CSV back, it gives the unnamed index column the name X.
        let is_index = |at: usize| {
            is_index_name(names[at]) || (at == 0 && names[0] == "X" && names.contains(&"x"))
        };
        let columns: Vec<usize> = (0..names.len()).filter(|&at| !is_index(at)).collect();
        let only = |known: &[&str]| {
            let mut found = columns.iter().copied().filter(|&at| is_called(names[at], known));
            found.next().filter(|_| found.next().is_none())
        };
        let x = only(&X_NAMES)?;
        let y = only(&Y_NAMES).filter(|&y| y != x)?;
        let state = only(&STATE_NAMES).filter(|&at| at != x && at != y);
        let others = columns.iter().filter(|&&at| at != x && at != y && Some(at) != state);
        let others: Vec<(usize, &str)> = others.map(|&at| (at, names[at])).collect();
        // Among the letters of a spreadsheet's columns, `c` and `i` are no column and row.
        if others.len() > 1
            && others.iter().all(|(_, name)| name.len() == 1)
            && names[x].eq_ignore_ascii_case("c")
        {
            return None;
        }
        Some(Self { x, y, state, others, count: names.len() })
    }

    /// The columns of a list without a header: x, y, and a state if `count` is above 2.
    pub(super) fn unnamed(count: usize) -> Self {
        Self { x: 0, y: 1, state: (count > 2).then_some(2), others: Vec::new(), count }
    }
}
