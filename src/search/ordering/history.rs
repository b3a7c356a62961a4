//! Statistics of which moves have worked. Threads share them, and a lost update does no harm.

use std::io;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::correction::Corrections;
use crate::chess::{Color, Move, Piece, PieceKind, Position, Square};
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
        let (value, reward) = (self.get(), reward.clamp(-LIMIT, LIMIT));
        self.0.store((value + reward - value * reward.abs() / LIMIT) as i16, Relaxed);
    }
}

type MoveHistory = HistoryEntry<16_384>;

/// Something for each piece and each square that it may go to.
pub type PieceToTable<T> = [[T; 64]; 12];

/// A move as the histories see it: which piece went where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceTo {
    pub piece: Piece,
    pub to: Square,
}

impl PieceTo {
    pub fn of(position: &Position, mv: Move) -> Self {
        Self { piece: position.mover(mv), to: mv.to() }
    }

    pub fn pick<T>(self, table: &PieceToTable<T>) -> &T {
        &table[self.piece][self.to]
    }
}

/// The moves one, two and four plies before a position.
pub type PreviousMoves = [Option<PieceTo>; 3];

const PAWN_STRUCTURES: usize = 512;

/// The small tables. Nearly every node writes to them, so many cores would fight over their cache lines.
#[derive(Zeroable)]
#[repr(align(128))]
struct TeamTables {
    /// Butterfly history: by side, origin, destination, and which of the two squares the opponent attacks.
    quiet: [[[[MoveHistory; 4]; 64]; 64]; 2],
    /// By piece and destination, victim, and whether the victim is defended.
    noisy: PieceToTable<[[MoveHistory; 2]; 6]>,
}

/// The large tables, which one team alone would be slow to fill.
#[derive(Zeroable)]
struct SharedTables {
    /// By an earlier move and this one.
    continuation: PieceToTable<PieceToTable<MoveHistory>>,
    by_pawns: [PieceToTable<MoveHistory>; PAWN_STRUCTURES],
    /// Stands in for the continuation of a null move, and is never written.
    neutral: PieceToTable<MoveHistory>,
    corrections: Corrections,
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

impl Histories<'_> {
    pub fn corrections(&self) -> &Corrections {
        &self.shared.corrections
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> &MoveHistory {
        // No move takes a king, so that slot serves for a promotion without a capture.
        let victim = position.victim(mv).unwrap_or(PieceKind::King);
        &PieceTo::of(position, mv).pick(&self.own.noisy)[victim]
            [usize::from(position.threats().contains(mv.to()))]
    }

    /// Where a quiet move's rating lies, for those who reward it after its position is gone.
    pub fn butterfly_index(position: &Position, mv: Move) -> ButterflyIndex {
        let attacked = |square| u8::from(position.threats().contains(square));
        ButterflyIndex {
            side: position.side_to_move(),
            mv,
            attacked: attacked(mv.from()) * 2 + attacked(mv.to()),
        }
    }

    pub fn quiet(&self, slot: ButterflyIndex) -> &MoveHistory {
        &self.own.quiet[slot.side][slot.mv.from()][slot.mv.to()][usize::from(slot.attacked % 4)]
    }

    pub fn reward_continuations(&self, previous_moves: PreviousMoves, piece_to: PieceTo, reward: i32) {
        for earlier in previous_moves.into_iter().flatten() {
            piece_to.pick(earlier.pick(&self.shared.continuation)).reward(reward);
        }
    }

    pub fn reward_quiet(&self, position: &Position, previous_moves: PreviousMoves, mv: Move, reward: i32) {
        let piece_to = PieceTo::of(position, mv);
        self.quiet(Self::butterfly_index(position, mv)).reward(reward);
        piece_to.pick(self.for_pawns(position)).reward(reward);
        self.reward_continuations(previous_moves, piece_to, reward);
    }

    /// Looks up once what all quiet moves of a position share.
    pub fn quiet_histories<'a>(
        &'a self,
        position: &'a Position,
        previous_moves: PreviousMoves,
    ) -> QuietHistories<'a> {
        let after = |earlier: Option<PieceTo>| {
            earlier.map_or(&self.shared.neutral, |it| it.pick(&self.shared.continuation))
        };
        let [last, own, older] = previous_moves;
        let tables = [after(last), after(own), after(older), self.for_pawns(position)];
        QuietHistories { histories: *self, position, tables }
    }

    fn for_pawns(&self, position: &Position) -> &PieceToTable<MoveHistory> {
        &self.shared.by_pawns[position.keys().pawns as usize % PAWN_STRUCTURES]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ButterflyIndex {
    side: Color,
    mv: Move,
    attacked: u8,
}

pub struct QuietHistories<'a> {
    histories: Histories<'a>,
    position: &'a Position,
    tables: [&'a PieceToTable<MoveHistory>; 4],
}

impl QuietHistories<'_> {
    /// How well the move has done in positions like this one.
    pub fn of(&self, mv: Move) -> i32 {
        let piece_to = PieceTo::of(self.position, mv);
        let [last, own, older, pawns] = self.tables;
        let rating = |table| MoveHistory::get(piece_to.pick(table));
        self.histories.quiet(Histories::butterfly_index(self.position, mv)).get()
            + rating(last)
            + rating(own)
            + (rating(older) + rating(pawns)) * p::history_minor_percent() / 100
    }
}
