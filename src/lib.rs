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
//! - A [`Replay`] recreates any worlds of any runs, for a measure of your own or to save as files.
//! - [`jackknife`] gives an error bar to a statistic of your own.
//! - A [`Simulation`] follows one run. A [`World`] is one of its generations, and a [`Pattern`] is
//!   a start to put in a world. [`GifWriter`] and [`PngFrames`] draw worlds.
//!
//! The library returns an [`Error`] for all that goes wrong, and never prints or exits.
//!
//! All that these pages show keeps working in later versions. Some types also have hidden methods,
//! which serve soupstat's own crates and may change.

#![warn(missing_docs)]
// A few private items serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only those above it.
mod limits;

mod system;

mod checksum;

mod table;

mod world;

mod stack;

mod pattern;

mod files;

mod rows;

mod measure;

mod experiment;

mod results;

mod folder;

mod run;

mod analysis;

mod frames;

mod plot;

mod review;

mod shell;
mod simulation;

mod replay;

mod hardware;

mod budget;

mod runner;

mod merge;

mod update;

mod forecast;

mod job;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "python")]
mod python;

pub use analysis::{Compare, Comparison};
/// Runs the command, for `main.rs`. It is not part of the stable API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command;
pub use experiment::{Experiment, ExperimentBuilder, Shard, Worlds};
pub use forecast::Forecast;
pub use frames::{GifWriter, PngFrames};
pub use job::Job;
pub use measure::{GenerationSummary, Measure, ObjectSummary, Summary};
pub use pattern::Pattern;
pub use plot::{Chart, Plot};
pub use replay::{Frame, Replay};
pub use results::{FinalPopulation, Results};
pub use review::Plotted;
pub use runner::progress::Progress;
pub use simulation::Simulation;
pub use soupstat_engine::Engine;
pub use soupstat_engine::life::{Boundary, Condition, Rect, Rule, Size, Symmetry};
pub use soupstat_message::{Error, ErrorKind, Result};
pub use soupstat_stats::{Estimate, Interval, Jackknife, jackknife};
pub use system::device::{Device, devices};
pub use table::{Column, Table, Values};
pub use update::Report;
pub use world::World;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
