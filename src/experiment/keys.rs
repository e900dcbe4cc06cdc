//! Finds the setting that a user means by a name, which may be misspelt or come from another tool.

use soupstat_message::{Message, Result, Wording, excerpt, flag, key, message, refuse, suggestion};

use super::settings::{SETTINGS, Setting};

/// Flags that say how an experiment is carried out.
const JOB_FLAGS: [&str; 8] =
    ["out", "threads", "engine", "no-plot", "quiet", "force", "grow", "shard"];

/// A sentence that points to the settings which the user probably wants.
#[derive(Clone, Copy)]
pub(crate) struct Advice {
    /// The wording, with a `{}` for each of `settings`.
    sentence: &'static str,
    pub(crate) settings: &'static [&'static str],
}

impl Advice {
    /// The sentence, with each setting named by `mention`.
    pub(crate) fn message(self, mention: fn(&str) -> Message) -> Message {
        let mentions: Vec<_> = self.settings.iter().map(|name| mention(name)).collect();
        let values: Vec<_> = mentions.iter().map(|mention| mention as &dyn Wording).collect();
        Message::fill(self.sentence, &values)
    }
}

/// Words of other tools, and what soupstat has for them.
const OTHER_WORDS: [(&[&str], Advice); 9] = [
    (
        &["step", "timestep", "tick", "gen", "generation", "epoch", "time", "duration"],
        Advice {
            sentence: "the length of a run is {}, which counts generation 0 too",
            settings: &["generations"],
        },
    ),
    (
        &["iteration", "iter", "n"],
        Advice {
            sentence: "the number of worlds is {}, and the length of each is {}",
            settings: &["runs", "generations"],
        },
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
        Advice { sentence: "the number of worlds is {}", settings: &["runs"] },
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
        Advice { sentence: "width and height go together in {}, like 30x20", settings: &["size"] },
    ),
    (
        &["p", "prob", "probability", "fill", "alive"],
        Advice { sentence: "the chance that a cell starts alive is {}", settings: &["density"] },
    ),
    (
        &["birth", "birthprob", "birthprobability", "birthrate", "pbirth", "pb"],
        Advice {
            sentence: "the neighbours that cause a birth are part of {}, and the chance that it happens is {}",
            settings: &["rule", "birth-chance"],
        },
    ),
    (
        &[
            "survival",
            "survive",
            "survivalprob",
            "survivalprobability",
            "survivalrate",
            "psurvival",
        ],
        Advice {
            sentence: "the neighbours that let a cell survive are part of {}, and the chance that it does is {}",
            settings: &["rule", "survival-chance"],
        },
    ),
    (
        &["wrap", "periodic", "toroidal", "torus", "edge", "border"],
        Advice {
            sentence: "what lies past the edges is {}: dead, torus or plane",
            settings: &["boundary"],
        },
    ),
    (
        &["warmup", "transient"],
        Advice { sentence: "time averages start at the generation {}", settings: &["burn-in"] },
    ),
];

/// Finds the advice for another tool's word, such as `max_steps` or `num-trials`.
pub(crate) fn advice_on_key(typed: &str) -> Option<Advice> {
    let word = typed.to_lowercase().replace(['-', '_', ' '], "");
    let prefixes = ["", "max", "numberof", "num", "n", "total", "grid", "initial"];
    let mut stems = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
    stems.find_map(|stem| {
        let stem = stem.strip_suffix('s').unwrap_or(stem);
        OTHER_WORDS.iter().find(|(words, _)| words.contains(&stem)).map(|&(_, advice)| advice)
    })
}

/// Finds the setting with a key, in any case and with `_` for `-`. The error for an unknown key
/// suggests what was meant.
pub(super) fn find(typed: &str) -> Result<&'static Setting> {
    let wanted = typed.trim().to_lowercase().replace('_', "-");
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.key == wanted) {
        return Ok(setting);
    } else if JOB_FLAGS.contains(&wanted.as_str()) {
        refuse!(message!(
            "{} says how an experiment is carried out, and is no part of it; give it separately, as {}",
            key(&wanted),
            flag(&wanted)
        ));
    }
    let keys = || SETTINGS.iter().map(|setting| setting.key);
    let advice = match (advice_on_key(&wanted), suggestion(&wanted, keys())) {
        (Some(advice), _) => advice.message(quoted),
        (None, Some(close)) => message!("did you mean {}?", quoted(close)),
        (None, None) => message!("the keys are {}", Message::joined(keys().map(key), ", ")),
    };
    refuse!(message!("unknown key \"{}\"; {}", excerpt(typed), advice))
}

fn quoted(name: &str) -> Message {
    message!("\"{}\"", key(name))
}
