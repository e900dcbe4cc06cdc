//! What stands above and below a drawing or a table: titles, sizes and closing words.

use super::prose::is_prose;
use super::sizes::{Sizes, sizes_in};
use crate::lines::is_blank;
use crate::parser::Parser;

/// The lines around a drawing or a table that are not its rows.
#[derive(Default)]
pub(super) struct Margins<'a> {
    /// The last line of words above the rows. It may name a table's columns.
    pub(super) title: Option<&'a str>,
    /// The delimiter that a line such as Excel's `sep=;` declares.
    pub(super) delimiter: Option<char>,
    sizes: Option<Sizes<'a>>,
    /// The first line of any words below the rows.
    footer: Option<&'a str>,
}

impl<'a> Margins<'a> {
    /// Splits a file's lines into the margins and the rows.
    pub(super) fn split(lines: &'a [&'a str]) -> (Self, &'a [&'a str]) {
        let mut margins = Self::default();
        let mut rows = margins.take_titles(lines);
        rows = margins.take_footer(rows);
        if let Some((sizes, below)) = Sizes::split(rows) {
            margins.sizes = Some(sizes);
            // A title above the sizes cannot be the header of the rows.
            margins.title = None;
            rows = margins.take_titles(below);
        }
        (margins, rows)
    }

    /// Takes the titles from the top of the lines, and returns the rest.
    fn take_titles(&mut self, lines: &'a [&'a str]) -> &'a [&'a str] {
        let mut rest = lines;
        for (index, &line) in lines.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
            let below = &lines[index + 1..];
            if let Some(delimiter) = declared_delimiter(line) {
                self.delimiter = Some(delimiter);
            } else if is_prose(line) && sizes_in(line).is_none() {
                self.title = Some(line);
            } else if !is_underline(line, below) {
                break;
            }
            rest = below;
        }
        rest
    }

    /// Takes any words from the end of the lines, and returns the rest.
    fn take_footer(&mut self, lines: &'a [&'a str]) -> &'a [&'a str] {
        let last_row = lines.iter().rposition(|line| !is_blank(line) && !is_prose(line));
        let (rows, below) = lines.split_at(last_row.map_or(0, |last| last + 1));
        self.footer = below.iter().copied().find(|line| !is_blank(line));
        // Without a footer the blank lines stay, since spaces or tabs may be dead cells.
        if self.footer.is_some() { rows } else { lines }
    }

    /// Adds the notes on the skipped lines. The cells must have been read.
    pub(super) fn add_notes(&self, parser: &mut Parser) {
        if let Some(line) = self.footer {
            parser.note_line(line, "and any lines below it are text, and are skipped");
        }
        if let Some(sizes) = &self.sizes {
            sizes.compare(parser);
        }
    }
}

fn declared_delimiter(line: &str) -> Option<char> {
    line.trim_matches([' ', '"']).strip_prefix("sep=")?.chars().next()
}

/// Whether a line underlines a title: it is all `=`, or all `-` where the rows below have another
/// dead mark.
fn is_underline(line: &str, below: &[&str]) -> bool {
    let is_run_of = |c: char| line.trim().len() > 2 && line.trim().chars().all(|other| other == c);
    let has = |marks: &[char]| below.iter().any(|row| row.contains(marks));
    is_run_of('=') || (is_run_of('-') && !has(&['-']) && has(&['0', '.']))
}
