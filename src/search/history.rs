//! Statistics of which moves have worked, shared by all threads. A lost update does no harm.

use std::sync::Arc;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::correction::Corrections;
use crate::chess::{Color, Move, Piece, PieceKind, Position, Square};

/// A running average of rewards that stays between `-LIMIT` and `LIMIT`.
#[derive(Zeroable)]
pub struct Average<const LIMIT: i32>(AtomicI16);

impl<const LIMIT: i32> Average<LIMIT> {
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    /// Moves towards the limit of the reward's sign; the nearer it is, the less.
    pub fn reward(&self, reward: i32) {
        let (value, reward) = (self.get(), reward.clamp(-LIMIT, LIMIT));
        self.0.store((value + reward - value * reward.abs() / LIMIT) as i16, Relaxed);
    }
}

type Rating = Average<16_384>;

/// Something for each piece and each square that it may go to.
pub type ByArrival<T> = [[T; 64]; 12];

/// A move as the histories see it: which piece went where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    pub piece: Piece,
    pub to: Square,
}

impl Arrival {
    pub fn of(position: &Position, mv: Move) -> Self {
        Self { piece: position.mover(mv), to: mv.to() }
    }

    pub fn pick<T>(self, table: &ByArrival<T>) -> &T {
        &table[self.piece][self.to]
    }
}

/// The moves one, two and four plies before a position.
pub type Predecessors = [Option<Arrival>; 3];

const PAWN_STRUCTURES: usize = 512;

#[derive(Zeroable)]
pub struct Histories {
    /// By side, origin, destination, and which of the two squares the opponent attacks.
    quiet: [[[[Rating; 4]; 64]; 64]; 2],
    /// By arrival, victim, and whether the victim is defended.
    noisy: ByArrival<[[Rating; 2]; 6]>,
    /// By an earlier arrival and this one.
    continuation: ByArrival<ByArrival<Rating>>,
    by_pawns: [ByArrival<Rating>; PAWN_STRUCTURES],
    /// Stands in for the continuation of a null move, and is never written.
    neutral: ByArrival<Rating>,
    pub corrections: Corrections,
}

impl Histories {
    pub fn new() -> Arc<Self> {
        bytemuck::zeroed_box::<Self>().into()
    }

    pub fn noisy(&self, position: &Position, mv: Move) -> &Rating {
        // No move takes a king, so that slot serves for a promotion without a capture.
        let victim = position.victim(mv).unwrap_or(PieceKind::King);
        &Arrival::of(position, mv).pick(&self.noisy)[victim]
            [usize::from(position.threats().contains(mv.to()))]
    }

    /// Where a quiet move's rating lies, for those who reward it after its position is gone.
    pub fn quiet_slot(position: &Position, mv: Move) -> QuietSlot {
        let attacked = |square| u8::from(position.threats().contains(square));
        QuietSlot { side: position.side_to_move(), mv, attacked: attacked(mv.from()) * 2 + attacked(mv.to()) }
    }

    pub fn quiet(&self, slot: QuietSlot) -> &Rating {
        &self.quiet[slot.side][slot.mv.from()][slot.mv.to()][usize::from(slot.attacked % 4)]
    }

    pub fn reward_continuations(&self, predecessors: Predecessors, arrival: Arrival, reward: i32) {
        for earlier in predecessors.into_iter().flatten() {
            arrival.pick(earlier.pick(&self.continuation)).reward(reward);
        }
    }

    pub fn reward_quiet(&self, position: &Position, predecessors: Predecessors, mv: Move, reward: i32) {
        let arrival = Arrival::of(position, mv);
        self.quiet(Self::quiet_slot(position, mv)).reward(reward);
        arrival.pick(self.for_pawns(position)).reward(reward);
        self.reward_continuations(predecessors, arrival, reward);
    }

    /// Looks up once what all quiet moves of a position share.
    pub fn quiet_ratings<'a>(
        &'a self,
        position: &'a Position,
        predecessors: Predecessors,
    ) -> QuietRatings<'a> {
        let after =
            |earlier: Option<Arrival>| earlier.map_or(&self.neutral, |it| it.pick(&self.continuation));
        let [last, own, older] = predecessors;
        let tables = [after(last), after(own), after(older), self.for_pawns(position)];
        QuietRatings { histories: self, position, tables }
    }

    fn for_pawns(&self, position: &Position) -> &ByArrival<Rating> {
        &self.by_pawns[position.keys().pawns as usize % PAWN_STRUCTURES]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct QuietSlot {
    side: Color,
    mv: Move,
    attacked: u8,
}

pub struct QuietRatings<'a> {
    histories: &'a Histories,
    position: &'a Position,
    tables: [&'a ByArrival<Rating>; 4],
}

impl QuietRatings<'_> {
    /// How well the move has done in positions like this one.
    pub fn of(&self, mv: Move) -> i32 {
        let arrival = Arrival::of(self.position, mv);
        let [last, own, older, pawns] = self.tables;
        let rating = |table| Rating::get(arrival.pick(table));
        self.histories.quiet(Histories::quiet_slot(self.position, mv)).get()
            + rating(last)
            + rating(own)
            + (rating(older) + rating(pawns)) / 2
    }
}
