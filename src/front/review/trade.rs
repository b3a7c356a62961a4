//! What material changes hands in a line.

use std::cmp::Reverse;
use std::fmt;

use super::line::is_calm;
use crate::chess::{Color, Move, PieceKind, Position, see_value};

/// The captures and promotions of a line, seen by the side that gains, with even exchanges left out.
pub struct Trade {
    /// The centipawns that the side has gained at the end of the line.
    pub gain: i32,
    /// How many plies it takes to show that.
    pub plies: usize,
    /// Whether the gain includes a promotion whose new piece stays on the board.
    pub promotes: bool,
    won: Vec<PieceKind>,
    given: Vec<PieceKind>,
}

impl Trade {
    /// `line` is each move with the position before it.
    pub fn of(line: &[(Position, Move)], side: Color) -> Self {
        let gain_in = |plies: usize| -> i32 {
            let signed = |(position, mv): &(Position, Move)| {
                position.material_gain(*mv) * if position.side_to_move() == side { 1 } else { -1 }
            };
            line[..plies].iter().map(signed).sum()
        };
        let gain = gain_in(line.len());
        let shows_gain = |&plies: &usize| {
            let (position, next) = &line[plies];
            gain_in(plies) == gain && (is_calm(position, *next) || is_over(&line[plies..]))
        };
        let plies = (0..line.len()).find(shows_gain).unwrap_or(line.len());

        let mut captured: [Vec<PieceKind>; 2] = Default::default();
        let mut promoted: [Vec<PieceKind>; 2] = Default::default();
        for &(position, mv) in &line[..plies] {
            let mover = position.side_to_move();
            // To win a new queen is only to win the pawn that it was.
            let as_it_began = |kind| if take(&mut promoted[!mover], kind) { PieceKind::Pawn } else { kind };
            captured[mover].extend(position.victim(mv).map(as_it_began));
            promoted[mover].extend(mv.promotion());
        }
        let (mut won, mut given) = (captured[side].clone(), captured[!side].clone());
        won.retain(|&kind| !take(&mut given, kind));
        won.retain(|&kind| !other_minor(kind).is_some_and(|other| take(&mut given, other)));
        Self { gain, plies, promotes: promoted[side].len() > promoted[!side].len(), won, given }
    }

    /// Whether the pieces that [`fmt::Display`] names are the gain, which promotions can upset.
    pub fn is_plain(&self) -> bool {
        let worth = |kinds: &[PieceKind]| kinds.iter().copied().map(see_value).sum::<i32>();
        worth(&self.won) - worth(&self.given) == self.gain
    }
}

fn is_over(rest: &[(Position, Move)]) -> bool {
    rest.iter().all(|(position, mv)| position.material_gain(*mv) == 0)
}

fn take(kinds: &mut Vec<PieceKind>, kind: PieceKind) -> bool {
    kinds.iter().position(|&known| known == kind).map(|index| kinds.remove(index)).is_some()
}

fn other_minor(kind: PieceKind) -> Option<PieceKind> {
    match kind {
        PieceKind::Knight => Some(PieceKind::Bishop),
        PieceKind::Bishop => Some(PieceKind::Knight),
        _ => None,
    }
}

impl fmt::Display for Trade {
    /// `a rook and two pawns for a bishop`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_words(&self.won))?;
        if !self.given.is_empty() {
            write!(f, " for {}", in_words(&self.given))?;
        }
        Ok(())
    }
}

fn in_words(kinds: &[PieceKind]) -> String {
    let mut kinds = kinds.to_vec();
    kinds.sort_by_key(|&kind| Reverse(kind));
    let group = |same: &[PieceKind]| match same.len() {
        1 => format!("a {}", same[0]),
        2 => format!("two {}s", same[0]),
        3 => format!("three {}s", same[0]),
        count => format!("{count} {}s", same[0]),
    };
    kinds.chunk_by(PartialEq::eq).map(group).collect::<Vec<_>>().join(" and ")
}

#[cfg(test)]
mod tests {
    use super::super::line::Line;
    use super::*;

    #[test]
    fn only_what_is_left_after_even_exchanges_is_named() {
        for (moves, words, plies) in [
            ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 Nxe5 h6 d4", "a pawn", 9),
            ("e4 e5 Nf3 Qh4 Nxh4 d6 d4", "a queen", 5),
            ("g3 b6 Bg2 c6 b3 c5 Bxa8 Bb7 e3 Bxa8 d3", "a rook for a bishop", 10),
            ("e4 d5 exd5 c6 dxc6 a6 cxb7 h6 a3 Bxb7 h3", "two pawns", 5),
            ("e4 d5 exd5 c6 dxc6 Qc7 cxb7 Qb6 bxa8=Q Bb7 h3 Bxa8 a3", "a rook and two pawns", 12),
        ] {
            let line: Vec<_> = Line::parse(Position::default(), moves).walk().collect();
            let trade = Trade::of(&line, Color::White);
            assert_eq!((trade.to_string().as_str(), trade.plies), (words, plies), "{moves}");
            assert!(trade.is_plain() && !trade.promotes, "{moves}");
        }
    }
}
