//! What the operating system offers: a disk, memory, threads and GPUs.

pub(crate) mod device;
pub(crate) mod disk;
pub(crate) mod machine;
pub(crate) mod threads;
