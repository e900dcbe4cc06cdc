//! The settings as the page's address holds them.

use std::collections::BTreeMap;

use serde::Serialize;
use soupstat_message::excerpt;
use wasm_bindgen::prelude::*;

use super::crossing::{Answer, Thrown, to_js};
use crate::experiment::{Experiment, NoFiles, Pairs, RULE_NAMES, SETTINGS, keys};
use crate::pattern::Pattern;

/// The key that holds a pattern itself, as in an experiment file. `pattern` then only names it.
pub(super) const CELLS: &str = "cells";
/// The most values of one setting that the form is told.
const MAX_VALUES_SHOWN: usize = 200;

/// Spells each known key as its flag is spelled, which is how the page's form knows it.
pub(super) fn respelled(pairs: Pairs) -> Pairs {
    let spelling = |key: String| keys::find(&key).map_or(key, |setting| setting.key.into());
    pairs.into_iter().map(|(key, text)| (spelling(key), text)).collect()
}

/// Reads an address, which may be anyone's and so cannot name a file.
pub(super) fn experiment_of(pairs: &Pairs) -> Answer<Experiment> {
    let text_of = |wanted: &str| pairs.iter().rfind(|(key, _)| key == wanted).map(|(_, text)| text);
    let mut builder = Experiment::builder();
    for (key, text) in pairs {
        let blame = |error| Thrown::from(error).blaming(key);
        if key == CELLS {
            let mut pattern = Pattern::parse(text).map_err(blame)?;
            pattern.name = text_of("pattern").map_or(pattern.name, |name| excerpt(name));
            builder = builder.pattern(pattern);
        } else if key != "pattern" || text_of(CELLS).is_none() {
            builder = builder.set_with(key, text, &NoFiles).map_err(blame)?;
        }
    }
    Ok(builder.build()?)
}

/// The value of each setting that is in use, as it would be typed. Very long lists are left out.
pub(super) fn values_of(experiment: &Experiment) -> BTreeMap<&'static str, String> {
    let values = SETTINGS.iter().map(|setting| (setting.key, setting.values(experiment)));
    let shown = values.filter(|(_, values)| (1..=MAX_VALUES_SHOWN).contains(&values.len()));
    shown.map(|(key, values)| (key, values.join(","))).collect()
}

#[derive(Serialize)]
struct SettingHelp {
    key: &'static str,
    help: &'static str,
    placeholder: Option<&'static str>,
}

#[wasm_bindgen]
pub fn settings() -> JsValue {
    let help = SETTINGS.iter().map(|setting| SettingHelp {
        key: setting.key,
        help: setting.help,
        placeholder: setting.placeholder,
    });
    to_js(&help.collect::<Vec<_>>())
}

#[wasm_bindgen(js_name = ruleNames)]
pub fn rule_names() -> Vec<String> {
    RULE_NAMES.map(String::from).into()
}

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}
