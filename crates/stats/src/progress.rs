//! How much of an analysis is done.

/// Reports the progress of one piece of an analysis as a share of the whole.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    show: &'a (dyn Fn(f64) + Sync),
    /// The shares of the whole work that are done when this piece starts and when it ends.
    shares: (f64, f64),
}

impl<'a> Progress<'a> {
    /// `show` gets the share of the work that is done, from 0 to 1. It is called often, and on any
    /// thread.
    pub fn new(show: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { show, shares: (0.0, 1.0) }
    }

    /// Progress that nobody sees.
    pub fn hidden() -> Self {
        Self::new(&|_| ())
    }

    /// The progress of the piece of this work that lies between two shares of it.
    pub fn between(self, start: f64, end: f64) -> Self {
        Self { shares: (self.share_of_whole(start), self.share_of_whole(end)), ..self }
    }

    /// The progress of piece `index` of `count` equal pieces of this work.
    pub fn piece(self, index: usize, count: usize) -> Self {
        self.between(index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    /// Reports that a share of this piece is done.
    pub fn report(self, share: f64) {
        (self.show)(self.share_of_whole(share.min(1.0)));
    }

    fn share_of_whole(self, share: f64) -> f64 {
        self.shares.0 + share * (self.shares.1 - self.shares.0)
    }
}
