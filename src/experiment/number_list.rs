//! Lists of runs, generations or conditions, such as `0:99,200:900:100,1000:8000:x2`.

use soupstat_message::{Result, excerpt, refuse};

use super::multiplying;
use super::numbers::whole;

/// Each item's first and last number, and its step.
#[derive(Clone, Debug, Default)]
pub(crate) struct NumberList(pub(crate) Vec<(u64, u64, u64)>);

impl NumberList {
    pub(crate) fn parse(text: &str, most: u64) -> Result<Self> {
        let item = |item: &str| {
            let parts = item.split(':').map(|part| whole(part, 0..=most));
            let (first, last, step) = match parts.collect::<Result<Vec<_>>>()?[..] {
                [only] => (only, only, 1),
                [first, last] => (first, last, 1),
                [first, last, step] => (first, last, step),
                _ => refuse!("\"{}\" is not a range; write it like 0:5 or 0:100:10", excerpt(item)),
            };
            if first > last || step == 0 {
                refuse!(
                    "the range {} is empty; put the smaller end first, and give a step above 0",
                    excerpt(item)
                );
            }
            Ok((first, last, step))
        };
        let mut items = Vec::new();
        for text in text.split(',') {
            if multiplying::is_range(text) {
                for value in multiplying::expand_whole(text)? {
                    items.push(item(&value)?);
                }
            } else {
                items.push(item(text)?);
            }
        }
        Ok(Self(items))
    }

    pub(crate) fn each(self) -> impl Iterator<Item = u64> {
        self.0.into_iter().flat_map(|(first, last, step)| (first..=last).step_by(step as usize))
    }
}
