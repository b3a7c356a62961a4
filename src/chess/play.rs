//! Making moves. A move yields a new position, so nothing is ever unmade: a split point can own its
//! position, and an aborted search has nothing to undo.

use super::PieceKind::{King, Knight, Pawn, Rook};
use super::{
    Bitboard, Color, Keys, Move, MoveKind, Piece, PieceKind, Position, Square, attacks, attacks_by_piece,
};
use crate::cpu::Level;

impl Position {
    /// The position after a move, which must be legal here.
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        *self.after_in(&mut None, mv)
    }

    /// Like [`Self::after`], but in the caller's `room`. To move a position that has only just been written
    /// stalls the processor.
    #[inline(always)]
    pub(crate) fn after_in<'a>(&self, room: &'a mut Option<Self>, mv: Move) -> &'a Self {
        Level::best().dispatch(
            #[inline(always)]
            |level| {
                let next = room.insert(*self);
                next.make(level, mv);
                &*next
            },
        )
    }

    /// The position with the turn handed over. The mover must not be in check.
    #[doc(hidden)]
    #[must_use]
    pub fn after_null_move(&self) -> Self {
        debug_assert!(!self.in_check());
        let mut next = *self;
        next.halfmove_clock = next.halfmove_clock.saturating_add(1);
        next.hand_over();
        next
    }

    /// The position after so many random plies, stopping short of a mate or stalemate.
    #[doc(hidden)]
    #[must_use]
    pub fn after_random_moves(&self, plies: u32, rng: &mut fastrand::Rng) -> Self {
        (0..plies).fold(*self, |position, _| {
            let next = rng.choice(position.legal_moves().iter()).map(|&mv| position.after(mv));
            next.filter(|next| next.count_legal_moves() > 0).unwrap_or(position)
        })
    }

    /// The key after a legal move, unless the move is special or changes a right: good for a prefetch.
    #[doc(hidden)]
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let victim = self.board[mv.to()].map_or(0, |victim| Keys::of_piece(victim, mv.to()));
        self.key() ^ Keys::move_difference(self.mover(mv), mv.from(), mv.to()) ^ victim
    }

    /// Plays a legal move in place.
    #[doc(hidden)]
    pub fn play(&mut self, mv: Move) {
        *self = self.after(mv);
    }

    #[inline(always)]
    fn make(&mut self, level: Level, mv: Move) {
        debug_assert!(self.is_legal(mv), "{mv:?} is illegal in {self:?}");
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let (piece, victim) = (self.mover(mv), self.victim(mv));

        self.remove(piece, from);
        if let Some(victim) = victim {
            self.remove(Piece::new(!us, victim), mv.victim_square());
        }
        match mv.kind() {
            MoveKind::Normal | MoveKind::EnPassant => self.put(piece, to),
            MoveKind::Promotion(kind) => self.put(Piece::new(us, kind), to),
            MoveKind::Castling => {
                let (king_to, rook_to) = mv.castling_destinations();
                self.remove(Piece::new(us, Rook), to);
                self.put(piece, king_to);
                self.put(Piece::new(us, Rook), rook_to);
            }
        }

        let disturbed = if piece.kind() == King { Bitboard::relative_rank(us, 0) } else { from.into() };
        let lost_rights = self.castling_rooks & (disturbed | to);
        self.castling_rooks ^= lost_rights;
        self.keys.toggle_castling(lost_rights);

        let is_pawn = piece.kind() == Pawn;
        self.halfmove_clock =
            if is_pawn || victim.is_some() { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.find_attacks(level);
        self.hand_over();
        if is_pawn && from.rank().abs_diff(to.rank()) == 2 {
            self.offer_en_passant(from.offset(us.forward()));
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square] = Some(piece);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_kind[piece.kind()] ^= square;
        self.by_color[piece.color()] ^= square;
        self.keys.toggle_piece(piece, square);
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.keys.toggle_en_passant(square);
        }
        self.pseudo_legal_en_passant = None;
        if self.side_to_move == Color::Black {
            self.fullmove_number = self.fullmove_number.saturating_add(1);
        }
        self.side_to_move = !self.side_to_move;
        self.keys.toggle_side();
        self.find_checks_and_pins();
        self.find_threats();
    }

    /// Grants the right only if it can be used, since an idle right must not hide a repetition.
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        let capturers = self.en_passant_capturers(square);
        self.pseudo_legal_en_passant = capturers.any().then_some(square);
        if capturers
            .into_iter()
            .any(|from| self.is_safe_en_passant(Move::new(from, square, MoveKind::EnPassant)))
        {
            self.en_passant = Some(square);
            self.keys.toggle_en_passant(square);
        }
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.side_to_move;
        let (king, theirs) = (self.king(us), self.by_color[!us]);
        let leapers =
            attacks::pawn(us, king) & self.by_kind[Pawn] | attacks::knight(king) & self.by_kind[Knight];
        self.checkers = leapers & theirs;
        self.pinned = Bitboard::EMPTY;
        for sniper in self.snipers(!us, king) {
            let blockers = attacks::between(king, sniper) & self.occupied();
            if blockers.is_empty() {
                self.checkers |= sniper;
            } else if !blockers.several() {
                self.pinned |= blockers & !theirs;
            }
        }
    }

    #[inline(always)]
    pub(super) fn find_attacks(&mut self, level: Level) {
        self.attacks = attacks_by_piece(level, &self.by_piece(), self.occupied());
    }

    #[inline(always)]
    pub(super) fn find_threats(&mut self) {
        let them = !self.side_to_move;
        self.threats =
            PieceKind::ALL.into_iter().fold(Bitboard::EMPTY, |all, kind| all | self.attacked_by(them, kind));
        for checker in self.checkers {
            let piece = self.board[checker].expect("a checker is a piece");
            self.threats |= attacks::of(piece, checker, self.occupied() ^ self.pieces(!them, King));
        }
    }
}
