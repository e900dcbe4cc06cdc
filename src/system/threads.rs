//! Threads that end with the call that started them.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use soupstat_message::{Result, flag, message, refuse, system_error};

use crate::limits;
use crate::system::machine;

/// The number of threads that was asked for, or else one for each CPU that the process may use.
pub(crate) fn count(asked: Option<usize>) -> Result<usize> {
    let all = || thread::available_parallelism().map_or(1, usize::from);
    let threads = asked.unwrap_or_else(all);
    if !(1..=limits::THREADS).contains(&threads) {
        refuse!(message!(
            "{} is out of range; give a number from 1 to {}",
            flag("threads").set_to(threads),
            limits::THREADS
        ));
    }
    Ok(threads)
}

/// Starts a pool, runs `work` on the calling thread, and joins the pool's threads before returning.
pub(crate) fn with_pool<T>(threads: usize, work: impl FnOnce(&ThreadPool) -> T) -> Result<T> {
    let worked = thread::scope(|scope| {
        let mut started = Vec::new();
        let start = |worker: ThreadBuilder| {
            let thread = thread::Builder::new().stack_size(machine::THREAD_STACK_BYTES);
            started.push(thread.spawn_scoped(scope, || worker.run())?);
            Ok(())
        };
        let pool = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(start).build();
        let worked = pool.map(|pool| work(&pool));
        // A scope alone does not wait until its threads have dropped their thread-local values.
        for thread in started {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
        worked
    });
    worked.map_err(|cause| {
        system_error(message!(
            "cannot start {} threads: {}; give fewer {}",
            threads,
            cause,
            flag("threads")
        ))
    })
}

/// Sets a flag when dropped, so that a scope's threads are told to end however the scope is left.
pub(crate) struct SetOnDrop<'a>(pub(crate) &'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
