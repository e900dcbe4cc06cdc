//! The comments and empty lines that all formats of text may have.

use soupstat_engine::life::GollyRule;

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

/// The rule in a line such as `#R 23/3` or `#R23/3`, but not `#Random soup`.
pub(crate) fn rule_after<'a>(tag: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.trim().strip_prefix(tag)?;
    let counts = rest.strip_prefix(['B', 'b', 'S', 's']).unwrap_or(rest);
    let is_rule = rest.starts_with(char::is_whitespace)
        || counts.starts_with(|c: char| c.is_ascii_digit() || c == '/')
        || rest.parse::<GollyRule>().is_ok();
    is_rule.then(|| rest.trim())
}
