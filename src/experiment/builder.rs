//! Collects an experiment's settings as text, each with where it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::{TryRng, rngs::SysRng};

use super::{Experiment, resolve};
use crate::error::{Error, Result, refuse};
use crate::life::{Boundary, Rule};
use crate::pattern::Pattern;
use crate::text::{excerpt, nearest};

/// The flags, and the keys of an experiment file, in the order in which they are written.
pub(super) const KEYS: [&str; 18] = [
    "runs",
    "generations",
    "seed",
    "rule",
    "boundary",
    "size",
    "density",
    "synchrony",
    "noise",
    "pattern",
    "at",
    "every",
    "series",
    "confidence",
    "interval",
    "precision",
    "burn-in",
    "census",
];

/// The key that someone means, whatever their case and dashes.
pub(super) fn known_key(typed: &str) -> Result<&'static str> {
    let wanted = typed.trim().to_lowercase().replace('_', "-");
    if ["out", "threads", "engine", "no-plot", "quiet", "force", "shard"].contains(&wanted.as_str())
    {
        refuse!("{wanted} is no part of an experiment; give it as the flag --{wanted}");
    }
    KEYS.into_iter().find(|&key| key == wanted).ok_or_else(|| {
        Error::input(format!(
            "unknown key \"{}\"; did you mean \"{}\"?",
            excerpt(typed),
            nearest(&wanted, KEYS)
        ))
    })
}

#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub(super) text: String,
    /// The file and line; none for a flag or a call, which override a file.
    pub(super) place: Option<String>,
}

/// Settings on their way to an [`Experiment`]. They are checked together, by
/// [`build`](Self::build).
///
/// ```
/// let sweep = soupstat::Experiment::builder().size(64, 64).set("density", "0.1:0.9:0.1")?;
/// assert_eq!(sweep.build()?.conditions().len(), 9);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExperimentBuilder {
    pub(super) settings: BTreeMap<&'static str, Setting>,
    pub(super) pattern: Option<Arc<Pattern>>,
    pub(super) file: Option<PathBuf>,
    /// What the file said, before any flag.
    pub(super) unflagged: Option<Arc<Self>>,
}

impl ExperimentBuilder {
    /// Sets any key of an experiment file, from text as its flag takes it, lists and ranges too.
    /// Fails for an unknown key, or a pattern that cannot be read.
    pub fn set(self, key: &str, value: &str) -> Result<Self> {
        Ok(match known_key(key)? {
            "pattern" if value.eq_ignore_ascii_case("none") => {
                Self { pattern: None, ..self.with("pattern", value) }
            }
            "pattern" => self.pattern(Pattern::find(value, Path::new(""))?),
            key => self.with(key, value),
        })
    }

    fn with(mut self, key: &'static str, value: impl ToString) -> Self {
        self.settings.insert(key, Setting { text: value.to_string(), place: None });
        self
    }

    /// Runs per condition. The default is 20, or 1 if nothing is random.
    pub fn runs(self, runs: u64) -> Self {
        self.with("runs", runs)
    }

    /// Generations, counting generation 0. The default is 2001.
    pub fn generations(self, generations: u64) -> Self {
        self.with("generations", generations)
    }

    /// The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        self.with("seed", seed)
    }

    /// The world, or on the plane the soup. The default is 100x100.
    pub fn size(self, width: u32, height: u32) -> Self {
        self.with("size", format!("{width}x{height}"))
    }

    /// The chance that a cell starts alive. The default is 0.5.
    pub fn density(self, density: f64) -> Self {
        self.with("density", density)
    }

    /// The default is B3/S23.
    pub fn rule(self, rule: Rule) -> Self {
        self.with("rule", rule)
    }

    /// The default is dead edges, or the plane for a pattern with no size.
    pub fn boundary(self, boundary: Boundary) -> Self {
        self.with("boundary", boundary)
    }

    /// Starts every run from a pattern instead of a soup.
    pub fn pattern(self, pattern: Pattern) -> Self {
        let named = self.with("pattern", &pattern.name);
        Self { pattern: Some(Arc::new(pattern)), ..named }
    }

    /// Checks the settings and fills in the defaults.
    pub fn build(&self) -> Result<Experiment> {
        let mut experiment = resolve::experiment(self)?;
        if experiment.seed_is_drawn {
            let drawn = SysRng.try_next_u64();
            experiment.seed =
                drawn.map_err(|cause| Error::system(format!("cannot draw a seed: {cause}")))?;
        }
        Ok(experiment)
    }

    /// Parses a setting, if it is there, and names its flag or line in an error.
    pub(super) fn get<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(Setting { text, place }) = self.settings.get(key) else { return Ok(None) };
        let place = place.as_ref().map_or(format!("--{key}"), |place| format!("{place}, {key}"));
        parse(text.trim()).map(Some).map_err(|error| error.within(place))
    }

    /// Which of two settings prevails: a flag (2) over a file (1) over nothing (0).
    pub(super) fn rank(&self, key: &str) -> u8 {
        self.settings.get(key).map_or(0, |setting| 1 + u8::from(setting.place.is_none()))
    }
}
