//! What stands above a drawing or a table: titles, and lines that give its size.

use soupstat_message::{flag, message};

use crate::fields::{Separator, are_ones_on_spaces, counts_up, tokens};
use crate::lines::{is_blank, is_prose};
use crate::marks::{is_value, mark, state};
use crate::parser::Parser;

/// The words that may label the numbers of a size line.
const SIZE_WORDS: [&str; 14] = [
    "size", "grid", "board", "rows", "cols", "columns", "width", "height", "by", "x", "n", "m",
    "w", "h",
];
/// The most numbers that size lines may hold: a width, a height, and counts of cells and
/// generations.
const MAX_SIZES: usize = 4;

/// The lines around a drawing or a table that are not its rows.
#[derive(Default)]
pub(crate) struct Preamble<'a> {
    /// The last line of words above the rows. It may name a table's columns.
    pub(crate) title: Option<&'a str>,
    /// The separator that a line such as Excel's `sep=;` declares.
    pub(crate) separator: Option<Separator>,
    /// The first size line, and the numbers of all size lines.
    sizes: Option<(&'a str, Vec<u32>)>,
    /// The first line of any words below the rows.
    footer: Option<&'a str>,
}

impl<'a> Preamble<'a> {
    /// Splits a file's lines into the preamble and the rows.
    pub(crate) fn split<'b>(lines: &'b [&'a str]) -> (Self, &'b [&'a str]) {
        let mut preamble = Self::default();
        let mut rest = preamble.take_titles(lines);
        let rows_end = rest.iter().rposition(|line| !is_blank(line) && !is_prose(line));
        let rows_end = rows_end.map_or(0, |last| last + 1);
        preamble.footer = rest[rows_end..].iter().copied().find(|line| !is_blank(line));
        if preamble.footer.is_some() {
            rest = &rest[..rows_end];
        }
        let count = count_size_lines(rest);
        if count > 0 {
            let numbers = rest[..count].iter().filter_map(|line| sizes(line)).flatten().collect();
            preamble.sizes = rest.iter().find(|line| !is_blank(line)).map(|&line| (line, numbers));
            preamble.title = None;
            rest = preamble.take_titles(&rest[count..]);
        }
        (preamble, rest)
    }

    fn take_titles<'b>(&mut self, lines: &'b [&'a str]) -> &'b [&'a str] {
        let mut taken = 0;
        for (index, &line) in lines.iter().enumerate() {
            let mut after_sep =
                line.trim_matches([' ', '"']).strip_prefix("sep=").unwrap_or("").chars();
            if is_blank(line) {
                continue;
            } else if let Some(delimiter) = after_sep.next() {
                self.separator = Some(Separator::Delimiter(delimiter));
            } else if is_prose(line) && sizes(line).is_none() {
                self.title = Some(line);
            } else if !is_underline(line, &lines[index + 1..]) {
                break;
            }
            taken = index + 1;
        }
        &lines[taken..]
    }

    /// Adds notes on the skipped lines, once the cells are read: on a footer, and on sizes that
    /// disagree with the rows or could be a row themselves.
    pub(crate) fn compare(&self, parser: &mut Parser) {
        if let Some(line) = self.footer {
            parser.note_line(line, "and any lines below it are text, and are skipped");
        }
        let Some((line, sizes)) = &self.sizes else { return };
        let Some((width, height)) = parser.rows_size() else {
            return parser.note_line(
                line,
                message!(
                    "is skipped as a size or a count; {} gives the world's size",
                    flag("size")
                ),
            );
        };
        if !(sizes.contains(&width) && sizes.contains(&height)) {
            let remark =
                format!("is skipped as a size, though the rows below it are {width}x{height}");
            parser.note_line(line, remark);
        } else if is_bits(line) {
            parser.note_line(line, "is read as a size, not as a row of cells");
        }
    }
}

/// Whether a line underlines a title: it is all `=`, or all `-` where the rows below have another
/// dead mark.
fn is_underline(line: &str, below: &[&str]) -> bool {
    let is_run_of = |c: char| line.trim().len() > 2 && line.trim().chars().all(|other| other == c);
    let has = |marks: &[char]| below.iter().any(|row| row.contains(marks));
    is_run_of('=') || (is_run_of('-') && !has(&['-']) && has(&['0', '.']))
}

fn is_bits(line: &str) -> bool {
    line.trim().bytes().all(|byte| byte == b'0' || byte == b'1')
}

/// The numbers of a line such as `30 20`, `30x20` or `rows = 20`.
fn sizes(line: &str) -> Option<Vec<u32>> {
    let line = line.trim_start_matches([' ', '"']);
    if line.len() > 200 || !line.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let mut numbers = Vec::new();
    for word in tokens(line).flat_map(|token| token.split([':', '=', '×', 'x', 'X'])) {
        if word.starts_with(|c: char| c.is_ascii_digit() && c != '0') {
            numbers.push(word.parse().ok()?);
        } else if !word.is_empty() && !SIZE_WORDS.contains(&word.to_lowercase().as_str()) {
            return None;
        }
    }
    // `X1 X2` are column names, and `2,x` is a row with its number.
    let has_outer_x = |token: &str| token.len() > 1 && token.trim_matches(['x', 'X']) != token;
    let has_stray_x = tokens(line).any(has_outer_x)
        || tokens(line).last().is_some_and(|last| last.eq_ignore_ascii_case("x"));
    ((1..=MAX_SIZES).contains(&numbers.len()) && !has_stray_x).then_some(numbers)
}

/// Counts the lines at the top that give sizes. They end with the last line of sizes that cannot be
/// a row of the pattern.
fn count_size_lines(lines: &[&str]) -> usize {
    let filled = || lines.iter().enumerate().filter(|(_, line)| !is_blank(line));
    let first_column: Vec<&str> =
        filled().take(4).filter_map(|(_, line)| tokens(line).next()).collect();
    if first_column.len() > 2 && counts_up(&first_column) {
        return 0;
    }
    let mut count = 0;
    let mut numbers = 0;
    for (index, line) in filled() {
        numbers += sizes(line).map_or(MAX_SIZES + 1, |sizes| sizes.len());
        if numbers > MAX_SIZES || are_ones_on_spaces(&lines[index..]) {
            break;
        }
        let Some(below) = RowProfile::of(&lines[index + 1..]) else { break };
        let is_second_side =
            count > 0 && numbers == 2 && line.trim() == "1" && below.width.min(below.height) == 1;
        if is_second_side || cannot_be_row(line, &below) {
            count = index + 1;
        }
    }
    count
}

/// What the rows below a line are like, for deciding whether that line could be one of them.
struct RowProfile {
    /// The width of the widest row, in cells or fields.
    width: usize,
    height: usize,
    /// The length of the shortest row, in bytes.
    shortest: usize,
    /// Whether the cells stand without anything between them.
    is_close: bool,
    /// Whether the last row holds nothing but cells.
    are_cells: bool,
    /// Whether the rows hold marks and no digits.
    has_other_marks: bool,
}

impl RowProfile {
    fn of(lines: &[&str]) -> Option<Self> {
        let rows = || lines.iter().copied().filter(|row| !is_blank(row));
        let last = rows().next_back()?.trim();
        let separator = Separator::of(lines);
        let is_close = are_ones_on_spaces(lines)
            || (last.chars().all(|c| mark(c).is_some())
                && !matches!(separator, Separator::Delimiter(_))
                && !rows().any(|row| row.trim().contains(' ')));
        let width = |row: &str| {
            if is_close { row.trim().chars().count() } else { separator.all_fields(row).len() }
        };
        Some(Self {
            width: rows().map(width).max()?,
            height: rows().count(),
            shortest: rows().map(|row| row.trim().len()).min()?,
            is_close,
            are_cells: is_close
                || separator.fields(last).iter().all(|field| state(field).is_some()),
            has_other_marks: rows().any(|row| row.contains(|c| mark(c).is_some()))
                && !rows().any(|row| row.contains(|c: char| c.is_ascii_digit())),
        })
    }
}

/// Whether a line of sizes is unlike the rows below it.
fn cannot_be_row(line: &str, below: &RowProfile) -> bool {
    let numbers: Vec<&str> = tokens(line).collect();
    if !numbers.iter().all(|token| is_value(token)) {
        return true;
    }
    let counts_columns = numbers.len() > 1 && counts_up(&numbers) && !below.is_close;
    if counts_columns && (numbers.len()..=numbers.len() + 1).contains(&below.width) {
        return false;
    }
    if numbers.iter().all(|token| state(token).is_some()) {
        return below.has_other_marks || (numbers.len() == 1 && !below.are_cells);
    }
    if below.has_other_marks {
        return true;
    }
    if is_bits(line) && below.is_close {
        // Only its value tells the size `10` from a short row.
        let size = line.trim().parse().unwrap_or(0);
        return below.shortest > line.trim().len() && (size == below.width || size == below.height);
    }
    // A line like `3 3 100` gives sizes even above three columns of cells. Two such numbers are
    // more likely the first row of a list of pairs.
    let has_no_cell = numbers.len() > 2 && numbers.iter().all(|token| state(token).is_none());
    below.is_close || numbers.len() != below.width || (has_no_cell && below.are_cells)
}
