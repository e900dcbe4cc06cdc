//! The product as its users meet it: the command, its files, and the public library.

mod avalanches;
mod census;
mod chances;
mod charts;
mod common;
mod compare;
mod copies;
mod default_interval;
mod descriptions;
mod experiments;
mod export;
mod folders;
mod formats;
mod forms;
mod gpu;
mod growth;
#[cfg(unix)]
mod growth_sequences;
mod input;
#[cfg(unix)]
mod interruptions;
mod library;
mod lifespans;
#[cfg(target_os = "linux")]
mod long_jobs;
mod lost_work;
mod measures;
mod patterns;
#[cfg(unix)]
mod processes;
mod remade_tables;
mod report;
mod rules;
mod search;
mod shards;
mod show;
mod starts;
#[cfg(unix)]
mod submit;
mod surroundings;
mod validation;
mod variance;
mod vectors;
