//! The OpenCL 1.2 functions that this crate calls, and where they are found.
//!
//! Programs usually link to a loader, which passes each call on to a vendor's driver. A driver can
//! also be used without the loader, since each of its handles points to a table of its functions
//! (Khronos's extension `cl_khr_icd`).

use std::ffi::{OsStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;

use libloading::Library;

use crate::error::{Result, check};

/// A driver's pointer to one of its objects.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub(crate) struct Handle(*mut c_void);

// SAFETY: OpenCL's functions may be called from any thread at any time. The one exception sets a
// kernel's arguments, and `Kernel` guards that with a lock.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    pub(crate) const NULL: Self = Self(null_mut());
}

/// A pointer argument that this crate always leaves null, such as a callback.
type Unused = Option<&'static u8>;

/// Declares [`Api`]. Each function has its place in a driver's table, and its name.
macro_rules! functions {
    ($($place:literal $name:ident($($argument:ty),*) -> $result:ty;)*) => {
        #[expect(non_snake_case, reason = "the names are OpenCL's")]
        pub(crate) struct Api {
            $(pub(crate) $name: unsafe extern "system" fn($($argument),*) -> $result,)*
        }

        impl Api {
            /// Gives None if a function is missing.
            ///
            /// # Safety
            ///
            /// `find` must give the address of the function with that place and name, or null.
            unsafe fn new(find: &dyn Fn(usize, &str) -> *const c_void) -> Option<Self> {
                Some(Self {
                    $($name: {
                        type Function = unsafe extern "system" fn($($argument),*) -> $result;
                        let address = find($place, stringify!($name));
                        // SAFETY: the caller promises this signature, and null becomes None.
                        unsafe { transmute::<*const c_void, Option<Function>>(address)? }
                    },)*
                })
            }
        }
    };
}

functions! {
    2 clGetDeviceIDs(Handle, u64, u32, *mut Handle, *mut u32) -> i32;
    3 clGetDeviceInfo(Handle, u32, usize, *mut u8, *mut usize) -> i32;
    4 clCreateContext(*const usize, u32, *const Handle, Unused, Unused, *mut i32) -> Handle;
    7 clReleaseContext(Handle) -> i32;
    9 clCreateCommandQueue(Handle, Handle, u64, *mut i32) -> Handle;
    11 clReleaseCommandQueue(Handle) -> i32;
    14 clCreateBuffer(Handle, u64, usize, Unused, *mut i32) -> Handle;
    18 clReleaseMemObject(Handle) -> i32;
    26 clCreateProgramWithSource(Handle, u32, *const *const u8, *const usize, *mut i32) -> Handle;
    29 clReleaseProgram(Handle) -> i32;
    30 clBuildProgram(Handle, u32, *const Handle, *const c_char, Unused, Unused) -> i32;
    33 clGetProgramBuildInfo(Handle, Handle, u32, usize, *mut u8, *mut usize) -> i32;
    34 clCreateKernel(Handle, *const c_char, *mut i32) -> Handle;
    37 clReleaseKernel(Handle) -> i32;
    38 clSetKernelArg(Handle, u32, usize, *const c_void) -> i32;
    41 clWaitForEvents(u32, *const Handle) -> i32;
    42 clGetEventInfo(Handle, u32, usize, *mut i32, Unused) -> i32;
    44 clReleaseEvent(Handle) -> i32;
    45 clGetEventProfilingInfo(Handle, u32, usize, *mut u64, Unused) -> i32;
    46 clFlush(Handle) -> i32;
    48 clEnqueueReadBuffer(Handle, Handle, u32, usize, usize, *mut c_void, u32, Unused, Unused) -> i32;
    49 clEnqueueWriteBuffer(Handle, Handle, u32, usize, usize, *const c_void, u32, Unused, Unused) -> i32;
    59 clEnqueueNDRangeKernel(Handle, Handle, u32, Unused, *const usize, *const usize, u32, Unused, *mut Handle) -> i32;
}

/// A function that lists handles. It takes the room in a list, the list, and a place for the count.
type List = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;

/// Calls such a function twice, first for the count and then for the handles. OpenCL reports an
/// empty list as an error, so any error gives an empty list.
pub(crate) fn list(call: impl Fn(u32, *mut Handle, *mut u32) -> i32) -> Vec<Handle> {
    let mut count = 0;
    if call(0, null_mut(), &mut count) != 0 {
        return Vec::new();
    }
    let mut handles = vec![Handle::NULL; count as usize];
    if call(count, handles.as_mut_ptr(), null_mut()) == 0 { handles } else { Vec::new() }
}

/// Calls a function that gives a value of any length, first for the length and then for the bytes.
pub(crate) fn bytes(
    function: &'static str,
    call: impl Fn(usize, *mut u8, *mut usize) -> i32,
) -> Result<Vec<u8>> {
    let mut length = 0;
    check(function, call(0, null_mut(), &mut length))?;
    let mut bytes = vec![0; length];
    check(function, call(length, bytes.as_mut_ptr(), null_mut()))?;
    Ok(bytes)
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_matches(['\0', ' ']).into()
}

/// Loads a loader or a vendor's driver, and gives its functions and its platforms. A platform is
/// one vendor's set of devices. Gives None if the library is missing or of neither kind.
pub(crate) fn load(name: &OsStr) -> Option<(&'static Api, Vec<Handle>)> {
    // SAFETY: loading runs the library's own set-up, as linking to it would. Drivers start threads,
    // so the library is never unloaded.
    let library: &Library = Box::leak(Box::new(unsafe { Library::new(name) }.ok()?));
    let exported = |name: &str| {
        // SAFETY: the symbol is only taken as an address.
        unsafe { library.get::<*const c_void>(name) }.map_or(std::ptr::null(), |symbol| *symbol)
    };
    // SAFETY: OpenCL specifies the signatures of these functions, and that a driver's handle begins
    // with a pointer to its table.
    let (api, platforms) = unsafe {
        if let Some(api) = Api::new(&|_, name| exported(name)) {
            let platforms = transmute::<*const c_void, Option<List>>(exported("clGetPlatformIDs"))?;
            (api, list(|room, handles, count| platforms(room, handles, count)))
        } else {
            type Find = unsafe extern "system" fn(*const c_char) -> Option<List>;
            let find = exported("clGetExtensionFunctionAddress");
            let find = transmute::<*const c_void, Option<Find>>(find)?;
            let platforms = find(c"clIcdGetPlatformIDsKHR".as_ptr())?;
            let platforms = list(|room, handles, count| platforms(room, handles, count));
            let table = *platforms.first()?.0.cast::<*const *const c_void>();
            (Api::new(&|place, _| *table.add(place))?, platforms)
        }
    };
    Some((Box::leak(Box::new(api)), platforms))
}
