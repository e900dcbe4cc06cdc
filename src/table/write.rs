//! Writes CSV.

use super::column::{Column, Table, Values};
use super::number::{Notation, write_whole};

/// The characters for which a field needs quotes.
const SPECIAL: [char; 4] = [',', '"', '\n', '\r'];

/// Appends rows of CSV to some bytes, field by field.
pub(crate) struct CsvWriter<'a>(pub(crate) &'a mut Vec<u8>);

impl CsvWriter<'_> {
    #[inline]
    pub(crate) fn whole(&mut self, value: u64) {
        write_whole(self.0, value);
        self.0.push(b',');
    }

    pub(crate) fn real(&mut self, value: f64, notation: Notation) {
        notation.write(self.0, value);
        self.0.push(b',');
    }

    pub(crate) fn text(&mut self, text: &str) {
        if text.contains(SPECIAL) {
            self.0.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
        } else {
            self.0.extend_from_slice(text.as_bytes());
        }
        self.0.push(b',');
    }

    /// Writes the field of an undefined value.
    pub(crate) fn empty(&mut self) {
        self.0.push(b',');
    }

    /// Ends a row, which must have a field.
    #[inline]
    pub(crate) fn end_row(&mut self) {
        self.0.pop();
        self.0.push(b'\n');
    }
}

impl Table {
    /// The table as CSV, with the bytes of its file.
    ///
    /// ```
    /// use soupstat::{Experiment, Job};
    ///
    /// let results = Job::new(&Experiment::builder().generations(2).build()?).run()?;
    /// assert!(results.populations().to_csv().starts_with("condition,run,generation,population\n"));
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn to_csv(&self) -> String {
        let mut text = header_line(self).into_bytes();
        write_rows(self, &mut text);
        String::from_utf8(text).expect("only digits and strings were written")
    }

    /// Whether no text needs quotes. A folder's tables rely on that, since their rows are copied
    /// and searched as plain lines.
    pub(crate) fn has_plain_texts(&self) -> bool {
        self.columns.iter().all(|column| match &column.values {
            Values::Text(texts) => texts.iter().all(|text| !text.contains(SPECIAL)),
            _ => true,
        })
    }
}

/// The line of column names, with its newline.
pub(crate) fn header_line(table: &Table) -> String {
    table.columns.iter().map(Column::name).collect::<Vec<_>>().join(",") + "\n"
}

/// Appends a table's rows to `text`.
pub(crate) fn write_rows(table: &Table, text: &mut Vec<u8>) {
    let mut csv = CsvWriter(text);
    for row in 0..table.len() {
        for column in &table.columns {
            match &column.values {
                Values::Whole(values) => csv.whole(values[row]),
                Values::OptionalWhole(values) => match values[row] {
                    Some(value) => csv.whole(value),
                    None => csv.empty(),
                },
                Values::Real(values) => match values[row] {
                    Some(value) => csv.real(value, column.notation),
                    None => csv.empty(),
                },
                Values::Text(values) => csv.text(&values[row]),
            }
        }
        csv.end_row();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_needs_quotes_gets_them() {
        let table = Table::new(vec![Column::text("name", ["block", "a,b", "5\" tall", "x\ny"])]);
        assert_eq!(table.to_csv(), "name\nblock\n\"a,b\"\n\"5\"\" tall\"\n\"x\ny\"\n");
    }

    #[test]
    fn only_small_p_values_have_an_exponent() {
        for (p_value, field) in [
            (None, ""),
            (Some(0.0), "0"),
            (Some(1e-4), "0.0001"),
            (Some(2e-5), "2e-5"),
            (Some(9.99999999999e-11), "1e-10"),
            (Some(2e-300 / 3.0), "6.666666667e-301"),
        ] {
            let table = Table::new(vec![Column::p_values("p", [p_value])]);
            assert_eq!(table.to_csv(), format!("p\n{field}\n"));
        }
    }
}
