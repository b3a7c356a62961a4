//! The rules of Go: the board, the game with its history, and the rule sets.

mod board;
mod chain;
mod color;
mod game;
pub mod handicap;
mod neighbourhood;
mod point;
mod ruleset;
mod score;

pub use board::Board;
#[cfg(test)]
pub use board::tests::{at, diagram};
pub use color::{Cell, Color};
pub use game::{Game, IllegalMove};
pub use neighbourhood::Neighbourhood;
pub use point::{Grid, Move, Point, Size};
pub use ruleset::{Counting, Rules};
pub use score::{Score, parse_komi};
