//! A run whose world is cut into squares of 64x64 cells (tiles). The world and its copy for
//! measuring damage (its twin) each have a [`Universe`].

use soupstat_message::Result;

use super::damage::{CountDamage, Damage};
use super::universe::Universe;
use crate::life::{Cells, Grid, Point, mix};
use crate::plan::Plan;
use crate::quantity::{Motion, Quantity, Reading};
use crate::sheet::Sheet;
use crate::tracker::{Rewindable, Snapshot, TrackedWorld};

pub(crate) struct TiledRun<'a> {
    plan: &'a Plan,
    pub(crate) run: u64,
    own: Universe,
    twin: Option<Universe>,
    damage: Damage,
    /// Two earlier generations, the older first.
    rewind_points: [Option<(u32, Snapshot<Cells>)>; 2],
}

impl<'a> TiledRun<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        let condition = plan.setup.condition;
        let empty = || {
            Universe::on(plan.backend, Grid::of(&condition), plan.rule).limited_to(plan.max_tiles)
        };
        let counts = |quantity| plan.needs.includes(quantity);
        Self {
            plan,
            run: 0,
            own: empty().counting(counts(Quantity::Activity), counts(Quantity::Unrest)),
            twin: plan.has_twin().then(empty),
            damage: Damage::default(),
            rewind_points: [None, None],
        }
    }

    /// Fails if a world on the plane outgrows its limit.
    #[inline]
    pub(crate) fn step(&mut self) -> Result<Reading> {
        self.own.step()?;
        let mut reading = Reading::default();
        reading[Quantity::Population] = self.own.population();
        reading[Quantity::Activity] = self.own.activity();
        reading[Quantity::Unrest] = self.own.unrest();
        if let Some(twin) = &mut self.twin {
            twin.step()?;
            reading[Quantity::Damage] =
                self.plan.backend.run(CountDamage(&mut self.damage, [&self.own, twin]));
        }
        let twin_could_change = self.twin.as_ref().is_some_and(Universe::could_change);
        reading.motion = Motion::new(self.own.could_change(), twin_could_change);
        Ok(reading)
    }

    /// Copies the present generation, unless the world is large and mostly in motion. Such a world
    /// is far from settling, and costly to copy.
    pub(super) fn keep_rewind_point(&mut self, generation: u32) {
        if !self.own.is_turbulent() {
            self.rewind_points[0] = self.rewind_points[1].take();
            self.rewind_points[1] = Some((generation, self.snapshot()));
        }
    }

    /// Gives the run's own cells, and frees the memory of the tiles.
    pub(super) fn take_cells(&mut self) -> Cells {
        let cells = self.own.cells();
        *self = Self { run: self.run, ..Self::new(self.plan) };
        cells
    }

    /// The fingerprint that these tiles would have with a sheet's cells, and no twin.
    pub(super) fn fingerprint_of_sheet(&self, sheet: &Sheet, salt: u64) -> u64 {
        let mut sum = 0u64;
        sheet.visit_blocks(|place, block| {
            let tile = (*block != [0; 64]).then(|| self.own.bands().pack(block));
            sum = sum
                .wrapping_add(self.own.fingerprint_of(salt, tile.iter().map(|tile| (place, tile))));
        });
        mix(sum, 0)
    }

    pub(crate) fn own(&self) -> &Universe {
        &self.own
    }

    pub(crate) fn twin(&self) -> Option<&Universe> {
        self.twin.as_ref()
    }

    /// Does [`Universe::flip_row`] to the cells from `(x, y)` rightwards. `words` has the cells to
    /// flip in the run's own world and in its twin.
    pub(crate) fn flip_row(&mut self, steps_back: usize, (x, y): Point, words: [u64; 2]) {
        let [own_cells, twin_cells] = words.map(|word| u128::from(word) << (x & 63));
        for half in [0, 1] {
            let place = ((x >> 6) + half, y >> 6);
            let row = (y & 63) as usize;
            self.own.flip_row(steps_back, place, row, (own_cells >> (64 * half)) as u64);
            if let Some(twin) = &mut self.twin {
                twin.flip_row(steps_back, place, row, (twin_cells >> (64 * half)) as u64);
                self.damage.recount([&self.own, twin], steps_back, place);
            }
        }
    }

    /// Gives generation 0 of the run and its twin. Fails if the start cannot be read.
    pub(crate) fn start(&self) -> Result<Snapshot<Cells>> {
        let own = self.plan.setup.cells(self.run)?.into_owned();
        Ok(Snapshot { twin: self.twin_of(&own), own })
    }

    fn twin_of(&self, start: &Cells) -> Option<Cells> {
        self.twin.is_some().then(|| {
            let mut twin = start.clone();
            twin.flip(self.plan.setup.twin_cell());
            twin
        })
    }

    fn load(&mut self, generation: u32, own: &Cells, twin: Option<&Cells>) {
        let chance = self.plan.setup.chance(self.run, generation);
        if let Some((universe, cells)) = self.twin.as_mut().zip(twin) {
            universe.load(cells, chance.clone());
        }
        self.own.load(own, chance);
        self.damage = Damage::default();
    }
}

impl Rewindable for TiledRun<'_> {
    type Cells = Cells;

    fn restore(&mut self, generation: u32, snapshot: Snapshot<Cells>) {
        self.rewind_points = [None, None];
        self.load(generation, &snapshot.own, snapshot.twin.as_ref());
    }

    fn snapshot(&self) -> Snapshot<Cells> {
        Snapshot { own: self.own.cells(), twin: self.twin.as_ref().map(Universe::cells) }
    }

    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Cells>)> {
        self.rewind_points[0].take()
    }

    fn fingerprint(&mut self, salt: u64, with_twin: bool) -> u64 {
        let twin = self.twin.as_ref().filter(|_| with_twin);
        mix(self.own.fingerprint(salt), twin.map_or(0, |twin| twin.fingerprint(salt)))
    }
}

impl TrackedWorld for TiledRun<'_> {
    const SAVED_AS: &'static str = "tiles 2";

    fn restart(&mut self) -> Result<Reading> {
        self.rewind_points = [None, None];
        let own = self.plan.setup.cells(self.run)?;
        self.load(0, &own, self.twin_of(&own).as_ref());
        Ok(Reading::first(self.own.population()))
    }

    fn previous_snapshot(&self) -> Snapshot<Cells> {
        let twin = self.twin.as_ref().map(Universe::previous_cells);
        Snapshot { own: self.own.previous_cells(), twin }
    }

    fn cells(&self) -> Cells {
        self.own.cells()
    }
}
