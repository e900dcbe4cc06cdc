//! A run's sums of squares over time, from which a variance follows.

use crate::quantity::Quantity;

/// The sum of each quantity's squares, over the generations of its plain sum. Few plans ask for
/// them, so they lie behind a pointer, and the other plans' runs stay small.
///
/// A count is below 2³² and a run has at most 10⁸ generations, so a sum is below 2⁹¹.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Squares(pub(crate) Option<Box<[u128; Quantity::COUNT]>>);

impl Squares {
    pub(crate) fn new(are_needed: bool) -> Self {
        Self(are_needed.then(Box::default))
    }

    /// A quantity's sum, or 0 if the plan asks for none.
    pub(crate) fn of(&self, quantity: Quantity) -> u128 {
        self.0.as_ref().map_or(0, |sums| sums[quantity as usize])
    }

    /// A quantity's sum to add to, or None if the plan asks for none.
    #[inline]
    pub(crate) fn of_mut(&mut self, quantity: Quantity) -> Option<&mut u128> {
        self.0.as_mut().map(|sums| &mut sums[quantity as usize])
    }
}

#[inline]
pub(crate) fn square(count: u32) -> u128 {
    u128::from(u64::from(count).pow(2))
}
