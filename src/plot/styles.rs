//! Chooses how curves show which settings they belong to: colours for one setting, and dashes or
//! panels for the others.

use std::collections::BTreeMap;

use soupstat_chart::{
    Axis, Body, Colour, Curve, DISTINCT, Dash, Key, LegendEntry, MUTED, Mark, Panel, Sample, Scale,
    Swatch, gradient, translucent,
};
use soupstat_message::grouped;

use super::setting::SweptSetting;
use super::view::View;

const DASHES: [Dash; 3] = [Dash::Solid, Dash::Dashed, Dash::Dotted];
/// More curves than this in one panel are hard to follow by their dashes.
const MAX_DASHED_CURVES: usize = 16;

/// When a chart may show a setting by dashes instead of panels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dashes {
    Never,
    /// Only if the page is too narrow for panels, or the colours run out.
    IfNeeded,
    /// Whenever a setting has few enough values.
    Preferred,
}

/// The conditions that one curve shows, and how the curve is drawn. A curve of a sweep has several
/// conditions, and any other curve has one.
pub(super) struct CurveGroup {
    pub(super) conditions: Vec<usize>,
    pub(super) panel: usize,
    colour: Colour,
    dash: Dash,
}

impl CurveGroup {
    pub(super) fn curve(&self, mark: Mark, samples: Vec<Sample>) -> Curve {
        let Self { colour, dash, .. } = *self;
        Curve { samples, mark, colour, dash, ribbon: translucent(colour, 0.25) }
    }
}

/// The curves and panels of a chart, with the key that explains them.
pub(super) struct Styles {
    /// The groups, in the order of their first conditions.
    pub(super) groups: Vec<CurveGroup>,
    /// The title of each panel.
    titles: Vec<String>,
    pub(super) key: Key,
    /// A sentence for the caption if some conditions are left out, and otherwise empty.
    pub(super) remark: String,
}

/// The combinations of some settings' values that are drawn. Each gets its own colour, dash or
/// panel.
struct Combinations<'a> {
    settings: Vec<SweptSetting<'a>>,
    /// Each combination as an index into each setting's values, with one condition that has it. The
    /// combinations are sorted.
    chosen: Vec<(Vec<usize>, usize)>,
}

impl<'a> Combinations<'a> {
    fn all(settings: Vec<SweptSetting<'a>>, conditions: &[usize]) -> Self {
        let mut found = BTreeMap::new();
        for &condition in conditions {
            found.entry(indices(&settings, condition)).or_insert(condition);
        }
        Self { settings, chosen: found.into_iter().collect() }
    }

    fn at_most(self, most: usize) -> Self {
        Self { chosen: evenly_spaced(&self.chosen, most), ..self }
    }

    fn len(&self) -> usize {
        self.chosen.len()
    }

    /// The position of a condition's combination in `chosen`. None if it is not drawn.
    fn place_of(&self, condition: usize) -> Option<usize> {
        let wanted = indices(&self.settings, condition);
        self.chosen.binary_search_by(|(indices, _)| indices.cmp(&wanted)).ok()
    }

    fn phrases(&self) -> Vec<String> {
        self.chosen.iter().map(|&(_, condition)| phrase(&self.settings, condition)).collect()
    }
}

fn indices(settings: &[SweptSetting], condition: usize) -> Vec<usize> {
    settings.iter().map(|setting| setting.index(condition)).collect()
}

/// Describes a condition's values of `settings`, as in `torus, density 0.3`.
pub(super) fn phrase(settings: &[SweptSetting], condition: usize) -> String {
    let phrases = settings.iter().map(|setting| match setting.key() {
        "rule" => setting.short_text(condition),
        _ => setting.phrase(condition),
    });
    phrases.filter(|phrase| !phrase.is_empty()).collect::<Vec<_>>().join(", ")
}

/// One condition for each of the values that a setting has, in the order given.
pub(super) fn examples(setting: SweptSetting, conditions: &[usize]) -> Vec<usize> {
    let each = Combinations::all(vec![setting], conditions);
    each.chosen.into_iter().map(|(_, condition)| condition).collect()
}

/// Picks at most `most` evenly spaced items, including the first and, if there is room, the last.
pub(super) fn evenly_spaced<T: Clone>(all: &[T], most: usize) -> Vec<T> {
    let count = all.len().min(most);
    (0..count).map(|i| all[i * (all.len() - 1) / (count - 1).max(1)].clone()).collect()
}

/// The scale for a numeric setting's values: logarithmic if they span three decades.
pub(super) fn scale_for(numbers: &[f64]) -> Scale {
    let least = numbers.iter().copied().fold(f64::INFINITY, f64::min);
    if least > 0.0 && numbers.iter().any(|&number| number >= 1000.0 * least) {
        Scale::Log
    } else if least >= 1.0 && numbers.iter().all(|number| number.fract() == 0.0) {
        Scale::Whole
    } else {
        Scale::Linear
    }
}

impl Styles {
    /// Makes a group for each combination of the values of `settings`. Where there are too many,
    /// evenly spaced values are kept. With a colour gradient, about `most` groups remain.
    pub(super) fn new(
        view: &View,
        mut settings: Vec<SweptSetting>,
        dashes: Dashes,
        most: usize,
    ) -> Self {
        let conditions = &view.without_baseline();
        let count = |setting: &SweptSetting| examples(*setting, conditions).len();

        // Several folders are drawn together in order to be compared, so they share a panel if the
        // colours suffice. Otherwise the setting with the most values gets the colours.
        let shares_panel = view.design.has_several_folders()
            && Combinations::all(settings.clone(), conditions).len() <= DISTINCT.len();
        let coloured = if shares_panel {
            std::mem::take(&mut settings)
        } else {
            settings.sort_by_cached_key(count);
            settings.pop().into_iter().collect()
        };
        let colours = Combinations::all(coloured, conditions);
        let has_few_colours = colours.len() <= DISTINCT.len();
        let wants_dashes =
            dashes == Dashes::Preferred || (dashes == Dashes::IfNeeded && !view.page.is_wide());
        let suits_dashes = |setting: &SweptSetting| {
            count(setting) <= DASHES.len() && count(setting) * colours.len() <= MAX_DASHED_CURVES
        };
        let dashed = settings.iter().rposition(suits_dashes).filter(|_| wants_dashes);
        let dashed = Combinations::all(
            dashed.map(|place| settings.remove(place)).into_iter().collect(),
            conditions,
        );
        let panels = Combinations::all(settings, conditions);
        let most_panels = match panels.len() {
            _ if !view.page.is_wide() => 4,
            // Up to nine small panels are used only if they show every combination.
            ..=9 => 9,
            _ => 6,
        };
        let panels = panels.at_most(most_panels);

        let is_gradient = !has_few_colours && colours.settings[0].is_numeric;
        let colours = if is_gradient {
            colours.at_most((most / panels.len()).max(DISTINCT.len() + 1))
        } else if dashes == Dashes::Never || dashed.len() > 1 {
            colours.at_most(DISTINCT.len())
        } else {
            colours.at_most(MAX_DASHED_CURVES)
        };
        let (looks, mut key) =
            if is_gradient { gradient_looks(&colours) } else { distinct_looks(&colours) };
        if dashed.len() > 1 {
            for (label, dash) in dashed.phrases().into_iter().zip(DASHES) {
                key.legend.push(LegendEntry { label, colour: MUTED, swatch: Swatch::Line(dash) });
            }
        }

        let (mut groups, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut drawn = 0;
        for &condition in conditions {
            let places = [&panels, &dashed, &colours].map(|values| values.place_of(condition));
            let [Some(panel), Some(dash), Some(colour)] = places else { continue };
            let number = *numbers.entry(vec![panel, dash, colour]).or_insert(groups.len());
            if number == groups.len() {
                groups.push(CurveGroup {
                    conditions: Vec::new(),
                    panel,
                    colour: looks[colour].0,
                    dash: if dashed.len() > 1 { DASHES[dash] } else { looks[colour].1 },
                });
            }
            groups[number].conditions.push(condition);
            drawn += 1;
        }
        let mut remark = String::new();
        if drawn < conditions.len() {
            remark = format!(
                " Only {} conditions are drawn, at evenly spaced values.",
                grouped(drawn as u64)
            );
        }
        groups.sort_by_key(|group| group.conditions[0]);
        Self { groups, titles: panels.phrases(), key, remark }
    }

    /// Starts the table of a chart that has one condition in each group, and warns if the chart
    /// leaves conditions out.
    pub(super) fn start_table(&self, view: &View, header: &str) {
        view.table.start(header, &[]);
        view.note_table_of(self.groups.len());
    }

    pub(super) fn panel_count(&self) -> usize {
        self.titles.len()
    }

    /// Puts each group's curve into its panel. All panels have the same axes.
    pub(super) fn panels(&self, curves: Vec<Curve>, x: &Axis, y: &Axis) -> Vec<Panel> {
        let mut sorted = vec![Vec::new(); self.titles.len()];
        for (group, curve) in self.groups.iter().zip(curves) {
            sorted[group.panel].push(curve);
        }
        let panel = |(title, curves): (&String, Vec<Curve>)| Panel {
            title: title.clone(),
            x: x.clone(),
            y: y.clone(),
            body: Body::Curves(curves),
            is_close_up: false,
        };
        self.titles.iter().zip(sorted).map(panel).collect()
    }
}

/// Colours each value of a numeric setting by its place on a colour bar.
fn gradient_looks(colours: &Combinations) -> (Vec<(Colour, Dash)>, Key) {
    let setting = colours.settings[0];
    let numbers: Vec<f64> =
        colours.chosen.iter().map(|&(_, condition)| setting.number(condition)).collect();
    let axis = Axis::tight(setting.number_label(), scale_for(&numbers), numbers.iter().copied());
    let look = |&number: &f64| (gradient(axis.fraction(number).unwrap_or(0.0)), Dash::Solid);
    (numbers.iter().map(look).collect(), Key { legend: Vec::new(), gradient: Some(axis) })
}

/// Gives each value a distinct colour and a legend entry. When the colours run out, they are used
/// again with dashes.
fn distinct_looks(colours: &Combinations) -> (Vec<(Colour, Dash)>, Key) {
    let mut looks = Vec::new();
    let mut key = Key::default();
    for (place, label) in colours.phrases().into_iter().enumerate() {
        let colour = DISTINCT[place % DISTINCT.len()];
        let dash = DASHES[place / DISTINCT.len()];
        looks.push((colour, dash));
        if !label.is_empty() {
            key.legend.push(LegendEntry { label, colour, swatch: Swatch::Line(dash) });
        }
    }
    (looks, key)
}
