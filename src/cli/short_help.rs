//! What `soupstat -h` prints: one screen, with only what a beginner needs. `--help` has the rest.

use std::ffi::OsString;

pub(crate) const TEXT: &str = "\
Monte Carlo experiments on Conway's Game of Life: many random worlds, their
populations as CSV, and the mean as a chart.

Usage: soupstat [OPTIONS]            run an experiment, and save it in results/
       soupstat run FILE [OPTIONS]   run the experiment in a file
       soupstat plot DIR             draw a results folder's charts again
       soupstat compare DIR          say how far its conditions differ
       soupstat report DIR           write a page to hand in
       soupstat show [PATTERN]       watch one world

Options:
  --runs N           How many random worlds to run [default: 20]
  --generations N    How long each runs, counting generation 0 [default: 2001]
  --size WxH         The size of a world [default: 100x100]
  --density P        The chance that a cell starts alive [default: 0.5]
  --rule RULE        The rule, such as B36/S23 or HighLife [default: B3/S23]
  --boundary KIND    The edges: dead, torus or plane [default: dead]
  --seed SEED        Another seed gives other worlds [default: 1]
  --until-settled    Tell how long the worlds live, and how many die out
  --census           Count the objects that are left in the end
  --out DIR          The folder for the results
  --dry-run          Estimate the time, and run nothing

Examples:
  soupstat                                  Figure 2 of Thill's post
  soupstat --runs 1000                      a narrower confidence ribbon
  soupstat --density 0.1:0.9:0.1            a sweep over nine densities
  soupstat --rule life,highlife             two rules on the same worlds
  soupstat show glider --size 20            a pattern, in the terminal

`soupstat --help` lists all options and commands, and `soupstat plot --help`
those of one command.";

/// Whether a command line that asks for help asks for this one.
pub(crate) fn is_wanted(args: &[OsString]) -> bool {
    let is_about_running =
        args.get(1).is_some_and(|word| word == "run" || word.as_encoded_bytes().starts_with(b"-"));
    is_about_running && args.iter().any(|word| word == "-h")
}
