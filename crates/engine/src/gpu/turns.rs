//! Lets only a few threads at a time do something, in the order in which they ask. Each turn has a
//! weight, and the turns at one time weigh no more than a limit.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use soupstat_message::{Result, Stop};

/// How often a waiting thread looks for a stop.
const STOP_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Turns {
    line: Mutex<Line>,
    has_moved: Condvar,
}

struct Line {
    /// Each thread's ticket and weight.
    tickets: Vec<(u64, usize)>,
    next_ticket: u64,
    limit: usize,
}

impl Line {
    /// The tickets whose turn it is. The first always has its turn, however heavy it is.
    fn in_turn(&self) -> &[(u64, usize)] {
        let mut total = 0;
        let fitting = self.tickets.iter().take_while(|(_, weight)| {
            total += weight;
            total <= self.limit
        });
        &self.tickets[..fitting.count().max(1).min(self.tickets.len())]
    }
}

/// A place in the line, which is given up when it is dropped.
pub(super) struct Turn<'a> {
    turns: &'a Turns,
    ticket: u64,
    /// Whether no other thread can have a turn at the same time.
    pub(super) is_alone: bool,
}

impl Turns {
    pub(super) fn new(limit: usize) -> Self {
        let line = Line { tickets: Vec::new(), next_ticket: 0, limit };
        Self { line: Mutex::new(line), has_moved: Condvar::new() }
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        lock(&self.line)
    }

    /// Lowers the limit to half the weight of the present turns.
    pub(super) fn halve(&self) {
        let mut line = self.line();
        let present: usize = line.in_turn().iter().map(|(_, weight)| weight).sum();
        line.limit = line.limit.min(present) / 2;
    }

    pub(super) fn wait(&self, weight: usize, stop: &dyn Stop) -> Result<Turn<'_>> {
        let mut turn = {
            let mut line = self.line();
            let ticket = line.next_ticket;
            line.next_ticket += 1;
            line.tickets.push((ticket, weight));
            Turn { turns: self, ticket, is_alone: false }
        };
        loop {
            let line = self.line();
            if line.in_turn().contains(&(turn.ticket, weight)) {
                turn.is_alone = weight >= line.limit;
                return Ok(turn);
            }
            drop(self.has_moved.wait_timeout(line, STOP_INTERVAL));
            stop.check()?;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.turns.line().tickets.retain(|&(ticket, _)| ticket != self.ticket);
        self.turns.has_moved.notify_all();
    }
}

/// Locks a value that no panic can leave half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_comes_only_when_an_earlier_one_ends() {
        let turns = Turns::new(2);
        let at_once = || turns.wait(1, &|| true).ok();
        let (first, second) = (at_once().unwrap(), at_once().unwrap());
        assert!(at_once().is_none() && !second.is_alone);
        turns.halve();
        drop(first);
        assert!(at_once().is_none());
        drop(second);
        assert!(at_once().unwrap().is_alone);
    }

    #[test]
    fn light_turns_go_together_and_a_heavy_one_alone() {
        let turns = Turns::new(100);
        let at_once = |weight| turns.wait(weight, &|| true).ok();
        let light: Vec<Turn> = std::iter::from_fn(|| at_once(9)).collect();
        assert_eq!(light.len(), 11);
        drop(light);
        let heavy = at_once(500).unwrap();
        assert!(heavy.is_alone && at_once(1).is_none());
    }
}
