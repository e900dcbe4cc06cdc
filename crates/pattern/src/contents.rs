//! What a pattern file holds.

use soupstat_engine::life::{Cells, GollyRule, Size, golly_note};
use soupstat_engine::limits;
use soupstat_message::{Message, Result};

use crate::parser::Parser;
use crate::placement::Placement;

/// The live cells of a file, with whatever it says about their rule and position.
#[derive(Clone, Debug)]
pub struct Contents {
    /// The live cells, moved so that the corner of their bounding box is at 0,0.
    pub cells: Cells,
    /// The size of the cells' bounding box, with each side capped at that of the largest world.
    pub size: Size,
    pub rule: Option<GollyRule>,
    pub placement: Placement,
    /// What the user should know about how the file was read.
    pub notes: Vec<Message>,
}

impl Contents {
    pub(crate) fn of(parser: Parser) -> Result<Self> {
        let placement = parser.placement()?;
        let Parser { cells, rule, mut notes, .. } = parser;
        if cells.is_empty() {
            notes.push("the pattern is empty: no cell in it was read as alive".into());
        }
        notes.extend(rule.and_then(|own| golly_note(own.rule)).map(Message::from));
        let bounds = placement.bounds;
        let corner = (bounds.x, bounds.y);
        Ok(Self {
            cells: if corner == (0, 0) { cells } else { cells.moved((-corner.0, -corner.1)) },
            size: Size::new(bounds.width.min(limits::SIDE), bounds.height.min(limits::SIDE))?,
            rule,
            placement,
            notes,
        })
    }
}
