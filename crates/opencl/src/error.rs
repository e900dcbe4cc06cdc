//! What can go wrong in a driver.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

const ALLOCATION_FAILURE: i32 = -4;
const OUT_OF_RESOURCES: i32 = -5;
const OUT_OF_HOST_MEMORY: i32 = -6;
const INVALID_BUFFER_SIZE: i32 = -61;

#[derive(Clone, Debug)]
pub enum Error {
    /// An OpenCL function gave an error code.
    Call { function: &'static str, code: i32 },
    /// The driver could not compile a program, and gave this log.
    Compiler(String),
    /// This process is a fork of one that had loaded a driver. The driver's threads did not come
    /// along, so a call would wait for ever.
    Forked,
}

impl Error {
    /// Whether smaller buffers might help. Intel's driver says "out of resources" when it has no
    /// room, while NVIDIA's says that of a kernel that has crashed.
    pub fn may_be_out_of_memory(&self) -> bool {
        self.is_out_of_memory() || matches!(self, Self::Call { code: OUT_OF_RESOURCES, .. })
    }

    pub fn is_out_of_memory(&self) -> bool {
        let codes = [ALLOCATION_FAILURE, OUT_OF_HOST_MEMORY, INVALID_BUFFER_SIZE];
        matches!(self, Self::Call { code, .. } if codes.contains(code))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call { function, code } => {
                let meaning = match *code {
                    OUT_OF_RESOURCES => " (out of resources)",
                    _ if self.is_out_of_memory() => " (out of memory)",
                    _ => "",
                };
                write!(f, "{function} gave OpenCL's error {code}{meaning}")
            }
            Self::Compiler(log) => write!(f, "its compiler said: {}", log.trim()),
            Self::Forked => f.write_str("the process was forked after the driver was loaded"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn check(function: &'static str, code: i32) -> Result<()> {
    if code == 0 { Ok(()) } else { Err(Error::Call { function, code }) }
}
