//! Hands out a position's moves, the most promising first. Each stage is generated only when it is
//! reached, since most nodes are refuted by their first move.

use arrayvec::ArrayVec;

use super::history::Histories;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveClass, Position, attacks};
use crate::search::parameters as p;
use crate::search::tree::stack::SearchStack;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    score: i32,
}

/// Borrows nothing, so that it can move into a split point. In check it yields the evasions, because
/// only legal moves are generated.
#[derive(Clone)]
pub struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    wants_quiets: bool,
    wants_only_checks: bool,
    /// Whether noisy moves that lose material wait until after the quiet ones.
    defers_losers: bool,
    /// The moves that wait for the last stage, in order; then those of the present stage.
    candidates: ArrayVec<Candidate, MAX_MOVES>,
    waiting: usize,
    served: usize,
}

impl MovePicker {
    pub fn all(tt_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer: killer.filter(|&killer| Some(killer) != tt_move),
            wants_quiets: true,
            wants_only_checks: false,
            defers_losers: true,
            candidates: ArrayVec::new(),
            waiting: 0,
            served: 0,
        }
    }

    /// The TT move and the noisy moves, leaving it to the caller to judge their exchanges.
    pub fn noisy(tt_move: Option<Move>) -> Self {
        let mut picker = Self::all(tt_move, None);
        (picker.wants_quiets, picker.defers_losers) = (false, false);
        picker
    }

    /// These moves, in this order.
    pub fn listed(moves: impl IntoIterator<Item = Move>) -> Self {
        let candidates: ArrayVec<_, _> = moves.into_iter().map(|mv| Candidate { mv, score: 0 }).collect();
        Self { stage: Stage::BadNoisy, waiting: candidates.len(), candidates, ..Self::all(None, None) }
    }

    /// Of the quiet moves that remain, only checks are handed out.
    pub fn skip_quiets_but_checks(&mut self) {
        self.wants_only_checks = true;
    }

    pub fn want_quiets(&mut self, wanted: bool) {
        self.wants_quiets = wanted;
    }

    #[inline]
    pub fn next(&mut self, position: &Position, histories: Histories, stack: &SearchStack) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.stage == Stage::Killer && self.wants_quiets {
            self.stage = Stage::GenerateQuiet;
            self.killer = self.killer.filter(|&mv| position.is_legal(mv) && !position.is_noisy(mv));
            if self.killer.is_some() {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet && self.wants_quiets {
            self.stage = Stage::Quiet;
            self.generate_quiet(position, histories, stack);
        }
        if self.stage == Stage::Quiet && self.wants_quiets {
            if std::mem::take(&mut self.wants_only_checks) {
                self.keep_checks(position, &Checks::of(position));
            }
            while let Some(Candidate { mv, .. }) = self.take_best() {
                if Some(mv) != self.tt_move && Some(mv) != self.killer {
                    return Some(mv);
                }
            }
        }
        self.stage = Stage::BadNoisy;
        self.served += 1;
        self.candidates[..self.waiting].get(self.served - 1).map(|candidate| candidate.mv)
    }

    fn next_good_noisy(&mut self, position: &Position) -> Option<Move> {
        loop {
            let candidate = self.take_best()?;
            if Some(candidate.mv) == self.tt_move {
                continue;
            }
            // The better a capture has done, the more material it may seem to lose.
            let threshold = -candidate.score / p::order_see_divisor();
            if !self.defers_losers || position.see_ge(candidate.mv, threshold) {
                return Some(candidate.mv);
            }
            self.candidates.push(candidate);
            let last = self.candidates.len() - 1;
            self.candidates.swap(self.waiting, last);
            self.waiting += 1;
        }
    }

    fn keep_checks(&mut self, position: &Position, checks: &Checks) {
        let mut kept = self.waiting;
        for index in self.waiting..self.candidates.len() {
            self.candidates[kept] = self.candidates[index];
            kept += usize::from(checks.include(position, self.candidates[kept].mv));
        }
        self.candidates.truncate(kept);
    }

    /// Selection beats sorting, as few moves are ever taken.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Candidate> {
        Some(self.candidates.swap_remove(self.best_index()?))
    }

    #[inline(always)]
    fn best_index(&self) -> Option<usize> {
        // With the index in the low bits, a plain maximum finds it without a branch.
        const INDICES: i32 = MAX_MOVES.next_power_of_two() as i32;
        let keys =
            self.candidates[self.waiting..].iter().zip(0..).map(|(it, index)| it.score * INDICES + index);
        Some(self.waiting + keys.max()?.rem_euclid(INDICES) as usize)
    }

    fn generate_noisy(&mut self, position: &Position, histories: Histories) {
        position.for_each_move(MoveClass::Noisy, |mv| self.candidates.push(Candidate { mv, score: 0 }));
        self.score(|mv| {
            position.material_gain(mv) * p::order_victim_weight() + histories.noisy(position, mv).get()
        });
    }

    fn generate_quiet(&mut self, position: &Position, histories: Histories, stack: &SearchStack) {
        let checks = Checks::of(position);
        let destinations = if self.wants_only_checks { checks.destinations() } else { Bitboard::ALL };
        position.for_each_move_to(MoveClass::Quiet, destinations, |mv| {
            self.candidates.push(Candidate { mv, score: 0 })
        });
        if std::mem::take(&mut self.wants_only_checks) {
            self.keep_checks(position, &checks);
        }
        if self.candidates.len() == self.waiting {
            return;
        }
        let ratings = histories.quiet_histories(position, stack.previous_moves(0));
        let (danger, safe) = (attacked_by_lesser(position), !position.threats());
        self.score(|mv| {
            let kind = position.mover(mv).kind();
            let holds = |squares: Bitboard, square| i32::from(squares.contains(square));
            let escape = holds(danger[kind], mv.from()) - holds(danger[kind], mv.to());
            ratings.of(mv)
                + escape * p::order_danger()
                + holds(checks.squares[kind] & safe, mv.to()) * p::order_check()
        });
    }

    fn score(&mut self, score: impl Fn(Move) -> i32) {
        for candidate in &mut self.candidates[self.waiting..] {
            candidate.score = score(candidate.mv);
        }
    }
}

/// For each kind of piece, the squares on which a cheaper enemy piece attacks it.
fn attacked_by_lesser(position: &Position) -> [Bitboard; 6] {
    let by = |kind| position.attacked_by(!position.side_to_move(), kind);
    let by_minors = by(Pawn) | by(Knight) | by(Bishop);
    [Bitboard::EMPTY, by(Pawn), by(Pawn), by_minors, by_minors | by(Rook), Bitboard::EMPTY]
}

/// Tells checks from other quiet moves, more quickly than asking of each.
struct Checks {
    /// For each kind of piece, the squares from which it gives check.
    squares: [Bitboard; 6],
    /// The men next to the enemy king on a line with one of our sliders.
    may_discover: Bitboard,
}

impl Checks {
    #[inline(always)]
    fn of(position: &Position) -> Self {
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
    fn destinations(&self) -> Bitboard {
        if self.may_discover.any() {
            return Bitboard::ALL;
        }
        self.squares[Knight] | self.squares[Queen]
    }

    fn include(&self, position: &Position, mv: Move) -> bool {
        let is_candidate = self.squares[mv.promotion().unwrap_or(position.mover(mv).kind())]
            .contains(mv.to())
            | self.may_discover.contains(mv.from());
        is_candidate && position.gives_check(mv)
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
        picker.skip_quiets_but_checks();
        let mut picked: Vec<_> =
            std::iter::from_fn(|| picker.next(&position, tables.of_team(0), &stack)).collect();
        let mut checks = position.legal_moves().to_vec();
        checks.retain(|&mv| position.after(mv).in_check() || position.is_noisy(mv));
        picked.sort_by_key(|mv| mv.bits());
        checks.sort_by_key(|mv| mv.bits());
        assert_eq!((picked.len(), picked), (10, checks));
    }
}
