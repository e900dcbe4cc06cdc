//! The settings in which compared conditions differ, as columns and in words.

use crate::analysis::study::Study;
use crate::experiment::SWEPT;
use crate::table::{Column, Table};

/// The columns of `conditions.csv` in which any of these conditions differs from the baseline, with
/// a row for each of them. A condition may stand several times in a row.
pub(super) fn differing_columns(
    study: &Study,
    conditions: &[usize],
    baseline: usize,
) -> Vec<Column> {
    // An experiment has some columns only if their setting was given, so all members are asked.
    let mut header: Vec<Column> = Vec::new();
    for condition in study.one_of_each_member(&[&[baseline], conditions].concat()) {
        let mut next = 0;
        for column in own_columns(study, condition) {
            match header.iter().position(|known| known.name() == column.name()) {
                Some(place) => next = place,
                None => header.insert(next, column),
            }
            next += 1;
        }
    }

    let of_baseline = row(study, baseline, &header);
    let (mut table, mut differs) = (Table::emptied(&header), vec![false; header.len()]);
    for repeats in conditions.chunk_by(|one, other| one == other) {
        let own = row(study, repeats[0], &header);
        for ((differs, own), other) in differs.iter_mut().zip(&own).zip(&of_baseline) {
            *differs |= own.values() != other.values();
        }
        repeats.iter().for_each(|_| table.append(Table::new(own.clone())));
    }
    let columns = table.columns().iter().zip(differs);
    columns.filter(|(_, differs)| *differs).map(|(column, _)| column.clone()).collect()
}

/// Whether [`differing_columns`] can give a column of this name.
pub(super) fn is_setting_column(name: &str) -> bool {
    ["width", "height", "soup_width", "soup_height"].contains(&name)
        || SWEPT.iter().any(|setting| setting.column() == name)
}

fn own_columns(study: &Study, condition: usize) -> Vec<Column> {
    let (member, own_number) = study.locate(condition);
    member.experiment.setting_columns(own_number)
}

/// A condition's value for each column of `header`, even if its experiment did not give it.
fn row(study: &Study, number: usize, header: &[Column]) -> Vec<Column> {
    let (own, condition) = (own_columns(study, number), study.condition(number));
    let not_given = |name: &str| match name {
        "soup_width" => Column::whole("soup_width", [condition.soup_size().width()]),
        "soup_height" => Column::whole("soup_height", [condition.soup_size().height()]),
        "symmetry" => Column::text("symmetry", [condition.symmetry]),
        _ => {
            let setting = SWEPT.iter().find(|setting| setting.column() == name);
            Column::real(name.to_owned(), [setting.and_then(|setting| setting.number(&condition))])
        }
    };
    let value = |wanted: &Column| match own.iter().find(|own| own.name() == wanted.name()) {
        Some(own) => own.clone(),
        None => not_given(wanted.name()),
    };
    header.iter().map(value).collect()
}

/// Names a condition by its number and by what sets it apart from `other`, as in `condition 1
/// (B36/S23, density 0.3)`.
pub(super) fn label(study: &Study, number: usize, other: usize) -> String {
    let (member, other_member) = (study.locate(number).0, study.locate(other).0);
    let (condition, other_condition) = (study.condition(number), study.condition(other));
    let (start, other_start) =
        (member.experiment.start_name(), other_member.experiment.start_name());
    let mut facts = Vec::new();
    if study.member_index(number) != study.member_index(other) {
        facts.extend(member.folder.map(|folder| folder.display().to_string()));
    }
    if start != other_start {
        facts.push(start.unwrap_or("soups").into());
    }
    for setting in SWEPT {
        let text = setting.text(&condition);
        match setting.key {
            _ if text == setting.text(&other_condition) => {}
            "soup" if condition.soup.or(other_condition.soup).is_none() => {}
            "soup" | "symmetry" | "density" if start.is_some() => {}
            "rule" | "boundary" | "size" => facts.push(text),
            _ => facts.push(setting.phrase(&condition)),
        }
    }
    if member.experiment.seed() != other_member.experiment.seed() {
        facts.push(format!("seed {}", member.experiment.seed()));
    }
    if facts.is_empty() {
        format!("condition {number}")
    } else {
        format!("condition {number} ({})", facts.join(", "))
    }
}
