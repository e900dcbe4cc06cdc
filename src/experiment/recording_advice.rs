//! Advice for jobs that are costly because they record very many generations.

use soupstat_engine::life::{Every, Timeline};
use soupstat_message::{Message, flag, grouped, message};

use super::definition::Experiment;

/// From so many recorded generations on, their rows and sums weigh on a job's disk and memory.
const MANY_RECORDED: usize = 100_000;

/// The remedy in a refusal for lack of disk or memory.
pub(crate) fn fewer_recorded() -> Message {
    message!("{} to record fewer generations", flag("every").set_to("log"))
}

impl Experiment {
    /// The note that goes with an estimate, if very many generations are recorded.
    pub(crate) fn note_on_recording(&self) -> Option<Message> {
        (self.timeline.len() >= MANY_RECORDED).then(|| {
            message!(
                "recording {} generations takes disk, memory and time; {} records {} of them, and gives the same final values and lifespans",
                grouped(self.timeline.len() as u64),
                flag("every").set_to("log"),
                Timeline::new(self.timeline.last, Every::Log(10)).len()
            )
        })
    }
}
