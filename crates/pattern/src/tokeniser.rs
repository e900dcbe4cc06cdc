//! Cuts a line into fields. Every drawing, matrix and list is read through this one tokeniser.

use soupstat_engine::limits;

/// The characters that separate fields. The least likely to mean anything else comes first.
pub(crate) const DELIMITERS: [char; 4] = [';', '\t', ',', '|'];
pub(crate) const QUOTES: [char; 2] = ['"', '\''];
/// This character turns the mark before it into an emoji, and is no cell itself.
pub(crate) const EMOJI_SELECTOR: char = '\u{fe0f}';
/// A line is cut off after this many fields, which is more than the widest matrix and its index have.
const MAX_FIELDS: usize = limits::SIDE as usize + 100;

/// Where the lines of a file are cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    /// At one character, as in `0,1,,1`. Two of them in a row have an empty field between them.
    Delimiter(char),
    /// At each run of spaces, as in `0  1 0` and `. * .`.
    Spaces,
    /// At each run of spaces, commas and semicolons, as within brackets.
    SpacesAndCommas,
    /// At each run of spaces, commas and colons, so that keys and values alternate, as in `"x": 1`.
    KeysAndValues,
    /// After each character, as in `.O.` and `010`. Spaces around the line do not count.
    Characters,
    /// After each character, where a space is a cell too. The fields are the characters in the
    /// columns `first`, `first + step` and so on.
    Columns { first: usize, step: usize },
}

impl Cut {
    /// The fields of a line, without their quotes. Each is borrowed from the line, so that an error
    /// can point at it.
    pub(crate) fn fields(self, line: &str) -> Vec<&str> {
        match self {
            Self::Delimiter(delimiter) => at_delimiter(line, delimiter),
            Self::Spaces => at_gaps(line, char::is_whitespace),
            Self::SpacesAndCommas => at_gaps(line, |c| c.is_whitespace() || c == ',' || c == ';'),
            Self::KeysAndValues => at_gaps(line, |c| c.is_whitespace() || c == ',' || c == ':'),
            Self::Characters => characters(line.trim()).take(MAX_FIELDS).collect(),
            Self::Columns { first, step } => {
                let columns = characters(line.trim_matches('\t')).skip(first).step_by(step);
                columns.take(MAX_FIELDS).collect()
            }
        }
    }

    /// The fields of a line without the empty ones at its end, with which spreadsheets pad a row.
    /// The first field always stays.
    pub(crate) fn unpadded_fields(self, line: &str) -> Vec<&str> {
        let mut fields = self.fields(line);
        while fields.len() > 1 && fields.last() == Some(&"") {
            fields.pop();
        }
        fields
    }
}

fn at_delimiter(line: &str, delimiter: char) -> Vec<&str> {
    if !line.contains(delimiter) {
        return Cut::Spaces.fields(line);
    }
    match outside_quotes(line, delimiter) {
        // A spreadsheet quotes a whole row that was pasted into one cell.
        fields if fields.len() == 1 => outside_quotes(fields[0], delimiter),
        fields => fields,
    }
}

fn outside_quotes(line: &str, delimiter: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_field = |c: char| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    let fields = line.split(ends_field).take(MAX_FIELDS);
    fields.map(|field| field.trim().trim_matches(QUOTES).trim()).collect()
}

/// Cuts a line at the characters that are gaps. Within quotes, a gap is part of the field.
fn at_gaps(line: &str, is_gap: impl Fn(char) -> bool) -> Vec<&str> {
    let mut open_quote = None;
    let ends_field = |c: char| {
        match open_quote {
            Some(quote) if quote == c => open_quote = None,
            None if QUOTES.contains(&c) => open_quote = Some(c),
            _ => {}
        }
        is_gap(c) && open_quote.is_none()
    };
    let fields = line.split(ends_field).filter(|field| !field.is_empty()).take(MAX_FIELDS);
    fields.map(|field| field.trim_matches(QUOTES)).collect()
}

fn characters(line: &str) -> impl Iterator<Item = &str> {
    let drawn = line.char_indices().filter(|&(_, c)| c != EMOJI_SELECTOR);
    drawn.map(|(at, c)| &line[at..at + c.len_utf8()])
}

/// The pieces of a line between spaces, delimiters and quotes of any kind. This serves for a line
/// that stands apart from the rows, such as a title, and so need not share their cut.
pub(crate) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let is_gap = |c: char| c.is_whitespace() || DELIMITERS.contains(&c) || QUOTES.contains(&c);
    line.split(is_gap).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cut_gives_its_fields() {
        for (cut, line, fields) in [
            (Cut::Delimiter(','), "\"a,b\", 1,,", &["a,b", "1", "", ""][..]),
            (Cut::Delimiter(','), "\"0,1\"", &["0", "1"]),
            (Cut::Spaces, " 'a b'  1", &["a b", "1"]),
            (Cut::SpacesAndCommas, "0, 1; ' '", &["0", "1", " "]),
            (Cut::KeysAndValues, "\"x\": 1,\"y\":2", &["x", "1", "y", "2"]),
            (Cut::Characters, " .◼\u{fe0f}. ", &[".", "◼", "."]),
            (Cut::Columns { first: 1, step: 2 }, " #   #", &["#", " ", "#"]),
        ] {
            assert_eq!(cut.fields(line), fields, "{cut:?}");
        }
    }
}
