//! `soupstat devices`, and what a job says about its GPU.

use soupstat_message::byte_size;

use super::console::{Outcome, print, tell, tell_notes};
use crate::Job;
use crate::system::device::no_device;

pub(crate) fn list() -> Outcome {
    let devices = crate::devices()?;
    if devices.is_empty() {
        tell_notes(&[no_device()]);
    }
    let width = devices.iter().map(|device| device.name.chars().count()).max().unwrap_or(0);
    for (number, device) in devices.iter().enumerate() {
        let kind = if device.is_gpu { "a GPU" } else { "a CPU posing as a GPU" };
        let memory = byte_size(device.memory_bytes as f64);
        print(format!("{number}  {device:width$}  {kind}, with {memory} of memory"))?;
    }
    Ok(())
}

/// Names a job's device and gives its notes before it starts, since they may be a reason to stop it.
/// Returns the notes.
pub(crate) fn tell_about_gpu(job: &Job, is_quiet: bool) -> Outcome<Vec<String>> {
    let Some(division) = job.division()? else { return Ok(Vec::new()) };
    division.device_line().into_iter().filter(|_| !is_quiet).for_each(tell);
    let notes: Vec<_> = division.notes().iter().map(|note| note.with_flags()).collect();
    tell_notes(&notes);
    Ok(notes)
}
