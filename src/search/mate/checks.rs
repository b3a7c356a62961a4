//! Finding checks, and mates in one, without playing every move. Most of a mate search is spent here.

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Move, MoveClass, MoveKind, MoveList, Position, attacks};

/// Every move that gives check, and a few that do not.
#[inline(always)]
pub fn likely_checks(position: &Position) -> MoveList {
    let (us, occupied) = (position.side_to_move(), position.occupied());
    let king = position.king(!us);
    let mut checking = [Bitboard::EMPTY; 6];
    checking[Pawn] = attacks::pawn(!us, king);
    checking[Knight] = attacks::knight(king);
    checking[Bishop] = attacks::bishop(king, occupied);
    checking[Rook] = attacks::rook(king, occupied);
    checking[Queen] = checking[Bishop] | checking[Rook];

    let snipers = attacks::diagonals(king) & position.diagonal_sliders()
        | attacks::orthogonals(king) & position.orthogonal_sliders();
    let screens: Bitboard = (snipers & position.by_color(us))
        .into_iter()
        .map(|sniper| attacks::between(king, sniper) & occupied)
        .filter(|blockers| !blockers.several())
        .filter_map(Bitboard::first)
        .collect();

    let mut moves = MoveList::new();
    position.for_each_move(
        MoveClass::All,
        #[inline(always)]
        |mv| {
            let is_direct = checking[position.mover(mv).kind()].contains(mv.to());
            if is_direct || screens.contains(mv.from()) || mv.kind() != MoveKind::Normal {
                moves.push(mv);
            }
        },
    );
    moves
}

pub fn mate_in_one(position: &Position) -> Option<Move> {
    let mates = |&mv: &Move| !leaves_a_flight(position, mv) && position.after(mv).is_checkmate();
    likely_checks(position).iter().copied().find(mates)
}

/// Whether the enemy king can surely step away after this move.
#[inline(always)]
fn leaves_a_flight(position: &Position, mv: Move) -> bool {
    if mv.kind() != MoveKind::Normal {
        return false;
    }
    let us = position.side_to_move();
    let king = position.king(!us);
    let occupied = position.occupied() ^ mv.from() ^ king | mv.to();
    let blocked = position.by_color(!us) & !Bitboard::of(mv.to());
    let steps = attacks::king(king) & !blocked & !attacks::of(position.mover(mv), mv.to(), occupied);
    let guards = position.by_color(us) ^ mv.from();
    steps.into_iter().any(|step| (position.attackers_to(step, occupied) & guards).is_empty())
}
