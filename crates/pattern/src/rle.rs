//! Run-length encoding, as Golly reads it.

use soupstat_engine::limits;
use soupstat_message::Result;

use crate::lines::{content, rule_after};
use crate::numbers::pair;
use crate::parser::Parser;
use crate::placement::Origin;
use crate::rle_header::{Header, is_header};

/// Whether a text is RLE. Without a header, RLE is recognised by what no drawing or matrix has:
/// `$`, or runs of `b` and `o`.
pub(crate) fn recognises(text: &str) -> bool {
    if content(text).take(5).any(is_header) {
        return true;
    }
    let is_count = |c: char| matches!(c, '1'..='9');
    let is_tag = |c: char| matches!(c, 'b' | 'o' | 'O' | 'A');
    let mut has_tags = false;
    let mut has_counts = false;
    let mut has_runs = false;
    for (index, line) in content(text).enumerate() {
        let runs = line.split('!').next().unwrap_or(line);
        if runs.contains('$') {
            // Among nothing but dots, `$` may be the live mark of a drawing.
            return content(text).any(|line| line.contains(|c| !"$. ".contains(c)));
        }
        if runs
            .contains(|c: char| !(c.is_ascii_digit() || c.is_whitespace() || "boBOA.".contains(c)))
        {
            return false;
        }
        has_tags |= runs.contains(is_tag);
        has_counts |= runs.contains(is_count);
        // A count on a line of its own is more likely the size of a drawing.
        has_runs |= runs.contains('b') || (runs.contains(is_count) && runs.contains(is_tag));
        if runs != line {
            return has_tags && (has_runs || has_counts || index == 0);
        }
    }
    has_runs
}

pub(crate) fn read(parser: &mut Parser) -> Result<()> {
    let mut decoder = Decoder::default();
    let mut has_begun = false;
    for line in parser.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if line.starts_with('#') {
            decoder.read_comment(parser, line)?;
        } else if !has_begun && is_header(line) {
            decoder.read_header(parser, line)?;
        } else if has_begun || !line.starts_with('!') || line == "!" {
            has_begun = true;
            decoder.read_runs(parser, line)?;
            if decoder.has_ended {
                break;
            }
        }
    }
    decoder.finish(parser)
}

/// The state of reading RLE. A tag is a letter for a cell's state, or `$` for the end of a row, and
/// a count before a tag repeats it.
#[derive(Default)]
struct Decoder<'a> {
    /// The width in the header. Headers are often wrong, so they do not limit the cells.
    width: u32,
    height: u32,
    /// Under a rule such as LifeHistory the states A to F are colours, and the odd ones are alive.
    has_history: bool,
    x: i64,
    y: i64,
    /// A count that waits for its tag, and where it starts.
    count: Option<(u32, &'a str)>,
    /// Where LifeHistory's state F first stands. In Golly such a cell kills what touches it.
    first_wall: Option<&'a str>,
    has_ended: bool,
}

impl<'a> Decoder<'a> {
    fn set_rule(&mut self, parser: &mut Parser, rule: &str) -> Result<()> {
        self.has_history = rule.to_lowercase().contains("history");
        parser.set_rule(rule)
    }

    fn read_comment(&mut self, parser: &mut Parser, line: &str) -> Result<()> {
        if let Some(rule) = rule_after("#r", line) {
            self.set_rule(parser, rule)?;
        } else if let Some((_, position)) =
            line.strip_prefix("#CXRLE").and_then(|rest| rest.split_once("Pos"))
        {
            let end = position.find(char::is_alphabetic).unwrap_or(position.len());
            let position = position[..end].trim_start_matches([' ', '=']);
            parser.origin = Origin::Golly(pair(parser, position)?);
        }
        Ok(())
    }

    fn read_header(&mut self, parser: &mut Parser, line: &str) -> Result<()> {
        let Header { width, height, rule } = Header::read(parser, line)?;
        self.width = width.unwrap_or(self.width);
        self.height = height.unwrap_or(self.height);
        rule.map_or(Ok(()), |rule| self.set_rule(parser, rule))
    }

    fn read_runs(&mut self, parser: &mut Parser, line: &'a str) -> Result<()> {
        for (at, c) in line.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let here = &line[at..];
            if let Some(digit) = c.to_digit(10) {
                let (count, start) = self.count.unwrap_or((0, here));
                let count = u64::from(count) * 10 + u64::from(digit);
                if count > limits::COORDINATE {
                    return Err(parser.too_wide(start));
                }
                self.count = Some((count as u32, start));
                continue;
            }
            if c == '!' {
                self.has_ended = true;
                break;
            }
            let (count, start) = self.count.take().unwrap_or((1, here));
            if count == 0 {
                return Err(parser.fault(start, "a count cannot be 0"));
            }
            if c == '$' {
                self.x = 0;
                self.y += i64::from(count);
                continue;
            }
            if self.is_alive(parser, c, here)? {
                parser.add(start, (self.x, self.y), count)?;
            }
            self.x += i64::from(count);
        }
        Ok(())
    }

    fn is_alive(&mut self, parser: &Parser, tag: char, here: &'a str) -> Result<bool> {
        let cause = match tag {
            'b' | '.' => return Ok(false),
            'o' | 'A' => return Ok(true),
            // These letters are live cells, except before a capital, where they begin the
            // two-letter name of a state of a multi-state rule.
            'p'..='y' if !here[1..].starts_with(char::is_uppercase) => return Ok(true),
            'B'..='F' if self.has_history => {
                if tag == 'F' {
                    self.first_wall.get_or_insert(here);
                }
                return Ok(tag == 'C' || tag == 'E');
            }
            'B'..='X' | 'p'..='y' => {
                "is a state above A, from a multi-state rule; cells must be b (dead) or o (alive)"
            }
            _ => "is not RLE; expected a count, b, o, $ or !",
        };
        Err(parser.fault(here, format!("{tag:?} {cause}")))
    }

    fn finish(self, parser: &mut Parser) -> Result<()> {
        if let Some((_, at)) = self.count {
            return Err(parser.fault(at, "this count has no cell after it; is the file cut off?"));
        }
        if !self.has_ended && self.y + 1 < self.height.into() {
            parser.note(format!(
                "the RLE ends without ! in row {} of {}; is the file cut off?",
                self.y + 1,
                self.height
            ));
        }
        if let Some(wall) = self.first_wall {
            let remark =
                "has the state F, which is read as dead; in Golly it kills what touches it";
            parser.note_line(wall, remark);
        }
        if let Origin::Unsaid = parser.origin {
            parser.origin = self.origin(parser);
        }
        Ok(())
    }

    /// Places the pattern as Golly does, which centres the header's box on a bounded grid. If that
    /// box is empty or too large, the cells start at the grid's top left cell.
    fn origin(&self, parser: &Parser) -> Origin {
        let is_empty = self.width == 0 || self.height == 0;
        let has_header = content(parser.text).next().is_some_and(is_header);
        match parser.rule.and_then(|rule| rule.grid).map(|grid| grid.size) {
            Some(grid)
                if has_header
                    && (is_empty || self.width > grid.width() || self.height > grid.height()) =>
            {
                Origin::Header(grid.width(), grid.height())
            }
            _ if is_empty => Origin::Unsaid,
            _ => Origin::Header(self.width, self.height),
        }
    }
}
