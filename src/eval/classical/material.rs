//! What the men are worth, and the squares that they stand on.

use super::{Side, Tally, WEIGHTS};
use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};

#[inline(always)]
pub(super) fn tally(Side { position, us, .. }: Side, tally: &mut impl Tally) {
    let pawns = position.pieces(us, Pawn);
    tally.add_each(us, &WEIGHTS.material[Pawn as usize], pawns);
    for (kind, per_pawn) in [Knight, Bishop, Rook, Queen].into_iter().zip(&WEIGHTS.officer_per_pawn) {
        let officers = position.pieces(us, kind);
        tally.add_each(us, &WEIGHTS.material[kind as usize], officers);
        tally.add_times(us, per_pawn, (officers.count() * pawns.count()) as i32);
    }
    tally.add_if(us, &WEIGHTS.bishop_pair, position.pieces(us, Bishop).several());

    let on_queenside = position.king(us).file() < 4;
    for kind in PieceKind::ALL {
        for square in position.pieces(us, kind) {
            let square = if on_queenside { square.flip_file() } else { square }.relative_to(us);
            tally.add(us, &WEIGHTS.piece_square[kind].as_flattened()[square as usize]);
        }
    }
}
