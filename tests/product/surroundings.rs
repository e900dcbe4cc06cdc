//! Starts programs in the same surroundings, however the tests themselves were started.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The starts of the names of variables that the command, its scripts or a shell would heed.
const HEEDED: [&str; 11] = [
    "SLURM_",
    "SBATCH_",
    "SOUPSTAT_",
    "MALLOC_",
    "CLICOLOR",
    "NO_COLOR",
    "COLUMNS",
    "CDPATH",
    "BASH_ENV",
    "SHELLOPTS",
    "POSIXLY_CORRECT",
];

/// A child inherits the signals that are ignored or blocked, as SIGHUP is under `nohup`. GNU's `env`
/// can undo both, which safe Rust cannot.
const RESET_SIGNALS: &str = "--default-signal";

static CAN_RESET_SIGNALS: LazyLock<bool> = LazyLock::new(|| {
    let probe = Command::new("env").args([RESET_SIGNALS, "true"]).output();
    cfg!(unix) && probe.is_ok_and(|probe| probe.status.success())
});

/// Makes a command with no input, none of the [`HEEDED`] variables, and default signals.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    // `env` would take a path with `=` for a variable.
    let has_equals_sign = program.as_ref().as_encoded_bytes().contains(&b'=');
    let mut command = Command::new(&program);
    if *CAN_RESET_SIGNALS && !has_equals_sign {
        command = Command::new("env");
        command.arg(RESET_SIGNALS).arg(&program);
    }
    for (name, _) in std::env::vars_os() {
        if HEEDED.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())) {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null());
    command
}
