//! Sums up a comparison at many generations, whose sentences are too many to read.

use soupstat_message::{Message, flag, grouped, message};

use super::rows::{Row, Rows};

/// The most generations that need no summary.
const FEW_GENERATIONS: usize = 20;
/// The most stretches that a note lists in each direction.
const MOST_LISTED: usize = 8;

/// A note for each condition, each of which has a row at each of `generations` generations.
pub(super) fn notes(found: &Rows, generations: usize) -> Vec<Message> {
    if generations <= FEW_GENERATIONS {
        return Vec::new();
    }
    let mut notes: Vec<_> = found.rows.chunks(generations).map(|rows| {
        message!(
            "of the generations compared, the mean {} of condition {} is clearly higher than that of condition {} at {}; it is clearly lower at {}",
            found.y,
            rows[0].condition,
            found.baseline,
            stretches(rows, |row| row.ends().0 > 0.0),
            stretches(rows, |row| row.ends().1 < 0.0)
        )
    }).collect();
    notes.push(if found.is_simultaneous {
        message!(
            "for so many generations, a plot with {} {} {} usually gives a narrower band",
            flag("baseline").set_to(found.baseline),
            flag("simultaneous"),
            flag("table").set_to("FILE.csv")
        )
    } else {
        message!(
            "among so many generations, some may differ by chance; {} allows for that",
            flag("simultaneous")
        )
    });
    notes
}

/// Lists the stretches of neighbouring rows for which something holds.
fn stretches(rows: &[Row], holds: fn(&Row) -> bool) -> String {
    let generation = |row: &Row| grouped(row.generation.unwrap_or(0));
    let mut all = rows.split(|row| !holds(row)).filter_map(|stretch| match stretch {
        [] => None,
        [only] => Some(generation(only)),
        [first, .., last] => Some(format!("{} to {}", generation(first), generation(last))),
    });
    let listed = all.by_ref().take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    match (all.count(), rows.iter().rfind(|row| holds(row))) {
        (_, None) => "none".into(),
        (0, _) => listed,
        (more, Some(last)) => format!("{listed} and {more} more, ending at {}", generation(last)),
    }
}
