//! A binary counter for each bit position of a vector, so one for each world.
//!
//! Digit d of all counters is one vector. A full adder takes two vectors into a digit and gives one
//! carry, so n vectors cost about n adders if the carries are taken in pairs too. The low digits
//! do that for sixteen vectors in registers. In the high digits, a carry waits for a second one.

use crate::kernel::add;
use crate::vector::Vector;

pub(super) const DIGITS: usize = u16::BITS as usize;
const LOW_DIGITS: usize = 4;

/// Whether a counter is large enough for a world of this size. The width is rounded up, since the
/// rest of a row takes up a carry just as sixteen cells do.
pub(super) fn can_count(width: u32, height: u32) -> bool {
    u64::from(width.next_multiple_of(1 << LOW_DIGITS)) * u64::from(height) < 1 << DIGITS
}

pub(super) struct SliceCounter<V> {
    low: [V; LOW_DIGITS],
    high: [V; DIGITS - LOW_DIGITS],
    waiting: [V; DIGITS - LOW_DIGITS],
    /// The number of carries out of the low digits so far. A carry waits at high digit d if bit d
    /// of this number is set.
    carries: usize,
}

impl<V: Vector> SliceCounter<V> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zeros = [V::splat(0); DIGITS - LOW_DIGITS];
        Self { low: [V::splat(0); LOW_DIGITS], high: zeros, waiting: zeros, carries: 0 }
    }

    #[inline(always)]
    pub(super) fn add_all(&mut self, cells: &[V]) {
        let mut low = self.low;
        let (sixteens, rest) = cells.as_chunks::<16>();
        for sixteen in sixteens {
            let fours = sixteen.as_chunks().0;
            let (a, b) = (add_four(&mut low, fours[0]), add_four(&mut low, fours[1]));
            let first = add_two(&mut low[2], a, b);
            let (c, d) = (add_four(&mut low, fours[2]), add_four(&mut low, fours[3]));
            let second = add_two(&mut low[2], c, d);
            self.carry(add_two(&mut low[3], first, second));
        }
        if !rest.is_empty() {
            // Fewer than sixteen cells can make the low digits overflow only once.
            let mut overflow = V::splat(0);
            let (fours, singles) = rest.as_chunks();
            for &four in fours {
                let carry = add_four(&mut low, four);
                overflow = overflow | add_one(&mut low[2..], carry);
            }
            for &cell in singles {
                overflow = overflow | add_one(&mut low, cell);
            }
            self.carry(overflow);
        }
        self.low = low;
    }

    #[inline(always)]
    fn carry(&mut self, mut carry: V) {
        let free = self.carries.trailing_ones() as usize;
        for (digit, &waiting) in self.high.iter_mut().zip(&self.waiting).take(free) {
            carry = add_two(digit, waiting, carry);
        }
        self.waiting[free] = carry;
        self.carries += 1;
    }

    /// Writes the binary digits of the counts, the lowest first.
    #[inline(always)]
    pub(super) fn write(&self, digits: &mut [V; DIGITS]) {
        let (low, high) = digits.split_at_mut(LOW_DIGITS);
        low.copy_from_slice(&self.low);
        high.copy_from_slice(&self.high);
        let mut carry = V::splat(0);
        for (d, digit) in high.iter_mut().enumerate() {
            let waiting = if self.carries >> d & 1 == 1 { self.waiting[d] } else { V::splat(0) };
            carry = add_two(digit, waiting, carry);
        }
    }
}

/// Adds one vector to the digits, and gives the carry out of the last digit.
#[inline(always)]
fn add_one<V: Vector>(digits: &mut [V], mut carry: V) -> V {
    for digit in digits {
        (*digit, carry) = (*digit ^ carry, *digit & carry);
    }
    carry
}

/// Adds two vectors to one digit, and gives the carry.
#[inline(always)]
fn add_two<V: Vector>(digit: &mut V, a: V, b: V) -> V {
    let sum = add(a, b, *digit);
    *digit = sum.ones;
    sum.twos
}

/// Adds four vectors to the two lowest digits, and gives the carry out of the second.
#[inline(always)]
fn add_four<V: Vector>([ones, twos, ..]: &mut [V; LOW_DIGITS], [a, b, c, d]: [V; 4]) -> V {
    let (first, second) = (add_two(ones, a, b), add_two(ones, c, d));
    add_two(twos, first, second)
}
