//! The inside of `pbrain-bratec`, a Gomoku engine that proves its wins.
//!
//! This library serves the crate's own binary, tools and tests, and may change in any release. What stays
//! is the command line and the protocol. Each module uses only those listed before it here:
//! `rules`, `pattern`, `board`, `judgement`, `limit`, `table`, `solver`, `search`, `book`, `engine`, `front`.
#![doc(hidden)]

pub mod board;
pub mod book;
pub mod engine;
pub mod front;
pub mod judgement;
pub mod limit;
pub mod pattern;
pub mod rules;
pub mod search;
pub mod solver;
mod table;
