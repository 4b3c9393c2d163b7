//! Splits a stream into its JSON objects and the text around them, in one pass.
//!
//! Only one object is in memory at a time, and its depth and size are checked before it is parsed.

mod objects;
mod piece;
mod pieces;
mod scanner;

pub use objects::Objects;
pub use piece::{BUNDLE_MARK, Kind, Piece, ends_early, has_words};
pub use pieces::{MAX_LINE, Pieces};
pub use scanner::MAX_DEPTH;
