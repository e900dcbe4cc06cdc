//! Finds the hardware that a user asks for on this machine.

use std::sync::{Arc, OnceLock};

use soupstat_engine::{Device, Engine, GPU_SIDE, Gpu, Obstacle, Workload};
use soupstat_message::{Message, Result, counted, flag, grouped, message, refuse, system_error};

use crate::experiment::Experiment;
use crate::hardware::Hardware;
use crate::system::device::{load_drivers, memory_limit, no_device};
use crate::system::{machine, threads};

/// The hardware that a user asked for.
#[derive(Default)]
pub(crate) struct Choice {
    pub(crate) engine: Engine,
    pub(crate) threads: Option<usize>,
    pub(crate) device: Option<usize>,
    /// The device, once it is open. Opening it and compiling for it take about a second.
    pub(crate) opened: OnceLock<Arc<Gpu>>,
}

/// How the conditions of a job that asks for a GPU are shared between the device and the CPU.
pub(crate) struct Division {
    device: &'static Device,
    /// The device's place in the list of all devices.
    number: usize,
    conditions: u64,
    first_on_device: Option<usize>,
    on_cpu: u64,
    /// Each reason why some conditions are left to the CPU.
    obstacles: Vec<Obstacle>,
}

impl Choice {
    /// Checks the threads and the engine, and opens any device that the experiment can use.
    pub(crate) fn open(&self, experiment: &Experiment) -> Result<Hardware> {
        self.engine.check()?;
        let threads = threads::count(self.threads)?;
        let division = self.division(experiment)?;
        let used = division.as_ref().filter(|division| division.first_on_device.is_some());
        let gpu = used.map(|division| self.open_gpu(division.device, threads)).transpose()?;
        // A driver takes memory, so the free memory is read once the device is open.
        let memory = machine::available_memory(threads);
        Ok(Hardware {
            gpu,
            first_on_gpu: used.and_then(|division| division.first_on_device),
            notes: division.iter().flat_map(Division::notes).collect(),
            ..Hardware::of_cpu(self.engine, threads, memory)
        })
    }

    fn open_gpu(&self, device: &'static Device, threads: usize) -> Result<Arc<Gpu>> {
        if let Some(gpu) = self.opened.get() {
            return Ok(gpu.clone());
        }
        let gpu = Gpu::open(device, threads, memory_limit(device))?;
        Ok(self.opened.get_or_init(|| gpu).clone())
    }

    /// Gives None unless the job asks for a GPU, and loads no driver then.
    pub(crate) fn division(&self, experiment: &Experiment) -> Result<Option<Division>> {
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
            let listed = listed.collect::<Vec<_>>().join(" or ");
            refuse!(message!("there is no {}; use {}", flag("device").set_to(number), listed));
        };
        let mut division = Division {
            device,
            number,
            conditions: experiment.conditions().len() as u64,
            first_on_device: None,
            on_cpu: 0,
            obstacles: Vec::new(),
        };
        let needs = experiment.tally(0).needs();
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
}

impl Division {
    /// The sentence that names the device, if it steps any worlds.
    pub(crate) fn device_line(&self) -> Option<String> {
        self.first_on_device.map(|_| format!("Using device {}, {}.", self.number, self.device.name))
    }

    /// The notes for a user who asked for a GPU, and does not get one for all of the job.
    pub(crate) fn notes(&self) -> Vec<Message> {
        let mut notes = Vec::new();
        if self.device.is_cpu && self.first_on_device.is_some() {
            notes.push(message!(
                "the device \"{}\" is a CPU posing as a GPU; it gives the same results, but {} is faster",
                self.device.name,
                flag("engine").set_to("auto")
            ));
        }
        if self.on_cpu > 0 {
            let conditions = self.conditions;
            let what = match self.on_cpu {
                all if all == conditions => "this job runs".into(),
                1 => format!("1 of {} runs", counted(conditions, "condition")),
                some => format!("{} of {} run", grouped(some), counted(conditions, "condition")),
            };
            let settings = Message::joined(self.obstacles.iter().copied().map(setting_of), " or ");
            notes.push(message!("a GPU cannot do {}, so {} on the CPU", settings, what));
        }
        notes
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
