//! Names a results folder after the experiment file, and after the flags that changed it.

use std::path::{Path, PathBuf};

use super::builder::KEYS;
use super::{Experiment, ExperimentBuilder, resolve};
use crate::error::Result;
use crate::pattern::Pattern;

const MAX_NAME: usize = 100;

impl ExperimentBuilder {
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn draws_seed(&self) -> bool {
        self.settings
            .get("seed")
            .is_some_and(|seed| seed.text.trim().eq_ignore_ascii_case("random"))
    }

    /// `results/figure2`, `results/STEM`, `results/runs-100` or `results/STEM_runs-100`.
    pub(crate) fn named_folder(&self) -> Result<PathBuf> {
        let experiment = resolve::experiment(self)?;
        let changed = self.changed_keys(&experiment);
        let stem = self.file().and_then(Path::file_stem).map(|stem| stem.display().to_string());
        let mut parts = Vec::from_iter(stem);
        for (key, values) in
            experiment.values().into_iter().filter(|(key, _)| changed.contains(key))
        {
            parts.push(describe(key, &values, &experiment));
        }
        let mut name = if parts.is_empty() { "figure2".into() } else { parts.join("_") };
        if !changed.is_empty() && name.chars().count() > MAX_NAME {
            name = name.chars().take(MAX_NAME).chain(tag(&name).chars()).collect();
        }
        Ok(Path::new("results").join(name))
    }

    /// The flags without which this would be another experiment.
    fn changed_keys(&self, experiment: &Experiment) -> Vec<&'static str> {
        let unflagged = self.unflagged.as_deref().cloned().unwrap_or_default();
        let (mut needed, mut changed) = (self.clone(), Vec::new());
        for key in KEYS.into_iter().filter(|key| self.rank(key) == 2) {
            let mut without = needed.clone();
            without.settings.remove(key);
            without
                .settings
                .extend(unflagged.settings.get(key).map(|setting| (key, setting.clone())));
            if key == "pattern" {
                without.pattern.clone_from(&unflagged.pattern);
            }
            let is_same = |other: Experiment| {
                other == *experiment && other.seed_is_drawn == experiment.seed_is_drawn
            };
            if resolve::experiment(&without).is_ok_and(is_same) {
                needed = without;
            } else if key == "rule" && self.settings[key].text.contains(':') {
                changed.extend(["rule", "boundary", "size"]);
            } else {
                changed.push(key);
            }
        }
        changed
    }
}

/// Tells apart texts that are shortened to the same name.
fn tag(text: &str) -> String {
    format!("-{:08x}", crc32fast::hash(text.as_bytes()))
}

fn describe(key: &str, values: &[String], experiment: &Experiment) -> String {
    let value = match (values, &experiment.pattern) {
        _ if key == "seed" && experiment.seed_is_drawn => "random".into(),
        ([on], _) if key == "census" && on == "true" => return key.into(),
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
        ([], _) => "none".into(),
        ([first, _, _, .., last], _) => format!("{first}-to-{last}{}", tag(&values.join(","))),
        _ => values.join("+"),
    };
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._+-".contains(c) { c } else { '+' };
    format!("{key}-{}", value.replace('/', "").chars().map(safe).collect::<String>())
}
