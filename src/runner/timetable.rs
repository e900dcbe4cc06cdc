//! Tells a worker when to send its finished runs, to save its long ones, and to start no more.

use std::time::{Duration, Instant};

/// A unit starts no more runs once it has taken this multiple of its planned time.
const OVERTIME: f64 = 2.5;
const MAX_SENDING_INTERVAL: Duration = Duration::from_secs(1);
const MIN_SAVING_INTERVAL: Duration = Duration::from_millis(50);
/// A stop does not save a run that is younger than this, unless the checkpoint interval is shorter.
const YOUNG_RUN: Duration = Duration::from_secs(1);
/// The work between two saves takes at least this many times as long as a save.
pub(crate) const WORK_PER_SAVE: u32 = 25;

/// The times of one unit, which all count from its start.
pub(super) struct Timetable {
    clock: Clock,
    /// The time after which no more runs are started.
    start_until: Duration,
    saving_interval: Duration,
    send_at: Duration,
    save_at: Duration,
    /// When the engine was told to save, while it is doing so.
    saving_since: Option<Duration>,
}

impl Timetable {
    /// A timetable for a unit that is meant to take `seconds`. Without a `saving_interval`, no run
    /// is ever due to be saved.
    pub(super) fn new(seconds: f64, saving_interval: Option<Duration>) -> Self {
        let saving_interval = saving_interval.unwrap_or(Duration::MAX).max(MIN_SAVING_INTERVAL);
        Self {
            clock: Clock {
                start: Instant::now(),
                elapsed: Duration::ZERO,
                stride: 1,
                countdown: 1,
            },
            start_until: Duration::from_secs_f64(OVERTIME * seconds),
            saving_interval,
            send_at: saving_interval.min(MAX_SENDING_INTERVAL),
            save_at: saving_interval,
            saving_since: None,
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.clock.start.elapsed()
    }

    /// Updates the time that the questions below are answered for.
    pub(super) fn tick(&mut self) {
        self.clock.tick();
    }

    pub(super) fn may_start_a_run(&self) -> bool {
        self.clock.elapsed < self.start_until
    }

    pub(super) fn is_time_to_send(&self) -> bool {
        self.clock.elapsed >= self.send_at
    }

    pub(super) fn is_time_to_save(&self) -> bool {
        self.clock.elapsed >= self.save_at
    }

    /// Whether the unit, and so each of its runs, is too young to be worth saving at a stop.
    pub(super) fn is_young(&self) -> bool {
        self.elapsed() < self.saving_interval.min(YOUNG_RUN)
    }

    pub(super) fn note_sending(&mut self) {
        self.send_at = self.clock.elapsed + self.saving_interval.min(MAX_SENDING_INTERVAL);
    }

    pub(super) fn begin_saving(&mut self) {
        self.saving_since = Some(self.elapsed());
    }

    /// Plans the next save, if one has just been made. Returns whether one has.
    pub(super) fn end_saving(&mut self) -> bool {
        let Some(since) = self.saving_since.take() else { return false };
        let now = self.elapsed();
        self.save_at = now + self.saving_interval.max((now - since) * WORK_PER_SAVE);
        true
    }
}

/// Tells the time since `start`. Reading the system's clock is slow, so while ticks come quickly,
/// it is read on only one tick in `stride`.
struct Clock {
    start: Instant,
    elapsed: Duration,
    stride: u32,
    countdown: u32,
}

impl Clock {
    fn tick(&mut self) {
        if self.countdown == 0 {
            let before = std::mem::replace(&mut self.elapsed, self.start.elapsed());
            let is_quick = self.elapsed - before < Duration::from_millis(1);
            self.stride = if is_quick { (2 * self.stride).min(32) } else { 1 };
            self.countdown = self.stride;
        }
        self.countdown -= 1;
    }
}
