//! The population, the density or a measure against the generation.

use std::ops::ControlFlow;

use soupstat_chart::{
    BLACK, Body, Colour, Curve, DISTINCT, Dash, Figure, LegendEntry, Mark, Panel, RED, Sample,
    Swatch, translucent,
};
use soupstat_message::{Result, counted, flag, grouped, message, refuse};

use super::chart::Chart;
use super::styles::{Dashes, Styles};
use super::thin::{self, Thinner};
use super::variable::{self, Variable};
use super::view::{Drawing, View};
use super::{axes, difference, means, table};
use crate::analysis::Tables;
use crate::table::TableName;

const MAX_CURVES: usize = 200;
const USUAL_SINGLE_RUNS: usize = 30;
/// The most rows of `populations.csv` to read for the lines of single runs. Reading takes most of
/// the time, so fewer runs are shown if they are long, unless their number is asked for.
const MAX_SINGLE_RUN_ROWS: usize = 2_000_000;
/// The colours of single runs: blues, greens and grey, among which the red ribbon stands out.
const SINGLE_RUN_COLOURS: [Colour; 4] = [DISTINCT[0], DISTINCT[2], DISTINCT[5], DISTINCT[7]];
/// The fewest runs that get a close-up panel. With fewer, it would show mostly noise.
const CLOSE_UP_RUNS: u64 = 100;

pub(super) fn figure(view: &View, chart: Chart) -> Result<Drawing> {
    let name = view.options.y.as_deref().unwrap_or(chart.name());
    if !variable::names(view)?.iter().any(|known| known == name) {
        return Ok(Err(message!(
            "{} was not measured; run the experiment with {}",
            name,
            flag("measure").set_to(name)
        )));
    }
    let variable = Variable::new(view, name)?;
    view.options.baseline.map(|baseline| difference::check(view, baseline)).transpose()?;
    let styles = Styles::new(view, view.swept(), Dashes::IfNeeded, MAX_CURVES);
    if view.conditions.len() > 1 && view.options.single_runs.is_some_and(|runs| runs > 0) {
        refuse!(message!(
            "{} applies to a chart of one condition; choose one with {}",
            flag("single-runs"),
            flag("condition")
        ));
    }
    styles.start_table(view, table::OVER_TIME);
    let conditions: Vec<_> = styles.groups.iter().map(|group| group.conditions[0]).collect();
    let mut means = means::read(view, &variable, &conditions)?;
    let samples = styles.groups.iter().zip(std::mem::take(&mut means.curves));
    let mut curves: Vec<_> = samples.map(|(group, own)| group.curve(Mark::Line, own)).collect();
    if curves.iter().all(|curve| curve.samples.is_empty()) {
        let which = if view.has_log_time() { "above 0 " } else { "" };
        return Ok(Err(format!("no recorded generation {which}lies in the range").into()));
    }

    if let Some(baseline) = view.options.baseline {
        return Ok(Ok(difference::figure(view, &variable, baseline, &styles, curves, &means)));
    }

    let x = axes::generations(view, &curves);
    let mut key = styles.key.clone();
    let mut panels;
    if let [only] = view.conditions[..] {
        // Quantiles and open intervals enclose most single runs, which should show through.
        let is_broad = variable.quantiles.is_some() || means.is_open;
        let ribbon = translucent(RED, if is_broad { 0.2 } else { 0.6 });
        let mark = if variable.quantiles.is_some() { Mark::Line } else { Mark::EdgedLine };
        curves[0] = Curve { mark, colour: BLACK, ribbon, ..curves[0].clone() };
        let singles = single_runs(view, &variable, only)?;
        key.legend = legend(view, &variable, ribbon, singles.len() as u64);
        curves.extend(singles);
        let y = variable.axis(view, &curves);
        panels = vec![Panel {
            title: String::new(),
            x,
            y,
            body: Body::Curves(curves),
            is_close_up: false,
        }];
    } else {
        let y = variable.axis(view, &curves);
        panels = styles.panels(curves, &x, &y);
    }
    if let [whole] = &mut panels[..]
        && let Some(close_up) = close_up(view, &variable, whole)
    {
        whole.title = "all generations".into();
        panels.push(close_up);
    }
    let caption = view.what_was_run(&view.conditions)
        + &styles.remark
        + &explanation(view, &variable)
        + &variable.remark_on_extremes(view)
        + &means::remarks(view, &means);
    Ok(Ok(Figure { title: variable.name() + " over time", caption, key, panels }))
}

fn explanation(view: &View, variable: &Variable) -> String {
    let is_one = view.conditions.len() == 1;
    let (band, interval) = (variable.band(view), means::interval_words(view));
    match variable.quantiles {
        _ if view.conditions.iter().all(|&condition| view.runs(condition) == 1) => {
            " One run has no interval.".into()
        }
        None if is_one => format!(" The ribbon is the {interval} for the mean."),
        None => format!(" Lines are means, and ribbons their {interval}s."),
        Some(_) if is_one => format!(" The ribbon spans the {band} of the runs."),
        Some(_) => format!(" Lines are means, and ribbons span the {band} of the runs."),
    }
}

/// The legend of a chart of one condition.
fn legend(view: &View, variable: &Variable, ribbon: Colour, singles: u64) -> Vec<LegendEntry> {
    let runs = view.runs(view.conditions[0]);
    let label =
        if runs == 1 { "the run".into() } else { format!("mean of {}", counted(runs, "run")) };
    let mut legend = vec![LegendEntry { label, colour: BLACK, swatch: Swatch::Line(Dash::Solid) }];
    if runs > 1 {
        legend.push(LegendEntry {
            label: variable.band(view),
            colour: ribbon,
            swatch: Swatch::Ribbon,
        });
    }
    if singles > 0 {
        let label = if singles < runs {
            format!("the first {singles} of {} runs", grouped(runs))
        } else {
            "single runs".into()
        };
        legend.push(LegendEntry { label, colour: DISTINCT[0], swatch: Swatch::ThinLine });
    }
    legend
}

/// The curves of a condition's first few runs. Empty if the condition has only one run.
fn single_runs(view: &View, variable: &Variable, condition: usize) -> Result<Vec<Curve>> {
    let affordable = MAX_SINGLE_RUN_ROWS / view.design.recorded_generations(condition);
    let most = view.options.single_runs.unwrap_or(affordable.min(USUAL_SINGLE_RUNS));
    if view.runs(condition) == 1 || most == 0 {
        return Ok(Vec::new());
    } else if let Some(reason) = view.study.lacks(TableName::POPULATIONS) {
        view.note(format!("skipped the lines of single runs: {reason}"));
        return Ok(Vec::new());
    }
    let factor = variable.factor(view, condition);
    let axis = axes::generation_range(view);
    let mut runs: Vec<Thinner> = Vec::new();
    let mut current = None;
    view.study.numbers(
        TableName::POPULATIONS,
        Some(condition),
        &["run", "generation", &variable.column],
        &mut |row| {
            if current.replace(row[0]) != Some(row[0]) {
                if runs.len() == most {
                    return ControlFlow::Break(());
                }
                runs.push(Thinner::new(&axis, thin::stretches(most / 3)));
            }
            if let Some(run) = runs.last_mut().filter(|_| view.generations.contains(&row[1])) {
                run.add(Sample::exact(row[1], factor * row[2]));
            }
            ControlFlow::Continue(())
        },
    )?;
    if view.options.single_runs.is_some() && runs.len() < most.min(view.runs(condition) as usize) {
        view.note(message!(
            "populations.csv has only {}; for more, run the experiment with {}",
            counted(runs.len() as u64, "single run"),
            flag("series").set_to(most)
        ));
    }
    let opacity = if runs.len() > 100 { 0.2 } else { 0.5 };
    let curve = |(run, &colour): (Thinner, &Colour)| {
        let colour = translucent(colour, opacity);
        Curve {
            samples: run.finish(),
            mark: Mark::ThinLine,
            colour,
            ribbon: colour,
            dash: Dash::Solid,
        }
    };
    Ok(runs.into_iter().zip(SINGLE_RUN_COLOURS.iter().cycle()).map(curve).collect())
}

/// A panel that shows the means of the second half of the generations on an axis of their own. None
/// unless many runs have made those means precise, and they all lie in the lowest fifth of the
/// panel `whole`.
fn close_up(view: &View, variable: &Variable, whole: &Panel) -> Option<Panel> {
    let options = view.options;
    let is_view_chosen = options.from.is_some()
        || options.to.is_some()
        || options.y_range.is_some()
        || options.log_y;
    let has_many_runs =
        view.conditions.iter().all(|&condition| view.runs(condition) >= CLOSE_UP_RUNS);
    if is_view_chosen || view.has_log_time() || !has_many_runs || !view.page.is_wide() {
        return None;
    }
    let Body::Curves(all) = &whole.body else { return None };
    let mut curves: Vec<Curve> =
        all.iter().filter(|curve| curve.mark != Mark::ThinLine).cloned().collect();
    for curve in &mut curves {
        curve.samples.retain(|sample| 2.0 * sample.x >= *view.generations.end());
    }
    let samples = || curves.iter().flat_map(|curve| &curve.samples);

    let is_near_bottom = samples().all(|sample| whole.y.fraction(sample.closed().high) < Some(0.2));
    // A mean that moves less than its ribbon is wide would show nothing but the ribbon.
    let lowest = samples().map(|sample| sample.y).fold(f64::INFINITY, f64::min);
    let widest = samples().map(|sample| sample.high - sample.low).fold(0.0, f64::max);
    let changes = samples().any(|sample| sample.y > lowest + widest);
    if !is_near_bottom || !changes || curves.iter().any(|curve| curve.samples.len() < 3) {
        return None;
    }
    Some(Panel {
        title: "close-up of the second half".into(),
        x: axes::generations(view, &curves),
        y: variable.axis(view, &curves),
        body: Body::Curves(curves),
        is_close_up: true,
    })
}
