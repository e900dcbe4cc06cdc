//! How to start this command again: for the restart in `one_heap`, and for the scripts of `submit`.

use std::ffi::OsString;
use std::{env, io};

pub(crate) enum Program {
    /// The running executable is the `soupstat` binary.
    Own,
    /// An interpreter runs the command. The words start it again, as `python -m soupstat` does.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    Hosted(Vec<OsString>),
}

impl Program {
    /// The executable, followed by any arguments that come before the command's own.
    pub(super) fn words(&self) -> io::Result<Vec<OsString>> {
        match self {
            Self::Own => Ok(vec![env::current_exe()?.into()]),
            Self::Hosted(words) => Ok(words.clone()),
        }
    }
}
