//! The pawns around our king, and our attack on theirs.

use super::{Side, Trace, WEIGHTS, Weight};
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Square, attacks};

/// The nine squares around a king, moved inwards if it stands on the edge.
#[inline(always)]
pub(super) fn zone(king: Square) -> Bitboard {
    let centre = Square::new(king.file().clamp(1, 6), king.rank().clamp(1, 6));
    attacks::king(centre) | centre
}

#[inline(always)]
pub(super) fn trace(side: Side, trace: &mut impl Trace) {
    trace_cover(side, trace);
    trace_attack(side, trace);
}

#[inline(always)]
fn trace_cover(Side { position, us, .. }: Side, trace: &mut impl Trace) {
    let king = position.king(us);
    let not_behind = !Bitboard::rank(king.rank()).front_span(!us);
    let middle_file = king.file().clamp(1, 6);
    for file in [middle_file - 1, middle_file, middle_file + 1] {
        let lane = not_behind & Bitboard::file(file);
        let shield = nearest_rank(us, lane & position.pieces(us, Pawn));
        let stormer = nearest_rank(us, lane & position.pieces(!us, Pawn));
        let from_edge = usize::from(file.min(7 - file));
        trace.add(us, &WEIGHTS.shelter[from_edge][shield]);
        let is_blocked = shield != 0 && stormer == shield + 1;
        let storm = if is_blocked { &WEIGHTS.blocked_storm } else { &WEIGHTS.storm[from_edge] };
        trace.add(us, &storm[stormer]);
    }

    if (position.pieces(!us, Queen) | position.pieces(!us, Rook)).any() {
        let screens = position.by_color(us) | position.by_kind(Pawn);
        trace.add_each(us, &WEIGHTS.king_exposure, attacks::queen(king, screens) & !screens);
    }
    let castling_rooks = position.castling_rooks() & position.by_color(us);
    trace.add(us, &WEIGHTS.castling_rights[castling_rooks.count() as usize]);
}

/// The rank of the pawn nearest to our side of the board, or 0 if there is none.
#[inline(always)]
fn nearest_rank(us: Color, pawns: Bitboard) -> usize {
    let nearest = if us == Color::White { pawns.first() } else { pawns.last() };
    nearest.map_or(0, |pawn| pawn.relative_to(us).rank().into())
}

#[inline(always)]
fn trace_attack(Side { position, us, ours, theirs }: Side, trace: &mut impl Trace) {
    let king = position.king(!us);
    let with_queen = usize::from(position.pieces(us, Queen).any());
    let guarded_by_king_alone = theirs.by_kind[King] & !theirs.twice;

    let holes = (ours.once & guarded_by_king_alone).count() as usize;
    by_count(us, &WEIGHTS.king_attackers[with_queen], ours.king_attackers, trace);
    by_count(us, &WEIGHTS.king_weak_squares[with_queen], holes, trace);

    let safe = !theirs.once | (guarded_by_king_alone & ours.twice);
    let (diagonal, straight) =
        (attacks::bishop(king, position.occupied()), attacks::rook(king, position.occupied()));
    let checks = [
        ours.by_kind[Knight] & attacks::knight(king),
        ours.by_kind[Bishop] & diagonal,
        ours.by_kind[Rook] & straight,
        ours.by_kind[Queen] & (diagonal | straight),
    ];
    for (kind, squares) in checks.into_iter().enumerate() {
        let squares = squares & !position.by_color(us);
        trace.add_each(us, &WEIGHTS.safe_check[kind], squares & safe);
        trace.add_each(us, &WEIGHTS.unsafe_check[kind], squares & !safe);
    }
}

/// A table by count lets the danger grow faster than the number of its causes.
#[inline(always)]
fn by_count(us: Color, weights: &'static [Weight], count: usize, trace: &mut impl Trace) {
    trace.add_if(us, &weights[count.clamp(1, weights.len()) - 1], count > 0);
}
