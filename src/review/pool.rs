//! The threads of an analysis.

use soupstat_message::Result;

use crate::system::threads;

/// Runs `work` in a pool of its own, with the threads that were asked for or else one for each CPU.
///
/// If the system refuses so many threads, the pool gets fewer, since a chart or a comparison has no
/// option for them.
pub(crate) fn in_own_pool<T: Send>(
    asked: Option<usize>,
    mut work: impl FnMut() -> Result<T> + Send,
) -> Result<T> {
    let mut count = threads::count(asked)?;
    loop {
        match threads::with_pool(count, |pool| pool.install(&mut work)) {
            Err(_) if count > 1 => count /= 2,
            outcome => return outcome?,
        }
    }
}
