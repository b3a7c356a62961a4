//! Pawn structure, found for all pawns at once.

use super::{Side, Trace, WEIGHTS, Weight, beside, passers};
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, attacks};

#[inline(always)]
pub(super) fn trace(side: Side, trace: &mut impl Trace) {
    let Side { position, us, ours, theirs } = side;
    let (pawns, enemies) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));

    by_rank(us, &WEIGHTS.defended_pawn, pawns & ours.by_kind[Pawn], trace);
    by_rank(us, &WEIGHTS.phalanx_pawn, pawns & pawns.east(), trace);

    let doubled = pawns & pawns.front_span(!us);
    trace.add_each(us, &WEIGHTS.doubled_pawn, doubled);

    // A pawn can be supported only by a neighbour that has not gone past it.
    let supportable = beside(pawns | pawns.front_span(us));
    let isolated = pawns & !supportable & !beside(pawns.front_span(!us));
    let backward = pawns & !supportable & !isolated & (enemies | theirs.by_kind[Pawn]).forward(!us);
    let opposed = enemies.front_span(!us);
    for (exposure, squares) in [opposed, !opposed].into_iter().enumerate() {
        trace.add_each(us, &WEIGHTS.isolated_pawn[exposure], isolated & squares);
        trace.add_each(us, &WEIGHTS.backward_pawn[exposure], backward & squares);
    }

    let runners = pawns & !opposed & !doubled;
    let passed = position.passed_pawns(us) & !doubled;
    passers::trace(side, passed, trace);

    // A candidate has at least as many helpers as there are sentries in its way.
    for pawn in runners & !passed {
        let stop = Bitboard::of(pawn).forward(us);
        let sentries = enemies & attacks::pawns(us, Bitboard::of(pawn).front_span(us) | pawn);
        let helpers = pawns & beside(stop.front_span(!us));
        let rank = usize::from(pawn.relative_to(us).rank());
        trace.add_if(us, &WEIGHTS.candidate_pawn[rank], helpers.count() >= sentries.count());
    }
}

#[inline(always)]
fn by_rank(us: Color, weights: &'static [Weight; 7], pawns: Bitboard, trace: &mut impl Trace) {
    for pawn in pawns {
        trace.add(us, &weights[usize::from(pawn.relative_to(us).rank())]);
    }
}
