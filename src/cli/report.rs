//! `soupstat report`: writes one page about results folders.

use std::path::PathBuf;

use soupstat_message::Never;

use super::console::{Failure, Outcome, print};
use super::progress::analyse;
use super::signals::Signals;
use crate::report::REPORT_FILE;
use crate::review::report;

const EXAMPLES: &str = "\
The page has the question, the findings, the charts, a paragraph on the methods, the limits, and a
command that gives the same tables again. Open it in a browser, which can also print it as a PDF.

Examples:
  soupstat report results/figure2
  soupstat report results/figure2 results/highlife --out both.html";

/// Write a report to hand in, as one HTML file, without simulating
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A results folder, or several for one report on them all
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The page to write [default: report.html in DIR]
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
}

pub(crate) fn report(args: Args) -> Outcome {
    let file = match (args.out, &args.folders[..]) {
        (Some(file), _) => file,
        (None, [only]) => only.join(REPORT_FILE),
        (None, _) => {
            return Err(Failure::Input(
                "a report on several folders belongs in none of them; name its file, as with --out report.html".into(),
            ));
        }
    };
    let folders: Vec<_> = args.folders.iter().map(PathBuf::as_path).collect();
    let page = analyse(|_| report::of_folders(&folders, &Never))?;
    // Until now Ctrl-C could end the command at once. From here it would leave a draft behind.
    let signals = Signals::catch()?;
    report::write(&file, &page)?;
    print(file.display())?;
    signals.check()
}
