//! How a growth finds the saved runs of the unfinished experiment that it grows from.

/// The smaller experiment, as far as its runs outside the tables are concerned.
#[derive(Clone, Debug)]
pub(crate) struct Inheritance {
    /// The identity of its [`Goal`](super::Goal).
    pub(crate) identity: u32,
    /// The new number of each of its conditions.
    pub(crate) numbers: Vec<Option<usize>>,
}

impl Inheritance {
    pub(super) fn new_number(&self, condition: usize) -> Option<usize> {
        *self.numbers.get(condition)?
    }
}
