//! What all the pieces of each kind attack. Kogge-Stone fills move whole sets of sliders at once, so there is
//! no loop over pieces to mispredict, and no table to miss the cache.

use super::Piece::{BlackBishop, BlackQueen, BlackRook, WhiteBishop, WhiteQueen, WhiteRook};
use super::PieceKind::{King, Knight, Pawn};
use super::{Bitboard, Color, Piece, attacks};
use crate::cpu::Level;
use crate::cpu::simd::U64x8;

/// The first four lanes slide along diagonals, and the others along ranks and files.
const LANES: [Piece; 8] =
    [WhiteBishop, BlackBishop, WhiteQueen, BlackQueen, WhiteRook, BlackRook, WhiteQueen, BlackQueen];

/// For each piece, the squares that any piece like it attacks. Call it inside [`Level::dispatch`].
#[inline(always)]
pub fn attacks_by_piece(level: Level, pieces: &[Bitboard; 12], occupied: Bitboard) -> [Bitboard; 12] {
    let mut sliders = U64x8::ZERO;
    for (lane, piece) in sliders.0.iter_mut().zip(LANES) {
        *lane = pieces[piece].0;
    }
    let fill = Fill { level, sliders, empty: U64x8([!occupied.0; _]) };
    let upwards = level.or(fill.towards::<9, 8>(), fill.towards::<7, 1>());
    let downwards = level.or(fill.towards::<-9, -8>(), fill.towards::<-7, -1>());

    let mut attacked = [Bitboard::EMPTY; 12];
    for (lane, piece) in level.or(upwards, downwards).0.into_iter().zip(LANES) {
        attacked[piece] |= Bitboard(lane);
    }
    for color in Color::ALL {
        let [pawn, knight, king] =
            [Piece::new(color, Pawn), Piece::new(color, Knight), Piece::new(color, King)];
        attacked[pawn] = attacks::pawns(color, pieces[pawn]);
        attacked[knight] = attacks::knights(pieces[knight]);
        attacked[king] = pieces[king].first().map_or(Bitboard::EMPTY, attacks::king);
    }
    attacked
}

struct Fill {
    level: Level,
    sliders: U64x8,
    empty: U64x8,
}

impl Fill {
    /// The attacks in one diagonal and one straight direction, given as steps of the same sign.
    #[inline(always)]
    fn towards<const DIAGONAL: i8, const STRAIGHT: i8>(&self) -> U64x8 {
        let level = self.level;
        let landing = const { by_lane(landing_squares(DIAGONAL), landing_squares(STRAIGHT)) };
        let (mut reached, mut open) = (self.sliders, level.and(self.empty, landing));
        for steps in [1, 2, 4] {
            reached = level.or(reached, level.and(open, self.moved::<DIAGONAL, STRAIGHT>(reached, steps)));
            open = level.and(open, self.moved::<DIAGONAL, STRAIGHT>(open, steps));
        }
        level.and(self.moved::<DIAGONAL, STRAIGHT>(reached, 1), landing)
    }

    #[inline(always)]
    fn moved<const DIAGONAL: i8, const STRAIGHT: i8>(&self, squares: U64x8, steps: u64) -> U64x8 {
        let bits =
            by_lane(steps * u64::from(DIAGONAL.unsigned_abs()), steps * u64::from(STRAIGHT.unsigned_abs()));
        if DIAGONAL > 0 {
            self.level.shift_left(squares, bits)
        } else {
            self.level.shift_right(squares, bits)
        }
    }
}

#[inline(always)]
const fn by_lane(diagonal: u64, straight: u64) -> U64x8 {
    U64x8([diagonal, diagonal, diagonal, diagonal, straight, straight, straight, straight])
}

/// Where a step can end without having wrapped round the edge of the board.
const fn landing_squares(step: i8) -> u64 {
    match step.rem_euclid(8) {
        1 => Bitboard::ALL.east().0,
        7 => Bitboard::ALL.west().0,
        _ => Bitboard::ALL.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn every_level_agrees_with_the_attacks_of_single_pieces() {
        let mut rng = fastrand::Rng::with_seed(1);
        for plies in 0..200 {
            let position = Position::default().after_random_moves(plies, &mut rng);
            let (pieces, occupied) = (position.by_piece(), position.occupied());
            let mut expected = [Bitboard::EMPTY; 12];
            for (square, piece) in position.placement() {
                expected[piece] |= attacks::of(piece, square, occupied);
            }
            assert_eq!(position.attacks(), &expected, "{position}");
            for level in Level::available() {
                assert_eq!(level.dispatch(|level| attacks_by_piece(level, &pieces, occupied)), expected);
            }
        }
    }
}
