//! Takes the terminal over for the viewer, and restores it however the viewer ends.

use std::io::{self, Write};

use crossterm::style::{Attribute, Print};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

/// The terminal in raw mode, on its alternate screen. Dropping this value restores the terminal.
pub(super) struct Screen {
    /// Whether the status line is in reverse video, which `NO_COLOR` turns off.
    is_styled: bool,
}

impl Screen {
    pub(super) fn enter() -> io::Result<Self> {
        // A release build aborts on a panic, and so would not drop the screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        terminal::enable_raw_mode()?;
        let screen =
            Self { is_styled: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) };
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            cursor::Hide,
            terminal::DisableLineWrap
        )?;
        Ok(screen)
    }

    /// The terminal's columns and lines, each at least 2.
    pub(super) fn size() -> (u32, u32) {
        let (columns, lines) =
            terminal::size().ok().filter(|&size| size != (0, 0)).unwrap_or((80, 24));
        (columns.max(2).into(), lines.max(2).into())
    }

    /// Overwrites the last frame in one write, without clearing first, so that nothing flickers.
    pub(super) fn draw(&mut self, rows: &[String], status: &str) -> io::Result<()> {
        let (mut frame, columns) = (Vec::new(), Self::size().0 as usize);
        for (line, row) in (0..).zip(rows) {
            queue!(frame, cursor::MoveTo(0, line), Print(row))?;
            // In the last column, clearing would erase the cell just drawn.
            if row.chars().count() < columns {
                queue!(frame, Clear(ClearType::UntilNewLine))?;
            }
        }
        let status = &status[..status.len().min(columns - 1)];
        let status = if self.is_styled {
            format!("{}{status}{}", Attribute::Reverse, Attribute::Reset)
        } else {
            status.into()
        };
        queue!(
            frame,
            cursor::MoveTo(0, rows.len() as u16),
            Print(status),
            Clear(ClearType::FromCursorDown)
        )?;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    let _ = execute!(
        io::stdout(),
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}
