//! The message for an unknown flag. Clap's own message suggests names that are not close.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use soupstat_message::{Message, excerpt, flag, message};

use crate::experiment::Suggester;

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

    let suggester = Suggester { known: &flags, mention: |name| message!("{}", flag(name)) };
    let misspelling = suggester.for_misspelling(word);
    let stem = word.trim_end_matches('s');
    let is_near = flags.iter().any(|flag| flag.trim_end_matches('s') == stem);
    let name = subcommand.map_or(String::new(), |command| format!(" {}", command.get_name()));
    let advice = (misspelling.clone().filter(|_| is_near))
        .or_else(|| suggester.for_other_word(word))
        .or_else(|| other_commands(word, whole).map(Message::from))
        .or(misspelling)
        .map_or(format!("`soupstat{name} --help` lists the flags"), |advice| advice.with_flags());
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
