//! The user's own starting worlds, one for each run.

use std::sync::Arc;

use soupstat_engine::life::{Cells, GollyRule, Grid, Point, Rect, Rule, Size};
use soupstat_message::{Explain, Result, counted, flag, message, refuse};
use soupstat_pattern::may_be_pixels;

use crate::pattern::Pattern;
use crate::stack::{Stack, Stacker};

/// Starting worlds of one's own: run k starts from world k.
///
/// ```
/// use soupstat::{Boundary, Experiment, Size, World, Worlds};
///
/// let row_of = |length| {
///     let mut world = World::new(Size::new(40, 40)?, Boundary::Dead);
///     (0..length).try_for_each(|x| world.set(10 + x, 20, true)).map(|()| world)
/// };
/// let rows = (1..=20).map(row_of).collect::<soupstat::Result<Vec<_>>>()?;
/// assert_eq!(Experiment::builder().worlds(Worlds::new(rows)?).build()?.runs(), 20);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Worlds {
    pub(super) name: String,
    pub(super) content: Content,
    /// Whether the worlds come from an array whose shape could also be that of an image.
    pub(super) may_be_image: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Stack(Arc<Stack>),
    /// The files of a folder, and what makes them a stack once the size of their world is known.
    Patterns(Arc<[Pattern]>, Stacker),
}

/// The cells within the rectangle `part`, as its rows one after the other.
pub(crate) fn rows_within(cells: &Cells, part: Rect) -> Vec<u64> {
    let row = |y| part.columns().step_by(64).map(move |x| cells.word((x, y)));
    part.rows().flat_map(row).collect()
}

impl Worlds {
    pub(crate) fn of_stack(name: String, stack: Stack) -> Self {
        Self { name, content: Content::Stack(Arc::new(stack)), may_be_image: false }
    }

    pub(crate) fn of_patterns(name: String, patterns: Arc<[Pattern]>, stacker: Stacker) -> Self {
        Self { name, content: Content::Patterns(patterns, stacker), may_be_image: false }
    }

    /// The worlds of an array of n × height × width.
    pub(crate) fn of_array(name: String, stack: Stack) -> Self {
        let (width, height) = (stack.size.width().into(), stack.size.height().into());
        let may_be_image = stack.count > 1 && may_be_pixels(width, height);
        Self { may_be_image, ..Self::of_stack(name, stack) }
    }

    /// Fails if the worlds could be an image, unless their size is among those that were given.
    pub(super) fn check_are_meant(&self, given_sizes: &[Size]) -> Result<()> {
        match &self.content {
            Content::Stack(stack) if self.may_be_image && !given_sizes.contains(&stack.size) => {
                refuse!(message!(
                    "{} could be {} of {}, or an image whose last axis holds colour channels; \
                     for the worlds give {}, and for the image drop that axis with array[..., 0]",
                    self.name,
                    counted(stack.count, "world"),
                    stack.size,
                    flag("size").set_to(stack.size)
                ))
            }
            _ => Ok(()),
        }
    }
}

/// Returns the rule and the grid on which all patterns agree. Different rules give an error, and
/// different grids give `None`. A file without a rule counts as Life.
pub(super) fn common_rule(patterns: &[Pattern]) -> (Result<Rule>, Option<Grid>) {
    let of = |pattern: &Pattern| pattern.rule.unwrap_or(GollyRule { rule: Rule::LIFE, grid: None });
    let Some(first) = patterns.first() else { return (Ok(Rule::LIFE), None) };
    let common = || match patterns.iter().find(|other| of(other).rule != of(first).rule) {
        Some(other) => refuse!(message!(
            "{} is for {}, and {} for {}; give a {} for all",
            first.name,
            of(first).rule,
            other.name,
            of(other).rule,
            flag("rule")
        )),
        None => Ok(of(first).rule),
    };
    (common(), of(first).grid.filter(|&grid| patterns.iter().all(|p| of(p).grid == Some(grid))))
}

/// Returns the size of the patterns' matrices or drawings, if all have the same. Such files are
/// treated as a stack of whole worlds.
pub(super) fn common_shape(patterns: &[Pattern]) -> Option<Size> {
    let shape = patterns.first()?.matrix_size();
    shape.filter(|_| patterns.iter().all(|pattern| pattern.matrix_size() == shape))
}

pub(super) fn stack_of_matrices(
    patterns: &[Pattern],
    shape: Size,
    stacker: Stacker,
) -> Result<Stack> {
    let mut worlds = patterns.iter().map(|pattern| {
        let (x, y) = pattern.place_in_matrix();
        rows_within(&pattern.cells, shape.rect().at((-x, -y)))
    });
    stacker(shape, &mut worlds)
}

/// Stacks patterns in the smallest box that holds each of them at its `corner`. Also returns the
/// corner of that box.
pub(super) fn stack_of(
    patterns: &[Pattern],
    corner: impl Fn(&Pattern) -> Result<Point>,
    stacker: Stacker,
) -> Result<(Stack, Point)> {
    let mut places = Vec::new();
    for pattern in patterns {
        let (x, y) = corner(pattern).map_err(|error| error.within(&pattern.name))?;
        places.push(pattern.size.rect().at((x, y)));
    }
    let all = places.iter().copied().reduce(Rect::union).unwrap_or(Rect::new(0, 0, 1, 1));
    for pattern in patterns {
        if !pattern.cells.bounds().is_none_or(|cells| pattern.size.rect().encloses(cells)) {
            refuse!(
                "{} is too wide for a stack of worlds; run it alone, as a pattern",
                pattern.name
            );
        }
    }
    let mut worlds = patterns.iter().zip(places).map(|(pattern, place)| {
        rows_within(&pattern.cells, all.at((all.x - place.x, all.y - place.y)))
    });
    Ok((stacker(Size::new(all.width, all.height)?, &mut worlds)?, (all.x, all.y)))
}
