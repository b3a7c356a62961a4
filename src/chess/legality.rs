//! Whether one move is legal, without generating the others.

use super::PieceKind::{King, Pawn};
use super::{Bitboard, Move, MoveKind, Position, Square, attacks};

impl Position {
    /// Whether a move from anywhere, such as another position or a hash table, is legal here.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let Some(piece) = self.board[from].filter(|piece| piece.color() == us) else { return false };
        let reachable = match (piece.kind(), mv.kind()) {
            (King, MoveKind::Castling) => {
                return self.our_castling_rooks().contains(to) && self.can_castle(mv);
            }
            (King, MoveKind::Normal) => return self.king_steps().contains(to),
            (Pawn, MoveKind::EnPassant) => {
                return self.en_passant == Some(to)
                    && self.en_passant_capturers(to).contains(from)
                    && self.is_safe_en_passant(mv);
            }
            (Pawn, MoveKind::Normal) => self.pawn_reach(from) & !Bitboard::BACK_RANKS,
            (Pawn, MoveKind::Promotion(_)) => self.pawn_reach(from) & Bitboard::BACK_RANKS,
            (_, MoveKind::Normal) => attacks::of(piece, from, self.occupied()) & !self.by_color[us],
            _ => return false,
        };
        (reachable & self.evasion_squares() & self.pin_line(from)).contains(to)
    }

    /// Where a piece other than the king may go, as far as checks are concerned.
    #[inline(always)]
    pub(super) fn evasion_squares(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::ALL,
            Some(_) if self.checkers.several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.side_to_move), checker) | checker,
        }
    }

    /// Where the piece on `from` may go, as far as pins are concerned.
    #[inline(always)]
    pub(super) fn pin_line(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) {
            attacks::ray(self.king(self.side_to_move), from)
        } else {
            Bitboard::ALL
        }
    }

    #[inline(always)]
    pub(super) fn king_steps(&self) -> Bitboard {
        attacks::king(self.king(self.side_to_move)) & !self.by_color[self.side_to_move] & !self.threats
    }

    #[inline(always)]
    pub(super) fn our_castling_rooks(&self) -> Bitboard {
        self.castling_rooks & self.by_color[self.side_to_move]
    }

    /// Whether castling, for which the right exists, is possible now.
    #[inline(always)]
    pub(super) fn can_castle(&self, mv: Move) -> bool {
        let (king, rook) = (mv.from(), mv.to());
        let (king_to, rook_to) = mv.castling_destinations();
        let king_path = attacks::between(king, king_to) | king | king_to;
        let rook_path = attacks::between(rook, rook_to) | rook_to;
        ((king_path | rook_path) & (self.occupied() ^ king ^ rook)).is_empty()
            && (king_path & self.threats).is_empty()
            // In Chess960 the rook can be all that shields the king's destination.
            && !self.pinned.contains(rook)
    }

    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, square: Square) -> Bitboard {
        attacks::pawn(!self.side_to_move, square) & self.pieces(self.side_to_move, Pawn)
    }

    /// Two pawns leave their squares at once, which the pins do not foresee; so look afresh.
    pub(super) fn is_safe_en_passant(&self, mv: Move) -> bool {
        let occupied = self.occupied() ^ mv.from() ^ mv.victim_square() | mv.to();
        let attackers = self.attackers_to(self.king(self.side_to_move), occupied);
        (attackers & self.by_color[!self.side_to_move] & occupied).is_empty()
    }

    fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.side_to_move, !self.occupied());
        let single = Bitboard::of(from).forward(us) & empty;
        let double = single.forward(us) & empty & Bitboard::relative_rank(us, 3);
        single | double | attacks::pawn(us, from) & self.by_color[!us]
    }
}
