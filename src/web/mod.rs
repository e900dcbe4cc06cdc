//! The module that the browser page in `web/` calls. It only translates between JavaScript and the
//! library.
//!
//! One worker of the page holds a `job`, and hands its units to a `runner` in each other worker. A
//! finished job becomes an `outcome`, and a `watch` steps one of its runs.

// JavaScript calls the public items here, and no Rust does.
#![allow(unreachable_pub)]

mod crossing;
mod job;
mod outcome;
mod patterns;
mod pulse;
mod runner;
mod settings;
mod watch;
