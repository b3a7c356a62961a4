//! The inside of `pbrain-bratec`, a Gomoku engine that proves its wins.
//!
//! This library serves the crate's own binary, tools and tests, and may change in any release. What stays
//! is the command line and the protocol. Each module uses only those listed before it here:
//! `rules`, `pattern`, `board`, `eval`, `limit`, `tt`, `solver`, `search`, `book`, `engine`, `level`, `front`.
#![doc(hidden)]

pub mod board;
pub mod book;
pub mod engine;
pub mod eval;
pub mod front;
pub mod level;
pub mod limit;
pub mod pattern;
pub mod rules;
pub mod search;
pub mod solver;
mod tt;
