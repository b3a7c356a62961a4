//! Statistics of which moves have worked. Threads share them, since a helper lands in subtrees that its own
//! would never have seen. A lost update does no harm.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicI32};

use bytemuck::Zeroable;

use super::correction::Corrections;
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position, Square};
use crate::cpu;
use crate::memory::HugeSlice;
use crate::search::parameters as p;

/// A running average of rewards that stays between `-LIMIT` and `LIMIT`.
#[derive(Zeroable)]
pub struct HistoryEntry<const LIMIT: i32>(AtomicI16);

impl<const LIMIT: i32> HistoryEntry<LIMIT> {
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    /// Moves towards the limit of the reward's sign; the nearer it is, the less.
    pub fn reward(&self, reward: i32) {
        debug_assert!(self.get().abs() <= LIMIT);
        let (value, reward) = (self.get(), reward.clamp(-LIMIT, LIMIT));
        self.0.store((value + reward - value * reward.abs() / LIMIT) as i16, Relaxed);
    }
}

type MoveHistory = HistoryEntry<16_384>;

/// Something for each piece and each square that it may go to, and for the null move.
pub type PieceToTable<T> = [T; (Piece::ALL.len() + 1) * 64];

/// A move as the histories see it: which piece went where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self(position.mover(mv) as u16 * 64 + mv.to() as u16)
    }

    #[inline(always)]
    pub fn pick<T>(self, table: &PieceToTable<T>) -> &T {
        &table[usize::from(self.0)]
    }

    pub fn ends_on(self, square: Square) -> bool {
        self != Self::default() && self.0 % 64 == square as u16
    }
}

impl Default for PieceTo {
    /// The null move, which also stands for the moves before the root.
    fn default() -> Self {
        Self(Piece::ALL.len() as u16 * 64)
    }
}

/// The moves one, two and four plies before a position.
pub type PreviousMoves = [PieceTo; 3];

/// Where a move's own history lies, for those who reward it after its position is gone.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Quiet(u16),
    Noisy(u16),
}

impl Slot {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        if position.is_noisy(mv) { Self::noisy(position, mv) } else { Self::quiet(position, mv) }
    }

    /// Butterfly history: by side, origin and destination, and whether the opponent attacks each.
    #[inline(always)]
    fn quiet(position: &Position, mv: Move) -> Self {
        Self::Quiet(
            (butterfly_row(position, mv.from()) + butterfly_square(position.threats(), mv.to())) as u16,
        )
    }

    /// By piece and destination, victim, and whether the victim is defended.
    #[inline(always)]
    fn noisy(position: &Position, mv: Move) -> Self {
        // No move takes a king, so that slot serves for a promotion without a capture.
        let victim = position.victim(mv).unwrap_or(PieceKind::King);
        let is_defended = position.threats().contains(mv.to());
        Self::Noisy((PieceTo::of(position, mv).0 * 6 + victim as u16) * 2 + u16::from(is_defended))
    }
}

/// Each square, attacked or not.
const BUTTERFLY_SQUARES: usize = 2 * 64;

#[inline(always)]
fn butterfly_square(threats: Bitboard, square: Square) -> usize {
    usize::from(threats.contains(square)) * 64 + square as usize
}

#[inline(always)]
fn butterfly_row(position: &Position, from: Square) -> usize {
    let origin = butterfly_square(position.threats(), from);
    (position.side_to_move() as usize * BUTTERFLY_SQUARES + origin) * BUTTERFLY_SQUARES
}

const PAWN_STRUCTURES: usize = 512;

/// The small tables. Nearly every node writes to them, so many cores would fight over their cache lines.
#[derive(Zeroable)]
#[repr(align(128))]
struct TeamTables {
    quiet: [MoveHistory; 2 * BUTTERFLY_SQUARES * BUTTERFLY_SQUARES],
    noisy: [MoveHistory; 12 * 64 * 6 * 2],
}

/// The large tables, which one team alone would be slow to fill.
#[derive(Zeroable)]
struct SharedTables {
    /// By an earlier move and this one.
    continuation: PieceToTable<PieceToTable<MoveHistory>>,
    by_pawns: [PieceToTable<MoveHistory>; PAWN_STRUCTURES],
    corrections: Corrections,
    /// By side, the centipawns that its last search ended on.
    last_scores: [AtomicI32; 2],
}

/// The histories of all teams, on huge pages, since every node reads them all over.
pub struct HistoryTables {
    by_team: HugeSlice<TeamTables>,
    shared: HugeSlice<SharedTables>,
}

impl HistoryTables {
    pub fn new(teams: usize) -> io::Result<Self> {
        Ok(Self { by_team: HugeSlice::zeroed(teams)?, shared: HugeSlice::zeroed(1)? })
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.by_team);
        bytemuck::fill_zeroes(&mut self.shared);
    }

    pub fn of_team(&self, team: usize) -> Histories<'_> {
        Histories { own: &self.by_team[team], shared: &self.shared[0] }
    }
}

/// The histories as one team sees them.
#[derive(Clone, Copy)]
pub struct Histories<'a> {
    own: &'a TeamTables,
    shared: &'a SharedTables,
}

impl<'a> Histories<'a> {
    pub fn corrections(&self) -> &Corrections {
        &self.shared.corrections
    }

    pub fn last_score(&self, side: Color) -> &'a AtomicI32 {
        &self.shared.last_scores[side]
    }

    #[inline(always)]
    pub fn at(&self, slot: Slot) -> &MoveHistory {
        match slot {
            Slot::Quiet(index) => &self.own.quiet[usize::from(index)],
            Slot::Noisy(index) => &self.own.noisy[usize::from(index)],
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> &MoveHistory {
        self.at(Slot::noisy(position, mv))
    }

    pub fn reward_continuations(&self, previous_moves: PreviousMoves, piece_to: PieceTo, reward: i32) {
        for earlier in previous_moves {
            piece_to.pick(earlier.pick(&self.shared.continuation)).reward(reward);
        }
    }

    pub fn reward_quiet(&self, position: &Position, previous_moves: PreviousMoves, mv: Move, reward: i32) {
        debug_assert!(!position.is_noisy(mv));
        let piece_to = PieceTo::of(position, mv);
        self.at(Slot::quiet(position, mv)).reward(reward);
        piece_to.pick(self.for_pawns(position)).reward(reward);
        self.reward_continuations(previous_moves, piece_to, reward);
    }

    /// Looks up once what all quiet moves of a position share.
    #[inline(always)]
    pub fn quiet_histories(
        &'a self,
        position: &'a Position,
        [last, own, older]: PreviousMoves,
    ) -> QuietHistories<'a> {
        let after = |earlier: PieceTo| earlier.pick(&self.shared.continuation);
        let tables = [after(last), after(own), after(older), self.for_pawns(position)];
        QuietHistories { histories: *self, position, tables }
    }

    fn for_pawns(&self, position: &Position) -> &PieceToTable<MoveHistory> {
        &self.shared.by_pawns[position.keys().pawns as usize % PAWN_STRUCTURES]
    }
}

pub struct QuietHistories<'a> {
    histories: Histories<'a>,
    position: &'a Position,
    tables: [&'a PieceToTable<MoveHistory>; 4],
}

impl<'a> QuietHistories<'a> {
    /// Starts to load the mover's part of the large tables.
    #[inline(always)]
    pub fn prefetch(&self) {
        const CACHE_LINE: usize = 64 / size_of::<MoveHistory>();
        for table in self.tables {
            for kind in PieceKind::ALL {
                let piece = Piece::new(self.position.side_to_move(), kind);
                table[piece as usize * 64..][..64].iter().step_by(CACHE_LINE).for_each(cpu::prefetch);
            }
        }
    }

    /// How well the move has done in positions like this one.
    #[inline(always)]
    pub fn of(&self, mv: Move) -> i32 {
        self.by_destination(self.position.mover(mv), mv.from())(mv.to())
    }

    /// The same for each move of one piece. The compiler would look up what they share again after every
    /// atomic load.
    #[inline(always)]
    pub fn by_destination(&self, piece: Piece, from: Square) -> impl Fn(Square) -> i32 + use<'a> {
        let threats = self.position.threats();
        let butterfly = &self.histories.own.quiet[butterfly_row(self.position, from)..][..BUTTERFLY_SQUARES];
        let [last, own, older, pawns] = self.tables.map(|table| &table[piece as usize * 64..][..64]);
        #[inline(always)]
        move |to| {
            let rating = |row: &[MoveHistory]| row[to as usize].get();
            butterfly[butterfly_square(threats, to)].get()
                + rating(last)
                + rating(own)
                + (((rating(older) + rating(pawns)) * p::history_minor_sixteenths()) >> 4)
        }
    }
}
