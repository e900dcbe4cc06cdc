//! What carries a job out: its threads, its memory, its engine and any GPU.

use std::sync::Arc;

use soupstat_engine::life::{Condition, Timeline};
use soupstat_engine::{Engine, Gpu, Needs, Plan, Workload};
use soupstat_message::{Message, Result};

/// The hardware that a job gets.
#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    pub(crate) engine: Engine,
    pub(crate) threads: usize,
    /// The bytes that the job may take, once its threads are started.
    pub(crate) memory: f64,
    /// The device, if it does any of the conditions.
    pub(crate) gpu: Option<Arc<Gpu>>,
    /// The first condition that the device does.
    pub(crate) first_on_gpu: Option<usize>,
    /// Where the job does not get the GPU that it asked for.
    pub(crate) notes: Vec<Message>,
}

impl Hardware {
    pub(crate) fn of_cpu(engine: Engine, threads: usize, memory: f64) -> Self {
        Self { engine, threads, memory, gpu: None, first_on_gpu: None, notes: Vec::new() }
    }

    pub(crate) fn workload_of<'a>(&'a self, plan: &'a Plan) -> Workload<'a> {
        Workload::of(plan).on(self.gpu.as_deref())
    }

    pub(crate) fn workload<'a>(
        &'a self,
        condition: &'a Condition,
        timeline: &'a Timeline,
        needs: &'a Needs,
    ) -> Result<Workload<'a>> {
        Ok(Workload::new(condition, timeline, needs, self.engine)?.on(self.gpu.as_deref()))
    }
}
