//! The `soupstat` command: the only module that prints, or knows about signals.

mod closing;
mod compare;
mod console;
mod devices;
mod export;
mod merge;
mod one_heap;
mod options;
mod plot;
mod plot_flags;
mod program;
mod progress;
mod report;
mod run;
mod settings;
mod short_help;
mod show;
mod signals;
mod slurm;
mod submit;
mod unknown_flag;
mod viewer;
mod which_world;

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::console::{Failure, Outcome, print};
pub(crate) use self::program::Program;
#[cfg(feature = "python")]
pub(crate) use self::{
    merge::expand_star,
    options::{positive, seconds, threads_or_granted},
    progress::describe_share,
};
use crate::Pattern;

const EXAMPLES: &str = "\
Examples:
  soupstat                                   Figure 2 of Thill's post, into results/figure2
  soupstat --runs 1e5 --series 0             a narrower ribbon
  soupstat --density 0.05:0.95:0.05          a sweep
  soupstat --measure unrest --quantiles 5%,95%
  soupstat run experiments/rules.toml        an experiment file
  soupstat plot results/figure2 --to 1000    a part of a chart
  soupstat report results/figure2            a page to hand in
  soupstat show --from results/figure2 --run 11

Exit status: 0 done, 1 something failed, 2 the input is wrong, 129, 130 or 143 interrupted.";

/// Monte Carlo experiments on Conway's Game of Life. Without a command, it does `run`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Options,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Plot(plot::Args),
    Compare(compare::Args),
    Report(report::Args),
    Merge(merge::Args),
    Submit(submit::Args),
    Show(show::Args),
    Export(export::Args),
    /// List the named patterns
    Patterns,
    /// List the GPUs that `--engine gpu` can use
    Devices,
    /// Print shell completions
    #[command(after_help = "Example:\n  source <(soupstat completions bash)")]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
}

/// Carries out a command line, whose first word is the command's name, and gives the exit status.
/// This is the `soupstat` command itself, and so the only function here that prints.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    run_as(&Program::Own, &args.into_iter().collect::<Vec<_>>())
}

/// Like [`run`], but `program` says how to start the command again, which differs under Python.
pub(crate) fn run_as(program: &Program, args: &[OsString]) -> u8 {
    one_heap::restart_if_limited(program, args);
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) if error.kind() == ErrorKind::DisplayHelp && short_help::is_wanted(args) => {
            return print(short_help::TEXT).map_or_else(Failure::report, |()| 0);
        }
        Err(error) => match unknown_flag::message(&error, &Cli::command(), args) {
            Some(message) => return Failure::Input(message).report(),
            None => {
                let _ = error.print();
                return error.exit_code() as u8;
            }
        },
    };
    let outcome = match cli.command {
        None => run::run(None, cli.run),
        Some(Command::Run(args)) => run::run(args.file, args.options),
        Some(Command::Plot(args)) => plot::plot(args),
        Some(Command::Compare(args)) => compare::compare(args),
        Some(Command::Report(args)) => report::report(args),
        Some(Command::Merge(args)) => merge::merge(args),
        Some(Command::Submit(args)) => submit::submit(args, program),
        Some(Command::Show(args)) => show::show(args),
        Some(Command::Export(args)) => export::export(args),
        Some(Command::Patterns) => patterns(),
        Some(Command::Devices) => devices::list(),
        Some(Command::Completions { shell }) => completions(shell),
    };
    outcome.map_or_else(Failure::report, |()| 0)
}

fn patterns() -> Outcome {
    Pattern::names().try_for_each(|(name, about)| {
        print(format!("{name:20} {:6} {about}", Pattern::named(name)?.size()))
    })
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "soupstat", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
