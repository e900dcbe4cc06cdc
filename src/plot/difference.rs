//! Each curve minus that of a baseline, against the generation.

use soupstat_chart::{Body, Curve, Dash, Figure, MUTED, Mark, Sample};
use soupstat_message::{Result, flag, message, refuse};

use super::axes;
use super::means::{self, Means};
use super::styles::{self, Styles};
use super::variable::Variable;
use super::view::View;

/// Fails unless the baseline has runs, and there is another condition to compare with it.
pub(super) fn check(view: &View, baseline: usize) -> Result<()> {
    if !view.conditions.contains(&baseline) {
        refuse!(message!(
            "{} has no runs in the tables; choose another, or finish the experiment",
            flag("baseline").set_to(baseline)
        ));
    } else if view.conditions.len() == 1 {
        refuse!(message!(
            "{} needs another condition to compare with it; sweep a setting, or add the results of another experiment",
            flag("baseline")
        ));
    }
    Ok(())
}

/// The chart of `curves`, which are the differences in `means`.
pub(super) fn figure(
    view: &View,
    variable: &Variable,
    baseline: usize,
    styles: &Styles,
    curves: Vec<Curve>,
    means: &Means,
) -> Figure {
    let x = axes::generations(view, &curves);
    let y = axes::differences(&format!("difference in {}", variable.label()), &curves);
    let samples = || curves.iter().flat_map(|curve| &curve.samples);
    let has_interval = samples().any(|sample| sample.low < sample.high);
    let (first, last) = samples()
        .fold((f64::MAX, 0.0), |(first, last), sample| (sample.x.min(first), sample.x.max(last)));
    let zero = Curve {
        samples: vec![Sample::exact(first, 0.0), Sample::exact(last, 0.0)],
        mark: Mark::ThinLine,
        colour: MUTED,
        ribbon: MUTED,
        dash: Dash::Solid,
    };
    let count = curves.len();
    let mut panels = styles.panels(curves, &x, &y);
    for panel in &mut panels {
        if let Body::Curves(curves) = &mut panel.body {
            curves.push(zero.clone());
        }
    }

    let mut caption = view.what_was_run(&view.conditions) + &styles.remark;
    caption += &format!(" Lines are means minus that of condition {baseline}");
    if has_interval {
        let how = match means.paired {
            0 => "unpaired (Welch)".into(),
            paired if paired == count => "paired run by run".into(),
            paired => format!("paired for {paired} of the {count} curves"),
        };
        caption += &format!(", and ribbons their {}s, {how}.", means::interval_words(view));
    } else {
        caption += ", without intervals.";
    }
    caption += &means::remarks(view, means);
    let name = styles::phrase(&view.swept(), baseline);
    let title = format!("{}, minus that of {name}", variable.name());
    Figure { title, caption, key: styles.key.clone(), panels }
}
