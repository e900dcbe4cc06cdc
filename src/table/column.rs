//! Named columns of one type each.

use std::borrow::Cow;
use std::ops::Range;

use super::number::Notation;

/// The values of a [`Column`]. `None` is an undefined value, which is an empty field in a CSV.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(feature = "python", feature = "web"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Values {
    /// Whole numbers.
    Whole(Vec<u64>),
    /// Whole numbers that can be undefined, such as `settled_at`.
    OptionalWhole(Vec<Option<u64>>),
    /// Statistics and chances.
    Real(Vec<Option<f64>>),
    /// Names and codes.
    Text(Vec<String>),
}

impl Values {
    fn len(&self) -> usize {
        match self {
            Self::Whole(values) => values.len(),
            Self::OptionalWhole(values) => values.len(),
            Self::Real(values) => values.len(),
            Self::Text(values) => values.len(),
        }
    }

    fn rows(&self, rows: Range<usize>) -> Self {
        match self {
            Self::Whole(values) => Self::Whole(values[rows].into()),
            Self::OptionalWhole(values) => Self::OptionalWhole(values[rows].into()),
            Self::Real(values) => Self::Real(values[rows].into()),
            Self::Text(values) => Self::Text(values[rows].into()),
        }
    }

    fn picked(&self, rows: &[usize]) -> Self {
        fn pick<T: Clone>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row].clone()).collect()
        }
        match self {
            Self::Whole(values) => Self::Whole(pick(values, rows)),
            Self::OptionalWhole(values) => Self::OptionalWhole(pick(values, rows)),
            Self::Real(values) => Self::Real(pick(values, rows)),
            Self::Text(values) => Self::Text(pick(values, rows)),
        }
    }

    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Whole(values), Self::Whole(more)) => values.extend(more),
            (Self::OptionalWhole(values), Self::OptionalWhole(more)) => values.extend(more),
            (Self::Real(values), Self::Real(more)) => values.extend(more),
            (Self::Text(values), Self::Text(more)) => values.extend(more),
            _ => unreachable!("a column keeps its type"),
        }
    }
}

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(feature = "python", feature = "web"), derive(serde::Serialize, serde::Deserialize))]
pub struct Column {
    pub(crate) name: Cow<'static, str>,
    pub(crate) values: Values,
    /// How real numbers are written.
    pub(crate) notation: Notation,
}

impl Column {
    /// The name in the CSV's header.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values, in their own type.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The value in a row as a number, or `None` if it is undefined, text, or past the end.
    pub fn number(&self, row: usize) -> Option<f64> {
        match &self.values {
            Values::Whole(values) => Some(*values.get(row)? as f64),
            Values::OptionalWhole(values) => Some((*values.get(row)?)? as f64),
            Values::Real(values) => *values.get(row)?,
            Values::Text(_) => None,
        }
    }

    fn new(name: impl Into<Cow<'static, str>>, values: Values) -> Self {
        Self { name: name.into(), values, notation: Notation::Statistic }
    }

    pub(crate) fn whole(
        name: impl Into<Cow<'static, str>>,
        values: impl IntoIterator<Item = impl Into<u64>>,
    ) -> Self {
        Self::new(name, Values::Whole(values.into_iter().map(Into::into).collect()))
    }

    /// A column that has each of the values `times` times in a row.
    pub(crate) fn repeated(name: &'static str, values: &[u64], times: usize) -> Self {
        let mut all = Vec::with_capacity(values.len() * times);
        values.iter().for_each(|&value| all.extend(std::iter::repeat_n(value, times)));
        Self::new(name, Values::Whole(all))
    }

    /// A column that has several lists, one after the other.
    pub(crate) fn joined(name: &'static str, lists: &[&[u32]]) -> Self {
        let mut all = Vec::with_capacity(lists.iter().map(|list| list.len()).sum());
        lists.iter().for_each(|list| all.extend(list.iter().copied().map(u64::from)));
        Self::new(name, Values::Whole(all))
    }

    pub(crate) fn optional_whole(
        name: impl Into<Cow<'static, str>>,
        values: impl IntoIterator<Item = Option<impl Into<u64>>>,
    ) -> Self {
        let values = values.into_iter().map(|value| value.map(Into::into));
        Self::new(name, Values::OptionalWhole(values.collect()))
    }

    /// A column of statistics, which are written to ten significant digits.
    pub(crate) fn real(
        name: impl Into<Cow<'static, str>>,
        values: impl IntoIterator<Item = impl Into<Option<f64>>>,
    ) -> Self {
        Self::new(name, Values::Real(values.into_iter().map(Into::into).collect()))
    }

    /// A column of real numbers that are written with all their digits.
    pub(crate) fn exact(name: &'static str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        Self { notation: Notation::Exact, ..Self::real(name, values) }
    }

    /// A column of p-values, of which small ones are written with an exponent.
    pub(crate) fn p_values(
        name: &'static str,
        values: impl IntoIterator<Item = Option<f64>>,
    ) -> Self {
        Self { notation: Notation::PValue, ..Self::real(name, values) }
    }

    pub(crate) fn text(
        name: &'static str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        Self::new(name, Values::Text(values.into_iter().map(|value| value.to_string()).collect()))
    }
}

/// One of an experiment's tables, with the rows and columns of its CSV.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(any(feature = "python", feature = "web"), derive(serde::Serialize, serde::Deserialize))]
pub struct Table {
    pub(crate) columns: Vec<Column>,
}

impl Table {
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        let table = Self { columns };
        debug_assert!(table.columns.iter().all(|column| column.values.len() == table.len()));
        table
    }

    /// A table with these columns and no rows.
    pub(crate) fn emptied(columns: &[Column]) -> Self {
        Self::of_rows(columns, 0..0)
    }

    /// A copy of some rows, which must exist.
    pub(crate) fn rows(&self, rows: Range<usize>) -> Self {
        Self::of_rows(&self.columns, rows)
    }

    fn of_rows(columns: &[Column], rows: Range<usize>) -> Self {
        let copy = |column: &Column| Column {
            name: column.name.clone(),
            values: column.values.rows(rows.clone()),
            notation: column.notation,
        };
        Self::new(columns.iter().map(copy).collect())
    }

    /// Keeps only these rows, in this order.
    pub(crate) fn pick_rows(&mut self, rows: &[usize]) {
        self.columns.iter_mut().for_each(|column| column.values = column.values.picked(rows));
    }

    /// Keeps only the columns that `known` has, in its order. Returns whether that changed anything.
    pub(crate) fn arrange_like(&mut self, known: &Self) -> bool {
        let mut own = std::mem::take(&mut self.columns);
        let mut is_changed = false;
        for column in &known.columns {
            if let Some(place) = own.iter().position(|own| own.name == column.name) {
                self.columns.push(own.remove(place));
                is_changed |= place > 0;
            }
        }
        is_changed || !own.is_empty()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The columns, from the left.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The number in a column and a row, as [`Column::number`] gives it.
    pub fn number(&self, column: &str, row: usize) -> Option<f64> {
        self.column(column)?.number(row)
    }

    /// Adds rows with the same columns.
    pub(crate) fn append(&mut self, more: Self) {
        if self.columns.is_empty() {
            *self = more;
            return;
        }
        debug_assert_eq!(self.columns.len(), more.columns.len());
        for (column, more) in self.columns.iter_mut().zip(more.columns) {
            column.values.append(more.values);
        }
    }

    /// About how much memory one row takes.
    pub(crate) fn row_bytes(&self) -> usize {
        let bytes = |column: &Column| match column.values {
            Values::Whole(_) => 8,
            Values::OptionalWhole(_) | Values::Real(_) => 16,
            Values::Text(_) => 56,
        };
        self.columns.iter().map(bytes).sum()
    }
}
