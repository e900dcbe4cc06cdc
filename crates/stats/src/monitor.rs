//! How long work reports its progress, and learns that it should stop.

use soupstat_message::{Never, Result, Stop};

/// The callbacks and the threads of a piece of work. None of them changes a result.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    pub threads: usize,
    pub stop: &'a dyn Stop,
    progress: &'a dyn Fn(f64),
    /// The shares of the whole work that are done when this piece starts and when it ends.
    shares: (f64, f64),
}

impl<'a> Monitor<'a> {
    /// `progress` gets the share of the work that is done, from 0 to 1. It is called often, and
    /// only on the thread that does the calling.
    pub fn new(threads: usize, stop: &'a dyn Stop, progress: &'a dyn Fn(f64)) -> Self {
        Self { threads, stop, progress, shares: (0.0, 1.0) }
    }

    /// A monitor that shows nothing and never stops the work.
    pub fn silent(threads: usize) -> Self {
        Self::new(threads, &Never, &|_| ())
    }

    /// The monitor for the piece of this work that lies between two shares of it.
    pub fn between(self, start: f64, end: f64) -> Self {
        Self { shares: (self.share_of_whole(start), self.share_of_whole(end)), ..self }
    }

    /// The monitor for piece `index` of `count` equal pieces of this work.
    pub fn piece(self, index: usize, count: usize) -> Self {
        self.between(index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    /// Reports that a share of this piece is done. Fails if the work should stop.
    pub fn reach(self, share: f64) -> Result<()> {
        (self.progress)(self.share_of_whole(share.min(1.0)));
        self.stop.check()
    }

    fn share_of_whole(self, share: f64) -> f64 {
        self.shares.0 + share * (self.shares.1 - self.shares.0)
    }
}
