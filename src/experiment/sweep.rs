//! The settings that take a list of values (are swept), and the conditions that their values make.

use soupstat_engine::life::{Boundary, Condition, Rule, Size, Symmetry};

use crate::table::Column;

/// The values of each swept setting. An optional setting, such as the symmetry, has an empty list
/// if it was not given. It then keeps its default and gets no column.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub(crate) rules: Vec<Rule>,
    pub(crate) boundaries: Vec<Boundary>,
    pub(crate) sizes: Vec<Size>,
    /// The sizes of the soups. The list is empty unless `soup` was given for a bounded world.
    pub(crate) soups: Vec<Size>,
    pub(crate) symmetries: Vec<Symmetry>,
    pub(crate) densities: Vec<f64>,
    pub(crate) synchronies: Vec<f64>,
    pub(crate) noises: Vec<f64>,
    pub(crate) birth_chances: Vec<f64>,
    pub(crate) survival_chances: Vec<f64>,
}

impl Default for Sweep {
    fn default() -> Self {
        let usual = Condition::default();
        Self {
            rules: vec![usual.rule],
            boundaries: vec![usual.boundary],
            sizes: vec![usual.size],
            soups: Vec::new(),
            symmetries: Vec::new(),
            densities: vec![usual.density],
            synchronies: vec![usual.synchrony],
            noises: vec![usual.noise],
            birth_chances: Vec::new(),
            survival_chances: Vec::new(),
        }
    }
}

impl Sweep {
    /// How many values each of the [`SWEPT`] settings takes.
    pub(crate) fn shape(&self) -> [usize; SWEPT.len()] {
        std::array::from_fn(|index| (SWEPT[index].count)(self).max(1))
    }

    /// For each of the [`SWEPT`] settings, the index of the value that condition `number` has.
    pub(crate) fn indices(&self, number: usize) -> [usize; SWEPT.len()] {
        let (mut indices, mut rest) = (self.shape(), number);
        for index in indices.iter_mut().rev() {
            (*index, rest) = (rest % *index, rest / *index);
        }
        indices
    }

    pub(super) fn condition(&self, number: usize) -> Condition {
        let mut condition = Condition::default();
        for (setting, index) in SWEPT.iter().zip(self.indices(number)) {
            if setting.is_given(self) {
                (setting.choose)(self, index, &mut condition);
            }
        }
        condition
    }
}

/// What a swept setting is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    World,
    /// The random start, which a pattern or the user's own worlds replace.
    Soup,
    /// A chance that makes the steps random.
    Steps,
}

/// A setting that can be swept: how it shapes a condition, and how tables and charts show it.
pub(crate) struct Swept {
    pub(crate) key: &'static str,
    /// The label of an axis.
    pub(crate) label: &'static str,
    pub(crate) subject: Subject,
    count: fn(&Sweep) -> usize,
    /// Gives a condition the value with this index.
    choose: fn(&Sweep, usize, &mut Condition),
    /// Whether the value is any other than the one that turns the setting off.
    pub(super) is_on: fn(&Condition) -> bool,
    text: fn(&Condition) -> String,
    number: fn(&Condition) -> Option<f64>,
    /// The columns in `conditions.csv`. The flag tells whether the runs start from soups.
    pub(super) columns: fn(&Condition, bool) -> Vec<Column>,
}

impl Swept {
    pub(super) fn named(key: &str) -> Option<&'static Self> {
        SWEPT.iter().find(|setting| setting.key == key)
    }

    pub(super) fn is_given(&self, sweep: &Sweep) -> bool {
        (self.count)(sweep) > 0
    }

    /// The setting's name in the header of a table, such as `birth_chance`.
    pub(crate) fn column(&self) -> String {
        self.key.replace('-', "_")
    }

    /// The setting with its value in a condition, such as `birth chance 0.9`.
    pub(crate) fn phrase(&self, condition: &Condition) -> String {
        format!("{} {}", self.key.replace('-', " "), self.text(condition))
    }

    /// The setting's value in a condition, as text.
    pub(crate) fn text(&self, condition: &Condition) -> String {
        (self.text)(condition)
    }

    /// The setting's value in a condition as a number for an axis, if it has one. The number of a
    /// square size is its side.
    pub(crate) fn number(&self, condition: &Condition) -> Option<f64> {
        (self.number)(condition)
    }
}

fn side(size: Size) -> Option<f64> {
    (size.width() == size.height()).then_some(size.width().into())
}

fn sides(names: [&'static str; 2], size: Size) -> Vec<Column> {
    vec![Column::whole(names[0], [size.width()]), Column::whole(names[1], [size.height()])]
}

fn short(number: f64) -> String {
    if number > 0.0 && number < 1e-4 { format!("{number:e}") } else { number.to_string() }
}

/// The entry of a chance in each step, from its list in a [`Sweep`] and its field in a condition.
macro_rules! step_chance {
    ($key:literal, $label:literal, $list:ident, $field:ident) => {
        Swept {
            key: $key,
            label: $label,
            subject: Subject::Steps,
            count: |sweep| sweep.$list.len(),
            choose: |sweep, index, c| c.$field = sweep.$list[index],
            is_on: |c| c.$field != Condition::default().$field,
            text: |c| short(c.$field),
            number: |c| Some(c.$field),
            columns: |c, _| vec![Column::exact(stringify!($field), [Some(c.$field)])],
        }
    };
}

/// The swept settings, in the order of the nested loops that combine their values. The last one
/// changes fastest.
pub(crate) const SWEPT: &[Swept] = &[
    Swept {
        key: "rule",
        label: "rule",
        subject: Subject::World,
        count: |sweep| sweep.rules.len(),
        choose: |sweep, index, c| c.rule = sweep.rules[index],
        is_on: |_| true,
        text: |c| c.rule.to_string(),
        number: |_| None,
        columns: |c, _| vec![Column::text("rule", [c.rule])],
    },
    Swept {
        key: "boundary",
        label: "boundary",
        subject: Subject::World,
        count: |sweep| sweep.boundaries.len(),
        choose: |sweep, index, c| c.boundary = sweep.boundaries[index],
        is_on: |_| true,
        text: |c| match c.boundary {
            Boundary::Dead => "dead edges".into(),
            other => other.to_string(),
        },
        number: |_| None,
        columns: |c, _| vec![Column::text("boundary", [c.boundary])],
    },
    Swept {
        key: "size",
        label: "size",
        subject: Subject::World,
        count: |sweep| sweep.sizes.len(),
        choose: |sweep, index, c| c.size = sweep.sizes[index],
        is_on: |_| true,
        text: |c| c.size.to_string(),
        number: |c| side(c.size),
        columns: |c, _| sides(["width", "height"], c.size),
    },
    Swept {
        key: "soup",
        label: "soup",
        subject: Subject::Soup,
        count: |sweep| sweep.soups.len(),
        choose: |sweep, index, c| {
            c.soup = Some(sweep.soups[index]);
            // On the plane, the size is that of the soup.
            if c.boundary == Boundary::Plane {
                c.size = sweep.soups[index];
            }
        },
        is_on: |c| c.soup.is_some(),
        text: |c| c.soup_size().to_string(),
        number: |c| side(c.soup_size()),
        columns: |c, _| sides(["soup_width", "soup_height"], c.soup_size()),
    },
    Swept {
        key: "symmetry",
        label: "symmetry",
        subject: Subject::Soup,
        count: |sweep| sweep.symmetries.len(),
        choose: |sweep, index, c| c.symmetry = sweep.symmetries[index],
        is_on: |c| c.symmetry != Symmetry::C1,
        text: |c| c.symmetry.to_string(),
        number: |_| None,
        columns: |c, _| vec![Column::text("symmetry", [c.symmetry])],
    },
    Swept {
        key: "density",
        label: "starting density",
        subject: Subject::Soup,
        count: |sweep| sweep.densities.len(),
        choose: |sweep, index, c| c.density = sweep.densities[index],
        is_on: |_| true,
        text: |c| short(c.density),
        number: |c| Some(c.density),
        columns: |c, has_soups| vec![Column::exact("density", [has_soups.then_some(c.density)])],
    },
    step_chance!("synchrony", "synchrony", synchronies, synchrony),
    step_chance!("noise", "noise", noises, noise),
    step_chance!("birth-chance", "birth chance", birth_chances, birth_chance),
    step_chance!("survival-chance", "survival chance", survival_chances, survival_chance),
];

/// The key of a setting that makes the steps of a condition random, if any does.
pub(super) fn random_setting(condition: &Condition) -> Option<&'static str> {
    let is_random =
        |setting: &&Swept| setting.subject == Subject::Steps && (setting.is_on)(condition);
    SWEPT.iter().find(is_random).map(|setting| setting.key)
}
