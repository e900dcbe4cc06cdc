//! Takes the place of `gpu/` without the feature `gpu`. There are no devices then, and the types
//! have no values, so callers compile unchanged.

use std::convert::Infallible;
use std::sync::Arc;

use soupstat_message::{Result, Stop};

use crate::plan::{Outline, Plan};
use crate::supervisor::Supervisor;

#[derive(Clone, Debug)]
pub struct Device {
    pub name: String,
    pub is_cpu: bool,
    pub is_built_in: bool,
    pub memory_bytes: u64,
    never: Infallible,
}

pub fn devices() -> Result<&'static [Device]> {
    Ok(&[])
}

#[derive(Debug)]
pub enum Gpu {}

impl Gpu {
    pub fn open(device: &Device, _threads: usize, _most_bytes: u64) -> Result<Arc<Self>> {
        match device.never {}
    }

    pub fn check(&self, _: &Plan, _runs: u64, _: &dyn Stop) -> Result<()> {
        match *self {}
    }

    pub(crate) fn runs_to_fill(&self, _: &Outline) -> u64 {
        match *self {}
    }

    pub(crate) fn host_bytes(&self, _: &Outline, _runs: u64) -> usize {
        match *self {}
    }

    pub(crate) fn simulate(&self, _: &Plan, _: &mut dyn Supervisor) -> Result<()> {
        match *self {}
    }
}
