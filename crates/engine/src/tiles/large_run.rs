//! A run in a large world, which lies on a sheet while most of it is in motion, and otherwise in
//! tiles. A young soup is busy everywhere, and an old one nearly still.
//!
//! The two layouts have different fingerprints, and each fingerprint tells which layout gave it. To
//! compare with one from the other layout, the world is converted. That is slow, but needed only if
//! the populations agree.

use soupstat_message::Result;

use super::tiled_run::TiledRun;
use crate::kernel::CompiledRule;
use crate::life::{Cells, Grid};
use crate::plan::Plan;
use crate::quantity::{Quantity, Reading};
use crate::sheet::Sheet;
use crate::tracker::{Rewindable, Snapshot, TrackedWorld};

/// The fewest and the most steps between two choices of the layout. Unit tests choose more often.
const CHOICE_GAPS: (u32, u32) = if cfg!(test) { (3, 5) } else { (16, 128) };
/// A shorter run would not win back the time that converting its world takes.
const FEWEST_STEPS: u32 = if cfg!(test) { 1 } else { 64 };
/// A world moves to the sheet only with this much more motion than would keep it there, so that it
/// does not go back and forth.
const MARGIN: f64 = 0.15;
/// A sheet of more words keeps no rewind points. It is far from settling, and costly to copy.
const MAX_REWOUND_WORDS: usize = 1 << 13;
/// The bit of a fingerprint that is set if a sheet gave it.
const FROM_SHEET: u64 = 1;

pub(super) struct LargeRun<'a> {
    plan: &'a Plan,
    pub(super) tiles: TiledRun<'a>,
    /// While there is a sheet, the tiles are empty.
    sheet: Option<Sheet>,
    /// Copies of the sheet in two earlier generations, the older first.
    rewind_points: [Option<(u32, Sheet)>; 2],
    may_use_sheet: bool,
    /// The steps since the cells were loaded.
    age: u32,
    next_choice: u32,
}

impl<'a> LargeRun<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        let condition = &plan.setup.condition;
        // An interpreted rule spends its time on its gates, and was measured to be faster in tiles.
        let may_use_sheet = Sheet::fits(Grid::of(condition))
            && !matches!(plan.rule, CompiledRule::Interpreted(_))
            && plan.needs.counts_only_population()
            && !condition.has_random_steps()
            && plan.timeline.last >= FEWEST_STEPS;
        Self {
            plan,
            tiles: TiledRun::new(plan),
            sheet: None,
            rewind_points: [None, None],
            may_use_sheet,
            age: 0,
            next_choice: 0,
        }
    }

    /// Fails if a world on the plane outgrows its limit.
    #[inline]
    pub(super) fn step(&mut self) -> Result<Reading> {
        // The layout changes before a step, so that the previous generation can always be saved.
        if self.age == self.next_choice && self.may_use_sheet {
            self.choose_layout();
        }
        self.age += 1;
        let Some(sheet) = &mut self.sheet else { return self.tiles.step() };
        let mut reading = Reading::default();
        reading[Quantity::Population] = sheet.step(self.age == self.next_choice);
        Ok(reading)
    }

    fn choose_layout(&mut self) {
        self.next_choice += (self.age / 2).clamp(CHOICE_GAPS.0, CHOICE_GAPS.1);
        let stirred = match &self.sheet {
            Some(sheet) => sheet.stirred_tiles(),
            None => self.tiles.own().stirred_places().count(),
        };
        let share = (64 * stirred) as f64 / Sheet::words(self.grid()) as f64;
        // With this share of the tiles in motion, both layouts take the same time. The slower a
        // rule is, the less its layout matters.
        let even = if matches!(self.plan.rule, CompiledRule::Life) { 0.45 } else { 0.65 };
        if self.sheet.is_none() && share > even + MARGIN {
            let cells = self.tiles.take_cells();
            self.sheet = Some(self.sheet_of(&cells));
        } else if let Some(own) = self.sheet.take_if(|_| share < even).map(|sheet| sheet.cells()) {
            // Without random steps, the generation makes no difference to the tiles.
            self.tiles.restore(0, Snapshot { own, twin: None });
        }
    }

    fn grid(&self) -> Grid {
        Grid::of(&self.plan.setup.condition)
    }

    fn sheet_of(&self, cells: &Cells) -> Sheet {
        Sheet::new(self.plan.backend, self.grid(), self.plan.rule, cells)
    }

    fn return_to_tiles(&mut self) {
        (self.sheet, self.age, self.next_choice) = (None, 0, CHOICE_GAPS.0);
        self.rewind_points = [None, None];
    }

    pub(super) fn keep_rewind_point(&mut self, generation: u32) {
        match &self.sheet {
            None => self.tiles.keep_rewind_point(generation),
            Some(sheet) if Sheet::words(self.grid()) <= MAX_REWOUND_WORDS => {
                self.rewind_points =
                    [self.rewind_points[1].take(), Some((generation, sheet.clone()))];
            }
            Some(_) => {}
        }
    }

    /// The fingerprint that the world would have in the layout in which it does not lie.
    #[cold]
    fn other_fingerprint(&self, salt: u64) -> u64 {
        match &self.sheet {
            Some(sheet) => self.tiles.fingerprint_of_sheet(sheet, salt) & !FROM_SHEET,
            None => self.sheet_of(&self.tiles.cells()).fingerprint(salt) | FROM_SHEET,
        }
    }
}

impl Rewindable for LargeRun<'_> {
    type Cells = Cells;

    fn restore(&mut self, generation: u32, snapshot: Snapshot<Cells>) {
        self.return_to_tiles();
        self.tiles.restore(generation, snapshot);
    }

    fn snapshot(&self) -> Snapshot<Cells> {
        match &self.sheet {
            Some(sheet) => Snapshot { own: sheet.cells(), twin: None },
            None => self.tiles.snapshot(),
        }
    }

    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Cells>)> {
        let of_sheet = self.rewind_points[0].take();
        self.tiles.take_rewind_point().or_else(|| {
            of_sheet.map(|(generation, sheet)| {
                (generation, Snapshot { own: sheet.cells(), twin: None })
            })
        })
    }

    fn fingerprint(&mut self, salt: u64, with_twin: bool) -> u64 {
        match &self.sheet {
            Some(sheet) => sheet.fingerprint(salt) | FROM_SHEET,
            None => self.tiles.fingerprint(salt, with_twin) & !FROM_SHEET,
        }
    }

    fn matches(&self, now: u64, earlier: u64, salt: u64) -> bool {
        let is_same_layout = (now ^ earlier) & FROM_SHEET == 0;
        earlier == if is_same_layout { now } else { self.other_fingerprint(salt) }
    }
}

impl TrackedWorld for LargeRun<'_> {
    const SAVED_AS: &'static str = TiledRun::SAVED_AS;

    fn restart(&mut self) -> Result<Reading> {
        self.return_to_tiles();
        self.tiles.restart()
    }

    fn previous_snapshot(&self) -> Snapshot<Cells> {
        match &self.sheet {
            Some(sheet) => Snapshot { own: sheet.previous_cells(), twin: None },
            None => self.tiles.previous_snapshot(),
        }
    }

    fn cells(&self) -> Cells {
        self.sheet.as_ref().map_or_else(|| self.tiles.cells(), Sheet::cells)
    }
}
