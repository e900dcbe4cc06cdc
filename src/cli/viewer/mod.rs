//! The interactive animation that `soupstat show` plays in a terminal.

mod screen;
mod viewport;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use signal_hook::consts::SIGINT;

use self::screen::Screen;
use self::viewport::Viewport;
use crate::Simulation;
use crate::cli::console::{Failure, Outcome, print};
use crate::cli::signals::Signals;

/// How often the viewer checks for signals, and for a closed terminal, while it waits.
const POLL: Duration = Duration::from_millis(100);
const MIN_DELAY: Duration = Duration::from_millis(1);
const MAX_DELAY: Duration = Duration::from_secs(4);
/// The signal of a closed terminal. It is spelled out, since signal-hook lacks it on Windows.
const SIGHUP: u8 = 1;

/// Whether standard output is a terminal that can show the animation.
pub(crate) fn is_available() -> bool {
    io::stdout().is_terminal() && !std::env::var("TERM").is_ok_and(|term| term == "dumb")
}

struct Viewer {
    events: Receiver<io::Result<Event>>,
    viewport: Viewport,
    delay: Duration,
    is_paused: bool,
    /// When the frame on the screen appeared.
    shown_at: Instant,
}

/// What the viewer does after waiting.
enum Action {
    Step,
    Redraw,
    Quit,
}

/// Animates `simulation` up to generation `last`, advancing `every` generations per frame. The
/// final frame is printed again afterwards, so that it stays in the terminal.
pub(crate) fn watch(
    simulation: &mut Simulation,
    last: u64,
    every: u64,
    delay: Duration,
) -> Outcome {
    // A closed terminal makes reading and drawing fail, often before its signal arrives.
    animate(simulation, last, every, delay).or_else(|failure| {
        check_terminal_is_open()?;
        Err(failure)
    })
}

/// Fails as SIGHUP does once the terminal has closed. The signal itself may never come, as after
/// `setsid`.
fn check_terminal_is_open() -> Outcome {
    if io::stdout().is_terminal() { Ok(()) } else { Err(Failure::Interrupted(SIGHUP)) }
}

fn animate(simulation: &mut Simulation, last: u64, every: u64, delay: Duration) -> Outcome {
    let (signals, mut screen) = (Signals::catch()?, Screen::enter()?);
    let mut viewer = Viewer {
        events: read_events()?,
        viewport: Viewport::default(),
        delay,
        is_paused: false,
        shown_at: Instant::now(),
    };
    let mut world = simulation.world();
    let (rows, status) = loop {
        let (columns, lines) = Screen::size();
        let rows = viewer.viewport.render(&world, columns, lines - 1);
        let status = format!(
            "generation {}  population {}",
            simulation.generation(),
            simulation.population()
        );
        let pause = if viewer.is_paused { "PAUSED: space" } else { "space pause" };
        let arrows = if viewer.viewport.is_partial() { "  arrows" } else { "" };
        screen.draw(&rows, &format!("{status}  | {pause}  q quit  n step  +/- speed{arrows}"))?;
        match viewer.wait(&signals)? {
            Action::Redraw => {}
            Action::Step if simulation.generation() < last => {
                viewer.shown_at = Instant::now();
                simulation.advance_to(simulation.generation() + every)?;
                world = simulation.world();
            }
            Action::Step | Action::Quit => break (rows, status),
        }
    };
    drop(screen);
    rows.iter().chain([&status]).try_for_each(print)
}

/// Reads the terminal's events on a thread of their own. Once the terminal has closed, crossterm's
/// reader may never return, and the viewer must still end.
fn read_events() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::channel();
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

impl Viewer {
    /// Waits until the next frame is due, a key is pressed or the terminal is resized.
    fn wait(&mut self, signals: &Signals) -> Outcome<Action> {
        loop {
            signals.check()?;
            check_terminal_is_open()?;
            let left = if self.is_paused {
                POLL
            } else {
                self.delay.saturating_sub(self.shown_at.elapsed())
            };
            if let Ok(event) = self.events.recv_timeout(left.min(POLL)) {
                match event? {
                    Event::Key(key) if key.kind != KeyEventKind::Release => return self.press(key),
                    Event::Resize(..) => {
                        self.viewport.reset_zoom();
                        return Ok(Action::Redraw);
                    }
                    _ => {}
                }
            } else if !self.is_paused && left <= POLL {
                return Ok(Action::Step);
            }
        }
    }

    fn press(&mut self, key: KeyEvent) -> Outcome<Action> {
        match key.code {
            // In raw mode, Ctrl-C arrives as a key and not as a signal.
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Err(Failure::Interrupted(SIGINT as u8));
            }
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(Action::Quit),
            KeyCode::Char('n' | '.') | KeyCode::Enter => {
                self.is_paused = true;
                return Ok(Action::Step);
            }
            KeyCode::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            KeyCode::Char('+' | '=') => {
                self.delay = (self.delay / 2).max(MIN_DELAY.min(self.delay))
            }
            KeyCode::Char('-' | '_') => {
                self.delay = (self.delay * 2).clamp(MIN_DELAY, MAX_DELAY.max(self.delay))
            }
            KeyCode::Char('f') => self.viewport.follow(),
            KeyCode::Left => self.viewport.pan(-1, 0),
            KeyCode::Right => self.viewport.pan(1, 0),
            KeyCode::Up => self.viewport.pan(0, -1),
            KeyCode::Down => self.viewport.pan(0, 1),
            _ => {}
        }
        Ok(Action::Redraw)
    }
}
