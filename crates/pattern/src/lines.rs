//! Tells comments from rows. `#` starts most comments, but it is also a common live cell.

use soupstat_engine::life::GollyRule;
use soupstat_message::{Result, grouped};

use crate::fields::{DELIMITERS, QUOTES, tokens};
use crate::marks::{is_drawn, is_value, mark, number};
use crate::parser::Parser;

/// The most lines that a drawing, a matrix or a list of cells may have.
pub(crate) const MAX_LINES: usize = 1 << 24;
/// A spreadsheet's error values start like comments, but stand in rows of data.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

/// Whether a line is a comment. The fence around a pattern copied from Markdown counts as one.
pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let is_error = || SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error));
    line.starts_with("```") || (line.starts_with(['#', '!']) && !is_error())
}

pub(crate) fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// The lines that are neither empty nor comments, trimmed.
pub(crate) fn content(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line))
}

/// Returns the words of the comment just above `line`, if there is one.
pub(crate) fn comment_above<'a>(parser: &Parser<'a>, line: &str) -> Option<&'a str> {
    let above = parser.text[..parser.offset(line)].lines().rfind(|line| !is_blank(line))?;
    is_comment(above).then(|| above.trim_start_matches(['#', '!', ' ']))
}

/// The rule in a line such as `#R 23/3` or `#R23/3`, but not `#Random soup`.
pub(crate) fn rule_after<'a>(tag: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.trim().strip_prefix(tag)?;
    let counts = rest.strip_prefix(['B', 'b', 'S', 's']).unwrap_or(rest);
    let is_rule = rest.starts_with(char::is_whitespace)
        || counts.starts_with(|c: char| c.is_ascii_digit() || c == '/')
        || rest.parse::<GollyRule>().is_ok();
    is_rule.then(|| rest.trim())
}

/// Whether a line is a row's label followed only by empty fields, like `row4,,,`.
pub(crate) fn is_empty_labelled_row(line: &str) -> bool {
    let label = line.trim_end_matches(DELIMITERS);
    label != line
        && !label.contains(DELIMITERS)
        && label.starts_with(['r', 'R'])
        && label.ends_with(|c: char| c.is_ascii_digit())
}

/// Whether a line is made of words, so that it cannot be a row of cells, even one with a typo.
pub(crate) fn is_prose(line: &str) -> bool {
    if is_empty_labelled_row(line) {
        return false;
    }
    let line = line.trim();
    // A title in another encoding has U+FFFD for each of its accented letters.
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    let is_word = |word: &str| {
        let mut letters = word.chars().filter(|&c| mark(c).is_none());
        let first = letters.next();
        word.chars().count() > 2 && letters.any(|letter| Some(letter) != first)
    };
    let first = tokens(line).next().unwrap_or_default();
    let starts_as_row = number(first).is_some() || first.starts_with('.') || first.contains("..");
    if starts_as_row || !line.split(|c| !is_letter(c)).any(is_word) {
        return false;
    }
    if line.contains(DELIMITERS) {
        return !line.split(DELIMITERS).any(|field| is_value(field.trim().trim_matches(QUOTES)));
    }
    2 * tokens(line).filter(|token| is_value(token)).count() <= tokens(line).count()
}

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
    // if no other mark can be the live one. Up to three sizes may stand above the rows.
    let lines = text.lines().filter(|line| !is_blank(line));
    let mut lines = lines.filter(|line| is_hash_row(line) || !(is_comment(line) || is_prose(line)));
    let mut sizes = Vec::new();
    let first_row = loop {
        match lines.next() {
            Some(line) if is_hash_row(line) => break line,
            Some(line) if sizes.len() < 3 => sizes.extend(tokens(line).take(4)),
            _ => return false,
        }
    };
    let is_size = |token: &&str| token.starts_with(|c: char| c.is_ascii_digit() && c != '0');
    let mut rows = std::iter::once(first_row).chain(lines);
    let is_zeros = |row: &str| !is_comment(row) && row.contains('0');
    sizes.len() <= 3
        && sizes.iter().all(is_size)
        && rows.clone().any(is_comment)
        && rows.all(|row| is_hash_row(row) && (!is_zeros(row) || first_row.len() == row.len()))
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
pub(crate) fn without_comments<'a>(parser: &mut Parser<'a>) -> Result<Vec<&'a str>> {
    let has_hashes = parser.text.contains('#') && draws_with_hashes(parser.text);
    let mut lines: Vec<&str> = Vec::new();
    // How many of `lines` stand above the last `#` comment at the top of the file. They are blank
    // or start with `#`, so they may be a border around that comment.
    let mut above_comment = None;
    let mut is_at_top = true;
    for line in parser.text.lines() {
        is_at_top &= is_blank(line) || is_comment(line);
        if if has_hashes { is_comment_among_hashes(line) } else { is_comment(line) } {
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
    let is_bare = first.chars().all(|c| c == '#');
    let width = rows.clone().next().map_or(first.len(), |row| row.len());
    let is_odd = first.len() != width && rows.all(|row| row.len() == width);
    let has_dead_marks = below.iter().any(|row| row.chars().any(|c| mark(c) == Some(false)));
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
pub(crate) fn check_hash_comments(parser: &mut Parser, rows: &[&str]) -> Result<()> {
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

/// Detects a file of several frames by its empty lines, in formats that never leave a row empty.
#[derive(Default)]
pub(crate) struct EmptyLines<'a> {
    /// The row after each gap of empty lines, and how many rows come before that row.
    gaps: Vec<(&'a str, usize)>,
    /// Whether any gap is more than one line.
    has_wide_gap: bool,
    /// The empty lines since the last row.
    since_last_row: usize,
    rows: usize,
}

impl<'a> EmptyLines<'a> {
    pub(crate) fn empty_line(&mut self) {
        self.since_last_row += 1;
    }

    pub(crate) fn row(&mut self, row: &'a str) {
        if self.since_last_row > 0 && self.rows > 0 {
            self.gaps.push((row, self.rows));
            self.has_wide_gap |= self.since_last_row > 1;
        }
        self.since_last_row = 0;
        self.rows += 1;
    }

    /// Fails if the gaps seem to separate frames: they cut the rows into equal blocks of several
    /// rows, or they are irregular and one is wide. Other irregular gaps get a note.
    pub(crate) fn check(&self, parser: &mut Parser) -> Result<()> {
        let Some(&(row, height)) = self.gaps.first() else { return Ok(()) };
        let is_even = self.rows == height * (self.gaps.len() + 1)
            && self.gaps.iter().all(|(_, number)| number % height == 0);
        if (is_even && height > 1) || (!is_even && self.has_wide_gap) {
            let cause =
                "a second frame seems to start here; keep one frame, without empty lines in it";
            return Err(parser.fault(row, cause));
        }
        if !is_even {
            parser.note_line(
                row,
                "follows an empty line, which is skipped and not read as a dead row",
            );
        }
        Ok(())
    }
}
