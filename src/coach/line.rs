//! A line of play that branches off a game.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use crate::chess::{Color, Game, Move, Outcome, PieceKind, Position, Square};
use crate::notation::move_number;

/// Some moves, with the position in which they start. It displays as in a book.
#[derive(Clone, Debug)]
pub struct Line {
    start: Position,
    moves: Vec<Move>,
    outcome: Option<Outcome>,
}

/// A move, with the positions around it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub before: Position,
    pub mv: Move,
    pub after: Position,
}

impl Line {
    /// Legal moves that continue a game.
    pub fn new(game: &Game, moves: &[Move]) -> Self {
        let mut continued = game.clone();
        moves.iter().for_each(|&mv| continued.play(mv));
        Self { start: *game.position(), moves: moves.to_vec(), outcome: continued.outcome() }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    /// How the rules end the game after the last move, if they do.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Those of the plies that the line has.
    pub fn part(&self, plies: impl RangeBounds<usize>) -> Self {
        let is_early = |&ply: &usize| !(plies.start_bound(), Bound::Unbounded).contains(&ply);
        let is_kept = |&ply: &usize| (Bound::Unbounded, plies.end_bound()).contains(&ply);
        let (first, end) = ((0..self.moves.len()).filter(is_early), (0..self.moves.len()).filter(is_kept));
        let (first, end) = (first.count(), end.count());
        Self {
            start: self.moves[..first].iter().fold(self.start, |position, &mv| position.after(mv)),
            moves: self.moves[first..end.max(first)].to_vec(),
            outcome: self.outcome.filter(|_| end == self.moves.len()),
        }
    }

    /// The first few moves, as far as a pupil will follow them, but not stopping inside an exchange.
    pub fn gist(&self) -> Self {
        const PLIES: usize = 3;
        let steps = self.steps();
        self.part(..(PLIES..steps.len()).find(|&ply| !steps[ply].is_capture()).unwrap_or(steps.len()))
    }

    pub(super) fn steps(&self) -> Vec<Step> {
        let step = |position: &mut Position, &mv: &Move| {
            let step = Step::new(position, mv);
            *position = step.after;
            Some(step)
        };
        self.moves.iter().scan(self.start, step).collect()
    }
}

impl fmt::Display for Line {
    /// As in a book: `12...Nxe4 13.Qe2 d5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.steps().iter().enumerate() {
            if index > 0 {
                f.write_str(" ")?;
            }
            if index == 0 || step.side() == Color::White {
                f.write_str(&move_number(&step.before))?;
            }
            f.write_str(&step.before.san(step.mv))?;
        }
        Ok(())
    }
}

impl Step {
    pub fn new(before: &Position, mv: Move) -> Self {
        Self { before: *before, mv, after: before.after(mv) }
    }

    pub fn side(&self) -> Color {
        self.before.side_to_move()
    }

    pub fn piece(&self) -> PieceKind {
        self.before.mover(self.mv).kind()
    }

    /// Where the piece lands. In castling that is the rook, which does the attacking.
    pub fn to(&self) -> Square {
        if self.mv.is_castling() { self.mv.castling_destinations().1 } else { self.mv.to() }
    }

    pub fn victim(&self) -> Option<PieceKind> {
        self.before.victim(self.mv)
    }

    pub fn is_capture(&self) -> bool {
        self.victim().is_some()
    }

    pub fn captures_on(&self, square: Square) -> bool {
        self.is_capture() && self.mv.victim_square() == square
    }

    /// The material that the move takes or gains by promotion, before any reply.
    pub fn gain(&self) -> i32 {
        self.before.material_gain(self.mv)
    }

    pub fn is_check(&self) -> bool {
        self.after.in_check()
    }

    /// Whether the move neither wins material, nor gives or parries a check.
    pub fn is_quiet(&self) -> bool {
        self.gain() == 0 && !self.is_check() && !self.before.in_check()
    }
}

/// The plies, `least` or more if there are so many, after which no capture or check is under way.
pub(super) fn rest_after(steps: &[Step], least: usize) -> usize {
    let is_calm = |&ply: &usize| steps[ply].gain() == 0 && !steps[ply].before.in_check();
    (least..steps.len()).find(is_calm).unwrap_or(steps.len())
}

#[cfg(test)]
impl Line {
    pub(super) fn parse(game: &Game, moves: &str) -> Self {
        let mut continued = game.clone();
        for text in moves.split_whitespace() {
            continued.play(continued.position().parse_move(text).unwrap());
        }
        Self::new(game, &continued.moves()[game.moves().len()..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_numbered_from_its_place_and_a_gist_ends_after_the_exchange() {
        let line = Line::parse(&Game::default(), "e4 e5 d4 exd4 Qxd4 Nc6 Qe3");
        assert_eq!(line.part(1..=2).to_string(), "1...e5 2.d4");
        assert_eq!(line.part(6..20).to_string(), "4.Qe3");
        assert_eq!(line.gist().to_string(), "1.e4 e5 2.d4 exd4 3.Qxd4");
    }
}
