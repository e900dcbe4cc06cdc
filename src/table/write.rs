//! Tables as CSV. No field can hold a comma or a user's text, so none is quoted.

use super::column::{Column, Table, Values};
use super::number::write_statistic;

/// The line of column names, with its newline.
pub(crate) fn header_line(table: &Table) -> String {
    table.columns.iter().map(Column::name).collect::<Vec<_>>().join(",") + "\n"
}

impl Table {
    /// Whether no text needs quotes, as [`write_rows`] demands.
    pub(crate) fn has_plain_texts(&self) -> bool {
        self.columns.iter().all(|column| match &column.values {
            Values::Text(texts) => texts.iter().all(|text| !text.contains([',', '"', '\n', '\r'])),
            _ => true,
        })
    }
}

pub(crate) fn write_rows(table: &Table, text: &mut Vec<u8>) {
    for row in 0..table.len() {
        for column in &table.columns {
            match &column.values {
                Values::Whole(values) => write_whole(text, values[row]),
                Values::OptionalWhole(values) => {
                    values[row].into_iter().for_each(|value| write_whole(text, value));
                }
                Values::Real(values) => match values[row] {
                    Some(value) if column.is_exact => text.extend(value.to_string().bytes()),
                    Some(value) => write_statistic(text, value),
                    None => {}
                },
                Values::Text(values) => {
                    debug_assert!(!values[row].contains([',', '"', '\n']));
                    text.extend(values[row].bytes());
                }
            }
            text.push(b',');
        }
        text.pop();
        text.push(b'\n');
    }
}

/// Writes a whole number. Most numbers in a table have at most four digits, and for them it is much
/// quicker to copy four bytes and then cut off the surplus.
#[inline]
fn write_whole(text: &mut Vec<u8>, value: u64) {
    if value >= 10_000 {
        return text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    }
    let value = value as u32;
    let digits = [value / 1000, value / 100 % 10, value / 10 % 10, value % 10];
    let digits = u32::from_le_bytes(digits.map(|digit| digit as u8));
    let leading_zeros = (digits.trailing_zeros() / 8).min(3);
    let characters = (digits | u32::from_le_bytes(*b"0000")) >> (8 * leading_zeros);
    text.extend_from_slice(&characters.to_le_bytes());
    text.truncate(text.len() - leading_zeros as usize);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_written_as_the_standard_library_does() {
        for value in (0..10_100).chain([u64::MAX]) {
            let mut text = Vec::new();
            write_whole(&mut text, value);
            assert_eq!(text, value.to_string().as_bytes());
        }
    }
}
