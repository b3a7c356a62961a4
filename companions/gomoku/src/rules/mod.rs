//! The rules of the game, written plainly. Nothing here knows about patterns or search.

mod point;
mod position;

use std::ops::{Index, IndexMut, Not};

pub use point::{Direction, Point, PointSet, Size};
pub use position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl<T> Index<Colour> for [T; 2] {
    type Output = T;

    fn index(&self, colour: Colour) -> &T {
        &self[colour as usize]
    }
}

impl<T> IndexMut<Colour> for [T; 2] {
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        &mut self[colour as usize]
    }
}

/// Which rows win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    #[default]
    Freestyle,
    ExactlyFive,
}

impl Rule {
    pub fn wins(self, row_length: usize) -> bool {
        match self {
            Self::Freestyle => row_length >= 5,
            Self::ExactlyFive => row_length == 5,
        }
    }
}

impl std::str::FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_lowercase().as_str() {
            "freestyle" => Ok(Self::Freestyle),
            "exactly-five" | "standard" => Ok(Self::ExactlyFive),
            _ => Err(Error::UnsupportedRule(quoted(name))),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the board size must be a whole number from 5 to 20, not {0}")]
    BadSize(String),
    #[error("{0} is not a point: write x,y with whole numbers")]
    BadPoint(String),
    #[error("{0} is off the {1}x{1} board")]
    OffBoard(String, Size),
    #[error("{0} is already taken")]
    Occupied(Point),
    #[error("there is no stone on {0}")]
    NoStone(Point),
    #[error("the rule {0} is not supported, only freestyle and exactly-five")]
    UnsupportedRule(String),
}

/// Users' text made fit for a one-line message: short, and free of control characters.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text.chars().take(SHOWN).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("\"{}{cut}\"", shown.escape_debug())
}
