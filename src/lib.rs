//! Monte Carlo experiments on Conway's Game of Life: many independently seeded random worlds on a
//! bit-packed vector engine, with exact and reproducible statistics.
//!
//! ```
//! use soupstat::{Experiment, Job};
//!
//! let experiment = Experiment::builder().runs(20).size(100, 100).density(0.5).build()?;
//! let summaries = Job::new(&experiment).summarise()?;
//!
//! let last = summaries[0].last();
//! let (low, high) = last.population.interval.expect("the runs differ");
//! println!("generation {}: {} cells, {low:.1} to {high:.1}", last.generation, last.population.mean);
//! assert_eq!(last.population.mean, 312.05);
//! # Ok::<(), soupstat::Error>(())
//! ```
//!
//! - An [`Experiment`] says what to run, and a [`Job`] runs it. A job gives all tables in memory as
//!   [`Results`], or a [`Summary`] of each [`Condition`], or writes a results folder.
//! - A [`Plot`] draws the charts of a results folder again, or one chart of results in memory.
//! - A [`Compare`] says how far conditions differ from a baseline, as a [`Comparison`].
//! - [`Results::report`] gives one page of HTML to hand in.
//! - A [`Replay`] recreates any worlds of any runs, for a measure of your own or to save as files.
//! - [`jackknife`] gives an error bar to a statistic of your own.
//! - A [`Simulation`] follows one run. A [`World`] is one of its generations, and a [`Pattern`] is
//!   a start to put in a world. [`GifWriter`] and [`PngFrames`] draw worlds.
//!
//! The library returns an [`Error`] for all that goes wrong, and never prints or exits.
//!
//! On `wasm32-unknown-unknown`, with `default-features = false`, there is all that needs no disk,
//! clock or threads: [`Experiment::run`], the tables, [`Compare`], and [`Plot::svg`].

#![warn(missing_docs)]
// Some private items serve only the command, or only what needs an operating system.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only those above it. These first ones are the core, which needs no disk, clock
// or threads.
mod limits;

mod shell;

mod checksum;

mod table;

mod rows;

mod world;

mod stack;

mod pattern;

mod simulation;

mod measure;

mod experiment;

mod results;

mod run;

mod analysis;

mod plot;

mod report;

// These plan a job for hardware that their caller describes.
mod hardware;

mod budget;

mod work;

mod forecast;

pub use analysis::{Compare, Comparison};
pub use experiment::{Experiment, ExperimentBuilder, Shard, Worlds};
pub use forecast::Forecast;
pub use measure::{GenerationSummary, Measure, ObjectSummary, Summary};
pub use pattern::Pattern;
pub use plot::{Chart, Plot};
pub use results::{FinalPopulation, Results};
pub use simulation::Simulation;
pub use soupstat_engine::Engine;
pub use soupstat_engine::life::{Boundary, Condition, Rect, Rule, Size, Symmetry};
pub use soupstat_message::{Error, ErrorKind, Result};
pub use soupstat_stats::{Estimate, Interval, Jackknife, jackknife};
pub use table::{Column, Table, Values};
pub use work::Progress;
pub use world::World;

// The rest needs an operating system, which WebAssembly lacks.
cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod system;

        mod files;

        mod folder;

        mod review;

        mod replay;

        mod hardware_choice;

        mod runner;

        mod merge;

        mod update;

        mod job;

        pub use files::{GifWriter, PngFrames};
        pub use job::Job;
        pub use replay::{Frame, Replay};
        pub use review::Plotted;
        pub use system::device::{Device, devices};
        pub use update::Report;
    }
}

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "python")]
mod python;

#[cfg(feature = "web")]
mod web;

#[cfg(feature = "cli")]
pub use cli::run as run_command;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
