//! The library's one error type.

use std::path::Path;
use std::{fmt, io};

use crate::message::{Message, Wording, message};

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

    #[doc(hidden)]
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// Whether the work was refused, or given up, because it does not fit in memory.
    pub fn is_out_of_memory(&self) -> bool {
        self.reason == Reason::Memory
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), reason: Reason::Other }
    }

    #[doc(hidden)]
    pub fn system(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::System, message: message.into(), reason: Reason::Other }
    }

    /// The error with which work ends when it is asked to stop. A job turns this error into an
    /// unfinished result.
    #[doc(hidden)]
    pub fn stop() -> Self {
        Self { reason: Reason::Stop, ..Self::system("the work was stopped") }
    }

    /// Whether the work ended because its stop flag was set.
    pub fn is_stop(&self) -> bool {
        self.reason == Reason::Stop
    }

    /// Marks the error as one of work that does not fit in memory.
    #[doc(hidden)]
    pub fn for_lack_of_memory(self) -> Self {
        Self { reason: Reason::Memory, ..self }
    }

    /// Puts the place of the error, such as a file or a key, before the message.
    #[doc(hidden)]
    pub fn within(self, place: impl Wording) -> Self {
        Self { message: message!("{}: {}", place, self.message), ..self }
    }

    /// Adds a sentence to the end of the message.
    #[doc(hidden)]
    pub fn followed_by(self, sentence: impl Wording) -> Self {
        Self { message: message!("{}. {}", self.message, sentence), ..self }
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
        return Err($crate::error::Error::input(format!($template $($values)*)))
    };
    ($message:expr) => {
        return Err($crate::error::Error::input($message))
    };
}
pub use crate::refuse;

/// Like [`refuse`], for work that cannot fit in memory.
#[macro_export]
macro_rules! refuse_for_memory {
    ($template:literal $($values:tt)*) => {
        $crate::refuse_for_memory!(format!($template $($values)*))
    };
    ($message:expr) => {
        return Err($crate::error::Error::input($message).for_lack_of_memory())
    };
}
pub use crate::refuse_for_memory;

/// A callback that long work calls now and then. When it returns false, the work gives up with
/// [`Error::stop`].
pub type GoOn<'a> = &'a (dyn Fn() -> bool + Sync);

pub fn check_stop(go_on: GoOn) -> Result<()> {
    if go_on() { Ok(()) } else { Err(Error::stop()) }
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
