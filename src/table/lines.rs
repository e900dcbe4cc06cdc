//! Rows that are CSV already, as they are copied from one table to another.

/// The length of the whole lines at the start of `text`. If there is a limit of `lines_left`, only
/// so many count, and they are taken off the limit.
pub(crate) fn whole_lines(text: &[u8], lines_left: &mut Option<u64>) -> usize {
    let is_end = |byte: &u8| *byte == b'\n';
    let all = text.iter().rposition(is_end).map_or(0, |end| end + 1);
    let Some(left) = lines_left else { return all };
    // A count that fits a byte is vectorised far better than a wide one.
    let count = |chunk: &[u8]| chunk.iter().map(|byte| u8::from(is_end(byte))).sum::<u8>();
    let lines: u64 = text.chunks(128).map(|chunk| u64::from(count(chunk))).sum();
    let taken = lines.min(*left);
    *left -= taken;
    if taken == lines {
        all
    } else {
        text.split_inclusive(is_end).take(taken as usize).map(<[u8]>::len).sum()
    }
}

/// The condition number that some rows have, and the one that they get. That number is the first
/// field of every table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Renumbering {
    pub(crate) from: usize,
    pub(crate) to: usize,
}

impl Renumbering {
    /// Appends `rows` to `out`, with the new number. They must be whole lines.
    pub(crate) fn apply(self, rows: &[u8], out: &mut Vec<u8>) {
        let [from, to] = [self.from, self.to].map(|number| number.to_string().into_bytes());
        debug_assert!(rows.is_empty() || rows.starts_with(&from) && rows.ends_with(b"\n"));
        if from.len() != to.len() || rows.is_empty() {
            for row in rows.split_inclusive(|&byte| byte == b'\n') {
                out.extend_from_slice(&to);
                out.extend_from_slice(&row[from.len()..]);
            }
            return;
        }
        // No byte moves, so each digit can be set in a pass without branches, which is vectorised.
        let start = out.len();
        out.extend_from_slice(rows);
        for (place, &digit) in to.iter().enumerate().filter(|&(place, &new)| new != from[place]) {
            let later = &mut out[start + place..];
            later[0] = digit;
            for (byte, &earlier) in later[1..].iter_mut().zip(rows) {
                *byte = if earlier == b'\n' { digit } else { *byte };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_within_the_limit_count() {
        let text = "ab\n".repeat(300) + "c";
        for (limit, length, left) in
            [(None, 900, None), (Some(302), 900, Some(2)), (Some(299), 897, Some(0))]
        {
            let mut lines_left = limit;
            assert_eq!((whole_lines(text.as_bytes(), &mut lines_left), lines_left), (length, left));
        }
    }

    #[test]
    fn only_the_first_field_changes() {
        let numbers = [0, 7, 10, 17, 71, 100, 262_143];
        for (from, to) in numbers.into_iter().flat_map(|from| numbers.map(|to| (from, to))) {
            for count in [0, 1, 50] {
                let rows = |number| {
                    (0..count).map(|run| format!("{number},{run},{from},\n")).collect::<String>()
                };
                let mut out = b"before\n".to_vec();
                Renumbering { from, to }.apply(rows(from).as_bytes(), &mut out);
                assert_eq!(String::from_utf8(out).unwrap(), format!("before\n{}", rows(to)));
            }
        }
    }
}
