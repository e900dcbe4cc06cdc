//! What the names above a table say about it.

use soupstat_message::Result;

use super::columns::Columns;
use super::table::Table;
use crate::lines::{is_blank, is_comment};
use crate::parser::Parser;
use crate::tokeniser::Cut;
use crate::worlds_in_rows::check_worlds_in_rows;

/// Returns the columns of a list, if the header or the comment above the rows names x and y.
pub(super) fn list_columns<'a, 'text: 'a>(
    parser: &mut Parser<'text>,
    table: Table<'a>,
) -> Option<Columns<'a>> {
    let rows = table.rows;
    let from_comment = || {
        let columns = Columns::named(&table.names_in(comment_above(parser, table)?))?;
        // Rows in brackets come from programs, whose comments say all kinds of things.
        let is_plain = table.bracket.is_none()
            || (columns.others.is_empty() && rows.are_numbers(columns.count));
        (is_plain && columns.count == rows.width()).then_some(columns)
    };
    let columns = Columns::named(&table.names()).or_else(from_comment)?;
    let is_sentence = match rows.cut {
        Cut::Characters => !rows.is_empty(),
        Cut::Spaces => columns.count > rows.width(),
        _ => false,
    };
    if is_sentence {
        return None;
    }
    // The columns of a matrix may be called `w`, `x`, `y` and `z`.
    if columns.others.len() > 1 && rows.indexed().are_cells() {
        parser
            .note("this is read as a matrix, not as a list, since it has columns besides x and y");
        return None;
    }
    Some(columns)
}

/// Fails if the header, or the comment in its place, shows that each row is a whole world.
pub(super) fn check_is_one_world(parser: &mut Parser, table: Table, file: &str) -> Result<()> {
    if let Some(line) = table.header.or_else(|| comment_above(parser, table))
        && let Some(note) = check_worlds_in_rows(&table.names_in(line), file)?
    {
        parser.note(note);
    }
    Ok(())
}

/// The words of the comment just above the rows, which is where numpy writes its header. Above
/// brackets, any line counts as a comment.
fn comment_above<'a>(parser: &Parser<'a>, table: Table) -> Option<&'a str> {
    let (above, _) = parser.text[..parser.offset(table.rows.top()?)].rsplit_once('\n')?;
    let line = above.lines().rfind(|line| !is_blank(line))?;
    match table.bracket {
        Some(_) => Some(line.trim_matches(['#', ' ', '(', ')'])),
        None => is_comment(line).then(|| line.trim_start_matches(['#', '!', ' '])),
    }
}
