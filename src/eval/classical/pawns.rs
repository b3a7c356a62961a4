//! Pawn structure, found for all pawns at once.

use super::{Side, Tally, WEIGHTS, Weight, ahead, beside, passers};
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, attacks};

#[inline(always)]
pub(super) fn tally(side: Side, tally: &mut impl Tally) {
    let Side { position, us, ours, theirs } = side;
    let (pawns, enemies) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));

    by_rank(us, &WEIGHTS.defended_pawn, pawns & ours.by_kind[Pawn], tally);
    by_rank(us, &WEIGHTS.phalanx_pawn, pawns & pawns.east(), tally);

    let doubled = pawns & ahead(!us, pawns);
    tally.add_each(us, &WEIGHTS.doubled_pawn, doubled);

    // A pawn can be supported only by a neighbour that has not gone past it.
    let supportable = beside(pawns | ahead(us, pawns));
    let isolated = pawns & !supportable & !beside(ahead(!us, pawns));
    let backward = pawns & !supportable & !isolated & (enemies | theirs.by_kind[Pawn]).forward(!us);
    let opposed = ahead(!us, enemies);
    for (exposure, squares) in [opposed, !opposed].into_iter().enumerate() {
        tally.add_each(us, &WEIGHTS.isolated_pawn[exposure], isolated & squares);
        tally.add_each(us, &WEIGHTS.backward_pawn[exposure], backward & squares);
    }

    let runners = pawns & !opposed & !doubled;
    let passed = runners & !beside(opposed);
    passers::tally(side, passed, tally);

    // A candidate has at least as many helpers as there are sentries in its way.
    for pawn in runners & !passed {
        let stop = Bitboard::of(pawn).forward(us);
        let sentries = enemies & attacks::pawns(us, ahead(us, pawn.into()) | pawn);
        let helpers = pawns & beside(ahead(!us, stop));
        let rank = usize::from(pawn.relative_to(us).rank());
        tally.add_if(us, &WEIGHTS.candidate_pawn[rank], helpers.count() >= sentries.count());
    }
}

#[inline(always)]
fn by_rank(us: Color, weights: &'static [Weight; 7], pawns: Bitboard, tally: &mut impl Tally) {
    for pawn in pawns {
        tally.add(us, &weights[usize::from(pawn.relative_to(us).rank())]);
    }
}
