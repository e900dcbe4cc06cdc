//! How much memory and disk space this machine has free.

use std::fs;
use std::path::Path;

/// glibc sets this much address space aside for each thread's heap, if it can.
const THREAD_HEAP_BYTES: f64 = (64 << 20) as f64;
/// The stack of each thread that steps worlds. In a program's unoptimised build, the inlined kernel
/// for AVX-512 alone takes more than the usual 2 MB.
pub(crate) const THREAD_STACK_BYTES: usize = if cfg!(debug_assertions) { 8 << 20 } else { 2 << 20 };
/// The lines of a control group's `memory.stat` that count memory which the kernel cannot free, in
/// version 2 and in version 1. `shmem` is shared memory and the files in `/dev/shm` or a `tmpfs`,
/// which the kernel lists among the cached files.
const HELD_IN_V2: &[&str] =
    &["anon", "shmem", "slab_unreclaimable", "kernel_stack", "pagetables", "percpu", "sock"];
const HELD_IN_V1: &[&str] = &["total_rss", "total_shmem"];

fn number_after(text: &str, label: &str) -> Option<f64> {
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

fn number_in(file: impl AsRef<Path>, label: &str) -> Option<f64> {
    number_after(&fs::read_to_string(file).ok()?, label)
}

/// Whether all threads share one heap, so that a new thread reserves no address space for its own.
fn has_one_heap() -> bool {
    !cfg!(target_env = "gnu")
        || std::env::var_os("MALLOC_ARENA_MAX").is_some_and(|most| most == "1")
}

/// Whether a heap for each thread would take much of the address space that the process may use.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn wants_one_heap() -> bool {
    let Some(limit) = number_in("/proc/self/limits", "Max address space") else { return false };
    let cpus = std::thread::available_parallelism().map_or(1, usize::from);
    !has_one_heap() && limit < 8.0 * (cpus + 1) as f64 * THREAD_HEAP_BYTES
}

/// What `ulimit -v` leaves of the address space. It is infinite without such a limit.
pub(crate) fn free_address_space() -> f64 {
    left_of("Max address space", "VmSize:").unwrap_or(f64::INFINITY)
}

/// What is left under one of the process's limits, if that is set. The arguments are labels in
/// `/proc/self/limits` and `/proc/self/status`.
fn left_of(limit: &str, used: &str) -> Option<f64> {
    Some(number_in("/proc/self/limits", limit)? - 1024.0 * number_in("/proc/self/status", used)?)
}

/// The bytes that this process could still take after starting `threads` more threads. Only Linux
/// reports this, so elsewhere the result is infinite.
pub(crate) fn available_memory(threads: usize) -> f64 {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let of_groups = left_in_groups(&groups, Path::new("/sys/fs/cgroup"));
    let of_machine = number_in("/proc/meminfo", "MemAvailable:").map(|kib| kib * 1024.0);
    let left_of = |limit, used| Some(left_of(limit, used)? - (threads * THREAD_STACK_BYTES) as f64);
    let address_space = left_of("Max address space", "VmSize:").map(|left| {
        let heaps = if has_one_heap() { 0.0 } else { threads as f64 * THREAD_HEAP_BYTES };
        // glibc needs twice a heap's size to find room for it. A thread without a heap spends a
        // whole page on each block of cells, so only an eighth of the space then counts.
        if heaps == 0.0 || left >= heaps + THREAD_HEAP_BYTES { left - heaps } else { left / 8.0 }
    });
    let all = [of_groups, of_machine, address_space, left_of("Max data size", "VmData:")];
    all.into_iter().flatten().fold(f64::INFINITY, f64::min).max(0.0)
}

/// The available memory, if it is less than `needed`. A small need is not checked, since asking the
/// system would take longer than the work.
pub(crate) fn memory_short_of(needed: f64) -> Option<f64> {
    (needed > 4e6).then(|| available_memory(0)).filter(|&available| available < needed)
}

/// The memory that is left under the tightest limit of the process's control groups and their
/// parent groups. Containers and Slurm set such limits. `groups` is the text of
/// `/proc/self/cgroup`. Cached files on a disk do not count as used, since the kernel frees them when needed.
fn left_in_groups(groups: &str, root: &Path) -> Option<f64> {
    let mut least = None;
    for line in groups.lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (root, limit, held) = match controllers {
            "" => (root.to_owned(), "memory.max", HELD_IN_V2),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes", HELD_IN_V1)
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let dir = root.join(group);
            let Some(limit) = number_in(dir.join(limit), "") else { continue };
            let stat = fs::read_to_string(dir.join("memory.stat")).unwrap_or_default();
            let lines = stat.lines().filter_map(|line| line.split_once(' '));
            let used =
                lines.filter(|(name, _)| held.contains(name)).flat_map(|(_, n)| n.parse::<f64>());
            let left = limit - used.sum::<f64>();
            least = Some(left.min(least.unwrap_or(left)));
        }
    }
    least
}

/// The free bytes where a folder is, or will be; infinite if the system does not tell.
pub(crate) fn free_disk(folder: &Path) -> f64 {
    let free = || {
        let folder = std::path::absolute(folder).ok()?;
        fs4::available_space(folder.ancestors().find(|place| place.exists())?).ok()
    };
    free().map_or(f64::INFINITY, |bytes| bytes as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_of_either_version_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "900\n"),
            ("slurm/memory.stat", "anon 100\nfile 500\npagetables 5\nshmem 200\nshmem_thp 9\n"),
            ("slurm/job/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "700\n"),
            (
                "memory/job/memory.stat",
                "rss 1\ntotal_cache 400\ntotal_rss 50\nshmem 3\ntotal_shmem 30\n",
            ),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(left_in_groups("0::/slurm/job\n", root.path()), Some(595.0));
        assert_eq!(
            left_in_groups("5:cpu:/x\n4:blkio,memory:/job/step\n", root.path()),
            Some(620.0)
        );
        assert_eq!(left_in_groups("0::/\n", root.path()), None);
    }
}
