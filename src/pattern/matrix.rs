//! Matrices of 0 and 1, as numpy, pandas, R, Python and spreadsheets write them.

use super::picture::Gaps;
use super::sheet::Sheet;
use super::sniff::{content, is_comment};
use crate::error::{Result, refuse};
use crate::{limits, text::excerpt};

/// More rows or columns than any matrix within the limits has, with its labels.
const TOO_MANY: usize = limits::SIDE as usize + 100;

pub(super) fn read(sheet: &mut Sheet) -> Result<()> {
    if content(sheet.text).any(|line| line.starts_with("[,")) {
        read_r_console(sheet)?;
    } else if content(sheet.text).any(|line| line.contains('[')) {
        read_lists(sheet)?;
    } else {
        read_table(sheet)?;
    }
    if sheet.frame.0 == 0 {
        refuse!(
            "line 1, column 1: no pattern found; expected RLE, plaintext, Life 1.05 or 1.06, or a matrix of 0 and 1"
        );
    }
    Ok(())
}

fn number(field: &str) -> Option<f64> {
    match field {
        "0" | "FALSE" | "False" | "false" => Some(0.0),
        "1" | "TRUE" | "True" | "true" => Some(1.0),
        "NA" => Some(f64::NAN),
        _ => field.replace(',', ".").parse().ok(),
    }
}

/// An empty field is dead, as in a spreadsheet.
fn add_row<'a>(
    sheet: &mut Sheet,
    fields: impl Iterator<Item = &'a str>,
    left: usize,
    y: usize,
) -> Result<()> {
    for (x, field) in (left..).zip(fields) {
        let alive = match if field.is_empty() { Some(0.0) } else { number(field) } {
            Some(0.0) => false,
            Some(1.0) => true,
            _ if field == "..." => {
                return Err(sheet.fault(
                    field,
                    "the matrix was printed with ... for its middle; save it whole",
                ));
            }
            _ => {
                return Err(sheet.fault(
                    field,
                    format!("\"{}\" is not a cell; expected 0 or 1", excerpt(field)),
                ));
            }
        };
        sheet.add_cell(field, x, y, alive)?;
    }
    Ok(())
}

/// R prints `[,1]` above each column and `[1,]` before each row, and a wide matrix in parts.
fn read_r_console(sheet: &mut Sheet) -> Result<()> {
    let mut left = 0;
    for line in content(sheet.text).filter(|line| !line.starts_with('>')) {
        let (label, rest) = line.split_once(']').unwrap_or((line, ""));
        match label.trim_matches(['[', ',', ' ']).parse::<u16>().map(usize::from) {
            Ok(first @ 1..) if label.starts_with("[,") => left = first - 1,
            Ok(row @ 1..) => add_row(sheet, rest.split_whitespace(), left, row - 1)?,
            _ => return Err(sheet.fault(line, "expected a row of an R matrix, like [1,] 0 1 0")),
        }
    }
    Ok(())
}

/// Each innermost `[...]` is a row. What stands before the first and after the last is ignored.
fn read_lists(sheet: &mut Sheet) -> Result<()> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let (mut y, mut open, mut between) = (0, None, None);
    for line in content(sheet.text).map(|line| line.split('#').next().unwrap_or(line)) {
        for (at, c) in line.char_indices().filter(|&(_, c)| !is_gap(c)) {
            let offset = sheet.offset(&line[at..]);
            match (c, open, between) {
                ('[', None, Some(stray)) if y > 0 => {
                    return Err(sheet.fault(
                        stray,
                        "expected the next row here; the file must hold one whole matrix",
                    ));
                }
                ('[', ..) => (open, between) = (Some(offset + 1), None),
                (']', Some(start), _) => {
                    for row in sheet.text[start..offset].split(';') {
                        add_row(sheet, row.split(is_gap).filter(|field| !field.is_empty()), 0, y)?;
                        y += 1;
                    }
                    open = None;
                }
                (_, None, None) => between = Some(&line[at..]),
                _ => {}
            }
        }
    }
    match (open, between) {
        (Some(start), _) => {
            Err(sheet
                .fault(&sheet.text[start - 1..], "this [ is never closed; is the file cut off?"))
        }
        (_, Some(stray)) if stray.starts_with(['0', '1', '.']) => {
            Err(sheet.fault(stray, "expected [ before this row"))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Separator {
    Mark(char),
    Spaces,
    /// Each digit is a cell.
    Nothing,
}

impl Separator {
    /// Judges by the last row, since titles and headers come first.
    fn of(text: &str) -> Self {
        let last =
            text.lines().rfind(|line| !line.trim().is_empty() && !is_comment(line)).unwrap_or("");
        let has = |mark: &char| {
            last.contains(*mark) || content(text).filter(|l| l.contains(*mark)).nth(1).is_some()
        };
        let is_digits = |line: &str| line.chars().all(|c| c == '0' || c == '1');
        match [';', '\t', ',', '|'].into_iter().find(has) {
            Some('\t') if !content(text).any(|line| line.contains('\t')) => {
                Self::by_spaces_or_comma(text)
            }
            Some(mark) => Self::Mark(mark),
            None if content(text).all(is_digits) => Self::Nothing,
            None => Self::by_spaces_or_comma(text),
        }
    }

    fn by_spaces_or_comma(text: &str) -> Self {
        if content(text).any(|line| line.contains("0,") || line.contains("1,")) {
            Self::Mark(',')
        } else {
            Self::Spaces
        }
    }

    fn fields(self, line: &str) -> Vec<&str> {
        let fields: Box<dyn Iterator<Item = &str>> = match self {
            Self::Mark(mark) => Box::new(line.split(mark)),
            Self::Spaces => Box::new(line.split_whitespace()),
            Self::Nothing => Box::new(line.trim().matches(|_| true)),
        };
        let mut fields: Vec<_> =
            fields.take(TOO_MANY).map(|f| f.trim().trim_matches(['"', '\'']).trim()).collect();
        // A separator at the end of a row adds no column.
        while fields.len() > 1 && fields.last() == Some(&"") {
            fields.pop();
        }
        fields
    }
}

/// Whether the fields count up from 0 or from 1.
fn counts_up<'a>(fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..2).any(|first| {
        (first..).zip(fields.clone()).all(|(n, field)| number(field) == Some(f64::from(n)))
    })
}

/// Whether the fields are names, or count up further than any cells could.
fn are_labels<'a>(fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    let numbers = || fields.clone().filter_map(number);
    numbers().next().is_none() && fields.clone().any(|field| !field.is_empty())
        || counts_up(fields.clone()) && numbers().any(|n| n > 1.0)
}

fn read_table(sheet: &mut Sheet) -> Result<()> {
    let separator = Separator::of(sheet.text);
    let (mut rows, mut header, mut gaps, mut gap) = (Vec::new(), None, Gaps::default(), 0);
    let mut blank_rows = Vec::new();
    for line in sheet.text.lines().filter(|line| !is_comment(line)) {
        if line.trim().is_empty()
            && !matches!(separator, Separator::Mark(mark) if line.contains(mark))
        {
            gap += 1;
            continue;
        }
        if rows.len() + blank_rows.len() == TOO_MANY {
            return Err(sheet.too_large(line));
        }
        if rows.is_empty() {
            let fields = separator.fields(line);
            let after_corner =
                fields.iter().copied().skip(usize::from(number(fields[0]).is_none()));
            if fields == [""] {
                blank_rows.push(line);
                continue;
            } else if are_labels(fields.iter().copied()) || are_labels(after_corner) {
                (header, blank_rows) = (Some(fields), Vec::new());
                continue;
            }
            rows.append(&mut blank_rows);
        }
        gaps.note(line, rows.len(), std::mem::take(&mut gap));
        rows.push(line);
    }
    gaps.check(sheet, rows.len())?;
    let Some(first) = rows.first().map(|row| separator.fields(row)) else { return Ok(()) };
    if header.is_none()
        && matches!(first[..], ["0", "1"] | ["", "0", "1"])
        && !matches!(separator, Separator::Nothing)
        && rows.iter().all(|row| separator.fields(row).len() == first.len())
    {
        let cause =
            "this row could be cells or the numbers of two columns; draw the pattern with . and O";
        return Err(sheet.fault(rows[0], cause));
    }

    let column: Vec<&str> = rows.iter().map(|row| separator.fields(row)[0]).collect();
    let column =
        &column[..column.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)];
    let has_corner = header.is_some_and(|header| {
        let is_unnamed = header[0].is_empty()
            || (number(header[0]).is_none() && counts_up(header[1..].iter().copied()));
        header.len() > 1 && (is_unnamed || header.len() + 1 == first.len())
    });
    let has_index = first.len() > 1
        && (are_labels(column.iter().copied())
            || (has_corner && counts_up(column.iter().copied())));
    for (y, row) in rows.iter().enumerate() {
        add_row(sheet, separator.fields(row).into_iter().skip(has_index.into()), 0, y)?;
    }
    Ok(())
}
