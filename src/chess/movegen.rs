//! Legal move generation. Checks and pins narrow the target squares, so no move needs trying.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Move, MoveKind, PieceKind, Position, Square, attacks};
use crate::cpu::Level;

/// Enough for any position that [`Setup`](super::Setup) accepts: fifteen queens and a king.
pub const MAX_MOVES: usize = 15 * 27 + 10;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Which moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveClass {
    /// Captures, and promotions to a queen.
    Noisy,
    /// All the others.
    Quiet,
    All,
}

/// Receives moves a set at a time, so that what they share is worked out once, and counting needs no loop.
pub trait Sink {
    fn single(&mut self, mv: Move);

    #[inline(always)]
    fn of_one_piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.single(Move::new(from, to, MoveKind::Normal));
        }
    }

    #[inline(always)]
    fn by_one_step(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.single(Move::new(to.offset(-step), to, kind));
        }
    }
}

impl<F: FnMut(Move)> Sink for F {
    #[inline(always)]
    fn single(&mut self, mv: Move) {
        self(mv);
    }
}

struct Counter(u32);

impl Sink for Counter {
    #[inline(always)]
    fn single(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn of_one_piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn by_one_step(&mut self, _: i8, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }
}

impl Position {
    /// Every legal move, in no promised order.
    pub fn legal_moves(&self) -> impl std::ops::Deref<Target = [Move]> + IntoIterator<Item = Move> + use<> {
        self.moves(MoveClass::All)
    }
}

#[doc(hidden)]
impl Position {
    pub fn moves(&self, class: MoveClass) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(class, |mv| moves.push(mv));
        moves
    }

    #[inline(always)]
    pub fn for_each_move(&self, class: MoveClass, mut visit: impl FnMut(Move)) {
        self.generate(class, Bitboard::ALL, &mut visit);
    }

    /// The legal moves whose [`Move::to`] is among `destinations`.
    pub fn moves_to(&self, destinations: Bitboard) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(MoveClass::All, destinations, &mut |mv| moves.push(mv));
        moves
    }

    pub fn count_legal_moves(&self) -> u32 {
        Level::best().run(
            #[inline(always)]
            || {
                let mut counter = Counter(0);
                self.generate(MoveClass::All, Bitboard::ALL, &mut counter);
                counter.0
            },
        )
    }
}

impl Position {
    #[inline(always)]
    pub(crate) fn generate(&self, class: MoveClass, destinations: Bitboard, sink: &mut impl Sink) {
        let (us, occupied) = (self.side_to_move, self.occupied());
        let (ours, king) = (self.by_color[us], self.king(us));
        let wanted = destinations
            & match class {
                MoveClass::Noisy => self.by_color[!us],
                MoveClass::Quiet => !occupied,
                MoveClass::All => !ours,
            };
        let allowed = self.evasion_squares() & destinations;

        self.pawn_moves(class, self.pieces(us, Pawn) & !self.pinned, allowed, sink);
        for from in self.pieces(us, Pawn) & self.pinned {
            self.pawn_moves(class, from.into(), allowed & self.pin_line(from), sink);
        }
        // Most pieces have nothing to capture, and need no look-up to show it.
        let useful = |kind| {
            let reaches = (self.attacked_by(us, kind) & wanted & allowed).any();
            select_unpredictable(reaches, self.pieces(us, kind), Bitboard::EMPTY)
        };
        for from in useful(Knight) & !self.pinned {
            sink.of_one_piece(from, attacks::knight(from) & wanted & allowed);
        }
        for from in useful(Bishop) | useful(Queen) {
            sink.of_one_piece(from, attacks::bishop(from, occupied) & wanted & allowed & self.pin_line(from));
        }
        for from in useful(Rook) | useful(Queen) {
            sink.of_one_piece(from, attacks::rook(from, occupied) & wanted & allowed & self.pin_line(from));
        }
        sink.of_one_piece(king, self.king_steps() & wanted);

        if class != MoveClass::Quiet
            && let Some(to) = self.en_passant.filter(|&to| destinations.contains(to))
        {
            for from in self.en_passant_capturers(to) {
                let mv = Move::new(from, to, MoveKind::EnPassant);
                if self.is_safe_en_passant(mv) {
                    sink.single(mv);
                }
            }
        }
        if class != MoveClass::Noisy {
            for rook in self.our_castling_rooks() & destinations {
                let mv = Move::new(king, rook, MoveKind::Castling);
                if self.can_castle(mv) {
                    sink.single(mv);
                }
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, class: MoveClass, pawns: Bitboard, allowed: Bitboard, sink: &mut impl Sink) {
        let (us, empty) = (self.side_to_move, !self.occupied());
        let (ahead, step) = (pawns.forward(us), us.forward());
        let pushes = ahead & empty & allowed;

        if class != MoveClass::Quiet {
            let victims = self.by_color[!us] & allowed;
            for (step, targets) in [(step - 1, ahead.west() & victims), (step + 1, ahead.east() & victims)] {
                sink.by_one_step(step, targets & !Bitboard::BACK_RANKS, MoveKind::Normal);
                promotions(step, targets, &[Queen, Knight, Rook, Bishop], sink);
            }
            promotions(step, pushes, &[Queen], sink);
        }
        if class != MoveClass::Noisy {
            let double_steps = (ahead & empty).forward(us) & empty & Bitboard::relative_rank(us, 3);
            sink.by_one_step(step, pushes & !Bitboard::BACK_RANKS, MoveKind::Normal);
            sink.by_one_step(2 * step, double_steps & allowed, MoveKind::Normal);
            promotions(step, pushes, &[Knight, Rook, Bishop], sink);
        }
    }
}

#[inline(always)]
fn promotions(step: i8, targets: Bitboard, kinds: &[PieceKind], sink: &mut impl Sink) {
    let targets = targets & Bitboard::BACK_RANKS;
    if targets.any() {
        for &kind in kinds {
            sink.by_one_step(step, targets, MoveKind::Promotion(kind));
        }
    }
}
