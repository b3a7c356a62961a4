//! The exhaustive search, which decides whether a position is mate within so many moves: the attacker needs
//! one move that works, and every defence must fail. It is what rules a mate out.

use arrayvec::ArrayVec;

use super::checks::mate_in_one;
use super::defences::Defences;
use super::draws::Draws;
use super::tt::MateTt;
use crate::chess::{MAX_MOVES, Move, Position};
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::worker::Searched;

/// One thread's part.
pub struct Prover<'a, 'b> {
    pub limit_check: &'a mut LimitCheck<'b>,
    pub tt: &'a MateTt,
    pub draws: &'a Draws,
    pub defences: &'a mut Defences,
}

impl Prover<'_, '_> {
    /// A move with which the side to move mates within `moves`.
    fn attack(&mut self, position: &Position, moves: u32) -> Searched<Option<Move>> {
        self.limit_check.count_node()?;
        if self.draws.is_draw(position) {
            return Ok(None);
        }
        if moves == 1 {
            return Ok(mate_in_one(position));
        }
        let key = Draws::key(position, moves);
        let entry = self.tt.probe(key);
        if let Some(is_mate) = entry.verdict(moves) {
            return Ok(entry.best().filter(|_| is_mate));
        }
        let mut tries: ArrayVec<_, MAX_MOVES> = position.legal_moves().iter().map(|&mv| (0, mv)).collect();
        if moves > 2 {
            // Those that leave the fewest replies go first.
            tries.iter_mut().for_each(|(replies, mv)| *replies = position.after(*mv).count_legal_moves());
            tries.sort_unstable_by_key(|&(replies, _)| replies);
        }
        let mut best = None;
        for &(_, mv) in &tries {
            if self.is_lost(&position.after(mv), moves - 1)? {
                best = Some(mv);
                break;
            }
        }
        self.tt.store(key, moves, best.is_some(), best);
        Ok(best)
    }

    /// Whether the side to move is mated now, or within `moves` whatever it does.
    pub fn is_lost(&mut self, position: &Position, moves: u32) -> Searched<bool> {
        self.limit_check.count_node()?;
        if moves == 0 || self.draws.is_draw(position) {
            return Ok(position.is_checkmate());
        }
        if moves == 1 {
            // The parry of a moment ago mostly holds again, which saves generating the others.
            if let Some(mv) = self.defences.last_parry.filter(|&mv| position.is_legal(mv))
                && self.attack(&position.after(mv), 1)?.is_none()
            {
                return Ok(false);
            }
            return Ok(self.defend(position, 1, None)?.is_none() && !is_stalemate(position));
        }
        let key = Draws::key(position, moves);
        let entry = self.tt.probe(key);
        if let Some(is_lost) = entry.verdict(moves) {
            return Ok(is_lost);
        }
        let defence = self.defend(position, moves, entry.best())?;
        let is_lost = defence.is_none() && !is_stalemate(position);
        self.tt.store(key, moves, is_lost, defence);
        Ok(is_lost)
    }

    /// A move after which there is no mate within `moves`, which must be at least 1.
    fn defend(&mut self, position: &Position, moves: u32, proven: Option<Move>) -> Searched<Option<Move>> {
        for &(_, mv) in &self.defences.order(position, moves, proven) {
            let holds = self.attack(&position.after(mv), moves)?.is_none();
            self.defences.learn(position, mv, moves, holds);
            if holds {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Plays on, with the longest defence, from a position whose side to move is mated within `moves`.
    pub fn extend(&mut self, line: &mut Vec<Move>, lost: Position, moves: u32) -> Searched<()> {
        let Some(&any) = lost.legal_moves().first() else { return Ok(()) };
        let longest = if moves > 1 { self.defend(&lost, moves - 1, None)? } else { Some(any) };
        let Some(defence) = longest else { return self.extend(line, lost, moves - 1) };
        let position = lost.after(defence);
        let Some(mv) = self.attack(&position, moves)? else { return Ok(()) };
        line.extend([defence, mv]);
        self.extend(line, position.after(mv), moves - 1)
    }
}

fn is_stalemate(position: &Position) -> bool {
    !position.in_check() && position.count_legal_moves() == 0
}
