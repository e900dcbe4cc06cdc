//! The built-in patterns. The first nine have the names, phases and orientations of Valentine
//! Gilbart's lesson.

use soupstat_message::{Result, excerpt, refuse, suggestion};

/// Each pattern's name, its cells as RLE, and its description.
pub const PATTERNS: [(&str, &str, &str); 13] = [
    ("diehard", "6bo$2o$bo3b3o!", "seven cells that vanish at generation 130"),
    ("boat", "2o$obo$bo!", "a still life of five cells"),
    ("r_pentomino", "b2o$2o$bo!", "five cells that take 1103 generations to settle"),
    ("pentadecathlon", "8o$ob4obo$8o!", "an oscillator of period 15"),
    ("beacon", "2o$2o$2b2o$2b2o!", "two blocks whose inner corners blink"),
    ("acorn", "bo$3bo$2o2b3o!", "seven cells that take 5206 generations to settle"),
    ("spaceship", "2b2o$2ob2o$4o$b2o!", "the lightweight spaceship, flying to the right"),
    ("block_switch_engine", "6bo$4bob2o$4bobo$4bo$2bo$obo!", "ten cells that lay blocks for ever"),
    ("infinite", "3obo$o$3b2o$b2obo$obobo!", "a 5x5 start that grows without end"),
    ("glider", "bo$2bo$3o!", "the smallest spaceship, flying down and to the right"),
    ("blinker", "3o!", "the commonest oscillator, of period 2"),
    ("block", "2o$2o!", "the commonest still life"),
    (
        "gosper_gun",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
         11bo3bo$12b2o!",
        "Bill Gosper's gun, which fires a glider every 30 generations",
    ),
];

/// Returns the standard spelling of a built-in pattern's name, and its cells as RLE.
pub(crate) fn find(typed: &str) -> Result<(&'static str, &'static str)> {
    let wanted = typed.trim().to_lowercase().replace(['-', ' '], "_");
    let wanted = wanted.replace("gosper_glider_gun", "gosper_gun");
    if let Some(&(name, cells, _)) = PATTERNS.iter().find(|(name, ..)| *name == wanted) {
        return Ok((name, cells));
    }
    let names = PATTERNS.map(|(name, ..)| name);
    let advice = match suggestion(&wanted, names) {
        Some(close) => format!("did you mean {close}?"),
        None => format!("give a file, an apgcode such as xs6_696, or one of {}", names.join(", ")),
    };
    refuse!("there is no pattern or file called \"{}\"; {advice}", excerpt(typed))
}
