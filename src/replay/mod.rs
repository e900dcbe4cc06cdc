//! Recovers any worlds of any runs, by simulating the runs again.

mod avalanche;
mod chunk;
mod export;
mod receipt;
mod request;
mod sharing;
mod simulation;

pub use self::chunk::Frame;
pub use self::request::Replay;
#[cfg(feature = "python")]
pub(crate) use self::sharing::RunsOf;
