//! A compiled program's kernels, and how they are launched.
//!
//! A desktop freezes while a kernel runs, and its driver kills one after about two seconds. Devices
//! differ a thousandfold in speed, so each kernel's launches start small and are timed.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use soupstat_message::{Error, Stop};
use soupstat_opencl::{self as opencl, Argument, Context, Queue};

/// A launch that takes longer makes the next ones smaller.
const LONG_LAUNCH: Duration = Duration::from_millis(40);

/// The work-items in a group of any kernel but `step_round`.
const GROUP_SIZE: usize = 64;

/// Why work on a device has ended early.
#[derive(Clone)]
pub(super) enum Failure {
    NoRoom(opencl::Error),
    Driver(opencl::Error),
    /// The device's results differ from the CPU's, in the thing that is named.
    Disagrees(String),
    /// A stop, or an error that is not the device's.
    Other(Error),
}

impl From<opencl::Error> for Failure {
    fn from(error: opencl::Error) -> Self {
        if error.may_be_out_of_memory() { Self::NoRoom(error) } else { Self::Driver(error) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

pub(super) struct Kernel {
    kernel: opencl::Kernel,
    group_size: usize,
    /// Later launches have at least one work-group for each compute unit, since fewer take as long.
    least_groups: usize,
    most_groups: AtomicUsize,
}

impl Kernel {
    /// Does the items from 0 to `items`, in as many launches as it takes. `arguments` follow the
    /// kernel's `ITEMS`.
    pub(super) fn run(
        &self,
        queue: &Queue,
        items: usize,
        arguments: &[Argument],
        stop: &dyn Stop,
    ) -> Result<(), Failure> {
        let mut first = 0;
        while first < items {
            let most_groups = self.most_groups.load(Relaxed);
            let groups = (items - first).div_ceil(self.group_size).min(most_groups);
            let all = [&[first.into(), items.into()], arguments].concat();
            // SAFETY: only this module's neighbours call this, with buffers whose `Sizes` agree
            // with the program's constants. CI runs all kernels under Oclgrind, which checks every
            // access.
            let time = unsafe { queue.launch(&self.kernel, &all, groups, self.group_size) }?;
            if time > LONG_LAUNCH {
                self.most_groups.store((groups / 2).max(self.least_groups), Relaxed);
            } else {
                let fitting = if time < LONG_LAUNCH / 4 { 3 * groups } else { groups };
                self.most_groups.fetch_max(fitting.max(self.least_groups), Relaxed);
            }
            first += groups * self.group_size;
            stop.check()?;
        }
        Ok(())
    }
}

/// The files in `kernels/` say what each one does.
pub(super) struct Kernels {
    pub(super) draw_soups: Kernel,
    pub(super) place_starts: Kernel,
    pub(super) begin_courses: Kernel,
    pub(super) draw_flips: Kernel,
    pub(super) step_round: Kernel,
    pub(super) end_round: Kernel,
    pub(super) fill_series: Kernel,
    pub(super) add_up: Kernel,
    pub(super) count_values: Kernel,
    pub(super) give_worlds: Kernel,
}

impl Kernels {
    /// `step_group` is the size of a work-group that steps worlds.
    pub(super) fn compile(
        context: &Context,
        source: &str,
        step_group: usize,
    ) -> Result<Self, Failure> {
        let program = context.compile(source)?;
        let least_groups = context.device().compute_units.max(1) as usize;
        let kernel = |name: &CStr, group_size| {
            Ok::<_, Failure>(Kernel {
                kernel: program.kernel(name)?,
                group_size,
                least_groups,
                // The first launch has one group, so that even the short check needs a second one.
                most_groups: AtomicUsize::new(1),
            })
        };
        Ok(Self {
            draw_soups: kernel(c"draw_soups", GROUP_SIZE)?,
            place_starts: kernel(c"place_starts", GROUP_SIZE)?,
            begin_courses: kernel(c"begin_courses", GROUP_SIZE)?,
            draw_flips: kernel(c"draw_flips", GROUP_SIZE)?,
            step_round: kernel(c"step_round", step_group)?,
            end_round: kernel(c"end_round", GROUP_SIZE)?,
            fill_series: kernel(c"fill_series", GROUP_SIZE)?,
            add_up: kernel(c"add_up", GROUP_SIZE)?,
            count_values: kernel(c"count_values", GROUP_SIZE)?,
            give_worlds: kernel(c"give_worlds", GROUP_SIZE)?,
        })
    }
}
