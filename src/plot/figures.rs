//! Decides which charts a request asks for, checks its options, and makes each chart's figure.

use soupstat_chart::{Axis, Body, Figure, Panel};
use soupstat_message::{Message, Result, flag, listed, message, refuse};
use soupstat_stats::Interval;

use super::chart::Chart;
use super::options::{Band, PlotOptions};
use super::view::{Drawing, View};
use super::{
    avalanches, census, estimate, histogram, occupancy, over_time, ranking, settling, sweep,
    variable,
};
use crate::analysis::Tables;
use crate::table::TableName;

/// The options that every chart takes.
const COMMON: [&str; 8] =
    ["condition", "size", "font-size", "dpi", "title", "x-label", "y-label", "no-caption"];

/// The options that a chart takes besides those in `COMMON`.
fn own_options(chart: Chart) -> &'static [&'static str] {
    match chart {
        Chart::Settling => &["from", "to", "log-x", "linear-x", "log-y", "y-range", "confidence"],
        Chart::Sweep => {
            &["x", "y", "log-x", "linear-x", "log-y", "y-range", "interval", "confidence"]
        }
        Chart::MeanDensity | Chart::MeanActivity => {
            &["x", "log-x", "linear-x", "log-y", "y-range", "interval", "confidence"]
        }
        Chart::Census => &["log-x", "interval", "confidence"],
        Chart::Occupancy => &["y-range"],
        Chart::Ranking => &["y", "bins", "log-x", "log-y", "interval", "confidence"],
        Chart::Avalanches => &["y", "from", "to", "y-range"],
        Chart::AvalancheSizes => &["y", "y-range"],
        Chart::Histogram => &["y", "bins", "log-x", "log-y", "y-range"],
        _ => &[
            "y",
            "baseline",
            "simultaneous",
            "band",
            "from",
            "to",
            "single-runs",
            "log-x",
            "linear-x",
            "log-y",
            "y-range",
            "interval",
            "confidence",
        ],
    }
}

/// The charts that a request asks for. Fails for an option that would change nothing.
pub(super) fn charts(view: &View) -> Result<Vec<Chart>> {
    let options = view.options;
    if options.are_standard() {
        return standard_charts(view);
    }
    let names_estimate = match &options.y {
        Some(y) => estimate::names(view)?.contains(y),
        None => false,
    };
    let implied =
        if names_estimate || options.x.is_some() { Chart::Sweep } else { Chart::Population };
    let chart = match options.chart.unwrap_or(implied) {
        Chart::Avalanches if options.y.as_deref() == Some("size") => Chart::AvalancheSizes,
        chart => chart,
    };
    for (option, _) in options.given() {
        if !COMMON.contains(&option) && !own_options(chart).contains(&option) {
            let own = Message::joined(own_options(chart).iter().map(|own| flag(own)), ", ");
            refuse!(message!(
                "{} does not apply to the {} chart, which takes {} and {}, besides the options for text and size",
                flag(option),
                chart,
                own,
                flag("condition")
            ));
        }
    }
    check_combinations(options, chart)?;
    let is_log = options.log_y || is_of_avalanches(chart);
    if is_log && options.y_range.is_some_and(|(low, _)| low <= 0.0) {
        refuse!(message!("{} must start above 0 on a logarithmic axis", flag("y-range")));
    }
    if let Some(y) = options.y.as_deref().filter(|_| missing_table(view, chart).is_none()) {
        check_y(view, chart, y)?;
    }
    Ok(vec![chart])
}

/// Fails for options that the chart takes, but not together or not with this value.
fn check_combinations(options: &PlotOptions, chart: Chart) -> Result<()> {
    if options.band == Some(Band::Quantiles)
        && let Some(option) =
            options.first_given(&["interval", "confidence", "simultaneous", "baseline"])
    {
        refuse!(message!(
            "{} does not apply to {}",
            flag(option),
            flag("band").set_to("quantiles")
        ));
    } else if options.baseline.is_some()
        && let Some(option) = options.first_given(&["log-y", "single-runs"])
    {
        refuse!(message!(
            "{} does not apply to differences from a {}",
            flag(option),
            flag("baseline")
        ));
    } else if options.log_x && options.linear_x {
        refuse!(message!("{} contradicts {}; leave one out", flag("linear-x"), flag("log-x")));
    } else if chart == Chart::Census && options.interval == Some(Interval::Bootstrap) {
        refuse!(message!(
            "{} does not apply to the census chart, since no table has each run's objects; use auto, t or z",
            flag("interval").set_to("bootstrap")
        ));
    }
    Ok(())
}

fn is_of_avalanches(chart: Chart) -> bool {
    matches!(chart, Chart::Avalanches | Chart::AvalancheSizes)
}

/// Fails unless the chart can draw `y` from these tables.
fn check_y(view: &View, chart: Chart, y: &str) -> Result<()> {
    let (known, column) = match chart {
        Chart::Sweep | Chart::Ranking => (estimate::names(view)?, estimate::column(view, y)),
        Chart::Histogram => (histogram::names(view)?, y.into()),
        Chart::Population => (variable::names(view)?, y.into()),
        Chart::Avalanches => (vec!["duration".into(), "size".into()], y.into()),
        Chart::AvalancheSizes => (vec!["size".into()], y.into()),
        measure => (vec![measure.name().into()], y.into()),
    };
    if !known.contains(&column) {
        let hint = match y.trim_start_matches("final_").parse() {
            _ if histogram::names(view)?.iter().any(|name| name == y) => {
                message!(", or {}", flag("chart").set_to("histogram"))
            }
            Ok(measure @ (Chart::Activity | Chart::Unrest | Chart::Damage))
                if matches!(chart, Chart::Population | Chart::Sweep | Chart::Ranking) =>
            {
                message!(", or run the experiment with {}", flag("measure").set_to(measure))
            }
            _ => Message::default(),
        };
        refuse!(message!(
            "{}: the {} chart of this folder has no {}; use {}{}",
            flag("y"),
            chart,
            y,
            listed(&known, "or"),
            hint
        ));
    }
    Ok(())
}

fn standard_charts(view: &View) -> Result<Vec<Chart>> {
    let swept = view.swept().len();
    let measures = variable::names(view)?;
    let may_have_settled =
        |&condition: &usize| view.counts(condition).is_none_or(|counts| counts.settled > 0);
    let is_bounded = |&condition: &usize| view.design.area(condition).is_some();
    let applies = |chart: &Chart| match chart {
        Chart::Settling => view.conditions.iter().any(may_have_settled),
        Chart::Sweep => swept > 0,
        // With one swept setting, the sweep chart already shows both time averages.
        Chart::MeanDensity | Chart::MeanActivity => {
            view.design.burn_in(0).is_some() && swept > 1 && view.conditions.iter().any(is_bounded)
        }
        Chart::Census => view.design.has_census(),
        Chart::Occupancy => view.design.has_occupancy(),
        Chart::Avalanches | Chart::AvalancheSizes => view.design.has_avalanches(),
        over_time => measures.iter().any(|name| name == over_time.name()),
    };
    Ok(Chart::standard().filter(applies).collect())
}

/// Why the table that a chart needs cannot be read. None if it can.
fn missing_table(view: &View, chart: Chart) -> Option<String> {
    let table = match chart {
        // The settling chart can use either `summary.csv` or `runs.csv`, and checks for itself.
        Chart::Settling => return None,
        Chart::Sweep | Chart::MeanDensity | Chart::MeanActivity | Chart::Ranking => {
            TableName::CONDITIONS
        }
        Chart::Census => TableName::CENSUS,
        Chart::Occupancy => TableName::OCCUPANCY,
        Chart::Avalanches | Chart::AvalancheSizes => TableName::AVALANCHES,
        Chart::Histogram => TableName::RUNS,
        _ => TableName::SUMMARY,
    };
    view.study.lacks(table)
}

pub(super) fn figure(view: &View, chart: Chart) -> Result<Drawing> {
    if chart == Chart::Occupancy && !view.design.has_occupancy() {
        return Ok(Err(message!(
            "occupancy was not measured; run the experiment with {}",
            flag("measure").set_to("occupancy")
        )));
    } else if is_of_avalanches(chart) && !view.design.has_avalanches() {
        return Ok(Err(message!(
            "there are no avalanches; run the experiment with {}",
            flag("avalanches")
        )));
    } else if let Some(reason) = missing_table(view, chart) {
        return Ok(Err(reason.into()));
    } else if view.conditions.is_empty() {
        return Ok(Err("no run is done yet".into()));
    }
    check_last_generations(view, chart)?;
    let drawing = match chart {
        Chart::Settling => settling::figure(view),
        Chart::Sweep | Chart::MeanDensity | Chart::MeanActivity => sweep::figure(view, chart),
        Chart::Census => census::figure(view),
        Chart::Occupancy => occupancy::figure(view),
        Chart::Ranking => ranking::figure(view),
        Chart::Avalanches | Chart::AvalancheSizes => avalanches::figure(view, chart),
        Chart::Histogram => histogram::figure(view),
        _ => over_time::figure(view, chart),
    }?;
    Ok(drawing.map(|figure| with_users_choices(view, figure)))
}

/// Fails if a chart of final values would mix conditions that end at different generations.
fn check_last_generations(view: &View, chart: Chart) -> Result<()> {
    use Chart::{Census, Histogram, MeanActivity, MeanDensity, Occupancy, Ranking, Sweep};
    let lasts = view.conditions.iter().map(|&condition| view.design.last_generation(condition));
    let earliest = lasts.min().unwrap_or(view.last_generation);
    if earliest < view.last_generation
        && matches!(
            chart,
            Sweep | MeanDensity | MeanActivity | Ranking | Census | Occupancy | Histogram
        )
    {
        refuse!(message!(
            "the {} chart cannot mix folders that end at generations {} and {}; draw a chart over time, or run them with the same {}",
            chart,
            earliest,
            view.last_generation,
            flag("generations")
        ));
    }
    Ok(())
}

/// Applies the options for the title, the caption, the axes' labels and the vertical range.
fn with_users_choices(view: &View, mut figure: Figure) -> Figure {
    let options = view.options;
    let replace = |text: &mut String, choice: &Option<String>| {
        if let Some(choice) = choice {
            text.clone_from(choice);
        }
    };
    replace(&mut figure.title, &options.title);
    if options.no_caption {
        figure.caption.clear();
    }
    let set_range = |axis: &mut Axis| {
        if let Some((low, high)) = options.y_range {
            *axis = Axis::tight(&axis.label, axis.scale().clone(), [low, high]);
        }
    };
    // In a figure with images, the range applies to the colour bar and to any curves, and the
    // labels apply to the images alone.
    let is_image = |panel: &Panel| matches!(panel.body, Body::Image(_));
    let has_images = figure.panels.iter().any(is_image);
    if let Some(colours) = figure.key.gradient.as_mut().filter(|_| has_images) {
        set_range(colours);
    }
    for panel in &mut figure.panels {
        if is_image(panel) == has_images {
            replace(&mut panel.x.label, &options.x_label);
            replace(&mut panel.y.label, &options.y_label);
        }
        if !is_image(panel) {
            set_range(&mut panel.y);
        }
    }
    figure
}
