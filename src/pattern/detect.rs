//! Tells a pattern file's format from its content.

use soupstat_engine::life::GollyRule;
use soupstat_message::{Result, refuse};

use super::lines::{self, content, is_blank, is_comment, rule_after};
use super::parser::Parser;
use super::placement::Origin;
use super::preamble::Preamble;
use super::{brackets, drawing, life_1, pbm, rle, table};

/// Reads the text of the file whose path is `file`.
pub(super) fn read<'a>(text: &'a str, file: &str) -> Result<Parser<'a>> {
    let has_comment = |start: &str| {
        let mut top =
            text.lines().map(str::trim).take_while(|line| line.is_empty() || is_comment(line));
        top.any(|line| line.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start)))
    };
    let first = content(text).next().unwrap_or_default();
    if first.starts_with("[M2]") {
        refuse!(
            "this is a Macrocell file, which soupstat does not read; save it from Golly as RLE"
        );
    }
    if has_comment("#MCell") {
        refuse!("this is an MCell file, which soupstat does not read; save it from Golly as RLE");
    }
    let mut parser = Parser::new(text);
    if has_comment("#Life 1.05")
        || has_comment("#Life 1.06")
        || (has_comment("#P ") && life_1::is_row(first))
    {
        life_1::read(&mut parser)?;
    } else if pbm::recognises(text) {
        pbm::read(&mut parser)?;
    } else if rle::recognises(text) {
        rle::read(&mut parser)?;
    } else {
        read_rows(&mut parser, file)?;
    }
    Ok(parser)
}

/// Reads the files that follow no standard: drawings, tables and rows in brackets.
fn read_rows(parser: &mut Parser, file: &str) -> Result<()> {
    let text = parser.text;
    let lines = lines::without_comments(parser)?;
    let Some(first) = lines.iter().find(|line| !is_blank(line)) else {
        let what = if is_blank(text) { "nothing" } else { "only comments" };
        refuse!("the file holds {what}, and no pattern");
    };
    let (preamble, rows) = Preamble::split(&lines);
    if drawing::recognises(rows) {
        lines::check_hash_comments(parser, rows)?;
        drawing::read(parser, rows)?;
        preamble.compare(parser);
    } else if brackets::recognises(text) {
        brackets::read(parser)?;
    } else {
        table::read(parser, &preamble, rows, file)?;
        preamble.compare(parser);
    }
    if let Origin::Unsaid = parser.origin {
        let cause = "no pattern found; expected RLE, Life 1.05 or 1.06, a drawing, \
                     a matrix of 0 and 1, or a list of cells";
        return Err(parser.fault(first, cause));
    }
    // Life 1.06 gives the rule after `#R`. In these files such a line may also be a remark about
    // the language R, so it counts only if it looks like a rule.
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
