//! Restarts the command with a single malloc heap when `ulimit -v` leaves little address space.
//!
//! glibc reserves 64 MB of address space for each thread's heap, and a thread that cannot get a
//! heap spends a whole page on each small allocation. If all threads share one heap, only the
//! memory in use counts against the limit. `MALLOC_ARENA_MAX=1` asks for a shared heap, but glibc
//! reads that variable only when a process starts.

use std::ffi::OsString;

use super::program::Program;

/// Replaces this process by the same command with one heap, if the limit is tight.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn restart_if_limited(program: &Program, args: &[OsString]) {
    use std::os::unix::process::CommandExt;

    if crate::system::machine::wants_one_heap()
        && let Ok([executable, before @ ..]) = program.words().as_deref()
    {
        let mut again = std::process::Command::new(executable);
        // If `exec` fails, the command carries on, and its memory estimates count every heap.
        let _ = again.args(before).args(args.iter().skip(1)).env("MALLOC_ARENA_MAX", "1").exec();
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn restart_if_limited(_: &Program, _: &[OsString]) {}
