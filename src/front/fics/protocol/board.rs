//! The "style 12" line, which the server sends after every move.

use std::time::Duration;

use super::Terms;
use crate::chess::{Bitboard, Color, Piece, Position, Setup, Square};

/// A board of a game that we are playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub game: u32,
    pub position: Position,
    pub our_color: Color,
    pub base: Duration,
    pub increment: Duration,
    /// Each side's milliseconds, which are negative after its flag has fallen.
    pub clocks: [i64; 2],
}

impl Board {
    /// `None` for a damaged line, a position that chess does not have, or a game of others.
    pub fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.strip_prefix("<12> ")?.split_whitespace().collect();
        let (ranks, fields) = fields.split_first_chunk::<8>()?;
        let (&[side, pushed_file], fields) = fields.split_first_chunk()?;
        let (castling, fields) = fields.split_first_chunk::<4>()?;
        let (&[quiet_plies, game, _white, _black, relation, minutes, increment], fields) =
            fields.split_first_chunk()?;
        let &[_, _, white_clock, black_clock, move_number, last_move, time_taken, _san] =
            fields.first_chunk()?;

        let side_to_move = match side {
            "W" => Color::White,
            "B" => Color::Black,
            _ => return None,
        };
        let our_color = match relation {
            "1" => side_to_move,
            "-1" => !side_to_move,
            _ => return None,
        };
        // Lasker names a file after castling too.
        let pushed_file = pushed_file.parse().ok().filter(|&file| file < 8 && last_move.starts_with("P/"));
        let setup = Setup {
            board: parse_ranks(ranks)?,
            side_to_move,
            castling_rooks: castling_rooks(castling),
            en_passant: pushed_file.map(|file| Square::new(file, 5).relative_to(side_to_move)),
            // Negative after a takeback on Lasker.
            halfmove_clock: quiet_plies.parse().unwrap_or(0),
            fullmove_number: move_number.parse::<u16>().ok()?.into(),
        };
        // Lasker agrees to count in milliseconds and then does not, so only this field tells.
        let unit = if time_taken.contains('.') { 1 } else { 1000 };
        let clock = |text: &str| text.parse::<i32>().ok().map(|count| i64::from(count) * unit);
        Some(Self {
            game: game.parse().ok()?,
            position: setup.into_position().ok()?,
            our_color,
            base: Duration::from_mins(minutes.parse::<u16>().ok()?.into()),
            increment: Duration::from_secs(increment.parse::<u16>().ok()?.into()),
            clocks: [clock(white_clock)?, clock(black_clock)?],
        })
    }

    pub fn terms(&self, is_rated: bool) -> Terms {
        Terms {
            minutes: (self.base.as_secs() / 60) as u32,
            increment: self.increment.as_secs() as u32,
            is_rated,
        }
    }

    /// The time on a side's clock, or zero after its flag has fallen.
    pub fn remaining(&self, color: Color) -> Duration {
        Duration::from_millis(self.clocks[color].try_into().unwrap_or(0))
    }
}

fn parse_ranks(ranks: &[&str; 8]) -> Option<[Option<Piece>; 64]> {
    let mut board = [None; 64];
    for (rank, text) in (0..8).rev().zip(ranks) {
        let letters: &[u8; 8] = text.as_bytes().try_into().ok()?;
        for (file, &letter) in (0..).zip(letters).filter(|&(_, &letter)| letter != b'-') {
            board[Square::new(file, rank)] = Some(Piece::from_letter(letter.into())?);
        }
    }
    Some(board)
}

fn castling_rooks(rights: &[&str; 4]) -> Bitboard {
    let rooks = [Square::H1, Square::A1, Square::H8, Square::A8].into_iter().zip(rights);
    rooks.filter(|&(_, &right)| right == "1").fold(Bitboard::EMPTY, |all, (rook, _)| all | Bitboard::of(rook))
}
