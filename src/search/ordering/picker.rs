//! Hands out a position's moves, the most promising first. Each stage is generated only when it is
//! reached, since most nodes are refuted by their first move.

use super::candidates::Candidates;
use super::history::{Histories, QuietHistories};
use super::tactics::{Checks, Tactics};
use crate::chess::{Bitboard, Move, MoveClass, MoveKind, MoveList, Position, Sink, Square};
use crate::cpu::Level;
use crate::search::parameters as p;
use crate::search::tree::stack::SearchStack;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Which quiet moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quiets {
    All,
    Checks,
    None,
}

impl Quiets {
    /// The checks if the enemy king has fewer than so many flights, else none. A king with room just steps aside.
    // Inlined, it would be worked out before each loop over moves, though few loops ask.
    #[inline(never)]
    pub fn checks_if_hemmed_in(position: &Position, flights: i32) -> Self {
        let is_hemmed_in = (position.flights(!position.side_to_move()).count() as i32) < flights;
        if is_hemmed_in { Self::Checks } else { Self::None }
    }
}

/// Borrows nothing, so that it can move into a split point. In check it yields the evasions, because
/// only legal moves are generated.
#[derive(Clone)]
pub struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    quiets: Quiets,
    /// Whether noisy moves that lose material wait until after the quiet ones.
    defers_losers: bool,
    /// The moves of the present stage.
    candidates: Candidates,
    /// The moves that wait for the last stage, in order.
    waiting: MoveList,
    served: usize,
}

impl MovePicker {
    #[inline(always)]
    pub fn all(tt_move: Option<Move>, killer: Option<Move>) -> Self {
        Self::new(tt_move, killer.filter(|&killer| Some(killer) != tt_move), Quiets::All, true)
    }

    /// The TT move, the noisy moves, and then these quiet ones. The caller judges their exchanges.
    #[inline(always)]
    pub fn noisy(tt_move: Option<Move>, quiets: Quiets) -> Self {
        Self::new(tt_move, None, quiets, false)
    }

    /// These moves, in this order.
    pub fn listed(moves: impl IntoIterator<Item = Move>) -> Self {
        Self { stage: Stage::BadNoisy, waiting: moves.into_iter().collect(), ..Self::all(None, None) }
    }

    #[inline(always)]
    fn new(tt_move: Option<Move>, killer: Option<Move>, quiets: Quiets, defers_losers: bool) -> Self {
        let (candidates, waiting) = (Candidates::new(), MoveList::new());
        Self { stage: Stage::TtMove, tt_move, killer, quiets, defers_losers, candidates, waiting, served: 0 }
    }

    /// Narrows the quiet moves that remain.
    #[inline(always)]
    pub fn want(&mut self, quiets: Quiets) {
        self.quiets = quiets;
    }

    /// The move that is likely to come next, for a prefetch.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        self.candidates.peek()
    }

    #[inline(always)]
    pub fn next(&mut self, position: &Position, histories: Histories, stack: &SearchStack) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        Level::best().run(
            #[inline(always)]
            || self.next_generated(position, histories, stack),
        )
    }

    #[inline(always)]
    fn next_generated(
        &mut self,
        position: &Position,
        histories: Histories,
        stack: &SearchStack,
    ) -> Option<Move> {
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            if self.quiets == Quiets::All {
                histories.quiet_histories(position, stack.previous_moves(0)).prefetch();
            }
            self.generate_noisy(position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.stage == Stage::Killer && self.quiets != Quiets::None {
            self.stage = Stage::GenerateQuiet;
            self.killer = self.killer.filter(|&mv| position.is_legal(mv) && !position.is_noisy(mv));
            if self.killer.is_some() {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet && self.quiets != Quiets::None {
            self.stage = Stage::Quiet;
            self.generate_quiet(position, histories, stack);
        }
        if self.stage == Stage::Quiet && self.quiets != Quiets::None {
            if self.quiets == Quiets::Checks {
                let checks = Checks::of(position);
                self.candidates.retain(|mv| checks.include(position, mv));
                self.quiets = Quiets::All;
            }
            while let Some((mv, _)) = self.candidates.take() {
                if Some(mv) != self.tt_move && Some(mv) != self.killer {
                    return Some(mv);
                }
            }
        }
        self.stage = Stage::BadNoisy;
        self.served += 1;
        self.waiting.get(self.served - 1).copied()
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position) -> Option<Move> {
        loop {
            let (mv, score) = self.candidates.take()?;
            if Some(mv) == self.tt_move {
                continue;
            }
            // The better a capture has done, the more material it may seem to lose.
            if !self.defers_losers || position.see_ge(mv, -score / p::order_see_divisor()) {
                return Some(mv);
            }
            self.waiting.push(mv);
        }
    }

    #[inline(always)]
    fn generate_noisy(&mut self, position: &Position, histories: Histories) {
        position.for_each_move(
            MoveClass::Noisy,
            #[inline(always)]
            |mv| {
                let gain = position.material_gain(mv) * p::order_victim_weight();
                self.candidates.push(mv, gain + histories.noisy(position, mv).get());
            },
        );
        self.candidates.close();
    }

    #[inline(always)]
    fn generate_quiet(&mut self, position: &Position, histories: Histories, stack: &SearchStack) {
        let checks = Checks::of(position);
        let destinations = if self.quiets == Quiets::Checks { checks.destinations() } else { Bitboard::ALL };
        self.candidates.clear();
        let mut scorer = QuietScorer {
            position,
            histories: histories.quiet_histories(position, stack.previous_moves(0)),
            tactics: Tactics::of(position, &checks),
            candidates: &mut self.candidates,
        };
        position.generate(MoveClass::Quiet, destinations, &mut scorer);
        self.candidates.close();
    }
}

/// Scores quiet moves as they are generated.
struct QuietScorer<'a> {
    position: &'a Position,
    histories: QuietHistories<'a>,
    tactics: Tactics,
    candidates: &'a mut Candidates,
}

impl Sink for QuietScorer<'_> {
    #[inline(always)]
    fn single(&mut self, mv: Move) {
        let tactics = self.tactics.by_destination(self.position.mover(mv).kind(), mv.from());
        self.candidates.push(mv, self.histories.of(mv) + tactics(mv.to()));
    }

    #[inline(always)]
    fn of_one_piece(&mut self, from: Square, targets: Bitboard) {
        let Some(piece) = self.position.piece_on(from) else { return };
        let history = self.histories.by_destination(piece, from);
        let tactics = self.tactics.by_destination(piece.kind(), from);
        for to in targets {
            self.candidates.push(Move::new(from, to, MoveKind::Normal), history(to) + tactics(to));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluator;
    use crate::search::ordering::history::HistoryTables;

    #[test]
    fn every_move_comes_once_and_in_its_stage() {
        let position: Position =
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -".parse().unwrap();
        let (tables, stack) = (HistoryTables::new(1).unwrap(), SearchStack::new(Evaluator::new(None)));
        let mut picker = MovePicker::all(position.parse_move("a3").ok(), position.parse_move("Rb1").ok());
        let moves = std::iter::from_fn(|| picker.next(&position, tables.of_team(0), &stack));
        let mut order: Vec<_> = moves.map(|mv| position.san(mv)).collect();

        let place = |san| order.iter().position(|other| other == san).unwrap();
        assert_eq!(order[..2], ["a3", "Bxa6"]);
        assert!(["gxh3", "Rb1", "Kf1", "Qxf6"].map(place).is_sorted());
        assert_eq!(order.len(), 48);
        order.sort();
        order.dedup();
        assert_eq!(order.len(), 48);
    }

    #[test]
    fn skipping_quiet_moves_leaves_the_direct_and_the_discovered_checks() {
        let position: Position = "8/2P1k3/8/8/4N3/8/8/K3R3 w - -".parse().unwrap();
        let (tables, stack) = (HistoryTables::new(1).unwrap(), SearchStack::new(Evaluator::new(None)));
        let mut picker = MovePicker::all(None, None);
        picker.want(Quiets::Checks);
        let mut picked: Vec<_> =
            std::iter::from_fn(|| picker.next(&position, tables.of_team(0), &stack)).collect();
        let mut checks = position.legal_moves().to_vec();
        checks.retain(|&mv| position.after(mv).in_check() || position.is_noisy(mv));
        picked.sort_by_key(|mv| mv.bits());
        checks.sort_by_key(|mv| mv.bits());
        assert_eq!((picked.len(), picked), (10, checks));
    }
}
