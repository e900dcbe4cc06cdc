//! Names a results folder after the experiment file, and after the flags that changed it.

use std::path::{Path, PathBuf};

use soupstat_engine::life::Boundary;
use soupstat_message::Result;
use soupstat_stats::Interval;

use super::builder::{ExperimentBuilder, SetBy};
use super::definition::Experiment;
use super::settings::SETTINGS;
use crate::pattern::Pattern;

/// A folder name that flags make longer than this many characters is cut, and gets a checksum.
const MAX_NAME: usize = 100;

impl ExperimentBuilder {
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn draws_seed(&self) -> bool {
        self.given().is_ok_and(|given| given.seed == Some(None))
    }

    /// The default results folder: `results/figure2` for the default experiment, `results/STEM` for
    /// a file, and `results/runs-100` or `results/STEM_runs-100` when flags change either.
    pub(crate) fn named_folder(&self) -> Result<PathBuf> {
        let experiment = self.resolve()?;
        let changed = self.changed_keys(&experiment)?;
        let stem = self.file().and_then(Path::file_stem).map(|stem| stem.display().to_string());
        let mut parts: Vec<_> = stem.into_iter().collect();
        for setting in SETTINGS.iter().filter(|setting| changed.contains(&setting.key)) {
            parts.push(describe(setting.key, &setting.values(&experiment), &experiment));
        }
        let mut name = if parts.is_empty() { "figure2".into() } else { parts.join("_") };
        if !changed.is_empty() && name.chars().count() > MAX_NAME {
            name = name.chars().take(MAX_NAME).chain(tag(&name).chars()).collect();
        }
        Ok(Path::new("results").join(name))
    }

    /// The keys of the flags that make a difference. Each flag is dropped in turn, and counts only
    /// if the experiment then changes.
    fn changed_keys(&self, experiment: &Experiment) -> Result<Vec<&'static str>> {
        let has_suffix = self.given()?.rules.is_some_and(|(_, grid)| grid.is_some());
        let (mut needed, mut changed) = (self.clone(), Vec::new());
        let keys = SETTINGS.iter().map(|setting| setting.key);
        for key in keys.filter(|key| self.set_by(key) == SetBy::Flag) {
            let mut without = needed.clone();
            without.entries.remove(key);
            without.entries.extend(self.unflagged.get(key).map(|entry| (key, entry.clone())));
            let is_same = |other: Experiment| {
                other == *experiment && other.seed_is_drawn == experiment.seed_is_drawn
            };
            let is_z = |own: &Experiment| own.confidence.interval == Interval::Normal;
            match key {
                // A folder from the time when t was the default is still found with `--interval t`.
                "interval"
                    if !is_z(experiment) && without.resolve().is_ok_and(|other| !is_z(&other)) => {}
                _ if without.resolve().is_ok_and(is_same) => needed = without,
                "rule" if has_suffix => changed.extend(["rule", "boundary", "size"]),
                "soup" if experiment.sweep.boundaries == [Boundary::Plane] => changed.push("size"),
                _ => changed.push(key),
            }
        }
        Ok(changed)
    }
}

/// A checksum to append to a name, which tells apart texts that get the same short name.
fn tag(text: &str) -> String {
    format!("-{:08x}", crc32fast::hash(text.as_bytes()))
}

/// Spells one setting for a folder's name, such as `runs-100`.
fn describe(key: &str, values: &[String], experiment: &Experiment) -> String {
    let value = match (values, &experiment.pattern) {
        _ if key == "seed" && experiment.seed_is_drawn => "random".into(),
        ([on], _) if ["census", "until-settled"].contains(&key) && on == "true" => {
            return key.into();
        }
        ([name], Some(pattern)) if key == "pattern" && Pattern::named(name).is_err() => {
            format!(
                "{name}{}",
                tag(&format!(
                    "{} {:?} {:?}",
                    pattern.to_rle(),
                    pattern.rule.map(|r| r.to_string()),
                    experiment.at
                ))
            )
        }
        ([name], _) if key == "worlds" => {
            let identity = experiment.stack().map(ToString::to_string);
            format!("{name}{}", tag(&format!("{identity:?} {:?}", experiment.at)))
        }
        ([], _) => "none".into(),
        (names, _) if key == "measure" => names.join("+"),
        ([first, _, _, .., last], _) => format!("{first}-to-{last}{}", tag(&values.join(","))),
        _ => values.join("+"),
    };
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._+-".contains(c) { c } else { '+' };
    format!("{key}-{}", value.replace(['/', '%'], "").chars().map(safe).collect::<String>())
}
