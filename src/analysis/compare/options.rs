//! The options of a comparison, and how each is read from text.

use soupstat_message::{Result, refuse};
use soupstat_stats::Interval;

use crate::experiment::{NumberList, numbers, switch};

#[derive(Clone, Debug, Default)]
pub(super) struct CompareOptions {
    pub(super) y: Option<String>,
    pub(super) generations: Option<NumberList>,
    pub(super) baseline: usize,
    pub(super) conditions: Option<NumberList>,
    pub(super) confidence: Option<f64>,
    pub(super) interval: Option<Interval>,
    pub(super) is_simultaneous: bool,
    pub(super) is_unpaired: bool,
}

impl CompareOptions {
    pub(super) fn set(&mut self, option: &str, value: &str) -> Result<()> {
        let most = u32::MAX.into();
        match option {
            "y" => self.y = Some(value.trim().into()),
            "generation" => self.generations = Some(NumberList::parse(value, most)?),
            "baseline" => self.baseline = numbers::whole(value, 0..=most)? as usize,
            "condition" => self.conditions = Some(NumberList::parse(value, most)?),
            "confidence" => self.confidence = Some(numbers::confidence(value)?),
            "interval" => self.interval = Some(value.parse()?),
            "simultaneous" => self.is_simultaneous = switch(value)?,
            "unpaired" => self.is_unpaired = switch(value)?,
            _ => refuse!(
                "a comparison has no such option; it has y, generation, baseline, condition, confidence, interval, simultaneous and unpaired"
            ),
        }
        Ok(())
    }
}
