//! What carries a job out: its threads, its engine and any GPU.

use std::sync::Arc;

use soupstat_engine::life::{Condition, Timeline};
use soupstat_engine::{Device, Engine, GPU_SIDE, Gpu, Needs, Obstacle, Workload};
use soupstat_message::{Message, Result, counted, flag, grouped, message, refuse, system_error};

use crate::job::Job;
use crate::runner::work::Work;
use crate::system::device::{load_drivers, memory_limit, no_device};
use crate::system::threads;

#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    pub(crate) engine: Engine,
    pub(crate) threads: usize,
    /// The device, if it does any of the conditions.
    pub(crate) gpu: Option<Arc<Gpu>>,
}

impl Hardware {
    pub(crate) fn workload<'a>(
        &'a self,
        condition: &'a Condition,
        timeline: &'a Timeline,
        needs: &'a Needs,
    ) -> Result<Workload<'a>> {
        Ok(Workload::new(condition, timeline, needs, self.engine)?.on(self.gpu.as_deref()))
    }
}

/// How the conditions of a job that asks for a GPU are shared between the device and the CPU.
struct Division {
    device: &'static Device,
    first_on_device: Option<usize>,
    on_cpu: u64,
    /// Each reason why some conditions are left to the CPU.
    obstacles: Vec<Obstacle>,
}

impl Job<'_> {
    /// Gives None unless the job asks for a GPU, and loads no driver then.
    fn division(&self) -> Result<Option<Division>> {
        let engine = flag("engine").set_to("gpu");
        match (self.engine, self.device) {
            (Engine::Gpu, _) => {}
            (_, None) => return Ok(None),
            (_, Some(_)) => {
                refuse!(message!("{} chooses a GPU, so it needs {}", flag("device"), engine))
            }
        }
        let (devices, number) = (load_drivers()?, self.device.unwrap_or(0));
        if devices.is_empty() {
            return Err(system_error(message!("{}: {}", engine, no_device())));
        }
        let Some(device) = devices.get(number) else {
            let listed =
                (0..).zip(devices).map(|(number, device)| format!("{number} ({})", device.name));
            let listed = listed.into_iter().collect::<Vec<_>>().join(" or ");
            refuse!(message!("there is no {}; use {}", flag("device").set_to(number), listed));
        };
        let mut division =
            Division { device, first_on_device: None, on_cpu: 0, obstacles: Vec::new() };
        let (experiment, needs) = (&self.experiment, self.experiment.tally(0).needs());
        for (number, condition) in experiment.conditions().enumerate() {
            let workload = Workload::new(&condition, &experiment.timeline, &needs, self.engine)?;
            let Some(obstacle) = workload.gpu_obstacle() else {
                division.first_on_device.get_or_insert(number);
                continue;
            };
            division.on_cpu += 1;
            if !division.obstacles.contains(&obstacle) {
                division.obstacles.push(obstacle);
            }
        }
        Ok(Some(division))
    }

    /// Checks the threads and the engine, and opens any device.
    pub(crate) fn hardware(&self) -> Result<Hardware> {
        self.engine.check()?;
        let threads = threads::count(self.threads)?;
        let gpu = match (self.division()?, self.gpu.get()) {
            (Some(Division { first_on_device: None, .. }) | None, _) => None,
            (Some(_), Some(gpu)) => Some(gpu.clone()),
            (Some(Division { device, .. }), None) => {
                let gpu = Gpu::open(device, threads, memory_limit(device))?;
                Some(self.gpu.get_or_init(|| gpu).clone())
            }
        };
        Ok(Hardware { engine: self.engine, threads, gpu })
    }

    /// Fails if the device disagrees with the CPU about a few runs. A stop is left for the job to
    /// notice.
    pub(crate) fn check_gpu(&self, work: &Work) -> Result<()> {
        let Some(condition) = self.division()?.and_then(|division| division.first_on_device) else {
            return Ok(());
        };
        let Some(gpu) = &work.hardware.gpu else { return Ok(()) };
        match gpu.check(&work.plan(condition, true)?, work.experiment.runs, &self.stop) {
            Err(error) if error.is_stop() => Ok(()),
            checked => checked,
        }
    }

    /// The sentence that names the device, if the job steps any worlds on one.
    #[cfg(feature = "cli")]
    pub(crate) fn device_line(&self) -> Result<Option<String>> {
        let used = self.division()?.filter(|division| division.first_on_device.is_some());
        let number = self.device.unwrap_or(0);
        Ok(used.map(|Division { device, .. }| format!("Using device {number}, {}.", device.name)))
    }

    /// The notes for a user who asked for a GPU, and does not get one for all of the job.
    pub(crate) fn gpu_notes(&self) -> Result<Vec<Message>> {
        let Some(division) = self.division()? else { return Ok(Vec::new()) };
        let mut notes = Vec::new();
        if division.device.is_cpu && division.first_on_device.is_some() {
            notes.push(message!(
                "the device \"{}\" is a CPU posing as a GPU; it gives the same results, but {} is faster",
                division.device.name,
                flag("engine").set_to("auto")
            ));
        }
        if division.on_cpu > 0 {
            let conditions = self.experiment.conditions().len() as u64;
            let what = match division.on_cpu {
                all if all == conditions => "this job runs".into(),
                1 => format!("1 of {} runs", counted(conditions, "condition")),
                some => format!("{} of {} run", grouped(some), counted(conditions, "condition")),
            };
            let settings = Message::joined(division.obstacles.into_iter().map(setting_of), " or ");
            notes.push(message!("a GPU cannot do {}, so {} on the CPU", settings, what));
        }
        Ok(notes)
    }
}

/// Names the setting that keeps a condition from the device.
fn setting_of(obstacle: Obstacle) -> Message {
    match obstacle {
        Obstacle::Plane => message!("{}", flag("boundary").set_to("plane")),
        Obstacle::Size => message!("a {} beyond {}x{}", flag("size"), GPU_SIDE, GPU_SIDE),
        Obstacle::Avalanches => message!("{}", flag("avalanches")),
        Obstacle::Count(quantity) => message!("{}", flag("measure").set_to(quantity.name())),
        Obstacle::Worlds => {
            message!("measures of the last world with {}", flag("generations").set_to(1))
        }
    }
}
