#![doc = include_str!("../README.md")]
#![allow(unsafe_code)]

mod api;
mod device;
mod error;
mod program;
mod queue;

pub use self::device::{Device, devices};
pub use self::error::Error;
pub use self::program::{Context, Kernel, Program};
pub use self::queue::{Argument, Buffer, Plain, Queue};
