//! What this machine has free.

use std::{fs, path::Path};

/// The memory that this process could still take, where the system tells: on Linux.
pub(super) fn available_memory() -> Option<u64> {
    let number_after = |file: &str, label: &str| {
        let text = fs::read_to_string(file).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    // Containers and Slurm limit a control group, or one of the groups above it.
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = Path::new(groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or("/"));
    let of_groups = group
        .ancestors()
        .map(|group| number_after(&format!("/sys/fs/cgroup{}/memory.max", group.display()), ""));
    let of_machine = number_after("/proc/meminfo", "MemAvailable:").map(|kib| kib * 1024);
    of_groups
        .chain([of_machine, number_after("/proc/self/limits", "Max address space")])
        .flatten()
        .min()
}

/// The free bytes where a folder is, or will be.
pub(super) fn free_disk(folder: &Path) -> Option<u64> {
    let folder = std::path::absolute(folder).ok()?;
    fs4::available_space(folder.ancestors().find(|place| place.exists())?).ok()
}
