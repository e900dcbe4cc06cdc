//! Tells the page how far a long call has come. The page takes a silent worker for dead.

use std::time::Duration;

use js_sys::Function;
use wasm_bindgen::JsValue;
use web_time::Instant;

const PAUSE: Duration = Duration::from_millis(100);
/// The clock is JavaScript's, and too slow to be read after every generation of a small world.
const CALLS_BETWEEN_READINGS: u64 = 32;

pub(super) struct Pulse<'a> {
    on_share: &'a Function,
    all_steps: f64,
    steps: f64,
    calls: u64,
    due: Instant,
}

impl<'a> Pulse<'a> {
    /// `on_share` is told what share of `all_steps` is done, from 0 to 1.
    pub(super) fn new(on_share: &'a Function, all_steps: f64) -> Self {
        Self { on_share, all_steps, steps: 0.0, calls: 0, due: Instant::now() + PAUSE }
    }

    pub(super) fn add(&mut self, steps: u32) {
        self.steps += f64::from(steps);
        self.calls += 1;
        if self.calls.is_multiple_of(CALLS_BETWEEN_READINGS) && Instant::now() >= self.due {
            self.due = Instant::now() + PAUSE;
            let share = (self.steps / self.all_steps).min(1.0);
            // Progress that cannot be shown is no reason to give the runs up.
            let _ = self.on_share.call1(&JsValue::NULL, &share.into());
        }
    }
}
