//! Finds the setting that someone means.

use soupstat_base::error::{Result, refuse};
use soupstat_base::words::{excerpt, suggestion};

use super::settings::{SETTINGS, Setting};

/// Flags that say how an experiment is carried out.
const JOB_FLAGS: [&str; 7] = ["out", "threads", "engine", "no-plot", "quiet", "force", "shard"];

/// Words of other tools, and what soupstat has for them.
const OTHER_WORDS: [(&[&str], &str); 7] = [
    (
        &["step", "timestep", "tick", "gen", "generation", "epoch", "time", "duration"],
        "the length of a run is \"generations\", which counts generation 0 too",
    ),
    (
        &["iteration", "iter", "n"],
        "the number of worlds is \"runs\", and the length of each is \"generations\"",
    ),
    (
        &[
            "replicate",
            "replication",
            "replica",
            "rep",
            "repeat",
            "repetition",
            "trial",
            "sample",
            "simulation",
        ],
        "the number of worlds is \"runs\"",
    ),
    (
        &[
            "width",
            "height",
            "row",
            "col",
            "column",
            "grid",
            "board",
            "gridsize",
            "boardsize",
            "shape",
        ],
        "width and height go together in \"size\", like 30x20",
    ),
    (
        &["p", "prob", "probability", "fill", "alive"],
        "the chance that a cell starts alive is \"density\"",
    ),
    (
        &["wrap", "periodic", "toroidal", "torus", "edge", "border"],
        "what lies past the edges is \"boundary\": dead, torus or plane",
    ),
    (&["warmup", "transient"], "time averages start at the generation \"burn-in\""),
];

/// What soupstat has for another tool's word, such as `max_steps` or `num-trials`.
pub(crate) fn advice_on_key(typed: &str) -> Option<&'static str> {
    let word = typed.to_lowercase().replace(['-', '_', ' '], "");
    let prefixes = ["", "max", "numberof", "num", "n", "total", "grid", "initial"];
    let mut stems = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
    stems.find_map(|stem| {
        let stem = stem.strip_suffix('s').unwrap_or(stem);
        OTHER_WORDS.iter().find(|(words, _)| words.contains(&stem)).map(|&(_, advice)| advice)
    })
}

/// The setting of a key, whatever its case and dashes.
pub(super) fn find(typed: &str) -> Result<&'static Setting> {
    let wanted = typed.trim().to_lowercase().replace('_', "-");
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.key == wanted) {
        return Ok(setting);
    } else if JOB_FLAGS.contains(&wanted.as_str()) {
        refuse!("{wanted} is no part of an experiment; give it as the flag --{wanted}");
    }
    let keys = || SETTINGS.iter().map(|setting| setting.key);
    let advice = match (advice_on_key(&wanted), suggestion(&wanted, keys())) {
        (Some(advice), _) => advice.into(),
        (None, Some(key)) => format!("did you mean \"{key}\"?"),
        (None, None) => format!("the keys are {}", Vec::from_iter(keys()).join(", ")),
    };
    refuse!("unknown key \"{}\"; {advice}", excerpt(typed))
}
