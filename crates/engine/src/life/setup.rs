//! How the runs of one combination of settings (a condition) start, and which random numbers each
//! run gets.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use soupstat_message::Result;

use super::cells::{Cells, RowCollector};
use super::chance::Chance;
use super::condition::Condition;
use super::grid::{Grid, Point, Rect, Size, words_per_row};
use super::soup::Soup;
use super::symmetry::Symmetry;

/// Where generation 0 comes from.
#[derive(Clone, Debug)]
pub enum Start {
    /// Each run draws its own soup.
    Soup,
    /// All runs start from these cells, which are already at their place in the world.
    Pattern(Cells),
    /// Run k starts from world k of the stack.
    Stack(Arc<dyn StartingWorlds>),
}

/// Many starting worlds of one size, wherever they are kept.
pub trait StartingWorlds: Debug + Send + Sync {
    fn size(&self) -> Size;

    /// The rows of one world, one after the other. Bit i of word j is the cell at x = 64j + i.
    fn world(&self, index: u64) -> Result<Vec<u64>>;
}

/// A condition with its seed and its start. Together with a run's number, they determine the run.
#[derive(Clone, Debug)]
pub struct Setup {
    pub condition: Condition,
    pub seed: u64,
    pub start: Start,
    /// The box that the start fills, which lies inside the world.
    pub place: Rect,
}

/// What a generator is used for. The number is the last field of the generator's key, so that
/// different uses get independent draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Soup = 0,
    Synchrony = 1,
    Noise = 2,
    Flips = 3,
    /// The chances of a birth and of a survival.
    Chances = 4,
}

impl Setup {
    /// A setup whose runs start from soups in the middle of the world.
    pub fn of_soups(condition: Condition, seed: u64) -> Self {
        let size = condition.soup_size();
        let (x, y) = size.centred_in(condition.size);
        Self { condition, seed, start: Start::Soup, place: Rect { x, y, ..size.rect() } }
    }

    /// The key that the generators of all runs have for one purpose.
    #[inline]
    pub(crate) fn key(&self, purpose: Purpose) -> [u64; 4] {
        let condition = &self.condition;
        let size = if purpose == Purpose::Soup { condition.soup_size() } else { condition.size };
        let sides = u64::from(size.width) | u64::from(size.height) << 32;
        [self.seed, sides, condition.density.to_bits(), purpose as u64]
    }

    fn generator(&self, run: u64, purpose: Purpose) -> ChaCha8Rng {
        let fields = self.key(purpose).map(u64::to_le_bytes);
        let mut generator = ChaCha8Rng::from_seed(std::array::from_fn(|i| fields[i / 8][i % 8]));
        generator.set_stream(run);
        generator
    }

    /// Hands generation 0 to `put` from the top down. Each call gets a position, and the words of
    /// cells from there rightwards. Fails only if a stack cannot be read.
    #[inline]
    pub fn draw(&self, run: u64, mut put: impl FnMut(Point, &[u64])) -> Result<()> {
        let Rect { x, y: top, .. } = self.place;
        let (size, rows) = match &self.start {
            Start::Pattern(cells) => {
                cells.words().for_each(|(at, word)| put(at, &[word]));
                return Ok(());
            }
            Start::Stack(stack) => (stack.size(), stack.world(run)?),
            Start::Soup => {
                let Condition { symmetry, density, .. } = self.condition;
                let size = self.condition.soup_size();
                let mut soup = Soup::new(self.generator(run, Purpose::Soup), size, density);
                if symmetry == Symmetry::C1 {
                    // Allocating a row would be a noticeable share of the work for a tiny world.
                    let (words, mut short_row, mut long_row) =
                        (words_per_row(size), [0; 4], Vec::new());
                    let row = short_row.get_mut(..words).unwrap_or_else(|| {
                        long_row.resize(words, 0);
                        &mut long_row
                    });
                    for y in self.place.rows() {
                        soup.next_row(row);
                        put((x, y), row);
                    }
                    return Ok(());
                }
                (size, symmetry.apply(size, |row| soup.next_row(row)))
            }
        };
        for (y, row) in (top..).zip(rows.chunks(words_per_row(size))) {
            put((x, y), row);
        }
        Ok(())
    }

    /// The live cells of a run's generation 0.
    pub fn cells(&self, run: u64) -> Result<Cow<'_, Cells>> {
        if let Start::Pattern(cells) = &self.start {
            return Ok(Cow::Borrowed(cells));
        }
        let mut rows = RowCollector::default();
        self.draw(run, |at, words| rows.add(at, words))?;
        Ok(Cow::Owned(rows.finish()))
    }

    /// The cell that is flipped to make a run's twin: the middle of the world, or on the plane the
    /// middle of the start.
    pub fn twin_cell(&self) -> Point {
        let Rect { x, y, width, height } = Grid::of(&self.condition).extent().unwrap_or(self.place);
        (x + i64::from(width / 2), y + i64::from(height / 2))
    }

    /// The draws that choose where a run's avalanches start, from avalanche `first` on.
    pub fn flips(&self, run: u64, first: u32) -> ChaCha8Rng {
        let mut generator = self.generator(run, Purpose::Flips);
        // A draw takes two of ChaCha's 32-bit words.
        generator.set_word_pos(2 * u128::from(first));
        generator
    }

    /// The draws for the run's random steps, from `generation` on. None if its steps need none.
    pub fn chance(&self, run: u64, generation: u32) -> Option<Box<Chance>> {
        self.condition.has_random_steps().then(|| {
            let Condition { synchrony, noise, .. } = self.condition;
            let generators = [
                (synchrony < 1.0, Purpose::Synchrony),
                (noise > 0.0, Purpose::Noise),
                (self.condition.has_chances(), Purpose::Chances),
            ]
            .map(|(is_needed, purpose)| is_needed.then(|| self.generator(run, purpose)));
            Box::new(Chance::new(&self.condition, generators, generation))
        })
    }
}
