//! Pieces that are shut in, which a search takes many moves to understand.

use super::{Side, Trace, WEIGHTS};
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Rook};
use crate::chess::Square::{A1, A2, A7, B1, B2, B6, B8, C7, D2, E2, F7, G1, G2, G6, G8, H1, H2, H7};
use crate::chess::{Bitboard, attacks};

#[inline(always)]
pub(super) fn trace(side: Side, trace: &mut impl Trace) {
    trace_trapped(side, trace);
    trace_blocked(side, trace);
}

#[inline(always)]
fn trace_trapped(Side { position, us, ours, theirs }: Side, trace: &mut impl Trace) {
    let (our_pawns, their_pawns) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));
    let bishops = position.pieces(us, Bishop);

    // The bishop that took a rook's pawn and had the door shut behind it.
    for (bishop, pawn) in [(A7, B6), (H7, G6), (B8, C7), (G8, F7)] {
        if bishops.contains(bishop.relative_to(us)) {
            trace.add_if(us, &WEIGHTS.trapped_bishop, their_pawns.contains(pawn.relative_to(us)));
        }
    }
    // Chess960 can start a bishop in the corner, behind its own pawn.
    for (bishop, pawn) in [(A1, B2), (H1, G2)] {
        if bishops.contains(bishop.relative_to(us)) {
            trace.add_if(us, &WEIGHTS.cornered_bishop, our_pawns.contains(pawn.relative_to(us)));
        }
    }

    let enemy_camp = Bitboard::relative_rank(us, 6) | Bitboard::relative_rank(us, 7);
    let barred = our_pawns | theirs.by_kind[Pawn] | (theirs.once & !ours.twice);
    for knight in position.pieces(us, Knight) & enemy_camp {
        trace.add_if(us, &WEIGHTS.trapped_knight, (attacks::knight(knight) & !barred).is_empty());
    }

    // A king that has stepped aside without castling locks its rook in the corner.
    let king = position.king(us).relative_to(us);
    if king.rank() == 0 && (position.castling_rooks() & position.by_color(us)).is_empty() {
        for rook in position.pieces(us, Rook) {
            let locked_in = match rook.relative_to(us) {
                A1 | A2 | B1 => (rook.file() + 1..4).contains(&king.file()),
                H1 | H2 | G1 => (4..rook.file()).contains(&king.file()),
                _ => false,
            };
            trace.add_if(
                us,
                &WEIGHTS.trapped_rook,
                locked_in && (our_pawns & Bitboard::file(rook.file())).any(),
            );
        }
    }
}

#[inline(always)]
fn trace_blocked(Side { position, us, .. }: Side, trace: &mut impl Trace) {
    let pawns = position.pieces(us, Pawn);
    let blocked = pawns & position.occupied().forward(!us);
    let centre = Bitboard::of(D2.relative_to(us)) | E2.relative_to(us);
    trace.add_each(us, &WEIGHTS.blocked_centre_pawn, blocked & centre);

    for shade in [Bitboard::DARK_SQUARES, !Bitboard::DARK_SQUARES] {
        if (position.pieces(us, Bishop) & shade).any() {
            trace.add_each(us, &WEIGHTS.bishop_pawn, pawns & shade);
            trace.add_each(us, &WEIGHTS.bishop_blocked_pawn, blocked & shade);
        }
    }
}
