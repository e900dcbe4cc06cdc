//! Reads the files that follow no standard: drawings, matrices and lists of cells.
//!
//! 1. `comments` and `margins` set aside the lines that are no rows. If the rows stand in brackets,
//!    `brackets` finds them.
//! 2. `layout` finds where the rows are to be cut, and the tokeniser cuts them into fields.
//! 3. Rows of marks are a `drawing`. Other rows are a table, which `readings` holds against each way
//!    to read one. If two fit, the file is refused.

// Each module imports only from the groups above its own.

// What a field, a name or a line says.
mod columns;
mod marks;

mod layout;
mod prose;
mod table;

// What stands around the rows.
mod brackets;
mod header;
mod labels;
mod sizes;

mod comments;
mod margins;

// The readers of rows.
mod list;
mod matrix;
mod r_matrix;

mod drawing;
mod readings;

use soupstat_engine::life::GollyRule;
use soupstat_message::{Result, refuse};

use self::margins::Margins;
use self::table::{Rows, Table};
use crate::lines::{is_blank, rule_after};
use crate::parser::Parser;
use crate::placement::Origin;
use crate::tokeniser::Cut;

/// Reads the parser's text. `file` is its path, for the line of Python that an error may offer.
pub(crate) fn read(parser: &mut Parser, file: &str) -> Result<()> {
    let text = parser.text;
    let lines = comments::without_comments(parser)?;
    let Some(first) = lines.iter().find(|line| !is_blank(line)) else {
        let what = if is_blank(text) { "nothing" } else { "only comments" };
        refuse!("the file holds {what}, and no pattern");
    };
    let (margins, lines) = Margins::split(&lines);
    if let Some(cut) = layout::of_drawing(lines) {
        comments::check_hash_comments(parser, lines)?;
        drawing::read(parser, Rows::new(lines, cut))?;
        margins.add_notes(parser);
    } else if r_matrix::recognises(text) {
        r_matrix::read(parser)?;
    } else if brackets::recognises(text) {
        read_brackets(parser, file)?;
    } else {
        let cut = margins.delimiter.map_or_else(|| layout::of_table(lines), Cut::Delimiter);
        let table = Table { header: margins.title, ..Table::new(Rows::new(lines, cut)) };
        readings::read(parser, table, file)?;
        margins.add_notes(parser);
    }
    if let Origin::Unsaid = parser.origin {
        let cause = "no pattern found; expected RLE, Life 1.05 or 1.06, a drawing, \
                     a matrix of 0 and 1, or a list of cells";
        return Err(parser.fault(first, cause));
    }
    read_rule(parser)
}

fn read_brackets(parser: &mut Parser, file: &str) -> Result<()> {
    let (bracket, lines) = brackets::rows(parser)?;
    let rows = Rows::new(&lines, Cut::SpacesAndCommas);
    if bracket == '{' && lines[0].contains(':') {
        list::read_objects(parser, &lines)
    } else if let Some(strings) = brackets::drawn_strings(rows) {
        drawing::read(parser, Rows::new(&strings, layout::of_marks(&strings)))
    } else {
        readings::read(parser, Table { bracket: Some(bracket), ..Table::new(rows) }, file)
    }
}

/// Reads a rule after `#R`, as in Life 1.06. Here such a line may also be a remark about the
/// language R, so it counts only if it looks like a rule.
fn read_rule(parser: &mut Parser) -> Result<()> {
    let text = parser.text;
    for rule in text.lines().filter_map(|line| rule_after("#R", line).or(rule_after("#r", line))) {
        let has_counts = rule.strip_prefix(['B', 'S']).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains(' ')
        });
        if rule.contains('/') || has_counts || rule.parse::<GollyRule>().is_ok() {
            parser.set_rule(rule)?;
        }
    }
    Ok(())
}
