//! Format 1 of the sums and the checkpoint, as it was released. Nothing here may ever change.
//! The manifest has the same fields in all formats.

use std::collections::BTreeMap;

use serde::Deserialize;
use soupstat_stats::SeriesSums;

use super::extent::Extent;
use crate::checksum::Checksum;
use crate::measure::{
    BurnInSums, CensusSums, FirstRun, KindSums, Lifespan, PopulationSums, SettlingSums, Tally,
};

/// After this line, `sums.bin` has for each condition six little-endian u64 (the fields of a
/// [`Piece`], then the tally's length), and the tally in postcard.
pub(super) const SUMS_HEADING: &str = "soupstat sums\n";

/// The files to which a checkpoint's six checksums belong, in order.
const FILES: [&str; 6] =
    ["populations.csv", "runs.csv", "summary.csv", "conditions.csv", "census.csv", "sums.bin"];

/// Format 1's [`Extent`]. The number of runs is stored in the tally instead.
#[derive(Deserialize)]
struct Piece {
    condition: u64,
    first_run: u64,
    series_runs: u64,
    population_bytes: u64,
    run_bytes: u64,
}

/// The start of a checkpoint file. The tally of the condition in progress follows.
#[derive(Deserialize)]
struct Position {
    seals: [(u64, u32); 6],
    piece: Piece,
    _runs: u64,
    most_runs: u64,
}

#[derive(Clone, Copy, Deserialize)]
struct Sums {
    values: u128,
    squares: u128,
}

#[derive(Deserialize)]
struct OldTally {
    runs: u64,
    sums: Vec<u64>,
    squares_low: Vec<u64>,
    squares_high: Vec<u64>,
    min: Vec<u32>,
    max: Vec<u32>,
    settled_at: BTreeMap<u32, u64>,
    extinct: u64,
    live_cells: Sums,
    active_cells: Sums,
    /// This was written as a map, which postcard stores as it does a list of pairs.
    objects: Vec<(String, (Sums, u64))>,
}

impl Piece {
    /// Takes the number of runs from the encoded `tally`, whose first field it is.
    fn into_extent(self, tally: &[u8]) -> Option<Extent> {
        let mut bytes = BTreeMap::new();
        bytes.insert(FILES[0].into(), self.population_bytes);
        bytes.insert(FILES[1].into(), self.run_bytes);
        Some(Extent {
            condition: self.condition as usize,
            first_run: self.first_run,
            runs: postcard::take_from_bytes(tally).ok()?.0,
            series_runs: self.series_runs,
            bytes,
        })
    }
}

pub(super) fn extent(fields: [u64; 5], tally: &[u8]) -> Option<Extent> {
    let [condition, first_run, series_runs, population_bytes, run_bytes] = fields;
    Piece { condition, first_run, series_runs, population_bytes, run_bytes }.into_extent(tally)
}

pub(super) struct OldCheckpoint<'a> {
    pub(super) checksums: BTreeMap<String, Checksum>,
    /// The condition that was being written.
    pub(super) open: Extent,
    /// The encoded tally of the condition in progress.
    pub(super) tally: &'a [u8],
    /// The most runs in any condition before the one in progress.
    pub(super) most_runs: u64,
}

pub(super) fn checkpoint(bytes: &[u8]) -> Option<OldCheckpoint<'_>> {
    let (position, tally) = postcard::take_from_bytes::<Position>(bytes).ok()?;
    let mut checksums = BTreeMap::new();
    for (name, (bytes, crc32)) in FILES.into_iter().zip(position.seals) {
        if bytes > 0 {
            checksums.insert(name.into(), Checksum { bytes, crc32 });
        }
    }
    let open = position.piece.into_extent(tally)?;
    Some(OldCheckpoint { checksums, open, tally, most_runs: position.most_runs })
}

/// Decodes `bytes` into the empty `tally`. Format 1 did not record which run had an object or
/// settled last, so `first_run`, the tally's lowest run, serves as a lower bound.
pub(super) fn tally(bytes: &[u8], first_run: u64, mut tally: Tally) -> Option<Tally> {
    let old: OldTally = postcard::from_bytes(bytes).ok()?;
    let OldTally { sums: values, squares_low, squares_high, min, max, extinct, .. } = old;
    let convert = |Sums { values, squares }| soupstat_stats::Sums { values, squares };
    let first_run = FirstRun { at_least: first_run, is_exact: false };
    let mut census = CensusSums::default();
    for (code, (counts, cells)) in old.objects {
        census.0.insert(code, KindSums { counts: convert(counts), cells, first_run });
    }
    tally.runs = old.runs;
    let series = SeriesSums { values, squares_low, squares_high, min, max };
    tally.set_sums(PopulationSums { series, extinct });
    let latest = old.settled_at.keys().next_back();
    tally.set_sums(latest.map(|&settled_at| Lifespan { settled_at, run: first_run }));
    tally.set_sums(SettlingSums(old.settled_at));
    tally.set_sums(BurnInSums([old.live_cells, old.active_cells].map(convert)));
    tally.set_sums(census);
    Some(tally)
}
