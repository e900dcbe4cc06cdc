//! What a folder would lose if it took another experiment. A growth must lose nothing.
//!
//! Each loss is the end of a sentence that begins with "it would".

use soupstat_engine::life::Timeline;
use soupstat_message::{Message, counted, flag, grouped, key, message};

use crate::experiment::{Experiment, SWEPT};
use crate::results::rows;
use crate::table::Column;

/// The most columns or renumbered conditions that a message names.
pub(crate) const MAX_NAMED: usize = 8;

/// The settings that change the tables of a condition, but not its worlds.
#[rustfmt::skip]
const ONLY_RECORDING: [&str; 10] = [
    "generations", "every", "confidence", "interval", "precision", "burn-in", "census", "measure",
    "quantiles", "avalanches",
];

/// All losses that the settings alone show.
pub(crate) fn of_settings(old: &Experiment, new: &Experiment) -> Vec<Message> {
    let mut changed = new.differences_within_conditions(old);
    changed.retain(|name| !ONLY_RECORDING.contains(name));
    if !changed.is_empty() {
        let names = Message::listed(changed.into_iter().map(key));
        return vec![message!("drop all its runs, which have a different {}", names)];
    }
    let mut losses: Vec<_> = conditions(old, new).into_iter().collect();
    losses.extend(generations(&old.timeline, &new.timeline));
    if let (Some(first), Some(other)) = (old.measures.burn_in, new.measures.burn_in)
        && first != other
    {
        let remedy = flag("burn-in").set_to(first);
        losses.push(message!("drop the time averages from generation {} (keep {})", first, remedy));
    }
    if let (Some(most), Some(fewer)) = (old.measures.avalanches, new.measures.avalanches)
        && fewer < most
    {
        let remedy = flag("avalanches").set_to(most);
        losses.push(message!(
            "drop the avalanches after a run's first {} (keep {})",
            fewer,
            remedy
        ));
    }
    losses.extend(tables_and_columns(old, new));
    losses
}

fn conditions(old: &Experiment, new: &Experiment) -> Option<Message> {
    let numbers = old.numbers_in(new);
    let first = numbers.iter().position(Option::is_none)?;
    let more = match numbers.iter().filter(|number| number.is_none()).count() - 1 {
        0 => String::new(),
        more => format!(" and {} more", grouped(more as u64)),
    };
    let dropped = old.condition(first);
    // A soup that was not given follows the size, and giving one would change the new conditions.
    let has_soups = new.conditions().chain([dropped]).any(|condition| condition.soup.is_some());
    let given = SWEPT.iter().filter(|setting| has_soups || setting.key != "soup");
    let lacking = given.filter_map(|setting| {
        let value = setting.text(&dropped);
        let is_lacking = new.conditions().all(|condition| setting.text(&condition) != value);
        is_lacking.then(|| message!("{} for {}", value, flag(setting.key)))
    });
    let lacking: Vec<_> = lacking.collect();
    let values = if lacking.is_empty() {
        Message::default()
    } else {
        message!(", such as {}", Message::listed(lacking))
    };
    Some(message!(
        "drop condition {} ({}){}: a list replaces the old one, so give the old values too{}",
        first,
        old.describe(first),
        more,
        values
    ))
}

fn generations(old: &Timeline, new: &Timeline) -> Option<Message> {
    if new.last < old.last {
        let remedy = flag("generations").set_to(u64::from(old.last) + 1);
        return Some(message!("drop the generations after {} (keep {})", new.last, remedy));
    } else if new.every == old.every {
        return None;
    }
    // The old last generation was recorded only for being the last.
    let mut recorded = (0..old.len() - 1).map(|index| old.generation(index));
    let dropped =
        recorded.find(|&generation| new.generation(new.count_before(generation)) != generation)?;
    let remedy = flag("every").set_to(old.every);
    Some(message!("drop recorded generations, such as generation {} (keep {})", dropped, remedy))
}

fn tables_and_columns(old: &Experiment, new: &Experiment) -> Vec<Message> {
    let (mut losses, new_headers) = (Vec::new(), rows::headers(new));
    for (table, header) in rows::headers(old) {
        let Some((_, new_header)) = new_headers.iter().find(|(name, _)| *name == table) else {
            losses.push(message!("drop the table {}", table.file_name()));
            continue;
        };
        let names = header.columns().iter().map(Column::name);
        let dropped: Vec<_> = names.filter(|name| new_header.column(name).is_none()).collect();
        if !dropped.is_empty() {
            losses.push(message!(
                "drop the column{} {}{} of {}",
                if dropped.len() == 1 { "" } else { "s" },
                dropped[..dropped.len().min(MAX_NAMED)].join(", "),
                if dropped.len() > MAX_NAMED { " and more" } else { "" },
                table.file_name()
            ));
        }
    }
    losses
}

/// The losses of a folder that has up to `most_runs` runs of a condition, and `most_series` of them
/// in `populations.csv`.
pub(crate) fn of_runs(new: &Experiment, most_runs: u64, most_series: u64) -> Option<Message> {
    if most_runs > new.runs {
        Some(message!(
            "drop the runs from run {} on: it holds {} runs, more than the {} asked for",
            new.runs,
            grouped(most_runs),
            grouped(new.runs)
        ))
    } else {
        of_series(new, most_series)
    }
}

/// The loss of a folder whose `populations.csv` has up to `most_series` runs of a condition.
pub(crate) fn of_series(new: &Experiment, most_series: u64) -> Option<Message> {
    (most_series > new.series_runs()).then(|| {
        message!(
            "drop the series from run {} on: populations.csv holds {} of a condition (keep {})",
            new.series_runs(),
            counted(most_series, "run"),
            flag("series").set_to(most_series)
        )
    })
}

/// The loss when a precision ends a condition of `old` after `runs` of the `held` runs.
pub(crate) fn of_early_stop(old: &Experiment, condition: usize, runs: u64, held: u64) -> Message {
    message!(
        "drop runs of condition {} ({}), which has {} and would be precise enough after {} (give a smaller {})",
        condition,
        old.describe(condition),
        grouped(held),
        grouped(runs),
        flag("precision")
    )
}
