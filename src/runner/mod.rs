//! Simulates an experiment's runs on threads, and hands them to where they are kept.
//!
//! `order` gives units of the work to the `worker` threads, and passes the finished runs on to a
//! `sink`, in the order of their numbers.

pub(crate) mod in_memory;
pub(crate) mod order;
pub(crate) mod sink;
pub(crate) mod stop;
pub(crate) mod timetable;
mod worker;
