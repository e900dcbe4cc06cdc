//! The flags of `soupstat plot` that go to [`Plot::set`](crate::Plot::set) as text.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

/// A flag's name, what stands for its value in the help, and its help.
type Flag = (&'static str, &'static str, &'static str);

/// This stands for the value of a flag that takes none.
const SWITCH: &str = "";

/// The flags, under their headings in the help.
#[rustfmt::skip]
const FLAGS: [(&str, &[Flag]); 3] = [
    ("What to draw", &[
        ("chart", "NAME", "The chart: population, activity, unrest, damage, occupancy, settling, sweep, mean_density, mean_activity, census, avalanches, avalanche_sizes, histogram or ranking [default: population, or sweep if --x or --y needs it]"),
        ("y", "COLUMN", "The values to draw. For a chart over time: population, density or a measure. For a sweep or a ranking: an estimate in conditions.csv, or a measure at the last generation. For a histogram: a column of runs.csv"),
        ("x", "NAME", "The swept setting on a sweep's horizontal axis"),
        ("condition", "LIST", "Draw only these conditions, given as a number (3), a list (0,2) or a range (0:5)"),
        ("baseline", "C", "Draw each curve minus that of this condition, with the interval of the difference"),
        ("from", "GENERATION", "The first generation to draw"),
        ("to", "GENERATION", "The last generation to draw"),
        ("single-runs", "N", "How many runs are drawn behind the mean, or 0 for none [default: up to 30]"),
        ("bins", "N", "The number of bins of a histogram [default: chosen from the number of values]"),
    ]),
    ("Axes and intervals", &[
        ("log-x", SWITCH, "Make the horizontal axis logarithmic"),
        ("linear-x", SWITCH, "Make the horizontal axis linear, as after --every log"),
        ("log-y", SWITCH, "Make the vertical axis logarithmic"),
        ("y-range", "LOW:HIGH", "The range of the vertical axis, or of the colours of a heat map or an occupancy chart"),
        ("band", "KIND", "What the ribbon shows: interval or quantiles [default: interval]"),
        ("interval", "KIND", "The kind of confidence interval: auto, t (Student), z (normal) or bootstrap [default: the experiment's]"),
        ("simultaneous", SWITCH, "Draw a band that holds for all generations of a curve at once"),
        ("confidence", "P", "The confidence level, such as 0.99 [default: the experiment's]"),
    ]),
    ("Text and size", &[
        ("title", "TEXT", "The chart's title"),
        ("x-label", "TEXT", "The label of the horizontal axis"),
        ("y-label", "TEXT", "The label of the vertical axis"),
        ("no-caption", SWITCH, "Leave out the caption"),
        ("size", "WxH", "The chart's size in pixels, or on paper as in 3.4x2.5in or 8.6x6cm [default: 1600x1000]"),
        ("font-size", "POINTS", "The size of all text [default: 8 for a size on paper]"),
        ("dpi", "N", "A PNG's pixels per inch [default: 300 for a size on paper]"),
    ]),
];

/// The flags that were given, each with its text.
pub(crate) struct PlotFlags(pub(crate) Vec<(&'static str, String)>);

fn argument(heading: &'static str, &(name, placeholder, help): &Flag) -> Arg {
    let argument = Arg::new(name).long(name).help(help).help_heading(heading);
    match placeholder {
        SWITCH => argument.action(ArgAction::SetTrue),
        "TEXT" | "LOW:HIGH" => argument.value_name(placeholder).allow_hyphen_values(true),
        _ => argument.value_name(placeholder).allow_negative_numbers(true),
    }
}

impl Args for PlotFlags {
    fn augment_args(command: Command) -> Command {
        FLAGS.iter().fold(command, |command, (heading, flags)| {
            command.args(flags.iter().map(|flag| argument(heading, flag)))
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for PlotFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |&(name, placeholder, _): &Flag| match placeholder {
            SWITCH => matches.get_flag(name).then(|| (name, "true".into())),
            _ => Some((name, matches.get_one::<String>(name)?.clone())),
        };
        Ok(Self(FLAGS.iter().flat_map(|(_, flags)| *flags).filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
