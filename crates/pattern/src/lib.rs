#![doc = include_str!("../README.md")]

// Each module imports only those above it.
pub mod bytes;

mod named;

mod other_forms;

mod stack;

mod placement;

mod parser;

mod contents;

// The parts of a text: marks, fields, comments, and what stands above the cells.
mod marks;

mod fields;

mod lines;

mod preamble;

mod rle_header;

// The readers.
mod rle;

mod life_1;

mod pbm;

mod drawing;

mod matrix;

mod columns;

mod cell_list;

mod labels;

mod table;

mod brackets;

mod detect;

mod write;

pub use self::contents::Contents;
pub use self::detect::{read_bytes, read_named, read_text};
pub use self::named::PATTERNS;
pub use self::placement::Placement;
pub use self::stack::{WorldVisitor, may_be_pixels, npy_header, read_stack};
pub use self::write::{plaintext, rle_runs, rle_text};
