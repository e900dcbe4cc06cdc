//! One page of HTML that tells a reader who has never seen soupstat what was asked, and what was
//! found. Its template is `templates/report.html`.
//!
//! The page depends on nothing but the results, so it has no date, and the report of one experiment
//! names no folder.

mod account;
mod charts;
mod differences;
mod estimates;
mod limits;
mod methods;
mod text;

use askama::Template;
use soupstat_chart::seal;
use soupstat_message::{Never, Result, SIGNATURE, Stop, system_error};

use self::account::Account;
use self::charts::Figure;
use self::differences::Differences;
use self::estimates::{ConditionRows, Listing};
use self::text::Block;
use crate::analysis::{Member, Study};
use crate::results::Results;

/// The name of a report in a results folder.
pub(crate) const REPORT_FILE: &str = "report.html";

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    signature: &'static str,
    version: &'static str,
    title: String,
    is_unfinished: bool,
    accounts: Vec<Account>,
    figures: Vec<Figure>,
    estimates: Option<Listing>,
    differences: Option<Differences>,
    limits: Vec<String>,
}

impl Results {
    /// One page of HTML, with the question, the findings, the charts, a paragraph on the methods,
    /// the limits, and a command that gives the same tables again. It has no script, and loads
    /// nothing.
    ///
    /// ```
    /// let results = soupstat::Experiment::builder().every(100).build()?.run()?;
    /// assert!(results.report()?.contains("312.05"));
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn report(&self) -> Result<String> {
        self.report_until(&Never)
    }

    pub(crate) fn report_until(&self, stop: &dyn Stop) -> Result<String> {
        page(&Study::new(vec![Member::of_results(self)])?, &[&self.details], stop)
    }
}

/// The report of a study. `details` has each member's lines that follow its final populations.
pub(crate) fn page(study: &Study, details: &[&[String]], stop: &dyn Stop) -> Result<String> {
    let (members, mut first) = (study.members(), 0);
    let (mut accounts, mut all_rows, mut limits) = (Vec::new(), Vec::new(), Vec::new());
    for (member, details) in members.iter().zip(details) {
        let name = member.folder.filter(|_| members.len() > 1).map(|at| at.display().to_string());
        let rows = ConditionRows::read(member, first)?;
        let own_limits = limits::of_member(member, &rows).into_iter();
        limits.extend(own_limits.map(|limit| text::within(name.as_deref(), limit)));
        accounts.push(Account::new(name, member, &rows, details));
        first += member.experiment.conditions().len();
        all_rows.push(rows);
    }

    let shown = estimates::shown(&all_rows);
    let figures = charts::figures(study, stop, &mut limits)?;
    let differences = Differences::of(study, &shown, stop)?;
    limits.extend(limits::of_any_sample(study));
    let page = Page {
        signature: SIGNATURE,
        version: env!("CARGO_PKG_VERSION"),
        title: match members {
            [only] => account::question(&only.experiment),
            _ => format!("{} experiments on the Game of Life", members.len()),
        },
        is_unfinished: members.iter().any(|member| !member.is_finished),
        accounts,
        figures,
        estimates: estimates::listing(study, &all_rows, &shown),
        differences,
        limits,
    };
    let html = page.render().map_err(|cause| system_error(cause.to_string()))?;
    Ok(String::from_utf8_lossy(&seal::seal_text(html.into_bytes())).into())
}
