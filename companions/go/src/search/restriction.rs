//! Moves that an analysis is told to leave out.

use crate::rules::{Color, Move};

/// Leela Zero's `avoid` or `allow`.
#[derive(Clone)]
pub struct Restriction {
    pub color: Color,
    pub moves: Vec<Move>,
    /// Whether only these moves are allowed, or all but these.
    pub allows: bool,
    /// It holds for so many plies from the root.
    pub plies: usize,
}

/// Several lists of allowed moves add up.
pub fn permits(restrictions: &[Restriction], color: Color, mv: Move, ply: usize) -> bool {
    let in_force = restrictions.iter().filter(|it| it.color == color && ply < it.plies);
    let mut allowed = in_force.clone().filter(|it| it.allows).peekable();
    let is_allowed = allowed.peek().is_none() || allowed.any(|it| it.moves.contains(&mv));
    is_allowed && !in_force.filter(|it| !it.allows).any(|it| it.moves.contains(&mv))
}
