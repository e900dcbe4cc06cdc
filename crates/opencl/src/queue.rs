//! A device's memory, and the queue through which one thread uses the device.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::from_ref;
use std::sync::{Arc, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::api::{Api, Handle};
use crate::error::{Result, check};
use crate::program::{Context, Kernel, Owned};

const READ_WRITE: u64 = 1;
const BLOCKING: u32 = 1;
const PROFILING: u64 = 2;
const EXECUTION_STATUS: u32 = 0x11d3;
const COMMAND_START: u32 = 0x1282;
const COMMAND_END: u32 = 0x1283;
/// OpenCL's clock should count nanoseconds. On Apple's own chips it is said to count ticks of 125/3.
const MOST_NANOSECONDS_IN_TICK: u64 =
    if cfg!(all(target_os = "macos", target_arch = "aarch64")) { 42 } else { 1 };

/// A waiting thread sleeps for this part of the time that it has already waited, so it notices a
/// kernel's end at most that much late.
const NAPS_IN_WAIT: u32 = 8;
const SHORTEST_NAP: Duration = Duration::from_micros(20);
const LONGEST_NAP: Duration = Duration::from_millis(2);

/// A type that can be copied to and from a device as bytes.
///
/// # Safety
///
/// The type must have no padding, and any bytes must be a valid value of it.
pub unsafe trait Plain: Copy + Default {}

// SAFETY: any bytes are a number.
unsafe impl Plain for u32 {}
// SAFETY: any bytes are a number.
unsafe impl Plain for u64 {}

/// Values in a device's memory. A new buffer has no room, and is null to a kernel.
#[derive(Default)]
pub struct Buffer<T> {
    memory: Memory,
    values: PhantomData<T>,
}

#[derive(Default)]
struct Memory {
    object: Option<Owned>,
    bytes: usize,
}

impl Memory {
    fn handle(&self) -> Handle {
        self.object.as_ref().map_or(Handle::NULL, |object| object.handle)
    }
}

/// What a kernel is given for one of its parameters.
#[derive(Clone, Copy)]
pub struct Argument<'a>(Value<'a>);

#[derive(Clone, Copy)]
enum Value<'a> {
    Memory(&'a Memory),
    Number(u64),
}

impl<'a, T> From<&'a Buffer<T>> for Argument<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self(Value::Memory(&buffer.memory))
    }
}

/// A number is a `ulong` to the kernel.
impl From<usize> for Argument<'_> {
    fn from(number: usize) -> Self {
        Self(Value::Number(number as u64))
    }
}

/// Work in different queues may overlap on the device.
pub struct Queue {
    api: &'static Api,
    context: Arc<Context>,
    queue: Owned,
}

impl Queue {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let api = context.device.api;
        // SAFETY: the device is the context's own.
        let queue = Owned::new("clCreateCommandQueue", api.clReleaseCommandQueue, |code| unsafe {
            (api.clCreateCommandQueue)(
                context.context.handle,
                context.device.handle,
                PROFILING,
                code,
            )
        })?;
        Ok(Self { api, context: context.clone(), queue })
    }

    /// Gives a buffer room for `length` values. If it has to grow, its values are lost.
    pub fn reserve<T>(&self, buffer: &mut Buffer<T>, length: usize) -> Result<()> {
        self.reserve_bytes(&mut buffer.memory, length * size_of::<T>())
    }

    fn reserve_bytes(&self, memory: &mut Memory, bytes: usize) -> Result<()> {
        if bytes > memory.bytes {
            // The old memory is freed first, so that both need not fit at once.
            *memory = Memory::default();
            // SAFETY: the device allocates the memory itself.
            let object =
                Owned::new("clCreateBuffer", self.api.clReleaseMemObject, |code| unsafe {
                    (self.api.clCreateBuffer)(
                        self.context.context.handle,
                        READ_WRITE,
                        bytes,
                        None,
                        code,
                    )
                })?;
            *memory = Memory { object: Some(object), bytes };
        }
        Ok(())
    }

    /// Copies values to the start of a buffer, which grows if need be.
    pub fn write<T: Plain>(&self, buffer: &mut Buffer<T>, values: &[T]) -> Result<()> {
        self.reserve(buffer, values.len())?;
        let (queue, memory, bytes) =
            (self.queue.handle, buffer.memory.handle(), size_of_val(values));
        if bytes == 0 {
            return Ok(());
        }
        let from = values.as_ptr().cast();
        // SAFETY: the values are plain bytes, and the call returns only once they are copied.
        check("clEnqueueWriteBuffer", unsafe {
            (self.api.clEnqueueWriteBuffer)(queue, memory, BLOCKING, 0, bytes, from, 0, None, None)
        })
    }

    /// Copies `length` values out of a buffer, from the one at `first` on.
    pub fn read<T: Plain>(
        &self,
        buffer: &Buffer<T>,
        first: usize,
        length: usize,
    ) -> Result<Vec<T>> {
        let mut values = vec![T::default(); length];
        let (queue, memory) = (self.queue.handle, buffer.memory.handle());
        let (at, bytes) = (first * size_of::<T>(), size_of_val(&values[..]));
        if bytes == 0 {
            return Ok(values);
        }
        let to = values.as_mut_ptr().cast();
        // SAFETY: any bytes are valid values, and the call returns only once they are copied.
        check("clEnqueueReadBuffer", unsafe {
            (self.api.clEnqueueReadBuffer)(queue, memory, BLOCKING, at, bytes, to, 0, None, None)
        })?;
        Ok(values)
    }

    /// Runs a kernel on `groups` work-groups of `group_size` work-items, and waits for its end. Gives
    /// the time that it ran, without its wait for the work of other queues.
    ///
    /// # Safety
    ///
    /// The arguments must be of the kinds that the kernel declares, and the kernel must stay inside
    /// its buffers. A device that is a CPU runs kernels in this process's own memory.
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        arguments: &[Argument],
        groups: usize,
        group_size: usize,
    ) -> Result<Duration> {
        let (api, queue, items) = (self.api, self.queue.handle, groups * group_size);
        let kernel = kernel.0.lock().unwrap_or_else(PoisonError::into_inner);
        let set = |index: u32, bytes: usize, value: *const c_void| {
            // SAFETY: the value has this size and is copied at once, and the lock is held.
            check("clSetKernelArg", unsafe {
                (api.clSetKernelArg)(kernel.handle, index, bytes, value)
            })
        };
        for (index, argument) in (0..).zip(arguments) {
            match argument.0 {
                Value::Memory(memory) => {
                    set(index, size_of::<Handle>(), from_ref(&memory.handle()).cast())?;
                }
                Value::Number(number) => set(index, size_of::<u64>(), from_ref(&number).cast())?,
            }
        }
        let start = Instant::now();
        // SAFETY: the caller answers for the kernel, and the sizes are lists of one dimension.
        let event = Owned::new("clEnqueueNDRangeKernel", api.clReleaseEvent, |code| unsafe {
            let (enqueue, mut event) = (api.clEnqueueNDRangeKernel, Handle::NULL);
            *code =
                enqueue(queue, kernel.handle, 1, None, &items, &group_size, 0, None, &mut event);
            event
        })?;
        drop(kernel);
        self.wait_for(&event)?;
        let clock = |moment| {
            let mut time = 0;
            // SAFETY: the answer is one number of this size.
            check("clGetEventProfilingInfo", unsafe {
                (api.clGetEventProfilingInfo)(
                    event.handle,
                    moment,
                    size_of::<u64>(),
                    &mut time,
                    None,
                )
            })?;
            Ok(time)
        };
        let ticks = clock(COMMAND_END)?.saturating_sub(clock(COMMAND_START)?);
        Ok(Duration::from_nanos(ticks * MOST_NANOSECONDS_IN_TICK).min(start.elapsed()))
    }

    /// Sleeps until a launch has ended. NVIDIA's own wait would keep a core busy all that time.
    fn wait_for(&self, launch: &Owned) -> Result<()> {
        let (api, start) = (self.api, Instant::now());
        // SAFETY: the handle is a queue's.
        check("clFlush", unsafe { (api.clFlush)(self.queue.handle) })?;
        loop {
            let mut status = 0;
            // SAFETY: the answer is one number of this size.
            check("clGetEventInfo", unsafe {
                (api.clGetEventInfo)(
                    launch.handle,
                    EXECUTION_STATUS,
                    size_of::<i32>(),
                    &mut status,
                    None,
                )
            })?;
            // The status counts down to 0, and is an error's code if the launch has failed.
            if status <= 0 {
                check("clEnqueueNDRangeKernel", status)?;
                break;
            }
            thread::sleep((start.elapsed() / NAPS_IN_WAIT).clamp(SHORTEST_NAP, LONGEST_NAP));
        }
        // Only after this call, which now returns at once, does OpenCL promise the kernel's results.
        // SAFETY: one event is listed.
        check("clWaitForEvents", unsafe { (api.clWaitForEvents)(1, &launch.handle) })
    }
}
