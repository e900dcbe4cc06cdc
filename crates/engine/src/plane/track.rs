//! A track is a box that moves at a steady speed. Two tracks tell when their contents can first
//! affect each other.

use crate::life::{Point, Rect};

/// The greatest distance at which two cells share a neighbour. Cells that are further apart go on
/// as if each were alone.
pub(super) const REACH: i64 = 2;

/// A track's bounds along one axis. In generation t, all cells lie between `(low + speed * t) /
/// scale` and `(high + speed * t) / scale`.
#[derive(Clone, Copy, Debug)]
struct AxisBounds {
    low: i64,
    high: i64,
    speed: i64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    axes: [AxisBounds; 2],
    /// The period, by which the bounds and speeds are multiplied to make them whole numbers.
    scale: i64,
}

impl Track {
    /// Makes the track of a pattern that moves by `shift` in each period. `phases` are its boxes
    /// for one period, from generation `first` on.
    pub(super) fn around(phases: &[Rect], shift: Point, first: u32) -> Self {
        let scale = phases.len() as i64;
        let empty = |speed| AxisBounds { low: i64::MAX, high: i64::MIN, speed };
        let mut axes = [empty(shift.0), empty(shift.1)];
        for (generation, phase) in (i64::from(first)..).zip(phases) {
            for (axis, cells) in axes.iter_mut().zip([phase.columns(), phase.rows()]) {
                let travelled = axis.speed * generation;
                axis.low = axis.low.min(cells.start * scale - travelled);
                axis.high = axis.high.max((cells.end - 1) * scale - travelled);
            }
        }
        Self { axes, scale }
    }

    pub(super) fn at_rest(rect: Rect) -> Self {
        Self::around(&[rect], (0, 0), 0)
    }

    /// A box that holds the cells of all generations from `first` to `last`.
    pub(super) fn swept(&self, first: u32, last: u32) -> Rect {
        let along = |axis: &AxisBounds| {
            let early = axis.speed * i64::from(first);
            let late = axis.speed * i64::from(last);
            let low = (axis.low + early.min(late)).div_euclid(self.scale);
            let high = (axis.high + early.max(late)).div_euclid(self.scale);
            (low, (high - low + 1) as u32)
        };
        let (x, width) = along(&self.axes[0]);
        let (y, height) = along(&self.axes[1]);
        Rect::new(x, y, width, height)
    }

    /// Gives the first generation, from `first` on, in which the two boxes are within [`REACH`], or
    /// None if they never are.
    pub(super) fn meeting(&self, other: &Self, first: u32) -> Option<i64> {
        let mut earliest = i64::from(first);
        let mut latest = i64::MAX;
        for (a, b) in [(self, other), (other, self)] {
            for (ahead, behind) in a.axes.iter().zip(&b.axes) {
                // On this side, the boxes are near while `gap + widening * t` is not positive.
                let gap = ahead.low * b.scale - behind.high * a.scale - REACH * a.scale * b.scale;
                let widening = ahead.speed * b.scale - behind.speed * a.scale;
                if widening > 0 {
                    latest = latest.min((-gap).div_euclid(widening));
                } else if widening < 0 {
                    earliest = earliest.max(-(-gap).div_euclid(-widening));
                } else if gap > 0 {
                    return None;
                }
            }
        }
        (earliest <= latest).then_some(earliest)
    }
}

/// A box with a margin on all sides.
pub(super) fn widened(rect: Rect, margin: u32) -> Rect {
    let (x, y) = (rect.x - i64::from(margin), rect.y - i64::from(margin));
    Rect::new(x, y, rect.width + 2 * margin, rect.height + 2 * margin)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::mix;

    #[test]
    fn boxes_meet_when_stepping_them_says_so() {
        let mut meetings = 0;
        for index in 0..5000 {
            let draw = |salt: u64, below: u64| (mix(salt, index) % below) as i64;
            let [a, b] = [0, 10].map(|salt| {
                let rect = Rect::new(draw(salt, 40), draw(salt + 1, 40), 3, 5);
                Track::around(&[rect], (draw(salt + 2, 5) - 2, draw(salt + 3, 5) - 2), 0)
            });
            let is_near = |&generation: &u32| {
                let a = widened(a.swept(generation, generation), REACH as u32);
                let b = b.swept(generation, generation);
                a.columns().any(|x| b.columns().contains(&x))
                    && a.rows().any(|y| b.rows().contains(&y))
            };
            let expected = (3..60).find(is_near).map(i64::from);
            assert_eq!(a.meeting(&b, 3), expected, "{a:?} and {b:?}");
            meetings += u32::from(expected.is_some());
        }
        assert!(meetings > 100);
    }
}
