//! Passed pawns, and what helps or stops them.

use super::{Side, Trace, WEIGHTS};
use crate::chess::PieceKind::Rook;
use crate::chess::{Bitboard, Square, attacks};

#[inline(always)]
pub(super) fn trace(side: Side, passed: Bitboard, trace: &mut impl Trace) {
    let Side { position, us, ours, theirs } = side;
    let mut one_must_queen = false;
    for pawn in passed {
        let rank = usize::from(pawn.relative_to(us).rank());
        let (stop, path) = (pawn.offset(us.forward()), Bitboard::of(pawn).front_span(us));
        trace.add(us, &WEIGHTS.passed_pawn[rank]);
        trace.add_times(us, &WEIGHTS.passer_own_king[rank], position.king(us).distance(stop).into());
        trace.add_times(us, &WEIGHTS.passer_enemy_king[rank], position.king(!us).distance(stop).into());

        if position.occupied().contains(stop) {
            trace.add(us, &WEIGHTS.passer_blocked[rank]);
        } else {
            trace.add_if(us, &WEIGHTS.passer_can_advance[rank], (ours.once | !theirs.once).contains(stop));
            let is_free = (path & (theirs.once | position.by_color(!us))).is_empty();
            trace.add_if(us, &WEIGHTS.passer_free_path[rank], is_free);
        }

        let behind = attacks::rook(pawn, position.occupied()) & Bitboard::of(pawn).front_span(!us);
        trace.add_if(us, &WEIGHTS.rook_behind_passer, (behind & position.pieces(us, Rook)).any());
        one_must_queen |= position.non_pawn_pieces(!us).is_empty() && outruns_king(side, pawn, path);
    }
    trace.add_if(us, &WEIGHTS.unstoppable_pawn, one_must_queen);
}

/// The rule of the square, or our king guards the pawn all the way.
#[inline(always)]
fn outruns_king(Side { position, us, .. }: Side, pawn: Square, path: Bitboard) -> bool {
    /// The double step saves a move.
    const LONGEST_RUN: u32 = 5;
    let queening_square = Square::new(pawn.file(), 7).relative_to(us);
    let head_start = u32::from(position.side_to_move() != us);
    let is_too_far =
        u32::from(position.king(!us).distance(queening_square)) > path.count().min(LONGEST_RUN) + head_start;
    let is_escorted = ((path | pawn) & !attacks::king(position.king(us))).is_empty();
    (path & position.occupied()).is_empty() && (is_too_far || is_escorted)
}
