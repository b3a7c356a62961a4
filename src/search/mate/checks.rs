//! Finding checks, and short mates by checks, without playing every move. Most of a mate search is spent here.

use arrayvec::ArrayVec;

use super::draws::Draws;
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

    let screens: Bitboard = position
        .snipers(us, king)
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

/// The longest mate that [`mate_by_checks`] looks for, in moves.
const LONGEST_BY_CHECKS: usize = 5;
/// The replies along any of its lines multiply to at most this, which keeps it quick.
const REPLIES: usize = 2;

type ShortLine = ArrayVec<Move, { 2 * LONGEST_BY_CHECKS - 1 }>;

/// A mate within `moves` by checks that leave hardly any choice, with its longest line.
pub fn mate_by_checks(position: &Position, moves: u32, draws: &Draws) -> Option<ShortLine> {
    debug_assert!((1..=LONGEST_BY_CHECKS as u32).contains(&moves));
    mate_despite(REPLIES, position, moves, draws)
}

fn mate_despite(most_replies: usize, position: &Position, moves: u32, draws: &Draws) -> Option<ShortLine> {
    if draws.is_draw(position) {
        return None;
    }
    let mate = mate_in_one(position);
    if mate.is_some() || moves == 1 {
        return mate.map(|mv| [mv].into_iter().collect());
    }
    likely_checks(position).iter().find_map(|&check| {
        let next = Some(position.after(check)).filter(|next| next.in_check() && !draws.is_draw(next))?;
        let replies = Some(next.moves(MoveClass::All)).filter(|replies| replies.len() <= most_replies)?;
        let mut longest = ShortLine::new();
        // The king's moves come last, and hold most often.
        for &reply in replies.iter().rev() {
            let rest = mate_despite(most_replies / replies.len(), &next.after(reply), moves - 1, draws)?;
            if rest.len() + 2 > longest.len() {
                longest = [check, reply].into_iter().chain(rest).collect();
            }
        }
        Some(longest)
    })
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
