//! A line of play that branches off the game.

use std::fmt;

use crate::chess::{Color, Game, Move, Outcome, Position};
use crate::notation::move_number;

/// A line is followed this far, and then on while captures and checks last.
const USUAL_PLIES: usize = 6;
/// From here on only captures prolong it, since checks may never end.
const LONG_PLIES: usize = 16;

#[derive(Clone)]
pub struct Line {
    start: Position,
    /// With the moves before the line, which decide about repetitions.
    game: Game,
    earlier_plies: usize,
}

impl Line {
    /// A line without moves, at the end of a game.
    pub fn new(game: Game) -> Self {
        Self { start: *game.position(), earlier_plies: game.moves().len(), game }
    }

    pub fn push(&mut self, mv: Move) {
        self.game.play(mv);
    }

    pub fn truncated(&self, plies: usize) -> Self {
        let mut line = self.clone();
        while line.moves().len() > plies {
            line.game.undo();
        }
        line
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn moves(&self) -> &[Move] {
        &self.game.moves()[self.earlier_plies..]
    }

    pub fn end(&self) -> &Position {
        self.game.position()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    /// Each move, with the position before it.
    pub fn walk(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves().iter().scan(self.start, |position, &mv| {
            let after = position.after(mv);
            Some((std::mem::replace(position, after), mv))
        })
    }

    /// Whether the line may stop here, given the best next move, without hiding half of an exchange.
    pub fn is_settled_before(&self, next: Move) -> bool {
        let plies = self.moves().len();
        let is_long = plies >= LONG_PLIES && self.end().material_gain(next) == 0;
        is_long || plies >= USUAL_PLIES && is_calm(self.end(), next) && !self.awaits_recapture()
    }

    /// The engine may put off taking back, when the piece cannot get away.
    fn awaits_recapture(&self) -> bool {
        let capture = self.walk().last().filter(|(position, mv)| position.victim(*mv).is_some());
        capture.is_some_and(|(_, capture)| {
            self.end().moves_to(capture.to().into()).into_iter().any(|mv| self.end().see_ge(mv, 0))
        })
    }
}

/// Whether nothing forcing goes on in a position with this best move.
pub fn is_calm(position: &Position, best: Move) -> bool {
    !position.in_check() && position.material_gain(best) == 0 && !position.after(best).in_check()
}

impl fmt::Display for Line {
    /// As in a book: `12...Nxe4 13.Qe2 d5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (position, mv)) in self.walk().enumerate() {
            if index > 0 {
                f.write_str(" ")?;
            }
            if index == 0 || position.side_to_move() == Color::White {
                f.write_str(&move_number(&position))?;
            }
            f.write_str(&position.san(mv))?;
        }
        Ok(())
    }
}

#[cfg(test)]
impl Line {
    pub fn parse(start: Position, moves: &str) -> Self {
        let mut line = Self::new(Game::new(start));
        for text in moves.split_whitespace() {
            line.push(line.end().parse_move(text).unwrap());
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_does_not_stop_inside_an_exchange() {
        let settles = |moves, next| {
            let line = Line::parse(Position::default(), moves);
            line.is_settled_before(line.end().parse_move(next).unwrap())
        };
        assert!(!settles("e4 e5", "Nf3"));
        assert!(!settles("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6"));
        assert!(!settles("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "Nf6"));
        assert!(settles("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6", "O-O"));
    }
}
