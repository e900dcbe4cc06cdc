//! The message for an unknown flag. Clap's own message suggests names that are not close.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use soupstat_base::message::{flag, message};
use soupstat_base::words::{excerpt, suggestion};

use crate::experiment::{Advice, advice_on_key};

pub(crate) fn message(
    error: &clap::Error,
    mut command: &clap::Command,
    args: &[OsString],
) -> Option<String> {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(typed))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
    else {
        return None;
    };
    let word = typed.strip_prefix("--")?.split('=').next()?;
    let subcommand = args.get(1).and_then(|name| command.find_subcommand(name));
    let help = subcommand.map_or(String::new(), |subcommand| format!(" {}", subcommand.get_name()));
    command = subcommand.unwrap_or(command);

    let shown = command.get_arguments().filter(|flag| !flag.is_hide_set());
    let flags = Vec::from_iter(shown.filter_map(clap::Arg::get_long));
    if flags.contains(&word) {
        return None;
    }
    let as_flags = |advice: Advice| {
        let applies = advice.settings.iter().all(|setting| flags.contains(setting));
        applies.then(|| advice.message(|name| message!("{}", flag(name))).with_flags())
    };
    let close = suggestion(word, flags.iter().copied());
    let is_plural =
        close.is_some_and(|close| word.trim_end_matches('s') == close.trim_end_matches('s'));
    let advice = match (advice_on_key(word).and_then(as_flags), close) {
        (Some(advice), _) if !is_plural => advice,
        (_, Some(close)) => format!("did you mean --{close}?"),
        _ => format!(
            "the flags are --{}, and `soupstat{help} --help` explains them",
            flags.join(", --")
        ),
    };
    Some(format!("unexpected argument '--{}'; {advice}", excerpt(word)))
}
