//! Takes one batch of runs from their starts to their ends, on the device.

use std::sync::Arc;

use soupstat_message::{Error, system_error};
use soupstat_opencl::{Buffer, Context, Device, Queue};

use super::gaps;
use super::kernels::{Failure, Kernels};
use super::shared::{Course, NONE, Outcome, SLOTS, Settings};
use super::sizes::Sizes;
use crate::life::{Decision, Odds, Purpose, Rect, Start, density_digits, words_per_row};
use crate::plan::Plan;
use crate::supervisor::{Supervisor, poll_without_saving};

/// One thread's queue and buffers.
pub(super) struct Memory {
    pub(super) queue: Queue,
    pub(super) buffers: Buffers,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) settings: Buffer<Settings>,
    /// The generations that are recorded.
    recorded: Buffer<u32>,
    digits: Buffer<u64>,
    gap_limits: Buffer<u64>,
    /// The runs' numbers in the experiment. The kernels know a run by its place in this list.
    numbers: Buffer<u64>,
    /// The runs that take part in this round, and those for the next. The two lists swap places.
    live: [Buffer<u32>; 2],
    /// How many runs were ever put on those lists.
    listed: Buffer<u32>,
    courses: Buffer<Course>,
    pub(super) outcomes: Buffer<Outcome>,
    /// The starts as plain rows, and later the wanted worlds.
    pub(super) rows: Buffer<u64>,
    pub(super) worlds: Buffer<u32>,
    flips: Buffer<u32>,
    history: Buffer<u64>,
    marks: Buffer<u64>,
    pub(super) series: Buffer<u32>,
    pub(super) totals: Buffer<u64>,
    pub(super) origins: Buffer<u32>,
    pub(super) counts: Buffer<u32>,
}

impl Memory {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self, Failure> {
        Ok(Self { queue: Queue::new(context)?, buffers: Buffers::default() })
    }
}

pub(super) struct Batch<'a> {
    pub(super) plan: &'a Plan,
    pub(super) kernels: &'a Kernels,
    pub(super) numbers: &'a [u64],
    pub(super) sizes: Sizes,
    pub(super) queue: &'a Queue,
    pub(super) buffers: &'a mut Buffers,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        device: &Device,
        kernels: &'a Kernels,
        numbers: &'a [u64],
        Memory { queue, buffers }: &'a mut Memory,
    ) -> Self {
        Self { plan, kernels, numbers, sizes: Sizes::new(&plan.outline(), device), queue, buffers }
    }

    /// Leaves each run's outcome, series and wanted world on the device.
    pub(super) fn simulate(&mut self, supervisor: &mut dyn Supervisor) -> Result<(), Failure> {
        self.reserve()?;
        self.write_inputs()?;
        let (kernels, queue, runs) = (self.kernels, self.queue, self.numbers.len());
        let Buffers { settings, numbers, rows, worlds, courses, outcomes, .. } = &*self.buffers;
        let Buffers { digits, flips, live, history, recorded, series, .. } = &*self.buffers;
        if let Start::Soup = self.plan.setup.start {
            let arguments = [settings.into(), numbers.into(), digits.into(), rows.into()];
            kernels.draw_soups.run(queue, runs, &arguments, supervisor.stop())?;
        }
        let words = runs * self.plan.setup.condition.size.height as usize * self.sizes.layout.words;
        let arguments = [settings.into(), rows.into(), worlds.into(), flips.into()];
        kernels.place_starts.run(queue, words, &arguments, supervisor.stop())?;
        let arguments = [settings.into(), (&live[0]).into(), courses.into(), outcomes.into()];
        kernels.begin_courses.run(queue, runs, &arguments, supervisor.stop())?;

        self.step_all(supervisor)?;

        let arguments = [
            settings.into(),
            courses.into(),
            outcomes.into(),
            history.into(),
            recorded.into(),
            series.into(),
        ];
        kernels.fill_series.run(queue, runs * self.sizes.columns, &arguments, supervisor.stop())
    }

    /// Does rounds until no run needs another.
    fn step_all(&self, supervisor: &mut dyn Supervisor) -> Result<(), Failure> {
        let (kernels, queue, sizes) = (self.kernels, self.queue, &self.sizes);
        let Buffers { settings, numbers, courses, outcomes, worlds, flips, .. } = &*self.buffers;
        let Buffers { gap_limits, listed, history, marks, recorded, series, .. } = &*self.buffers;
        let [mut live, mut still_live] = self.buffers.live.each_ref();
        let (mut runs, mut listed_before) = (self.numbers.len(), 0u32);
        while runs > 0 {
            let of_runs = [settings.into(), numbers.into(), live.into(), courses.into()];
            if sizes.flips > 0 {
                let arguments = [&of_runs[..], &[gap_limits.into(), flips.into()]].concat();
                kernels.draw_flips.run(queue, runs * sizes.round, &arguments, supervisor.stop())?;
            }
            let arguments = [&of_runs[..], &[worlds.into(), flips.into(), history.into()]].concat();
            kernels.step_round.run(
                queue,
                runs * sizes.layout.bands,
                &arguments,
                supervisor.stop(),
            )?;
            let arguments = [
                settings.into(),
                live.into(),
                still_live.into(),
                listed.into(),
                (listed_before as usize).into(),
                courses.into(),
                outcomes.into(),
                worlds.into(),
                history.into(),
                marks.into(),
                recorded.into(),
                series.into(),
            ];
            kernels.end_round.run(queue, runs, &arguments, supervisor.stop())?;
            poll_without_saving(supervisor, (runs * sizes.round) as u32)?;

            let listed_now = queue.read(listed, 0, 1)?[0];
            let still = listed_now.wrapping_sub(listed_before) as usize;
            if still > runs {
                return Err(Failure::Disagrees("how many runs there are".into()));
            }
            (runs, listed_before, live, still_live) = (still, listed_now, still_live, live);
        }
        Ok(())
    }

    fn reserve(&mut self) -> Result<(), Failure> {
        let (queue, buffers, sizes, runs) =
            (self.queue, &mut *self.buffers, &self.sizes, self.numbers.len());
        for list in &mut buffers.live {
            queue.reserve(list, runs)?;
        }
        queue.reserve(&mut buffers.courses, runs)?;
        queue.reserve(&mut buffers.outcomes, runs)?;
        queue.reserve(&mut buffers.rows, runs * sizes.plain_words)?;
        queue.reserve(&mut buffers.worlds, runs * SLOTS * sizes.layout.world_words())?;
        queue.reserve(&mut buffers.flips, runs * sizes.flips)?;
        queue.reserve(&mut buffers.history, runs * sizes.history)?;
        queue.reserve(&mut buffers.marks, runs * sizes.marks)?;
        Ok(queue.reserve(&mut buffers.series, runs * sizes.columns)?)
    }

    fn write_inputs(&mut self) -> Result<(), Failure> {
        let Plan { setup, timeline, .. } = self.plan;
        let (queue, condition) = (self.queue, &setup.condition);
        let digits = density_digits(condition.density);
        let gap_limits = match condition.noise {
            0.0 => Vec::new(),
            noise => gaps::limits(noise, condition.size.cells()).ok_or_else(|| {
                system_error(format!("a GPU cannot draw a noise of {noise} exactly"))
            })?,
        };
        let mut settings = self.settings();
        (settings.digit_count, settings.gap_limit_count) =
            (digits.len() as u32, gap_limits.len() as u32);

        let (place, rows) = self.starts()?;
        (settings.start_x, settings.start_y) = (place.x as u32, place.y as u32);
        (settings.start_width, settings.start_height) = (place.width, place.height);

        let buffers = &mut *self.buffers;
        queue.write(&mut buffers.settings, &[settings])?;
        queue.write(&mut buffers.recorded, &timeline.recorded().collect::<Vec<_>>())?;
        queue.write(&mut buffers.digits, &digits)?;
        queue.write(&mut buffers.gap_limits, &gap_limits)?;
        queue.write(&mut buffers.numbers, self.numbers)?;
        queue.write(&mut buffers.listed, &[0])?;
        Ok(queue.write(&mut buffers.rows, &rows)?)
    }

    /// The box that the starts fill, and their plain rows unless the device draws them.
    fn starts(&self) -> Result<(Rect, Vec<u64>), Error> {
        let setup = &self.plan.setup;
        let (size, rows) = match &setup.start {
            Start::Soup => (setup.condition.soup_size(), Vec::new()),
            Start::Stack(stack) => {
                let mut rows = Vec::new();
                for &number in self.numbers {
                    rows.extend(stack.world(number)?);
                }
                (stack.size(), rows)
            }
            Start::Pattern(cells) => {
                let size = setup.condition.size;
                let words = words_per_row(size);
                let word =
                    |index| cells.word((64 * (index % words) as i64, (index / words) as i64));
                return Ok((size.rect(), (0..self.sizes.plain_words).map(word).collect()));
            }
        };
        Ok((Rect { x: setup.place.x, y: setup.place.y, ..size.rect() }, rows))
    }

    /// All settings but those that describe the lists and the starts.
    fn settings(&self) -> Settings {
        let (Plan { setup, timeline, needs, .. }, sizes) = (self.plan, &self.sizes);
        let (condition, odds) = (&setup.condition, Odds::new(&setup.condition));
        let key = |purpose| {
            let key = setup.key(purpose);
            std::array::from_fn(|word| (key[word / 2] >> (32 * (word % 2))) as u32)
        };
        let bound = |decision| odds.bound(decision).unwrap_or(0);
        let moves = match setup.start {
            Start::Soup => condition.symmetry.moves().iter().map(|moved| 1 << moved).sum(),
            Start::Pattern(_) | Start::Stack(_) => 1,
        };
        let has_one_start = matches!(setup.start, Start::Pattern(_));
        let past_the_end = if sizes.marks > 0 { 1 << sizes.mark_shift } else { 0 };
        let mut settings = Settings {
            soup_key: key(Purpose::Soup),
            synchrony_key: key(Purpose::Synchrony),
            noise_key: key(Purpose::Noise),
            chance_key: key(Purpose::Chances),
            synchrony_bound: bound(Decision::Synchrony),
            birth_bound: bound(Decision::Birth),
            survival_bound: bound(Decision::Survival),
            last: timeline.last,
            recorded_count: timeline.len() as u32,
            history_length: sizes.history as u32,
            mark_shift: sizes.mark_shift,
            mark_count: sizes.marks as u32,
            search_end: timeline.last + 1 + past_the_end,
            start_count: if has_one_start { 1 } else { self.numbers.len() as u32 },
            moves,
            is_full: (condition.density == 1.0).into(),
            wanted_generation: needs.worlds.first().copied().unwrap_or(NONE),
            series_count: needs.series.len() as u32,
            sum_from: [NONE; 2],
            ..Settings::default()
        };
        for (place, &quantity) in needs.series.iter().enumerate() {
            settings.series_of[place] = quantity as u32;
        }
        for &(quantity, first) in &needs.sums {
            settings.sum_from[quantity as usize] = first;
        }
        settings
    }
}
