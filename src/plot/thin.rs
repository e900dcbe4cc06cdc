//! Thins the points of a long curve as they are read, without changing the picture.
//!
//! The horizontal axis is cut into *stretches* about as wide as a line. Each stretch keeps the
//! samples with the lowest and the highest value, and the two whose bands reach lowest and highest.
//! So no peak is lost, and a fast oscillation shows as a solid band, whatever its period.

use soupstat_chart::{Axis, Sample};

/// The number of stretches for each curve in a chart of `curves` curves. More curves get fewer
/// stretches each, so that the files stay small.
pub(super) fn stretches(curves: usize) -> usize {
    (15_000 / curves.max(1)).clamp(200, 1200)
}

pub(super) struct Thinner<'a> {
    axis: &'a Axis,
    stretches: f64,
    kept: Vec<Sample>,
    /// The current stretch's number, and its samples with the least and greatest `y`, the least
    /// `low` and the greatest `high`.
    current: Option<(i64, [Sample; 4])>,
    last: Option<Sample>,
}

impl<'a> Thinner<'a> {
    pub(super) fn new(axis: &'a Axis, stretches: usize) -> Self {
        Self { axis, stretches: stretches as f64, kept: Vec::new(), current: None, last: None }
    }

    /// Adds a sample. Samples must come in order of rising `x`. A sample whose `x` the axis cannot
    /// show is dropped.
    pub(super) fn add(&mut self, sample: Sample) {
        let Some(fraction) = self.axis.fraction(sample.x) else { return };
        let stretch = (fraction * self.stretches) as i64;
        if self.last.replace(sample).is_none() {
            self.kept.push(sample);
        }
        match &mut self.current {
            Some((current, [lowest, highest, band_low, band_high])) if *current == stretch => {
                if sample.y < lowest.y {
                    *lowest = sample;
                }
                if sample.y > highest.y {
                    *highest = sample;
                }
                if sample.low < band_low.low || band_low.low.is_nan() {
                    *band_low = sample;
                }
                if sample.high > band_high.high || band_high.high.is_nan() {
                    *band_high = sample;
                }
            }
            _ => {
                self.end_stretch();
                self.current = Some((stretch, [sample; 4]));
            }
        }
    }

    fn end_stretch(&mut self) {
        if let Some((_, mut extremes)) = self.current.take() {
            extremes.sort_by(Sample::by_x);
            extremes.into_iter().for_each(|sample| self.keep(sample));
        }
    }

    fn keep(&mut self, sample: Sample) {
        if self.kept.last().is_none_or(|last| last.x < sample.x) {
            self.kept.push(sample);
        }
    }

    /// Returns the samples that are kept, which always include the first and the last sample.
    pub(super) fn finish(mut self) -> Vec<Sample> {
        self.end_stretch();
        if let Some(last) = self.last {
            self.keep(last);
        }
        self.kept
    }
}

#[cfg(test)]
mod tests {
    use soupstat_chart::Scale;

    use super::*;

    #[test]
    fn each_stretch_keeps_its_extremes() {
        for (scale, period) in
            [(Scale::Linear, 2), (Scale::Log, 2), (Scale::Linear, 15), (Scale::Log, 997)]
        {
            let sample = |x: u32| {
                let y = f64::from(x % period);
                let (low, high) = (y - f64::from(x % 7), y + f64::from(x % 11));
                Sample { low, high, ..Sample::exact(x.into(), y) }
            };
            let all: Vec<Sample> = (1..=50_000).map(sample).collect();
            let axis = Axis::tight("", scale, [1.0, 50_000.0]);
            let mut thinner = Thinner::new(&axis, 100);
            all.iter().for_each(|&sample| thinner.add(sample));
            let kept = thinner.finish();

            let extremes = |samples: &[Sample]| -> Vec<[f64; 4]> {
                let stretch = |sample: &Sample| (axis.fraction(sample.x).unwrap() * 100.0) as i64;
                let of = |part: &[Sample]| {
                    let values = part.iter().map(|s| [-s.y, s.y, -s.low, s.high]);
                    values.reduce(|a, b| [0, 1, 2, 3].map(|i| a[i].max(b[i]))).unwrap()
                };
                samples.chunk_by(|a, b| stretch(a) == stretch(b)).map(of).collect()
            };
            assert_eq!(extremes(&kept), extremes(&all));
            assert_eq!((kept.first(), kept.last()), (all.first(), all.last()));
            assert!(kept.len() <= 402 && kept.iter().all(|&s| s == sample(s.x as u32)));
        }
    }
}
