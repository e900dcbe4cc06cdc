//! The GPUs that a job can use.

use std::fmt;

use soupstat_base::error::Result;

/// What to do when there is no device.
pub(crate) const NO_DEVICE: &str = "\
no GPU was found. soupstat reaches one through OpenCL, which comes with the driver from the card's \
maker, so install that driver. On Linux, also install OpenCL's loader (Debian's ocl-icd-libopencl1) \
and, if the driver comes in parts, its OpenCL part, such as nvidia-opencl-icd, rocm-opencl-runtime or \
intel-opencl-icd. To try things out without a card, install pocl-opencl-icd";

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
/// The list is empty on a machine without an OpenCL driver.
///
/// This loads the driver, which does not survive a fork. It fails in a process that was forked after
/// that.
pub fn devices() -> Result<Vec<Device>> {
    Ok(soupstat_engine::devices()?.iter().map(Device::of).collect())
}
