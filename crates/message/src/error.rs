//! The library's one error type.

use std::path::Path;
use std::{fmt, io};

use crate::message;
use crate::sentence::{Message, Wording};

/// The result of anything in soupstat that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, with a message for the user that names the cause.
///
/// Messages name settings as the command's flags do. `--burn-in` stands for the method `burn_in` of
/// the builder, job, replay or plot in use, `--out` for the folder, and `--dry-run` for
/// `Job::forecast`.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
    reason: Reason,
}

/// The causes that some callers handle specially, whatever the [`ErrorKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    Stop,
    Memory,
    Other,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value, file or folder is not acceptable. Trying again will not help.
    Input,
    /// The machine failed the job: disk, permissions, memory, or a folder in use.
    System,
}

impl Error {
    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the work was refused, or given up, because it does not fit in memory.
    pub fn is_out_of_memory(&self) -> bool {
        self.reason == Reason::Memory
    }

    /// Whether the work ended because its stop flag was set.
    pub fn is_stop(&self) -> bool {
        self.reason == Reason::Stop
    }
}

/// An error for a value, file or folder that is not acceptable.
pub fn input_error(message: impl Into<Message>) -> Error {
    Error { kind: ErrorKind::Input, message: message.into(), reason: Reason::Other }
}

/// An error for something that the machine failed to do.
pub fn system_error(message: impl Into<Message>) -> Error {
    Error { kind: ErrorKind::System, message: message.into(), reason: Reason::Other }
}

/// The error with which work ends when it is asked to stop. A job turns this error into an
/// unfinished result.
pub fn stop_error() -> Error {
    Error { reason: Reason::Stop, ..system_error("the work was stopped") }
}

/// Adds to an error on its way to the user. Users only read errors, so `soupstat` does not export
/// this trait.
pub trait Explain {
    /// The message, whose settings can still be spelled as flags or as keywords.
    fn message(&self) -> &Message;

    /// Puts the place of the error, such as a file or a key, before the message.
    fn within(self, place: impl Wording) -> Self;

    /// Adds a sentence to the end of the message.
    fn followed_by(self, sentence: impl Wording) -> Self;

    /// Marks the error as caused by a lack of memory, so that a caller can add its own advice.
    fn for_lack_of_memory(self) -> Self;
}

impl Explain for Error {
    fn message(&self) -> &Message {
        &self.message
    }

    fn within(self, place: impl Wording) -> Self {
        Self { message: message!("{}: {}", place, self.message), ..self }
    }

    fn followed_by(self, sentence: impl Wording) -> Self {
        Self { message: message!("{}. {}", self.message, sentence), ..self }
    }

    fn for_lack_of_memory(self) -> Self {
        Self { reason: Reason::Memory, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message.with_flags())
    }
}

impl std::error::Error for Error {}

/// Returns from the calling function with an input error. The arguments are those of `format!`, or
/// one [`Message`].
#[macro_export]
macro_rules! refuse {
    ($template:literal $($values:tt)*) => {
        return Err($crate::input_error(format!($template $($values)*)))
    };
    ($message:expr) => {
        return Err($crate::input_error($message))
    };
}

/// Like [`refuse`], for work that cannot fit in memory.
#[macro_export]
macro_rules! refuse_for_memory {
    ($template:literal $($values:tt)*) => {
        $crate::refuse_for_memory!(format!($template $($values)*))
    };
    ($message:expr) => {
        return Err($crate::Explain::for_lack_of_memory($crate::input_error($message)))
    };
}

/// Names the file in an I/O error.
pub trait IoContext<T> {
    /// Turns an I/O error into "cannot VERB PATH: CAUSE", with a remedy where one is known. A
    /// missing file counts as bad input only if `verb` is "read".
    fn trying_to(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn trying_to(self, verb: &str, path: &Path) -> Result<T> {
        use io::ErrorKind::*;
        self.map_err(|cause| {
            let (kind, remedy) = match cause.kind() {
                NotFound | IsADirectory if verb == "read" => (ErrorKind::Input, ""),
                PermissionDenied | ReadOnlyFilesystem => {
                    (ErrorKind::System, "; check its permissions, or choose another place")
                }
                StorageFull | QuotaExceeded | FileTooLarge => {
                    (ErrorKind::System, "; make room, then run the same command again")
                }
                _ => (ErrorKind::System, ""),
            };
            let message = format!("cannot {verb} {}: {cause}{remedy}", path.display()).into();
            Error { kind, message, reason: Reason::Other }
        })
    }
}
