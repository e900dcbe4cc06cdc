//! Decides how the runs start: from what, in which world, and where in that world.

use std::cmp::Ordering;
use std::fmt::Display;
use std::sync::Arc;

use soupstat_engine::life::{Boundary, Condition, Grid, Point, Rule, Size};
use soupstat_message::{Message, Result, flag, message, refuse};

use super::builder::ExperimentBuilder;
use super::definition::{Experiment, NamedStack};
use super::given::Given;
use super::worlds::{Content, Worlds, common_rule, common_shape, stack_of, stack_of_matrices};
use crate::pattern::Pattern;
use crate::stack::{Stack, Stacker};

/// What the runs start from.
enum StartKind {
    Soups,
    Pattern(Arc<Pattern>),
    Worlds(Worlds),
}

/// What a pattern or a stack says about its world. It applies where no setting was given.
struct Suggestion {
    /// The rule, or an error if files disagree. The error counts only if no rule was given.
    rule: Result<Rule>,
    grid: Option<Grid>,
    /// The size of the starting worlds, if they are a stack or matrices of one size.
    world: Option<Size>,
    /// The size that covers all patterns, if the runs start from any. It is their size on the
    /// plane.
    pattern: Option<Size>,
}

impl StartKind {
    fn new(builder: &ExperimentBuilder, given: &Given) -> Result<Self> {
        let rank = builder.set_by("pattern").cmp(&builder.set_by("worlds"));
        Ok(match (given.pattern.clone().flatten(), given.worlds.clone().flatten(), rank) {
            (Some(_), Some(_), Ordering::Equal) => {
                refuse!(message!(
                    "{} and {} both say how the runs start; leave one out",
                    flag("pattern"),
                    flag("worlds")
                ))
            }
            (Some(pattern), None, _) | (Some(pattern), _, Ordering::Greater) => {
                Self::Pattern(pattern)
            }
            (_, Some(worlds), _) => Self::Worlds(worlds),
            (None, None, _) => Self::Soups,
        })
    }

    fn suggestion(&self) -> Suggestion {
        let nothing = Suggestion { rule: Ok(Rule::LIFE), grid: None, world: None, pattern: None };
        let patterns = match self {
            Self::Soups => return nothing,
            Self::Pattern(pattern) => std::slice::from_ref(&**pattern),
            Self::Worlds(worlds) => match &worlds.content {
                Content::Stack(stack) => return Suggestion { world: Some(stack.size), ..nothing },
                Content::Patterns(patterns, _) => patterns,
            },
        };
        let (rule, grid) = common_rule(patterns);
        let world = common_shape(patterns).filter(|_| matches!(self, Self::Worlds(_)));
        Suggestion {
            rule,
            grid,
            world,
            pattern: patterns.iter().map(|p| p.size).reduce(Size::covering),
        }
    }
}

/// Fills in the rules, boundaries, sizes and all that concerns the start.
pub(super) fn resolve(
    builder: &ExperimentBuilder,
    given: &Given,
    experiment: &mut Experiment,
) -> Result<()> {
    let kind = StartKind::new(builder, given)?;
    let suggestion = kind.suggestion();
    let size_is_given = choose_grid(builder, given, &suggestion, experiment)?;
    experiment.sweep.rules = match &given.rules {
        Some((rules, _)) => rules.clone(),
        None => vec![suggestion.rule?],
    };
    if !matches!(kind, StartKind::Soups)
        && experiment.sweep.boundaries == [Boundary::Plane]
        && experiment.sweep.sizes.len() > 1
    {
        experiment.notes.extend([message!(
            "{} makes no difference on the plane without a soup, so its values only repeat the runs",
            flag("size")
        )]);
    }
    match kind {
        StartKind::Soups => place_soups(builder, given, experiment),
        StartKind::Pattern(pattern) => {
            refuse_soup_settings(builder, given, "pattern", "a pattern takes")?;
            let from_file = || only_grid(experiment).and_then(|grid| pattern.position_in(grid));
            experiment.at = given.at.unwrap_or_else(from_file);
            for grid in grids(experiment) {
                pattern.fit(grid, experiment.at)?;
            }
            experiment.notes.extend(pattern.notes.messages().iter().cloned());
            if let Some(grid) = only_grid(experiment) {
                let notes = pattern.placement_notes(grid, size_is_given, given.at.is_some());
                experiment.notes.extend(notes);
            } else if given.at.is_none() && experiment.sweep.boundaries != [Boundary::Plane] {
                experiment.notes.extend(pattern.size_sweep_note());
            }
            experiment.pattern = Some(pattern);
            Ok(())
        }
        StartKind::Worlds(worlds) => {
            refuse_soup_settings(builder, given, "worlds", "the worlds take")?;
            let suffix = given.rules.as_ref().and_then(|(_, grid)| *grid);
            let is_size_given = given.sizes.is_some() || suffix.is_some();
            worlds.check_are_meant(if is_size_given { &experiment.sweep.sizes } else { &[] })?;
            place_worlds(worlds, given, experiment)
        }
    }
}

/// Sets the boundaries and sizes, from their own settings, a rule's suffix, or the start. Returns
/// whether any of those gave a size.
fn choose_grid(
    builder: &ExperimentBuilder,
    given: &Given,
    start: &Suggestion,
    experiment: &mut Experiment,
) -> Result<bool> {
    let suffix = given.rules.as_ref().and_then(|(_, grid)| *grid);
    let boundaries =
        prevailing(builder, "boundary", &given.boundaries, suffix.map(|g| g.boundary))?;
    let sizes = prevailing(builder, "size", &given.sizes, suffix.map(|grid| grid.size))?;
    let sizes = sizes.or(start.grid.map(|grid| grid.size).or(start.world).map(|size| vec![size]));
    let unsaid = match start.grid {
        Some(grid) => grid.boundary,
        None if start.pattern.is_some() && sizes.is_none() => Boundary::Plane,
        None => Boundary::Dead,
    };
    experiment.sweep.boundaries = boundaries.unwrap_or(vec![unsaid]);
    let unsaid = start.pattern.filter(|_| experiment.sweep.boundaries == [Boundary::Plane]);
    let size_is_given = sizes.is_some();
    experiment.sweep.sizes = sizes.unwrap_or(vec![unsaid.unwrap_or(Condition::default().size)]);
    Ok(size_is_given)
}

/// Chooses between the values of the setting `key` and the value in the rule's Golly suffix. A flag
/// overrides a file. Fails if the two were given in the same way and disagree.
fn prevailing<T: Clone + PartialEq + Display>(
    builder: &ExperimentBuilder,
    key: &str,
    values: &Option<Vec<T>>,
    from_suffix: Option<T>,
) -> Result<Option<Vec<T>>> {
    let Some(from_suffix) = from_suffix.map(|value| vec![value]) else { return Ok(values.clone()) };
    match builder.set_by(key).cmp(&builder.set_by("rule")) {
        Ordering::Less => Ok(Some(from_suffix)),
        Ordering::Equal if values.as_ref() != Some(&from_suffix) => {
            refuse!(message!(
                "the rule's suffix makes the {} {}, but {} says otherwise; give {}, or leave the suffix out",
                key,
                from_suffix[0],
                flag(key),
                flag(key).set_to(&from_suffix[0])
            ))
        }
        _ => Ok(values.clone()),
    }
}

/// A grid of each size, with edges if any condition has them.
fn grids(experiment: &Experiment) -> impl Iterator<Item = Grid> {
    let bounded = experiment.sweep.boundaries.iter().find(|&&boundary| boundary != Boundary::Plane);
    let boundary = bounded.copied().unwrap_or(Boundary::Plane);
    experiment.sweep.sizes.iter().map(move |&size| Grid { boundary, size })
}

/// The experiment's grid, unless the size is swept. A position from a pattern's file means
/// something only in a world of one size.
fn only_grid(experiment: &Experiment) -> Option<Grid> {
    grids(experiment).next().filter(|_| experiment.sweep.sizes.len() == 1)
}

/// Refuses the settings that apply only to soups, when the setting `start` replaces the soups.
/// If `start` is a flag, it overrides the experiment file, so the file's soup settings are ignored.
/// `subject` begins the message.
fn refuse_soup_settings(
    builder: &ExperimentBuilder,
    given: &Given,
    start: &str,
    subject: &str,
) -> Result<()> {
    let in_use = [
        ("density", given.densities.as_ref().is_some_and(|d| *d != [Condition::default().density])),
        ("soup", given.soups.as_ref().is_some_and(|soups| !soups.is_empty())),
        ("symmetry", given.symmetries.as_ref().is_some_and(|symmetries| !symmetries.is_empty())),
    ];
    for (key, is_in_use) in in_use {
        if is_in_use && builder.set_by(key) >= builder.set_by(start) {
            refuse!(message!(
                "{} the place of the soup, so {} would do nothing; leave one out",
                subject,
                flag(key)
            ));
        }
    }
    Ok(())
}

fn check_fit(what: &str, size: Size, experiment: &Experiment) -> Result<()> {
    for grid in grids(experiment) {
        let (x, y) = experiment.at.unwrap_or(size.centred_in(grid.size));
        if grid.extent().is_some_and(|world| !world.encloses(size.rect().at((x, y)))) {
            let (place, remedy) = match experiment.at {
                Some(_) => (format!(" at {x},{y}"), message!(" or another {}", flag("at"))),
                None => Default::default(),
            };
            refuse!(message!(
                "{} of {} does not fit the {} world{}; give a larger {}{}",
                what,
                size,
                grid.size,
                place,
                flag("size"),
                remedy
            ));
        }
    }
    Ok(())
}

fn place_soups(
    builder: &ExperimentBuilder,
    given: &Given,
    experiment: &mut Experiment,
) -> Result<()> {
    experiment.sweep.densities =
        given.densities.clone().unwrap_or(vec![Condition::default().density]);
    experiment.sweep.symmetries = given.symmetries.clone().unwrap_or_default();
    experiment.sweep.soups = given.soups.clone().unwrap_or_default();
    if experiment.sweep.boundaries == [Boundary::Plane] && !experiment.sweep.soups.is_empty() {
        let rank = builder.set_by("soup").cmp(&builder.set_by("size"));
        let soups = std::mem::take(&mut experiment.sweep.soups);
        if rank == Ordering::Equal && soups != experiment.sweep.sizes {
            refuse!(message!(
                "on the plane, {} is another name for {}; leave one out",
                flag("soup"),
                flag("size")
            ));
        } else if rank == Ordering::Greater {
            experiment.sweep.sizes = soups;
        }
    }
    if !experiment.sweep.soups.is_empty() {
        experiment.at = given.at.flatten();
    } else if given.at.flatten().is_some()
        && builder.set_by("at") >= builder.set_by("pattern").max(builder.set_by("worlds"))
    {
        if given.soups.is_some() && experiment.sweep.boundaries == [Boundary::Plane] {
            refuse!(message!(
                "a soup on the plane cannot be placed, since there is no larger world around it; \
                 leave {} out",
                flag("at")
            ));
        }
        refuse!(message!(
            "{} places a pattern or a smaller soup, but there is none; name one, or leave {} out",
            flag("at"),
            flag("at")
        ));
    }
    // Longer lists would be slow to check here, and the limit of conditions refuses them later.
    if experiment.sweep.soups.len() * experiment.sweep.sizes.len() <= crate::limits::CONDITIONS {
        experiment
            .sweep
            .soups
            .iter()
            .try_for_each(|&soup| check_fit("a soup", soup, experiment))?;
    }
    let soups = if experiment.sweep.soups.is_empty() {
        &experiment.sweep.sizes
    } else {
        &experiment.sweep.soups
    };
    if let Some(symmetry) =
        experiment.sweep.symmetries.iter().find(|symmetry| symmetry.needs_a_square())
        && let Some(soup) = soups.iter().find(|soup| soup.width() != soup.height())
    {
        refuse!("the symmetry {symmetry} swaps x and y, so it needs a square soup, not {soup}");
    }
    Ok(())
}

fn place_worlds(worlds: Worlds, given: &Given, experiment: &mut Experiment) -> Result<()> {
    experiment.at = given.at.flatten();
    let stack = match worlds.content {
        Content::Stack(stack) => stack,
        Content::Patterns(patterns, stacker) => {
            experiment.notes.extend(notes_on_files(&patterns));
            let fits = |&shape: &Size| check_fit("", shape, experiment).is_ok();
            Arc::new(match common_shape(&patterns).filter(fits) {
                Some(shape) => stack_of_matrices(&patterns, shape, stacker)?,
                None => stack_as_patterns(&patterns, stacker, given, experiment)?,
            })
        }
    };
    check_fit("each starting world", stack.size, experiment)?;
    experiment.worlds = Some(NamedStack { name: worlds.name, stack });
    Ok(())
}

/// Stacks the files of a folder, with each placed as it would be if it were the only pattern.
fn stack_as_patterns(
    patterns: &[Pattern],
    stacker: Stacker,
    given: &Given,
    experiment: &mut Experiment,
) -> Result<Stack> {
    let grid = only_grid(experiment).filter(|grid| grid.extent().is_some());
    let corner = |pattern: &Pattern| -> Result<Point> {
        let at = given.at.unwrap_or_else(|| pattern.position_in(grid?));
        grids(experiment).try_for_each(|grid| pattern.fit(grid, at).map(drop))?;
        let size = grid.map_or(Grid::PLANE.size, |grid| grid.size);
        Ok(at.unwrap_or(pattern.size.centred_in(size)))
    };
    let (stack, corner) = stack_of(patterns, corner, stacker)?;
    if grid.is_some() {
        experiment.at = Some(corner);
    }
    Ok(stack)
}

/// The first few notes, each with the name of its file.
fn notes_on_files(patterns: &[Pattern]) -> Vec<Message> {
    const MOST: usize = 3;
    let of_file = |pattern: &'_ Pattern| {
        pattern
            .notes
            .messages()
            .iter()
            .map(|note| message!("{}: {}", pattern.name, *note))
            .collect::<Vec<_>>()
    };
    let mut notes: Vec<_> = patterns.iter().flat_map(of_file).collect();
    if notes.len() > MOST + 1 {
        let more = notes.split_off(MOST).len();
        notes.push(message!(
            "there are {} more notes on the files; `soupstat show FILE` gives each",
            more
        ));
    }
    notes
}
