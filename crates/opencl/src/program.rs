//! A context on one device, and the kernels that are compiled in it.

use std::ffi::CStr;
use std::mem::transmute;
use std::sync::Mutex;

use crate::api::{self, Api, Handle};
use crate::device::{Device, is_forked};
use crate::error::{Error, Result, check};

const CONTEXT_PLATFORM: usize = 0x1084;
const BUILD_FAILURE: i32 = -11;
const BUILD_LOG: u32 = 0x1183;

/// A handle that is released when it is dropped. OpenCL keeps an object for as long as others
/// depend on it, so they may be dropped in any order.
pub(crate) struct Owned {
    pub(crate) handle: Handle,
    release: unsafe extern "system" fn(Handle) -> i32,
}

impl Owned {
    /// `create` calls the OpenCL function of that name, with a place for its error code.
    pub(crate) fn new(
        function: &'static str,
        release: unsafe extern "system" fn(Handle) -> i32,
        create: impl FnOnce(*mut i32) -> Handle,
    ) -> Result<Self> {
        let mut code = 0;
        let handle = create(&mut code);
        check(function, code).map(|()| Self { handle, release })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if !is_forked() {
            // SAFETY: the handle was created for this value alone, and is not used again.
            unsafe { (self.release)(self.handle) };
        }
    }
}

pub struct Context {
    pub(crate) device: Device,
    pub(crate) context: Owned,
}

impl Context {
    pub fn new(device: &Device) -> Result<Self> {
        let api = device.api;
        // SAFETY: the properties hold a platform as a number and end in 0, and one device is listed.
        let context = Owned::new("clCreateContext", api.clReleaseContext, |code| unsafe {
            let properties = [CONTEXT_PLATFORM, transmute::<Handle, usize>(device.platform), 0];
            (api.clCreateContext)(properties.as_ptr(), 1, &device.handle, None, None, code)
        })?;
        Ok(Self { device: device.clone(), context })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Compiles a program in OpenCL C.
    pub fn compile(&self, source: &str) -> Result<Program> {
        let (api, device, context) = (self.device.api, self.device.handle, self.context.handle);
        // SAFETY: one text is listed, with its length.
        let program = Owned::new("clCreateProgram", api.clReleaseProgram, |code| unsafe {
            (api.clCreateProgramWithSource)(context, 1, &source.as_ptr(), &source.len(), code)
        })?;
        // Some drivers print their warnings, so "-w" turns them off.
        // SAFETY: one device is listed, and the options end in a zero byte.
        let code =
            unsafe { (api.clBuildProgram)(program.handle, 1, &device, c"-w".as_ptr(), None, None) };
        if code == BUILD_FAILURE {
            // SAFETY: `bytes` gives room for `length` bytes.
            let log = api::bytes("clGetProgramBuildInfo", |length, to, needed| unsafe {
                (api.clGetProgramBuildInfo)(program.handle, device, BUILD_LOG, length, to, needed)
            })?;
            return Err(Error::Compiler(api::text(&log)));
        }
        check("clBuildProgram", code).map(|()| Program { api, program })
    }
}

pub struct Program {
    api: &'static Api,
    program: Owned,
}

impl Program {
    pub fn kernel(&self, name: &CStr) -> Result<Kernel> {
        // SAFETY: the program is compiled, and the name ends in a zero byte.
        let kernel = Owned::new("clCreateKernel", self.api.clReleaseKernel, |code| unsafe {
            (self.api.clCreateKernel)(self.program.handle, name.as_ptr(), code)
        })?;
        Ok(Kernel(Mutex::new(kernel)))
    }
}

/// A kernel holds its arguments until it is launched, so only one thread at a time may set them.
pub struct Kernel(pub(crate) Mutex<Owned>);
