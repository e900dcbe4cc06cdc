//! Helpers that start, stop and kill real processes.

use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::common::{Scratch, text};

/// Starts the command on the slowest back end and one thread, so that there is time to interrupt it
/// on any machine.
pub(crate) fn start(scratch: &Scratch, words: &str) -> Child {
    scratch
        .command(words)
        .args(["--engine=portable", "--threads=1"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Waits until `is_time` holds. Returns false if the process ends first.
pub(crate) fn wait_until(child: &mut Child, is_time: impl Fn() -> bool) -> bool {
    while !is_time() {
        if child.try_wait().unwrap().is_some() {
            return false;
        }
        thread::sleep(Duration::from_micros(50));
    }
    true
}

pub(crate) fn start_until_saved(scratch: &Scratch, words: &str, folder: &str) -> Child {
    let mut child = start(scratch, &format!("{words} --out {folder}"));
    let checkpoint = scratch.path(folder).join(".soupstat/work/checkpoint.bin");
    assert!(wait_until(&mut child, || checkpoint.exists()), "{words} ended before it was saved");
    child
}

pub(crate) fn signal(child: Child, name: &str) -> (Option<i32>, String) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    (output.status.code(), text(&output.stderr))
}

/// Runs the command under a `ulimit`, and gives its status and its messages.
pub(crate) fn with_limit(scratch: &Scratch, limit: &str, words: &str) -> (Option<i32>, String) {
    let script = format!("ulimit {limit}; exec \"$0\" {words}");
    let output = crate::surroundings::command("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_soupstat")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    (output.status.code(), text(&output.stderr))
}
