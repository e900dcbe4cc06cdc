//! An estimate against the settings that have several values (are swept): dots with error bars, or
//! a heat map.

use soupstat_chart::{
    Axis, Body, Curve, DISTINCT, Dash, Figure, Image, Key, LegendEntry, MUTED, Mark, Panel, Sample,
    Scale, Swatch,
};
use soupstat_message::{Result, capitalised, flag, listed, message, refuse};

use super::axes;
use super::chart::Chart;
use super::estimate::{self, EstimateColumn};
use super::setting::SweptSetting;
use super::styles::{self, Dashes, Styles};
use super::table::{self, Field};
use super::thin::Thinner;
use super::view::{Drawing, View};

const MAX_CURVES: usize = 40;
/// A chart with more dots than this is thinned, since they would only make the files large.
const MAX_DOTS: usize = 5000;

pub(super) fn figure(view: &View, chart: Chart) -> Result<Drawing> {
    let swept = view.swept();
    if swept.is_empty() {
        return Ok(Err("there is only one condition".into()));
    }
    let estimates = estimates(view, chart, swept.len())?;
    let Some(first) = estimates.first() else {
        return Ok(Err(match &view.options.y {
            Some(y) => message!("no condition has a {}", estimate::column(view, y)),
            None => message!(
                "time averages need a bounded world and an experiment that was run with {}",
                flag("burn-in")
            ),
        }));
    };
    fill_table(view, &estimates);
    let has_many_values = |setting: &SweptSetting| {
        styles::examples(*setting, &view.conditions).len() > DISTINCT.len()
    };
    let mut figure = match swept[..] {
        [down, across] if view.options.x.is_none() && swept.iter().all(has_many_values) => {
            heat_map(view, first, across, down)?
        }
        _ => dots(view, &estimates, swept.clone())?,
    };
    let what = match estimates.len() {
        1 => first.words(),
        _ if first.is_lifespan() => "lifespan".into(),
        _ => "density and activity".into(),
    };
    let by: Vec<&str> = swept.iter().map(|setting| setting.label()).collect();
    figure.title = format!("{} by {}", capitalised(&what), listed(&by, "and"));
    figure.caption = view.what_was_run(&view.conditions)
        + &estimate::explanation(view, &estimates)
        + &figure.caption;
    Ok(Ok(figure))
}

/// Reads the estimates to draw, leaving out any that no condition has a value for. `swept` is the
/// number of swept settings.
fn estimates(view: &View, chart: Chart, swept: usize) -> Result<Vec<EstimateColumn>> {
    let asked = view.options.y.as_deref().map(|y| estimate::column(view, y));
    let names = match (asked.as_deref(), chart) {
        (Some(y), _) => vec![y],
        (None, Chart::Sweep) if swept > 1 => estimate::usual(view)[..1].to_vec(),
        (None, Chart::Sweep) => estimate::usual(view).to_vec(),
        (None, _) => vec![chart.name()],
    };
    let known = estimate::names(view)?;
    let mut estimates = Vec::new();
    for name in names.into_iter().filter(|name| known.iter().any(|known| known == name)) {
        let estimate = EstimateColumn::read(view, name)?;
        if estimate.missing() < view.conditions.len() {
            estimates.push(estimate);
        }
    }
    Ok(estimates)
}

/// Writes the estimates of all conditions, also of any that the chart has no room for.
fn fill_table(view: &View, estimates: &[EstimateColumn]) {
    let swept = view.swept();
    view.table.start(table::SWEEP, &swept);
    for (place, &condition) in view.conditions.iter().enumerate() {
        for estimate in estimates {
            let value = Field::Estimate(estimate.samples[place]);
            view.table
                .add(condition, &[Field::Text(&estimate.name), value, Field::Settings(&swept)]);
        }
    }
}

/// The values that a setting has among the view's conditions, in the order of an axis.
struct Places<'a> {
    setting: SweptSetting<'a>,
    /// One condition for each value, in the order of the axis.
    examples: Vec<usize>,
    /// Each value's position in `examples`, looked up by `SweptSetting::index`.
    by_index: Vec<usize>,
}

impl<'a> Places<'a> {
    fn new(view: &View, setting: SweptSetting<'a>) -> Self {
        let mut examples = styles::examples(setting, &view.conditions);
        let mut by_index = vec![0; examples.last().map_or(0, |&last| setting.index(last) + 1)];
        if setting.is_numeric {
            examples.sort_by(|&a, &b| setting.number(a).total_cmp(&setting.number(b)));
        }
        for (place, &condition) in examples.iter().enumerate() {
            by_index[setting.index(condition)] = place;
        }
        Self { setting, examples, by_index }
    }

    fn of(&self, condition: usize) -> usize {
        self.by_index[self.setting.index(condition)]
    }

    fn axis_of_names(&self) -> Axis {
        let names =
            self.examples.iter().map(|&condition| self.setting.short_text(condition)).collect();
        Axis::of_names(self.setting.label(), names)
    }
}

fn heat_map(
    view: &View,
    estimate: &EstimateColumn,
    across: SweptSetting,
    down: SweptSetting,
) -> Result<Figure> {
    let for_curves = ["log-x", "linear-x", "log-y", "interval", "confidence"];
    if let Some(option) = view.options.first_given(&for_curves) {
        refuse!(message!(
            "{} does not apply to a heat map; add {} to draw curves",
            flag(option),
            flag("x").set_to(across.column())
        ));
    }
    let (across, down) = (Places::new(view, across), Places::new(view, down));
    let columns = across.examples.len();
    let mut values = vec![f64::NAN; columns * down.examples.len()];
    for (&condition, sample) in view.conditions.iter().zip(&estimate.samples) {
        values[down.of(condition) * columns + across.of(condition)] = sample.y;
    }
    let colours = Axis::tight(&estimate.axis_label(), Scale::Linear, values.iter().copied());
    let body = Body::Image(Image { columns, values, is_to_scale: false });
    Ok(Figure {
        title: String::new(),
        caption: String::new(),
        key: Key { legend: Vec::new(), gradient: Some(colours) },
        panels: vec![Panel {
            title: String::new(),
            x: across.axis_of_names(),
            y: down.axis_of_names(),
            body,
            is_close_up: false,
        }],
    })
}

/// Chooses the setting for the horizontal axis, and removes it from `swept`.
fn take_horizontal<'a>(view: &View, swept: &mut Vec<SweptSetting<'a>>) -> Result<SweptSetting<'a>> {
    let place = match &view.options.x {
        Some(key) => swept.iter().position(|setting| setting.column() == *key),
        None => (0..swept.len()).max_by_key(|&place| {
            let values = styles::examples(swept[place], &view.conditions).len();
            // A setting with more values than there are colours needs the axis most. Next comes a
            // numeric setting, whose dots can be joined by a line.
            (values > DISTINCT.len(), swept[place].is_numeric, values)
        }),
    };
    let Some(place) = place else {
        let keys: Vec<_> = swept.iter().map(|setting| setting.column()).collect();
        let key = view.options.x.as_deref().unwrap_or_default();
        refuse!(message!(
            "{}: {} is not swept in these conditions; use {}",
            flag("x"),
            key,
            listed(&keys, "or")
        ));
    };
    Ok(swept.remove(place))
}

fn horizontal_axis(view: &View, places: &Places) -> Result<Axis> {
    let setting = places.setting;
    if !setting.is_numeric
        && let Some(option) = view.options.first_given(&["log-x", "linear-x"])
    {
        refuse!(message!(
            "{} does not apply to an axis of names, such as that of the {}",
            flag(option),
            setting.label()
        ));
    } else if !setting.is_numeric {
        return Ok(places.axis_of_names());
    }
    let numbers: Vec<f64> =
        places.examples.iter().map(|&condition| setting.number(condition)).collect();
    let scale = match styles::scale_for(&numbers) {
        Scale::Log if view.options.linear_x => Scale::Linear,
        usual => axes::scale(view.options.log_x, usual),
    };
    Ok(Axis::covering(setting.number_label(), scale, numbers))
}

fn dots(view: &View, estimates: &[EstimateColumn], mut swept: Vec<SweptSetting>) -> Result<Figure> {
    let horizontal = take_horizontal(view, &mut swept)?;
    let places = Places::new(view, horizontal);
    let x = horizontal_axis(view, &places)?;
    let (mark, dashes) = if horizontal.is_numeric {
        (Mark::JoinedDots, Dashes::Preferred)
    } else {
        (Mark::Dots, Dashes::Never)
    };
    let styles = Styles::new(view, swept, dashes, MAX_CURVES);
    let mut key = styles.key.clone();
    let mut on_bars = estimates.iter().map(|estimate| estimate.intervals(view, "Bars"));
    let mut caption = styles.remark.clone();
    caption.extend(on_bars.find(|sentence| !sentence.is_empty()));

    // Several estimates are drawn only if there is one group, so the colours are free for them.
    let mut curves = Vec::new();
    for group in &styles.groups {
        for (estimate, colour) in estimates.iter().zip(DISTINCT) {
            let mut curve = group.curve(mark, samples(view, estimate, &places, &group.conditions));
            if estimates.len() > 1 {
                curve.colour = colour;
                key.legend.push(LegendEntry {
                    label: estimate.words(),
                    colour,
                    swatch: Swatch::Line(Dash::Solid),
                });
            }
            curves.push(curve);
        }
    }
    if curves.iter().map(|curve| curve.samples.len()).sum::<usize>() > MAX_DOTS {
        thin_out(&mut curves, &x);
        caption += " Of close neighbours, the lowest, the highest and a few others are drawn.";
    }
    key.legend.extend(lower_bounds_entry(&curves));
    let label = match estimates.len() {
        1 => estimates[0].axis_label(),
        _ if estimates[0].is_lifespan() => "generations".into(),
        _ => "share of cells".into(),
    };
    let y = axes::heights(view, &label, Scale::Linear, &curves).widened(0.02);
    let mut panels = if estimates.len() > 1 {
        vec![Panel { title: String::new(), x, y, body: Body::Curves(curves), is_close_up: false }]
    } else {
        styles.panels(curves, &x, &y)
    };
    if !horizontal.is_numeric {
        panels.iter_mut().for_each(offset_dots);
    }
    Ok(Figure { title: String::new(), caption, key, panels })
}

/// The legend's entry for the values that are only lower bounds, if any are drawn.
fn lower_bounds_entry(curves: &[Curve]) -> Option<LegendEntry> {
    let samples = curves.iter().flat_map(|curve| &curve.samples);
    let mut bounds = samples.filter(|sample| sample.is_lower_bound).map(|sample| sample.y);
    let first = bounds.next()?;
    let is_one_generation = first.fract() == 0.0 && bounds.all(|bound| bound == first);
    let label =
        if is_one_generation { format!("more than {first}") } else { "more than shown".into() };
    Some(LegendEntry { label, colour: MUTED, swatch: Swatch::Arrow })
}

/// The dots of some conditions, from left to right.
fn samples(
    view: &View,
    estimate: &EstimateColumn,
    places: &Places,
    conditions: &[usize],
) -> Vec<Sample> {
    let setting = places.setting;
    let mut samples = Vec::new();
    for &condition in conditions {
        let Ok(row) = view.conditions.binary_search(&condition) else { continue };
        let x = if setting.is_numeric {
            setting.number(condition)
        } else {
            places.of(condition) as f64
        };
        samples.push(Sample { x, ..estimate.samples[row].closed() });
    }
    samples.sort_by(Sample::by_x);
    samples
}

/// Thins the curves to about `MAX_DOTS` dots in all. The extremes alone would leave a cloud of dots
/// hollow, so evenly spaced dots are kept as well.
fn thin_out(curves: &mut [Curve], x: &Axis) {
    let dots = MAX_DOTS / curves.len();
    for curve in curves {
        let mut kept = styles::evenly_spaced(&curve.samples, dots * 3 / 4);
        let mut thinner = Thinner::new(x, dots / 10);
        for &sample in curve.samples.iter().filter(|sample| !sample.y.is_nan()) {
            thinner.add(sample);
        }
        kept.extend(thinner.finish());
        kept.sort_by(Sample::by_x);
        kept.dedup();
        curve.samples = kept;
    }
}

/// Moves the dots that share a name on the axis sideways, so that their error bars do not overlap.
fn offset_dots(panel: &mut Panel) {
    let Body::Curves(curves) = &mut panel.body else { return };
    let count = curves.len() as f64;
    let pitch = (0.6 / count).min(0.12);
    for (place, curve) in curves.iter_mut().enumerate() {
        for sample in &mut curve.samples {
            sample.x += pitch * (place as f64 - (count - 1.0) / 2.0);
        }
    }
}
