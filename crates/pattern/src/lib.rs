#![doc = include_str!("../README.md")]

// Each module imports only from the groups above its own.

// Bytes, lines and fields.
pub mod bytes;
mod lines;
mod named;
mod netpbm;
mod placement;
mod tokeniser;

// What the readers share.
mod other_forms;
mod parser;
mod worlds_in_rows;
mod write;

mod contents;
mod numbers;
mod rle_header;
mod stack;

// The readers of text.
mod life_1;
mod pbm;
mod rle;
mod rows;

mod detect;

pub use self::contents::Contents;
pub use self::detect::{read_bytes, read_named, read_text};
pub use self::named::PATTERNS;
pub use self::placement::Placement;
pub use self::stack::{WorldVisitor, may_be_pixels, npy_header, read_stack};
pub use self::write::{plaintext, rle_runs, rle_text};
