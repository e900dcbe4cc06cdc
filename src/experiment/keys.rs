//! Finds a setting by its key.

use soupstat_message::{Message, Result, excerpt, flag, key, message, refuse};

use super::settings::{SETTINGS, Setting};
use super::suggester::Suggester;

/// Flags that say how an experiment is carried out.
const JOB_FLAGS: [&str; 8] =
    ["out", "threads", "engine", "no-plot", "quiet", "force", "grow", "shard"];

/// Finds the setting with a key, in any case and with `_` for `-`. The error for an unknown key
/// suggests what was meant.
pub(crate) fn find(typed: &str) -> Result<&'static Setting> {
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
    let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
    let suggester = Suggester { known: &keys, mention: quoted };
    let advice = suggester.for_other_word(&wanted).or_else(|| suggester.for_misspelling(&wanted));
    let advice = advice.unwrap_or_else(|| {
        message!("the keys are {}", Message::joined(keys.iter().map(|name| key(name)), ", "))
    });
    refuse!(message!("unknown key \"{}\"; {}", excerpt(typed), advice))
}

fn quoted(name: &str) -> Message {
    message!("\"{}\"", key(name))
}
