//! What the board itself says of a quiet move, before any history: whether it checks, attacks, or flees.

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Move, PieceKind, Position, Square, attacks};
use crate::search::parameters as p;

/// Each array holds squares for each kind of the mover's pieces.
pub struct Tactics {
    /// Where it gives check, unattacked.
    safe_checks: [Bitboard; 6],
    /// Where it attacks a dearer piece, unattacked.
    safe_attacks: [Bitboard; 6],
    /// Where a cheaper piece attacks it.
    danger: [Bitboard; 6],
}

impl Tactics {
    #[inline(always)]
    pub fn of(position: &Position, checks: &Checks) -> Self {
        let (them, occupied, safe) = (!position.side_to_move(), position.occupied(), !position.threats());
        let (rooks, queens) = (position.pieces(them, Rook), position.pieces(them, Queen));
        let mut attacks = [Bitboard::EMPTY; 6];
        attacks[Pawn] = attacks::pawns(them, position.non_pawn_pieces(them));
        attacks[Knight] = attacks::knights(rooks | queens);
        for rook in rooks {
            attacks[Bishop] |= attacks::bishop(rook, occupied);
        }
        for queen in queens {
            attacks[Rook] |= attacks::rook(queen, occupied);
        }
        let by = |kind| position.attacked_by(them, kind);
        let by_minors = by(Pawn) | by(Knight) | by(Bishop);
        Self {
            safe_checks: checks.squares.map(|squares| squares & safe),
            safe_attacks: attacks.map(|squares| squares & safe),
            danger: [Bitboard::EMPTY, by(Pawn), by(Pawn), by_minors, by_minors | by(Rook), Bitboard::EMPTY],
        }
    }

    /// Scores the moves of one piece, in the units of the histories.
    #[inline(always)]
    pub fn by_destination(&self, kind: PieceKind, from: Square) -> impl Fn(Square) -> i32 + use<> {
        let (danger, checks, attacks) = (self.danger[kind], self.safe_checks[kind], self.safe_attacks[kind]);
        let stake = p::order_danger() + p::order_danger_per_kind() * (kind as i32 - Bishop as i32).max(0);
        let holds = |squares: Bitboard, square| i32::from(squares.contains(square));
        #[inline(always)]
        move |to| {
            (holds(danger, from) - holds(danger, to)) * stake
                + holds(checks, to) * p::order_check()
                + holds(attacks, to) * p::order_attack()
        }
    }
}

/// Tells checks from other quiet moves, more quickly than asking of each.
pub struct Checks {
    /// For each kind of piece, the squares from which it gives check.
    squares: [Bitboard; 6],
    /// The men next to the enemy king on a line with one of our sliders.
    may_discover: Bitboard,
}

impl Checks {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (us, occupied) = (position.side_to_move(), position.occupied());
        let king = position.king(!us);
        let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let lines = position
            .snipers(us, king)
            .into_iter()
            .fold(Bitboard::EMPTY, |all, from| all | attacks::between(king, from));
        let squares =
            [attacks::pawn(!us, king), attacks::knight(king), bishop, rook, bishop | rook, Bitboard::EMPTY];
        Self { squares, may_discover: lines & (bishop | rook) }
    }

    /// The squares on which a check may end.
    #[inline(always)]
    pub fn destinations(&self) -> Bitboard {
        if self.may_discover.any() {
            return Bitboard::ALL;
        }
        self.squares[Knight] | self.squares[Queen]
    }

    #[inline(always)]
    pub fn include(&self, position: &Position, mv: Move) -> bool {
        let is_candidate = self.squares[mv.promotion().unwrap_or(position.mover(mv).kind())]
            .contains(mv.to())
            | self.may_discover.contains(mv.from());
        is_candidate && position.gives_check(mv)
    }
}
