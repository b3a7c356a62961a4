//! King and pawn against king, solved by retrograde analysis.

use once_cell::sync::Lazy;

use super::neighbours;
use crate::chess::Color::White;
use crate::chess::{Bitboard, Color, Position, Square, attacks};

/// For one square of a white pawn, and by the white king's square: where the black king is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Wins {
    white_to_move: [Bitboard; 64],
    black_to_move: [Bitboard; 64],
}

/// By the pawn's square.
static BITBASE: Lazy<Vec<Wins>> = Lazy::new(solve);

/// Builds the bitbase now. That takes milliseconds which a search short of time could not spare.
pub fn prepare() {
    Lazy::force(&BITBASE);
}

/// Whether `strong` would win if the kings and `pawn` were alone on the board.
pub(super) fn wins(position: &Position, strong: Color, pawn: Square) -> bool {
    let [pawn, king, enemy] =
        [pawn, position.king(strong), position.king(!strong)].map(|square| square.relative_to(strong));
    let wins = &BITBASE[pawn as usize];
    let by_king = if position.side_to_move() == strong { &wins.white_to_move } else { &wins.black_to_move };
    by_king[king].contains(enemy)
}

/// A pawn never moves back, so each square needs only the squares in front of it.
fn solve() -> Vec<Wins> {
    let mut bitbase = vec![Wins::NONE; 64];
    for pawn in Square::ALL.into_iter().rev() {
        bitbase[pawn as usize] = match pawn.rank() {
            0 => Wins::NONE,
            7 => Wins::after_promotion(pawn),
            _ => Wins::with_pawn_on(pawn, &bitbase),
        };
    }
    bitbase
}

impl Wins {
    const NONE: Self = Self { white_to_move: [Bitboard::EMPTY; 64], black_to_move: [Bitboard::EMPTY; 64] };

    /// The new piece wins unless it is taken: a rook or a waiting move always avoids stalemate.
    fn after_promotion(queen: Square) -> Self {
        let black_to_move = Square::ALL.map(|king| {
            let takers = if king.distance(queen) == 1 { Bitboard::EMPTY } else { attacks::king(queen) };
            room_for_black(king, queen) & !takers
        });
        Self { black_to_move, ..Self::NONE }
    }

    fn with_pawn_on(pawn: Square, bitbase: &[Self]) -> Self {
        let by_pushing = Square::ALL.map(|king| wins_by_pushing(pawn, king, bitbase));
        let mut wins = Self::NONE;
        loop {
            let before = wins;
            for king in !Bitboard::of(pawn) {
                wins.update(pawn, king, by_pushing[king]);
            }
            if wins == before {
                return wins;
            }
        }
    }

    fn update(&mut self, pawn: Square, king: Square, by_pushing: Bitboard) {
        let (room, checked) = (room_for_black(king, pawn), attacks::pawn(White, pawn));
        let by_any_move =
            attacks::king(king).into_iter().fold(by_pushing, |wins, to| wins | self.black_to_move[to]);
        self.white_to_move[king] = by_any_move & room & !checked;

        // Taking the pawn is among the escapes. A king with no move at all is stalemated.
        let flights = !(attacks::king(king) | king | checked);
        let escapes = flights & !self.white_to_move[king];
        self.black_to_move[king] = room & neighbours(flights) & !neighbours(escapes);
    }
}

fn wins_by_pushing(pawn: Square, king: Square, bitbase: &[Wins]) -> Bitboard {
    let step = pawn.offset(White.forward());
    let mut wins = bitbase[step as usize].black_to_move[king];
    if pawn.rank() == 1 && king != step {
        wins |= bitbase[step.offset(White.forward()) as usize].black_to_move[king] & !Bitboard::of(step);
    }
    wins
}

/// Where the black king can stand.
fn room_for_black(king: Square, pawn: Square) -> Bitboard {
    if king == pawn { Bitboard::EMPTY } else { !(attacks::king(king) | king | pawn) }
}
