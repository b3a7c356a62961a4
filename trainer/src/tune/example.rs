//! A labelled position, reduced to what the classical evaluation sees in it.

use bratec::internals::chess::{Bitboard, Setup};
use bratec::internals::eval::classical::{Taper, coefficients};
use bratec::internals::eval::endgames;
use bratec::{Color, Position, Square};

use crate::data::Sample;

/// Everything is from White's side.
pub struct Example {
    /// The index of each weight that applies, and how often it does.
    pub terms: Box<[(u16, i16)]>,
    pub taper: Taper,
    pub centipawns: f32,
}

impl Example {
    /// Nothing for a position that the classical evaluation is never asked about.
    pub fn of(sample: &Sample) -> Option<Self> {
        let position = position_of(sample)?;
        if position.in_check() || endgames::evaluate(&position).is_some() {
            return None;
        }
        let terms = (0..).zip(coefficients(&position)).filter(|&(_, times)| times != 0);
        let sign = if position.side_to_move() == Color::White { 1.0 } else { -1.0 };
        Some(Self {
            terms: terms.map(|(index, times)| (index, times as i16)).collect(),
            taper: Taper::of(&position),
            centipawns: sign * f32::from(sample.score()),
        })
    }
}

/// Samples store no castling rights. A king and rook on their home squares nearly always have them.
pub fn position_of(sample: &Sample) -> Option<Position> {
    let position = sample.position().ok()?;
    let at_home =
        Color::ALL.into_iter().filter(|&color| position.king(color) == Square::E1.relative_to(color));
    let corners = at_home.flat_map(|color| [Square::A1, Square::H1].map(|corner| corner.relative_to(color)));
    Setup { castling_rooks: corners.collect::<Bitboard>(), ..Setup::from(&position) }.into_position().ok()
}
