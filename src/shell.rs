//! Quoting paths for the commands that a user pastes, or that a script holds.

use std::path::Path;

/// Quotes a path, if needed, so that this system's shell reads it as one word.
pub(crate) fn quoted(path: &Path) -> String {
    if cfg!(windows) { quoted_for_windows(path) } else { quoted_for_posix(path) }
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c))
}

pub(crate) fn quoted_for_posix(path: &Path) -> String {
    let text = path.display().to_string();
    if is_plain(&text) { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// `cmd.exe` knows only double quotes, which no file's name on Windows can contain.
fn quoted_for_windows(path: &Path) -> String {
    let text = path.display().to_string();
    // A backslash before a quote would escape that quote, unless it is doubled.
    let in_quotes = |part: &str| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{backslashes}\"")
    };
    if is_plain(&text) {
        text
    } else if text.matches('%').count() < 2 {
        in_quotes(&text)
    } else {
        // `%NAME%` is expanded even in quotes, so each `%` stands outside them, after a caret.
        text.split('%').map(in_quotes).collect::<Vec<_>>().join("^%")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        for (path, posix, windows) in [
            ("o/a-1.toml", "o/a-1.toml", "o/a-1.toml"),
            ("it's 5% & co", r"'it'\''s 5% & co'", r#""it's 5% & co""#),
            (r"C:\my runs\", r"'C:\my runs\'", r#""C:\my runs\\""#),
            ("a%OS%b", "'a%OS%b'", r#""a"^%"OS"^%"b""#),
        ] {
            assert_eq!(quoted_for_posix(Path::new(path)), posix);
            assert_eq!(quoted_for_windows(Path::new(path)), windows);
        }
    }
}
