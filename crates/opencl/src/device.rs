//! The machine's OpenCL devices.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::{env, fmt, process};

use crate::api::{self, Api, Handle};
use crate::error::{Error, Result};

const LOADER: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};
/// Containers often have this driver without the file that would name it to the loader.
const NVIDIA_DRIVER: &str = "libnvidia-opencl.so.1";

const ALL_TYPES: u64 = 0xffff_ffff;
const CPU_TYPE: u64 = 2;

const TYPE: u32 = 0x1000;
const COMPUTE_UNITS: u32 = 0x1002;
const MOST_BUFFER_BYTES: u32 = 0x1010;
const MEMORY_BYTES: u32 = 0x101f;
const NAME: u32 = 0x102b;
const VERSION: u32 = 0x102f;
const EXTENSIONS: u32 = 0x1030;
const SHARES_HOST_MEMORY: u32 = 0x1035;
const PREFERRED_GROUP_MULTIPLE: u32 = 0x1067;
const NVIDIA_GENERATION: u32 = 0x4000;
const NVIDIA_WARP: u32 = 0x4003;
const AMD_WAVEFRONT: u32 = 0x4043;

/// NVIDIA's cards have the instruction `lop3` from this generation (compute capability) on.
const FIRST_WITH_LOP3: u64 = 5;

/// A GPU, or anything else that runs OpenCL.
#[derive(Clone)]
pub struct Device {
    pub(crate) api: &'static Api,
    pub(crate) platform: Handle,
    pub(crate) handle: Handle,
    pub name: String,
    pub is_cpu: bool,
    /// Whether the device uses the host's memory, as a GPU that is built into a CPU does.
    pub is_built_in: bool,
    /// How many work-groups the device can run side by side, at least.
    pub compute_units: u64,
    /// How many work-items the device steps as one, if it tells.
    pub warp: Option<u64>,
    /// Whether the device has NVIDIA's instruction for any function of three bits.
    pub has_lop3: bool,
    pub memory_bytes: u64,
    pub most_buffer_bytes: u64,
}

impl Device {
    fn new(api: &'static Api, platform: Handle, handle: Handle) -> Result<Self> {
        let property = |key| {
            // SAFETY: the handle is a device's, and `bytes` gives room for `length` bytes.
            api::bytes("clGetDeviceInfo", |length, to, needed| unsafe {
                (api.clGetDeviceInfo)(handle, key, length, to, needed)
            })
        };
        let number = |key| {
            let bytes = property(key)?;
            Ok(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        let extensions = api::text(&property(EXTENSIONS)?);
        let is_nvidia = extensions.contains("cl_nv_device_attribute_query");
        let warp_key = if is_nvidia {
            Some(NVIDIA_WARP)
        } else if extensions.contains("cl_amd_device_attribute_query") {
            Some(AMD_WAVEFRONT)
        } else {
            let version = api::text(&property(VERSION)?);
            (version.as_str() >= "OpenCL 3").then_some(PREFERRED_GROUP_MULTIPLE)
        };
        Ok(Self {
            api,
            platform,
            handle,
            name: api::text(&property(NAME)?),
            is_cpu: number(TYPE)? & CPU_TYPE != 0,
            // Later versions of OpenCL need not answer this.
            is_built_in: number(SHARES_HOST_MEMORY).unwrap_or(0) != 0,
            compute_units: number(COMPUTE_UNITS)?,
            warp: warp_key.and_then(|key| number(key).ok()),
            has_lop3: is_nvidia && number(NVIDIA_GENERATION).unwrap_or(0) >= FIRST_WITH_LOP3,
            memory_bytes: number(MEMORY_BYTES)?,
            most_buffer_bytes: number(MOST_BUFFER_BYTES)?,
        })
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The process that first asked for devices, or 0.
static FIRST_PROCESS: AtomicU32 = AtomicU32::new(0);

pub(crate) fn is_forked() -> bool {
    FIRST_PROCESS.load(SeqCst) != process::id()
}

/// Lists all devices: cards first, then GPUs that are built into a CPU, and CPUs last. The list is
/// empty if there is no driver. The variable `OPENCL_DYLIB_PATH` may name a loader or a driver to
/// use in place of the system's.
pub fn devices() -> Result<&'static [Device]> {
    static DEVICES: OnceLock<Vec<Device>> = OnceLock::new();
    // A fork is caught first, since it may have inherited `DEVICES` half made.
    let _ = FIRST_PROCESS.compare_exchange(0, process::id(), SeqCst, SeqCst);
    if is_forked() { Err(Error::Forked) } else { Ok(DEVICES.get_or_init(find_all)) }
}

fn find_all() -> Vec<Device> {
    let libraries: Vec<OsString> = match env::var_os("OPENCL_DYLIB_PATH") {
        Some(path) if !path.is_empty() => vec![path],
        _ if cfg!(target_os = "linux") => vec![LOADER.into(), NVIDIA_DRIVER.into()],
        _ => vec![LOADER.into()],
    };
    let mut found: Vec<Device> = Vec::new();
    for (api, platforms) in libraries.iter().filter_map(|name| api::load(name)) {
        let known = found.len();
        for platform in platforms {
            // SAFETY: the handle is a platform's, and `list` gives room for `room` handles.
            let handles = api::list(|room, handles, count| unsafe {
                (api.clGetDeviceIDs)(platform, ALL_TYPES, room, handles, count)
            });
            // A device that cannot describe itself is left out, so that it hides no other.
            for device in handles.into_iter().flat_map(|handle| Device::new(api, platform, handle))
            {
                if !found[..known].iter().any(|earlier| earlier.name == device.name) {
                    found.push(device);
                }
            }
        }
    }
    found.sort_by_key(|device| if device.is_cpu { 2 } else { u8::from(device.is_built_in) });
    found
}
