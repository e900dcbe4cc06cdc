//! The library's one error type.

use std::{fmt, io, path::Path};

/// The result of anything in soupstat that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, with a message for the user that names the cause.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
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

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    pub(crate) fn system(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::System, message: message.into() }
    }

    /// Says where the error happened, such as a file or a key.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }

    /// Adds a sentence.
    pub(crate) fn followed_by(self, sentence: impl fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{}. {sentence}", self.message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an input error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::input(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// Names the file in an I/O error.
pub(crate) trait IoContext<T> {
    /// `verb` completes "cannot ... PATH".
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
            Error { kind, message: format!("cannot {verb} {}: {cause}{remedy}", path.display()) }
        })
    }
}
