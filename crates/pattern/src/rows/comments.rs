//! Tells comments from rows. `#` starts most comments, but it is also a common live cell.

use soupstat_message::{Result, grouped};

use super::marks::{is_dead_mark, is_drawn, mark};
use super::prose::is_prose;
use super::sizes::{MAX_SIZES, sizes_in};
use super::table::MAX_LINES;
use crate::lines::{content, is_blank, is_comment};
use crate::parser::Parser;
use crate::tokeniser::DELIMITERS;

/// Whether a line holds only `#` and dead cells.
fn is_hash_row(line: &str) -> bool {
    let is_dead = |c: char| is_drawn(c) && mark(c) != Some(true);
    line.chars().all(|c| c == '#' || is_dead(c) || DELIMITERS.contains(&c) || c == '"')
}

/// Whether `#` is this file's live cell.
fn draws_with_hashes(text: &str) -> bool {
    if content(text).any(|line| line.contains('#') && is_hash_row(line)) {
        return true;
    }
    // No row has a `#` after its start, so every `#` might start a comment. `#` is then a cell only
    // if no other mark can be the live one.
    let is_text = |line: &str| !is_hash_row(line) && (is_comment(line) || is_prose(line));
    let lines = text.lines().filter(|line| !is_blank(line) && !is_text(line));
    let sizes = lines.clone().take(MAX_SIZES).map_while(sizes_in);
    let mut rows = lines.skip(sizes.clone().count());
    let Some(first) = rows.clone().next() else { return false };
    // A bare `#` above a matrix of zeros is a comment, unless it is as long as the rows.
    let is_zeros = |row: &str| !is_comment(row) && row.contains('0');
    sizes.flatten().count() < MAX_SIZES
        && rows.clone().all(|row| is_hash_row(row) && (!is_zeros(row) || row.len() == first.len()))
        && rows.any(is_comment)
}

/// Whether a line is a comment in a file where `#` is a cell. Such a comment must have words, and
/// must not start like a row.
fn is_comment_among_hashes(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let letters = line.chars().filter(|&c| c.is_alphanumeric() && c != '0').count();
    let has_words = letters > 1 && !(first.contains('.') && is_hash_row(first));
    first.starts_with(['!', '`']) || (is_comment(line) && has_words)
}

/// The lines that are not comments, empty ones included.
pub(super) fn without_comments<'a>(parser: &mut Parser<'a>) -> Result<Vec<&'a str>> {
    let has_hashes = parser.text.contains('#') && draws_with_hashes(parser.text);
    let is_skipped = if has_hashes { is_comment_among_hashes } else { is_comment };
    let mut lines: Vec<&str> = Vec::new();
    // How many of `lines` stand above the last `#` comment at the top of the file. They are blank
    // or start with `#`, so they may be a border around that comment.
    let mut above_comment = None;
    let mut is_at_top = true;
    for line in parser.text.lines() {
        is_at_top &= is_blank(line) || is_comment(line);
        if is_skipped(line) {
            if is_at_top && line.trim_start().starts_with('#') {
                above_comment = Some(lines.len());
            }
        } else if lines.len() == MAX_LINES {
            let limit = grouped(MAX_LINES as u64);
            return Err(parser.fault(line, format!("this passes the limit of {limit} lines")));
        } else {
            lines.push(line);
        }
    }
    if let Some(above) = above_comment.filter(|_| has_hashes) {
        drop_borders(parser, &mut lines, above);
    }
    Ok(lines)
}

/// Removes the lines of `#` that frame a comment at the top of a file, and would otherwise be live
/// cells. The first `above` of `lines` stand above that comment.
fn drop_borders(parser: &mut Parser, lines: &mut Vec<&str>, above: usize) {
    let below: Vec<&str> = lines[above..].iter().map(|line| line.trim_end()).collect();
    let mut rows = below.iter().filter(|row| !row.is_empty());
    let Some(&first) = rows.next() else { return };
    // The first line below the comment is a border if it repeats one above, or if it is all `#` and
    // the only line of its length.
    let is_bare = first.chars().all(|c| c == '#');
    let width = rows.clone().next().map_or(first.len(), |row| row.len());
    let is_odd = first.len() != width && rows.all(|row| row.len() == width);
    let has_dead_marks = below.iter().any(|row| row.contains(is_dead_mark));
    let closes_border = lines[..above].iter().any(|line| line.trim_end() == first);

    let mut border = above;
    if closes_border || (is_bare && is_odd && has_dead_marks) {
        border += 1 + below.iter().take_while(|row| row.is_empty()).count();
    } else if is_bare {
        parser.note_line(first, "is read as live cells, not as a part of the comment above it");
    }
    if let Some(line) = lines.drain(..border).find(|line| !is_blank(line)) {
        parser.note_line(line, "is read as the border of a comment, not as live cells");
    }
}

/// Checks that no `#` comment is really a row, in a drawing with another live mark. A comment of
/// `#` and dots is refused, and one of `#` that is as wide as the first row gets a note.
pub(super) fn check_hash_comments(parser: &mut Parser, rows: &[&str]) -> Result<()> {
    if rows.iter().any(|row| row.contains('#')) {
        return Ok(());
    }
    let comments = parser.text.lines().map(str::trim).filter(|line| is_comment(line));
    let mut like_rows = comments.filter(|line| is_hash_row(line));
    if let Some(line) = like_rows.clone().find(|line| line.contains('.')) {
        let cause = "# starts a comment where another mark is alive; use one mark for live cells";
        return Err(parser.fault(line, cause));
    }
    let width = rows.first().map_or(0, |row| row.trim().chars().count());
    if let Some(line) = like_rows.find(|line| line.chars().count() == width) {
        parser.note_line(line, "is read as a comment, not as live cells");
    }
    Ok(())
}
