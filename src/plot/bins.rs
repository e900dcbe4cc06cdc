//! The bins of a histogram.

use super::view::View;

/// The extent of some values, which a first pass finds so that the bins can be chosen.
pub(super) struct ValueRange {
    is_log: bool,
    least: f64,
    greatest: f64,
    pub(super) are_whole: bool,
    /// The number of values that go into the bins.
    pub(super) values: u64,
    /// The number of empty fields.
    pub(super) empty: u64,
    /// The number of values left out because a logarithmic axis cannot show them.
    pub(super) zeros: u64,
}

impl ValueRange {
    pub(super) fn new(is_log: bool) -> Self {
        let (least, greatest) = (f64::MAX, f64::MIN);
        Self { is_log, least, greatest, are_whole: true, values: 0, empty: 0, zeros: 0 }
    }

    pub(super) fn add(&mut self, value: f64) {
        if value.is_nan() {
            self.empty += 1;
        } else if self.is_log && value <= 0.0 {
            self.zeros += 1;
        } else {
            self.values += 1;
            self.least = self.least.min(value);
            self.greatest = self.greatest.max(value);
            self.are_whole &= value.fract() == 0.0;
        }
    }

    /// The edges of the bins for `histograms` histograms that share the values. There are as many
    /// bins as the request asks for, or else about as many as Rice's rule gives.
    pub(super) fn edges(&self, view: &View, histograms: usize) -> Vec<f64> {
        if let Some(asked) = view.options.bins {
            let numbers = self.greatest - self.least + 1.0;
            let bins = if self.are_whole { asked.min(numbers as usize) } else { asked };
            if bins < asked {
                view.note(format!(
                    "the values are whole numbers that fill only {bins} of the {asked} bins"
                ));
            }
            return self.counted_edges(bins);
        }
        // Several histograms are drawn as outlines that cross each other, which need fewer bins
        // than columns do to stay readable.
        let most = if histograms == 1 { 80.0 } else { 40.0 };
        let bins = (2.0 * libm::cbrt(self.values as f64 / histograms as f64)).clamp(6.0, most);
        if self.is_log { self.growing_edges(bins) } else { self.even_edges(bins) }
    }

    /// The edges of exactly `bins` bins. For whole numbers each edge lies halfway between two
    /// numbers, so there must be at least `bins` numbers from the least to the greatest.
    fn counted_edges(&self, bins: usize) -> Vec<f64> {
        let (first, end) = if self.are_whole {
            (self.least - 0.5, self.greatest + 0.5)
        } else {
            // A bin excludes its upper edge, so the last edge lies a little past the values.
            let span = (self.greatest - self.least).max(1e-3 * self.greatest.abs()).max(1e-12);
            (self.least, self.least + 1.000001 * span)
        };
        let mut edges = vec![first];
        let mut edge = first;
        for left in (1..=bins).rev().map(|left| left as f64) {
            let growing = edge * (libm::pow(end / edge, 1.0 / left) - 1.0);
            let even = (end - first) / bins as f64;
            edge += match (self.is_log, self.are_whole) {
                (true, true) => growing.round().min(end - edge - (left - 1.0)).max(1.0),
                (true, false) => growing,
                (false, true) => even.ceil(),
                (false, false) => even,
            };
            edges.push(edge);
        }
        edges
    }

    /// The edges of about `bins` bins of one round width. For whole numbers each edge lies halfway
    /// between two numbers, so that every bin covers equally many.
    fn even_edges(&self, bins: f64) -> Vec<f64> {
        let span = (self.greatest - self.least).max(1e-3 * self.greatest.abs()).max(1e-12);
        let wanted = if self.are_whole { (span / bins).max(1.0) } else { span / bins };
        let power = libm::exp10(libm::log10(wanted).floor());
        let multiple =
            [1.0, 2.0, 5.0].into_iter().find(|multiple| 1.5 * multiple * power >= wanted);
        let width = power * multiple.unwrap_or(10.0);
        // The shift also keeps a value that lies on a round edge clear of rounding errors.
        let shift = if self.are_whole { 0.5 } else { 1e-6 * width };
        let bin = |value: f64| ((value + shift) / width).floor() as i64;
        (bin(self.least)..=bin(self.greatest) + 1).map(|bin| bin as f64 * width - shift).collect()
    }

    /// The edges of about `bins` bins, each wider than the one before by the same factor.
    fn growing_edges(&self, bins: f64) -> Vec<f64> {
        let factor = libm::pow(self.greatest / self.least, 1.0 / bins).max(1.001);
        let mut edges = vec![if self.are_whole { self.least - 0.5 } else { self.least }];
        while let Some(&last) = edges.last().filter(|&&last| last <= self.greatest) {
            let width = last * (factor - 1.0);
            edges.push(last + if self.are_whole { width.round().max(1.0) } else { width });
        }
        edges
    }
}

/// Adds a value to the count of its bin, if it has one. A bin includes its lower edge.
pub(super) fn count(value: f64, edges: &[f64], counts: &mut [f64]) {
    let bin = edges.partition_point(|&edge| edge <= value).checked_sub(1);
    if let Some(count) = bin.and_then(|bin| counts.get_mut(bin)) {
        *count += 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counted_bins_hold_every_value() {
        let lists: [&[f64]; 5] =
            [&[1.0, 40.0], &[7.0, 8.0, 90_000.0], &[0.25, 0.3], &[0.1], &[1e-9, 0.5, 3.0]];
        for (values, is_log) in lists.into_iter().flat_map(|list| [(list, false), (list, true)]) {
            let mut range = ValueRange::new(is_log);
            values.iter().for_each(|&value| range.add(value));
            for bins in 1..=40 {
                let edges = range.counted_edges(bins);
                let mut counts = vec![0.0; bins];
                values.iter().for_each(|&value| count(value, &edges, &mut counts));
                assert!(edges.len() == bins + 1 && edges.is_sorted_by(|a, b| a < b), "{edges:?}");
                assert_eq!(counts.iter().sum::<f64>(), values.len() as f64, "{edges:?}");
            }
        }
    }
}
