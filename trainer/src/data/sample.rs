//! One labelled position in 28 bytes.

use bratec::internals::chess::{Bitboard, Setup};
use bratec::{Color, Piece, Position, SetupError, Square};
use bytemuck::{Pod, Zeroable};

/// How the game ended for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Loss = 1,
    Draw = 2,
    Win = 3,
}

impl GameResult {
    pub fn of(color: Color, winner: Option<Color>) -> Self {
        winner.map_or(Self::Draw, |winner| if winner == color { Self::Win } else { Self::Loss })
    }

    pub fn points(self) -> f32 {
        f32::from(self as u8 - 1) / 2.0
    }
}

/// Numbers are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    occupied: [u8; 8],
    /// Four bits for each occupied square, from a1 up.
    pieces: [u8; 16],
    score: [u8; 2],
    side_to_move: u8,
    /// A [`GameResult`], or 0 for a position beside the line that was played.
    result: u8,
}

impl Sample {
    /// The score is in centipawns for the side to move.
    pub fn new(position: &Position, score: i16) -> Self {
        let mut pieces = [0; 16];
        for (index, (_, piece)) in position.placement().enumerate() {
            pieces[index / 2] |= (piece as u8) << (4 * (index % 2));
        }
        Self {
            occupied: position.occupied().0.to_le_bytes(),
            pieces,
            score: score.to_le_bytes(),
            side_to_move: position.side_to_move() as u8,
            result: 0,
        }
    }

    pub fn set_winner(&mut self, winner: Option<Color>) {
        self.result = GameResult::of(self.side_to_move(), winner) as u8;
    }

    pub fn side_to_move(&self) -> Color {
        Color::ALL[usize::from(self.side_to_move % 2)]
    }

    pub fn score(&self) -> i16 {
        i16::from_le_bytes(self.score)
    }

    pub fn result(&self) -> Option<GameResult> {
        [GameResult::Loss, GameResult::Draw, GameResult::Win]
            .into_iter()
            .find(|&result| result as u8 == self.result)
    }

    pub fn men(&self) -> usize {
        u64::from_le_bytes(self.occupied).count_ones().min(32) as usize
    }

    /// Whether the two could well be a move or an exchange away from the same position.
    pub fn resembles(&self, other: &Self) -> bool {
        const MOST_SQUARES: u32 = 6;
        (u64::from_le_bytes(self.occupied) ^ u64::from_le_bytes(other.occupied)).count_ones() <= MOST_SQUARES
    }

    #[inline(always)]
    pub fn placement(&self) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let codes = self.pieces;
        let squares = Bitboard(u64::from_le_bytes(self.occupied)).into_iter();
        squares.zip(0..32).map(move |(square, index)| {
            (square, Piece::ALL[usize::from(codes[index / 2] >> (4 * (index % 2)) & 15).min(11)])
        })
    }

    /// The position, without castling or en passant rights.
    pub fn position(&self) -> Result<Position, SetupError> {
        let mut setup = Setup { side_to_move: self.side_to_move(), ..Setup::default() };
        for (square, piece) in self.placement() {
            setup.board[square] = Some(piece);
        }
        setup.into_position()
    }
}
