//! What a GPU cannot do. The answer is the same for every device, and needs no driver.

use crate::feature::Feature;
use crate::life::Boundary;
use crate::plan::Outline;
use crate::quantity::Quantity;

/// The greatest width and height of a world on a GPU, which must fit in a work-group's registers.
pub const GPU_SIDE: u32 = 512;

/// Why a GPU leaves some runs to the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Plane,
    /// A side is longer than [`GPU_SIDE`].
    Size,
    Avalanches,
    Count(Quantity),
    /// The cells of several generations are wanted, or those of generation 0.
    Worlds,
}

impl Obstacle {
    /// The first reason why a GPU cannot do some runs, if there is any.
    pub(crate) fn of(outline: &Outline) -> Option<Self> {
        let size = outline.condition.size;
        let lacking = Feature::needed(outline.condition, outline.needs).find_map(Self::in_feature);
        lacking.or((size.width.max(size.height) > GPU_SIDE).then_some(Self::Size))
    }

    pub(crate) fn in_feature(feature: Feature) -> Option<Self> {
        match feature {
            Feature::Boundary(Boundary::Dead | Boundary::Torus)
            | Feature::Synchrony
            | Feature::Noise
            | Feature::Chances
            | Feature::Count(Quantity::Population | Quantity::Activity)
            | Feature::Squares
            | Feature::Settling
            | Feature::OneWorld => None,
            Feature::Boundary(Boundary::Plane) => Some(Self::Plane),
            Feature::Count(quantity @ (Quantity::Unrest | Quantity::Damage)) => {
                Some(Self::Count(quantity))
            }
            Feature::AnyWorlds => Some(Self::Worlds),
            Feature::SettledWorld => Some(Self::Avalanches),
        }
    }
}
