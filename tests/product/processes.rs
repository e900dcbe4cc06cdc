//! Helpers that start, stop and kill real processes.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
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

/// Runs the command as a user for whom write protection counts. Root may write anywhere, so in its
/// place the command runs as the user `nobody`.
pub(crate) struct OrdinaryUser {
    pub(crate) scratch: Scratch,
}

impl OrdinaryUser {
    pub(crate) fn new() -> Self {
        let user = Self { scratch: Scratch::public() };
        // `cp` makes the copy. If this process did, a fork in another test could inherit the open
        // file, and running the copy would fail as "text file busy".
        let mut copy = Command::new("cp");
        copy.arg(env!("CARGO_BIN_EXE_soupstat")).arg(user.scratch.path("soupstat"));
        assert!(copy.status().unwrap().success());
        user.chmod("a+rx", "soupstat");
        user.chmod("a+rwx", "");
        user
    }

    pub(crate) fn chmod(&self, mode: &str, name: &str) {
        let mut command = Command::new("chmod");
        assert!(command.arg(mode).arg(self.scratch.path(name)).status().unwrap().success());
    }

    fn output(&self, words: &str) -> Output {
        let mut command = crate::surroundings::command(self.scratch.path("soupstat"));
        if self.scratch.path("").metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        command.args(words.split_whitespace()).current_dir(self.scratch.path("")).output().unwrap()
    }

    pub(crate) fn run(&self, words: &str) {
        let output = self.output(words);
        assert!(output.status.success(), "{words}: {output:?}");
    }

    /// Asserts that the command ends with a failure of the system.
    pub(crate) fn fails(&self, words: &str, cause: &str) {
        let output = self.output(words);
        let has_cause = text(&output.stderr).contains(cause);
        assert!(output.status.code() == Some(1) && has_cause, "{words}: {output:?}");
    }
}

impl Drop for OrdinaryUser {
    /// A folder that is still protected could not be removed.
    fn drop(&mut self) {
        let _ = Command::new("chmod").args(["-R", "u+w"]).arg(self.scratch.path("")).status();
    }
}
