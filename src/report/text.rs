//! Turns lines for a terminal into paragraphs and tables.

use soupstat_message::{Message, capitalised};

pub(super) enum Block {
    Paragraph(String),
    /// Rows of cells. All have the same length, apart from a row of one cell, which spans them all.
    Rows(Vec<Vec<String>>),
}

/// The closing lines indent what they set in columns, and put two spaces or more between those.
pub(super) fn blocks(lines: impl IntoIterator<Item = String>) -> Vec<Block> {
    let lines: Vec<_> = lines.into_iter().collect();
    let is_row = |line: &String| line.starts_with(' ');
    let cells = |line: &String| -> Vec<String> {
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).map(String::from).collect()
    };
    let block = |lines: &[String]| {
        if !is_row(&lines[0]) {
            return Block::Paragraph(lines[0].clone());
        }
        let mut rows: Vec<_> = lines.iter().map(cells).collect();
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        // A header has no words above the first columns.
        for row in rows.iter_mut().filter(|row| row.len() > 1) {
            row.splice(..0, vec![String::new(); columns - row.len()]);
        }
        Block::Rows(rows)
    };
    lines.chunk_by(|one, next| is_row(one) && is_row(next)).map(block).collect()
}

/// Makes a sentence of a note.
pub(super) fn sentence(note: &Message) -> String {
    capitalised(&note.with_flags()) + "."
}

/// Says which folder a sentence is about, if there are several.
pub(super) fn within(folder: Option<&str>, sentence: String) -> String {
    folder.map_or(sentence.clone(), |folder| format!("{folder}: {sentence}"))
}
