//! The GPUs that a job can use.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use soupstat_message::{Explain, Result, byte_size, system_error};

use crate::system::machine;

/// The address space that a driver and its compiler need. PoCL aborts the process with about 400 MB.
const DRIVER_BYTES: f64 = 600e6;
/// A driver may start a thread for each CPU, with a stack and a heap of its own.
const DRIVER_BYTES_PER_CPU: f64 = 80e6;

/// Says what to do when there is no device.
pub(crate) fn no_device() -> String {
    if let Err(error) = soupstat_engine::Engine::Gpu.check() {
        return error.to_string();
    }
    let limit = if machine::free_address_space().is_finite() {
        "A card's driver may also fail under `ulimit -v`, which is set here, so try without that limit. "
    } else {
        ""
    };
    format!(
        "no GPU was found. soupstat reaches one through OpenCL, which comes with the driver from the \
         card's maker, so install that driver. On Linux, also install OpenCL's loader (Debian's \
         ocl-icd-libopencl1) and, if the driver comes in parts, its OpenCL part, such as \
         nvidia-opencl-icd, rocm-opencl-runtime or intel-opencl-icd. Under WSL2, NVIDIA's driver has \
         no OpenCL, so use soupstat in Windows itself. {limit}To try things out without a card, \
         install pocl-opencl-icd"
    )
}

/// Loads the drivers, and lists their devices. A driver that runs out of address space aborts the
/// process, so none is loaded under a tight `ulimit -v`.
pub(crate) fn load_drivers() -> Result<&'static [soupstat_engine::Device]> {
    static ARE_LOADED: AtomicBool = AtomicBool::new(false);
    if cfg!(feature = "gpu") && !ARE_LOADED.load(Relaxed) {
        let cpus = std::thread::available_parallelism().map_or(1, usize::from);
        let needed = DRIVER_BYTES + DRIVER_BYTES_PER_CPU * cpus as f64;
        let free = machine::free_address_space();
        if free < needed {
            let cause = format!(
                "a GPU's driver needs about {} of address space, and `ulimit -v` leaves {}; raise \
                 that limit, or use another engine, which gives the same results",
                byte_size(needed),
                byte_size(free)
            );
            return Err(system_error(cause).for_lack_of_memory());
        }
        ARE_LOADED.store(true, Relaxed);
    }
    soupstat_engine::devices()
}

/// The most memory that a device may be taken to have. Its buffers take address space, and some
/// devices keep them in the host's own memory.
pub(crate) fn memory_limit(device: &soupstat_engine::Device) -> u64 {
    let is_on_host = device.is_cpu || device.is_built_in;
    if is_on_host {
        machine::available_memory(0) as u64
    } else {
        machine::free_address_space() as u64
    }
}

/// A GPU, or a CPU that poses as one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Device {
    /// The name that the driver gives it.
    pub name: String,
    /// False for a CPU that poses as a GPU. That gives the same results, but more slowly than the
    /// other engines.
    pub is_gpu: bool,
    /// The size of its memory.
    pub memory_bytes: u64,
}

impl Device {
    pub(crate) fn of(device: &soupstat_engine::Device) -> Self {
        Self {
            name: device.name.clone(),
            is_gpu: !device.is_cpu,
            memory_bytes: device.memory_bytes,
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

/// Lists the devices that [`Job::device`](crate::Job::device) chooses among, with the real GPUs first.
/// The list is empty on a machine without an OpenCL driver, and without the cargo feature `gpu`.
///
/// This loads the driver, which does not survive a fork. It fails in a process that was forked after
/// that, and under a `ulimit -v` that leaves a driver too little room.
pub fn devices() -> Result<Vec<Device>> {
    Ok(load_drivers()?.iter().map(Device::of).collect())
}
