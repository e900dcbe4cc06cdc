//! The text of the program for one size, boundary and rule.
//!
//! What the innermost loop depends on is compiled in. All else, such as the density and the
//! chances, is data, so that most sweeps need only one program.

use soupstat_opencl::Device;

use super::layout::Layout;
use super::shared::{RUNS_IN_TOTAL, SLOTS};
use crate::gates::Gates;
use crate::life::{Boundary, Condition, Decision, Odds, Rule};
use crate::plan::Plan;
use crate::quantity::Quantity;

const COMMON: &str = include_str!("kernels/common.cl");
/// The two ways to write the gates that a rule is made of. They give the same results.
pub(super) const LOP3_GATE: &str = include_str!("kernels/gate_lop3.cl");
pub(super) const PLAIN_GATE: &str = include_str!("kernels/gate_plain.cl");
/// These files follow the rule's function.
const KERNELS: [&str; 5] = [
    include_str!("kernels/random.cl"),
    include_str!("kernels/start.cl"),
    include_str!("kernels/step.cl"),
    include_str!("kernels/course.cl"),
    include_str!("kernels/results.cl"),
];

/// The most steps in a round. A longer round wastes more steps on runs that have settled. With
/// noise, each step of a round needs a world of flips.
pub(super) fn round(condition: &Condition) -> usize {
    if condition.noise > 0.0 { 16 } else { 64 }
}

/// All that a program depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Recipe {
    rule: Rule,
    constants: [(&'static str, usize); 19],
}

impl Recipe {
    pub(super) fn new(plan: &Plan, device: &Device) -> Self {
        let condition = &plan.setup.condition;
        let layout = Layout::of(condition, device);
        let odds = Odds::new(condition);
        let can_fail = |decision| odds.bound(decision).is_some();
        let constants = [
            ("WIDTH", condition.size.width as usize),
            ("HEIGHT", condition.size.height as usize),
            ("TORUS", (condition.boundary == Boundary::Torus).into()),
            ("FILLS_THE_VOID", plan.rule.fills_the_void().into()),
            ("WORDS", layout.words),
            ("BANDS", layout.bands),
            ("ROWS", layout.rows),
            ("LONG_BANDS", layout.long_bands),
            ("WORLDS_IN_GROUP", layout.worlds_in_group),
            ("ROUND", round(condition)),
            ("SLOTS", SLOTS),
            ("RUNS_IN_TOTAL", RUNS_IN_TOTAL),
            ("COUNTS_ACTIVITY", plan.needs.includes(Quantity::Activity).into()),
            ("RANDOM_STEPS", condition.has_random_steps().into()),
            ("ASYNCHRONOUS", can_fail(Decision::Synchrony).into()),
            ("NOISE", (condition.noise > 0.0).into()),
            ("BIRTHS_HAPPEN", odds.allows_births().into()),
            ("BIRTHS_FAIL", can_fail(Decision::Birth).into()),
            ("SURVIVALS_FAIL", can_fail(Decision::Survival).into()),
        ];
        Self { rule: condition.rule, constants }
    }

    pub(super) fn source(&self, gate: &str) -> String {
        let mut text = String::new();
        for (name, value) in self.constants {
            text += &format!("#define {name} {value}\n");
        }
        text + COMMON + gate + &rule_function(self.rule) + &KERNELS.concat()
    }
}

/// Writes a rule's gates as a function of a 3x3 block of words, in reading order.
fn rule_function(rule: Rule) -> String {
    let gates = Gates::new(rule);
    let mut text = "INLINE uint rule(uint w0, uint w1, uint w2, uint w3, uint w4, uint w5, \
                    uint w6, uint w7, uint w8) {\n"
        .to_string();
    for (wire, gate) in (9..).zip(gates.list()) {
        let (table, [a, b, c]) = (gate.table, gate.inputs);
        text += &format!("    const uint w{wire} = GATE({table:#04x}, w{a}, w{b}, w{c});\n");
    }
    text + &format!("    return w{};\n}}\n", gates.output())
}
