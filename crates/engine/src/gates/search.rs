//! Finds gates that tell one set of cases from another.
//!
//! A wire that is 1 in one set and 0 in the other separates them, and it does not matter which way
//! round, since the next gate can invert it. If no wire and no single gate does that, the search
//! fixes two inputs of the last gate. They cut the cases into four quarters. A quarter whose cases
//! are all of one set is done. The third input must separate the rest, which is a smaller problem,
//! and in each quarter it may do so either way round.

use super::dice::Dice;
use super::facts::{Cases, FactSet, Facts};
use super::gate::{CELLS, Gate, Wire, push};
use crate::life::ones;

/// A single gate hardly ever separates more cases than this, unless they follow a pattern.
const MOST_FOR_ONE_GATE: u32 = 28;
/// The most cases by which chance may shift a cut away from the middle.
const CUT_NOISE: usize = 14;

/// Two sets of cases that are to be separated.
type Goal = [Cases; 2];

/// A wire, with the cases in which it is 1.
#[derive(Clone, Copy)]
struct Signal {
    wire: Wire,
    cases: Cases,
}

pub(super) struct Search<'a> {
    gates: Vec<Gate>,
    /// The chosen facts, and the gates that the search has made so far.
    signals: Vec<Signal>,
    goal: Goal,
    /// The fewest cases that a pair of signals must settle to be worth a gate.
    worth_a_gate: u32,
    dice: &'a mut Dice,
}

impl<'a> Search<'a> {
    /// Prepares a search among some facts, which must decide the rule.
    pub(super) fn new(facts: &Facts, chosen: FactSet, dice: &'a mut Dice) -> Self {
        let chosen = ones(chosen.into()).map(|index| &facts.list[index]);
        let signals = chosen.map(|fact| Signal { wire: fact.wire, cases: fact.holds_in }).collect();
        let worth_a_gate = [3, 4, 6, 16][dice.below(4)];
        Self { gates: facts.gates.clone(), signals, goal: facts.outcomes, worth_a_gate, dice }
    }

    /// Gives all gates, of which some are unused, and the gate that is 1 in the cases of life.
    pub(super) fn finish(mut self) -> (Vec<Gate>, Wire) {
        let mut last = self.separate(self.goal);
        let [life, death] = self.goal;
        if usize::from(last.wire) < CELLS || last.cases & (life | death) != life {
            last = self.gate([last; 3], self.goal);
        }
        (self.gates, last.wire)
    }

    fn separate(&mut self, goal: Goal) -> Signal {
        // The cell itself is the last fact, and costs nothing.
        if let Some(&signal) = self.signals.iter().rfind(|signal| separates(signal.cases, goal)) {
            return signal;
        }
        if let Some(inputs) = self.inputs_of_one_gate(goal) {
            return self.gate(inputs, goal);
        }
        let (mut pair, rest) = self.best_pair(goal);
        if size(goal) - size(rest) < self.worth_a_gate.min(size(goal) / 2) {
            // No pair is worth a gate. Solving one side of a cut makes a pair that is.
            let (cut, side) = self.cut(goal);
            pair = [cut, self.separate(goal.map(|cases| cases & side))];
        }
        let third = self.third_input(pair, goal);
        self.gate([third, pair[0], pair[1]], goal)
    }

    /// Separates what a pair leaves open, in one gate if some way round allows that.
    fn third_input(&mut self, pair: [Signal; 2], goal: Goal) -> Signal {
        let mut rests = open_goals(pair, goal);
        for rest in &rests {
            if let Some(&signal) = self.signals.iter().find(|signal| separates(signal.cases, *rest))
            {
                return signal;
            }
        }
        for &rest in rests.iter().filter(|&&rest| size(rest) <= MOST_FOR_ONE_GATE) {
            if let Some(inputs) = self.inputs_of_one_gate(rest) {
                return self.gate(inputs, rest);
            }
        }
        let index = self.dice.below(2 * rests.len()).saturating_sub(rests.len());
        self.separate(rests.swap_remove(index))
    }

    fn inputs_of_one_gate(&self, goal: Goal) -> Option<[Signal; 3]> {
        for (index, &a) in self.signals.iter().enumerate() {
            for (index, &b) in self.signals[..index].iter().enumerate() {
                let quarters = quarters([a, b], goal);
                let fits =
                    |c: &&Signal| quarters.iter().all(|&quarter| separates(c.cases, quarter));
                if let Some(&c) = self.signals[..=index].iter().find(fits) {
                    return Some([a, b, c]);
                }
            }
        }
        None
    }

    /// The pair of signals that leaves the fewest cases open, and those cases.
    fn best_pair(&mut self, goal: Goal) -> ([Signal; 2], Goal) {
        let mut best = ([self.signals[0]; 2], goal, u32::MAX);
        for (index, &a) in self.signals.iter().enumerate() {
            for &b in &self.signals[..index] {
                let open = quarters([a, b], goal).into_iter().filter(|&quarter| is_open(quarter));
                let rest = open.fold([0; 2], |rest, open| [rest[0] | open[0], rest[1] | open[1]]);
                let score = size(rest) + self.dice.below(2) as u32;
                if score < best.2 {
                    best = ([a, b], rest, score);
                }
            }
        }
        (best.0, best.1)
    }

    /// A signal that cuts the cases in two, with the side that is to be solved first.
    fn cut(&mut self, goal: Goal) -> (Signal, Cases) {
        let mut best = (self.signals[0], 0, u32::MAX);
        let wanted = size(goal) / 2;
        for &signal in &self.signals {
            for side in [signal.cases, !signal.cases] {
                let part = size(goal.map(|cases| cases & side));
                let score = part.abs_diff(wanted) + self.dice.below(CUT_NOISE) as u32;
                if 0 < part && part < size(goal) && score < best.2 {
                    best = (signal, side, score);
                }
            }
        }
        assert!(best.2 < u32::MAX, "some fact tells any case of life from any case of death");
        (best.0, best.1)
    }

    /// Adds the gate that is 1 in the first set of cases, and 0 in the second.
    fn gate(&mut self, inputs: [Signal; 3], goal: Goal) -> Signal {
        let (mut table, mut cases) = (0, 0);
        for row in 0..8 {
            let is = |input: usize| match inputs[input].cases {
                cases if row >> (2 - input) & 1 == 1 => cases,
                cases => !cases,
            };
            let eighth = is(0) & is(1) & is(2);
            if eighth & goal[0] != 0 {
                (table, cases) = (table | 1 << row, cases | eighth);
            }
        }
        assert_eq!(cases & goal[1], 0, "the inputs separate the cases");
        let wire = push(&mut self.gates, table, inputs.map(|input| input.wire));
        self.signals.push(Signal { wire, cases });
        Signal { wire, cases }
    }
}

fn size(goal: Goal) -> u32 {
    (goal[0] | goal[1]).count_ones()
}

/// Whether there is anything to separate.
fn is_open(goal: Goal) -> bool {
    goal[0] != 0 && goal[1] != 0
}

fn separates(signal: Cases, goal: Goal) -> bool {
    let met = signal & (goal[0] | goal[1]);
    met == goal[0] || met == goal[1] || !is_open(goal)
}

fn quarters([a, b]: [Signal; 2], goal: Goal) -> [Goal; 4] {
    let (a, b) = (a.cases, b.cases);
    [a & b, a & !b, !a & b, !a & !b].map(|quarter| [goal[0] & quarter, goal[1] & quarter])
}

/// The goals of which a gate's third input must meet one, if the other two inputs are `pair`. In
/// the first of them, no quarter is the other way round.
fn open_goals(pair: [Signal; 2], goal: Goal) -> Vec<Goal> {
    let mut rests = vec![[0; 2]];
    for [a, b] in quarters(pair, goal).into_iter().filter(|&quarter| is_open(quarter)) {
        for index in 0..rests.len() {
            let rest = rests[index];
            rests[index] = [rest[0] | a, rest[1] | b];
            if rest != [0; 2] {
                rests.push([rest[0] | b, rest[1] | a]);
            }
        }
    }
    rests
}
