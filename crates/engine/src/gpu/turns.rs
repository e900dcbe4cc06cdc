//! Lets only a few threads at a time do something, in the order in which they ask.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use soupstat_base::error::Result;

use super::kernels::Poll;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Turns {
    line: Mutex<Line>,
    has_moved: Condvar,
}

struct Line {
    /// The threads that hold the first `most` of these tickets have their turn.
    tickets: Vec<u64>,
    next_ticket: u64,
    most: usize,
}

/// A place in the line, which is given up when it is dropped.
pub(super) struct Turn<'a> {
    turns: &'a Turns,
    ticket: u64,
    /// Whether no other thread can have a turn at the same time.
    pub(super) is_alone: bool,
}

impl Turns {
    pub(super) fn new(most: usize) -> Self {
        let line = Line { tickets: Vec::new(), next_ticket: 0, most };
        Self { line: Mutex::new(line), has_moved: Condvar::new() }
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn most(&self) -> usize {
        self.line().most
    }

    /// Gives later turns to half as many threads at once as have one now, but to at least one.
    pub(super) fn halve(&self) {
        let mut line = self.line();
        line.most = (line.most.min(line.tickets.len()) / 2).max(1);
    }

    pub(super) fn wait(&self, poll: Poll) -> Result<Turn<'_>> {
        let mut turn = {
            let mut line = self.line();
            let ticket = line.next_ticket;
            line.next_ticket += 1;
            line.tickets.push(ticket);
            Turn { turns: self, ticket, is_alone: false }
        };
        loop {
            let line = self.line();
            if line.tickets.iter().take(line.most).any(|&ticket| ticket == turn.ticket) {
                turn.is_alone = line.most == 1;
                return Ok(turn);
            }
            drop(self.has_moved.wait_timeout(line, POLL_INTERVAL));
            poll(0)?;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.turns.line().tickets.retain(|&ticket| ticket != self.ticket);
        self.turns.has_moved.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use soupstat_base::error::Error;

    use super::*;

    #[test]
    fn a_turn_comes_only_when_an_earlier_one_ends() {
        let turns = Turns::new(2);
        let at_once = || turns.wait(&mut |_| Err(Error::stop())).ok();
        let (first, second) = (at_once().unwrap(), at_once().unwrap());
        assert!(at_once().is_none() && !second.is_alone);
        turns.halve();
        drop(first);
        assert!(at_once().is_none());
        drop(second);
        assert!(at_once().unwrap().is_alone);
    }
}
