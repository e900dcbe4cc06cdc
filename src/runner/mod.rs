//! Simulates an experiment's runs on threads, and hands them to where they are kept.
//!
//! A `Work` says which runs are wanted. Each condition in progress has a `queue`, from which ranges
//! of runs (units) go to the `worker` threads. `order` passes the finished runs on to a `sink`, in
//! the order of their numbers.

pub(crate) mod in_memory;
pub(crate) mod order;
pub(crate) mod progress;
pub(crate) mod queue;
pub(crate) mod sink;
pub(crate) mod stop;
pub(crate) mod timetable;
pub(crate) mod unit;
pub(crate) mod work;
pub(crate) mod worker;
