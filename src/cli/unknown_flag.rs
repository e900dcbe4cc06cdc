//! The message for an unknown flag. Clap's own message suggests names that are not close.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use soupstat_message::{excerpt, flag, message, suggestion};

use crate::experiment::advice_on_key;

/// What other tools call some flags, in the singular. The first flag that the command has is named.
const OTHER_NAMES: [(&[&str], &[&str]); 7] = [
    (
        &["o", "out", "output", "outdir", "outfile", "outputdir", "dir", "directory", "folder"],
        &["out", "save"],
    ),
    (
        &["j", "job", "njob", "core", "cpu", "worker", "proc", "nproc", "processe", "parallel"],
        &["shards", "threads"],
    ),
    (&["f", "y", "ye", "overwrite", "replace", "clobber"], &["force"]),
    (&["append", "extend", "expand"], &["grow"]),
    (&["silent", "noprogres"], &["quiet"]),
    (&["nochart", "nograph", "nofigure"], &["no-plot"]),
    (&["estimate", "preview"], &["dry-run"]),
];

pub(crate) fn message(
    error: &clap::Error,
    whole: &clap::Command,
    args: &[OsString],
) -> Option<String> {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(reported))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
    else {
        return None;
    };
    let typed = as_typed(reported, args)?;
    let word = typed.trim_start_matches('-');
    let subcommand = args.get(1).and_then(|name| whole.find_subcommand(name));
    let flags = flags_of(subcommand.unwrap_or(whole));
    if typed.starts_with("--") && flags.contains(&word) {
        return None;
    }

    let did_you_mean = |name: &str| format!("did you mean --{name}?");
    let close = suggestion(word, flags.iter().copied());
    let same_word = close.filter(|close| word.trim_end_matches('s') == close.trim_end_matches('s'));
    let name = subcommand.map_or(String::new(), |command| format!(" {}", command.get_name()));
    let advice = same_word
        .map(did_you_mean)
        .or_else(|| advice_on_setting(word, &flags))
        .or_else(|| other_name(word, &flags).map(did_you_mean))
        .or_else(|| other_commands(word, whole))
        .or_else(|| close.map(did_you_mean))
        .unwrap_or_else(|| format!("`soupstat{name} --help` lists the flags"));
    Some(format!("unexpected argument '{}'; {advice}", excerpt(typed)))
}

/// The flag that clap reported, without its value. Of a word with one dash, such as `-runs`, clap
/// reports only the first letter.
fn as_typed<'a>(reported: &'a str, args: &'a [OsString]) -> Option<&'a str> {
    if reported.starts_with("--") {
        return reported.split('=').next();
    }
    reported.strip_prefix('-').filter(|letter| letter.starts_with(char::is_alphabetic))?;
    let mut words = args.iter().filter_map(|word| word.to_str());
    let typed = words.find(|word| word.starts_with(reported)).unwrap_or(reported);
    typed.split(|c: char| c == '=' || c.is_ascii_digit()).next()
}

fn flags_of(command: &clap::Command) -> Vec<&str> {
    let shown = command.get_arguments().filter(|flag| !flag.is_hide_set());
    shown.filter_map(clap::Arg::get_long).collect()
}

fn advice_on_setting(word: &str, flags: &[&str]) -> Option<String> {
    let advice = advice_on_key(word)?;
    let applies = advice.settings.iter().all(|setting| flags.contains(setting));
    applies.then(|| advice.message(|name| message!("{}", flag(name))).with_flags())
}

fn other_name(word: &str, flags: &[&str]) -> Option<&'static str> {
    let word = word.to_lowercase().replace(['-', '_'], "");
    let singular = word.strip_suffix('s').unwrap_or(&word);
    let (_, own) = OTHER_NAMES.iter().find(|(names, _)| names.contains(&singular))?;
    own.iter().copied().find(|name| flags.contains(name))
}

/// Names the commands that do have the flag, or the command that the word itself is.
fn other_commands(word: &str, whole: &clap::Command) -> Option<String> {
    let owners = whole.get_subcommands().filter(|command| flags_of(command).contains(&word));
    let owners: Vec<_> =
        owners.map(|command| format!("`soupstat {}`", command.get_name())).collect();
    if owners.is_empty() {
        return whole.find_subcommand(word).map(|_| format!("the command is `soupstat {word}`"));
    }
    Some(format!("--{word} is a flag of {}", owners.join(" and ")))
}
