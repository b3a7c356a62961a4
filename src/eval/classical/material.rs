//! What the men are worth, and the squares that they stand on.

use super::{Side, Trace, WEIGHTS};
use crate::chess::PieceKind::{self, Bishop, Knight, Pawn};

#[inline(always)]
pub(super) fn trace(Side { position, us, .. }: Side, trace: &mut impl Trace) {
    let count = |kind| position.pieces(us, kind).count() as i32;
    for (kind, value) in PieceKind::ALL.into_iter().zip(&WEIGHTS.material) {
        trace.add_times(us, value, count(kind));
    }
    trace.add_times(us, &WEIGHTS.knight_per_pawn, count(Knight) * (count(Pawn) - 4));
    trace.add_if(us, &WEIGHTS.bishop_pair, position.pieces(us, Bishop).several());

    let on_queenside = position.king(us).file() < 4;
    for kind in PieceKind::ALL {
        for square in position.pieces(us, kind) {
            let square = if on_queenside { square.flip_file() } else { square }.relative_to(us);
            trace.add(us, &WEIGHTS.piece_square[kind].as_flattened()[square as usize]);
        }
    }
}
