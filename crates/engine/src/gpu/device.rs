//! The device that a job uses, and what the job's threads share of it.

use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use soupstat_message::{Error, Explain, Result, system_error};
use soupstat_opencl::{self as opencl, Context, Device};

use super::batch::Memory;
use super::kernels::Failure;
use super::programs::Programs;
use super::sizes::Sizes;
use super::turns::{Turns, lock};

/// The batches that step at once are sized for this part of a device's memory. As much again may be
/// held by threads that are reading their results.
const MEMORY_SHARE: u64 = 4;
/// This many batches fill each other's pauses. With more, each would only end later, and a stop
/// would lose more work.
const STEPPING_AT_ONCE: usize = 3;
/// Spare buffers keep the size of their largest batch, so only a few sets are kept.
const MOST_SPARE: usize = 2 * STEPPING_AT_ONCE;

/// Lists the devices, with the real GPUs first. The first call loads the drivers.
pub fn devices() -> Result<&'static [Device]> {
    opencl::devices().map_err(|_| {
        system_error(
            "this process was forked from one that has used a GPU, and a GPU's driver does not \
             survive a fork; start the processes with multiprocessing's \"spawn\" method, or use \
             the GPU only in them",
        )
    })
}

/// An open device.
pub struct Gpu {
    context: Arc<Context>,
    /// A thread holds buffers for a batch only in its turn, which weighs as much as their bytes.
    pub(super) memory_turns: Turns,
    pub(super) stepping_turns: Turns,
    pub(super) programs: Arc<Programs>,
    /// The device's memory for one thread's batch.
    batch_bytes: AtomicUsize,
    /// Allocating is slow, and makes some drivers wait for all kernels, so buffers are used again.
    spare_memory: Mutex<Vec<Memory>>,
}

impl Gpu {
    /// Opens a device for a job with so many threads, as if it had at most `most_bytes` of memory.
    pub fn open(device: &Device, threads: usize, most_bytes: u64) -> Result<Arc<Self>> {
        let context =
            Arc::new(Context::new(device).map_err(|cause| explain(device, cause.into()))?);
        let stepping_bytes = device.memory_bytes.min(most_bytes) / MEMORY_SHARE;
        let share = stepping_bytes / threads.min(STEPPING_AT_ONCE) as u64;
        Ok(Arc::new(Self {
            memory_turns: Turns::new(2 * stepping_bytes as usize),
            stepping_turns: Turns::new(STEPPING_AT_ONCE),
            programs: Arc::new(Programs::new(context.clone())),
            context,
            batch_bytes: AtomicUsize::new(share.min(device.most_buffer_bytes) as usize),
            spare_memory: Mutex::default(),
        }))
    }

    pub fn device(&self) -> &Device {
        self.context.device()
    }

    /// The most runs in a batch, which falls when the device proves to have less room.
    pub(super) fn most_runs(&self, sizes: &Sizes) -> usize {
        sizes.most_runs(self.batch_bytes.load(Relaxed))
    }

    /// Lets fewer threads hold a batch at once, after the device had no room for another.
    pub(super) fn hold_fewer_batches(&self) {
        self.memory_turns.halve();
        lock(&self.spare_memory).clear();
    }

    /// Makes later batches smaller, after the device had no room for a single one of `bytes`.
    pub(crate) fn use_less_than(&self, bytes: usize) {
        self.batch_bytes.fetch_min(bytes / 2, Relaxed);
        lock(&self.spare_memory).clear();
    }

    pub(super) fn take_memory(&self) -> std::result::Result<Memory, Failure> {
        let spare = lock(&self.spare_memory).pop();
        spare.map_or_else(|| Memory::new(&self.context), Ok)
    }

    pub(super) fn give_back(&self, memory: Memory) {
        let mut spare = lock(&self.spare_memory);
        if spare.len() < MOST_SPARE {
            spare.push(memory);
        }
    }

    pub(super) fn explain(&self, failure: Failure) -> Error {
        explain(self.device(), failure)
    }
}

fn explain(Device { name, .. }: &Device, failure: Failure) -> Error {
    let remedy = "another engine gives the same results";
    match failure {
        Failure::Other(error) => error,
        Failure::NoRoom(cause) if !cause.is_out_of_memory() => system_error(format!(
            "the device \"{name}\" failed: {cause}; it may have too little free memory, so close \
             other programs that use it; {remedy}"
        )),
        Failure::NoRoom(cause) => system_error(format!(
            "the device \"{name}\" has too little free memory ({cause}); close other programs that \
             use it, or record fewer generations; {remedy}"
        ))
        .for_lack_of_memory(),
        Failure::Driver(cause) => {
            system_error(format!("the device \"{name}\" failed: {cause}; {remedy}"))
        }
        Failure::Disagrees(what) => system_error(format!(
            "the device \"{name}\" disagrees with the CPU about {what}, so it cannot be trusted; \
             update its driver, or use another device or engine"
        )),
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.device().fmt(f)
    }
}
