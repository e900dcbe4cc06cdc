//! Printing that survives a closed pipe, and the ways in which a command can fail.

use std::fmt::Display;
use std::io::{self, Write};

use crate::ErrorKind;
pub(crate) use crate::shell::quoted;

/// The exit status of [`Failure::WorthResuming`]. The number is `EX_TEMPFAIL` of sysexits.h.
pub(crate) const WORTH_RESUMING: u8 = 75;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Why a command ended early. Each variant has its own exit status.
pub(crate) enum Failure {
    /// The user's input is wrong.
    Input(String),
    /// Something other than the input failed, such as the disk.
    System(String),
    /// The signal with this number stopped the command.
    Interrupted(u8),
    /// A signal stopped the job after it had saved new work, and `--tell-if-saved` was given. The
    /// script of `submit` then requeues its task.
    WorthResuming,
    /// The reader of standard output, such as `head`, closed the pipe. This counts as success.
    PipeClosed,
}

impl Failure {
    /// Prints the error message, if there is one, and returns the exit status.
    pub(crate) fn report(self) -> u8 {
        if let Self::Input(message) | Self::System(message) = &self {
            tell(format!("error: {message}"));
        }
        match self {
            Self::Input(_) => 2,
            Self::System(_) => 1,
            Self::Interrupted(signal) => 128 + signal,
            Self::WorthResuming => WORTH_RESUMING,
            Self::PipeClosed => 0,
        }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        if error.kind() == ErrorKind::Input {
            Self::Input(error.to_string())
        } else {
            Self::System(error.to_string())
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::PipeClosed
        } else {
            Self::System(error.to_string())
        }
    }
}

/// Prints a line of results to standard output. Unlike `println!`, a closed pipe does not panic.
pub(crate) fn print(line: impl Display) -> Outcome {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints a message to standard error, and ignores a failure to write it.
pub(crate) fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(crate) fn tell_notes(notes: &[String]) {
    notes.iter().for_each(|note| tell(format!("note: {note}")));
}
