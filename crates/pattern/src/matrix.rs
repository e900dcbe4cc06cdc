//! Matrices, in which each row has a field for each cell.

use soupstat_message::{Error, Result, excerpt};

use crate::fields::Separator;
use crate::lines::is_blank;
use crate::marks::{Marks, state};
use crate::parser::Parser;

/// The rows of a table or of nested brackets, without a header.
#[derive(Clone, Copy)]
pub(crate) struct TextRows<'a, 'b> {
    pub(crate) lines: &'b [&'a str],
    pub(crate) separator: Separator,
    /// Whether each row starts with a label, which is left out of its fields.
    pub(crate) has_index: bool,
}

impl<'a> TextRows<'a, '_> {
    /// The fields of each row that is not empty.
    pub(crate) fn filled(self) -> impl Iterator<Item = Vec<&'a str>> {
        let rows = self.lines.iter().map(move |line| {
            let mut fields = self.separator.fields(line);
            fields.drain(..fields.len().min(self.has_index.into()));
            fields
        });
        rows.filter(|fields| fields.iter().any(|field| !field.is_empty()))
    }

    /// The first line that is not empty.
    pub(crate) fn top(self) -> &'a str {
        self.lines.iter().copied().find(|line| !is_blank(line)).unwrap_or_default()
    }

    /// The same rows, with the first field of each treated as a label.
    pub(crate) fn without_index(self) -> Self {
        Self { has_index: true, ..self }
    }

    pub(crate) fn width(self) -> usize {
        self.filled().map(|fields| fields.len()).max().unwrap_or(0)
    }

    /// Whether every field could be a cell.
    pub(crate) fn are_cells(self) -> bool {
        self.filled().all(|fields| fields.iter().all(|field| state(field).is_some()))
    }
}

pub(crate) fn read<'a>(parser: &mut Parser<'a>, rows: TextRows<'a, '_>) -> Result<()> {
    // A delimiter at the end of a row adds no column, unless dead cells are empty fields.
    let has_dead_mark =
        rows.filled().flatten().any(|field| !field.is_empty() && state(field) == Some(false));
    let mut marks = Marks::default();
    for (y, line) in rows.lines.iter().enumerate() {
        let fields = if has_dead_mark {
            rows.separator.fields(line)
        } else {
            rows.separator.all_fields(line)
        };
        let cells = fields.get(rows.has_index.into()..).unwrap_or_default();
        add_row(parser, &mut marks, cells, 0, y)?;
    }
    marks.finish(parser)
}

pub(crate) fn add_row<'a>(
    parser: &mut Parser,
    marks: &mut Marks<'a>,
    fields: &[&'a str],
    left: usize,
    y: usize,
) -> Result<()> {
    for (x, &field) in (left..).zip(fields) {
        let alive = read_cell(parser, marks, field)?;
        parser.add_cell(field, x, y, alive)?;
    }
    Ok(())
}

pub(crate) fn read_cell<'a>(
    parser: &Parser,
    marks: &mut Marks<'a>,
    field: &'a str,
) -> Result<bool> {
    marks.read_field(parser, field)?.ok_or_else(|| not_a_cell(parser, field))
}

pub(crate) fn not_a_cell(parser: &Parser, field: &str) -> Error {
    if field == "..." {
        return parser
            .fault(field, "the matrix was printed with ... for its middle; save it whole");
    }
    parser.fault(field, format!("\"{}\" is not a cell; expected 0 or 1", excerpt(field)))
}
