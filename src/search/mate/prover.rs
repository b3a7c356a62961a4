//! Decides whether a position is mate within so many moves: the attacker needs one move that works, and
//! every defence must fail. No defence is ever left out, so a mate that is found is a mate.

use arrayvec::ArrayVec;

use super::checks::{likely_checks, mate_in_one};
use super::defences::Defences;
use super::tt::MateTt;
use crate::chess::{Game, MAX_MOVES, Move, MoveClass, Position};
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::worker::Searched;

/// Which of the attacker's moves are tried. Narrow searches find most mates far sooner, but only the full
/// one can show that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    Checks,
    /// Also moves that threaten mate by checks.
    Threats,
    /// Also one move in each line that does neither.
    OneQuietMove,
    Full,
}

impl Breadth {
    pub const ALL: [Self; 4] = [Self::Checks, Self::Threats, Self::OneQuietMove, Self::Full];

    /// Near the end a threat costs as much to find as to answer, so nothing is left out there.
    fn with_moves_left(self, moves: u32) -> Self {
        if self as u32 + 1 >= moves { Self::Full } else { self }
    }
}

pub struct Prover<'a> {
    pub limit_check: LimitCheck<'a>,
    tt: MateTt,
    defences: Defences,
    /// The positions that the game has seen twice, and that draw if they come again.
    twice_seen: Vec<u64>,
}

impl<'a> Prover<'a> {
    pub fn new(game: &Game, longest: u32, limit_check: LimitCheck<'a>) -> Self {
        let seen = [game.repeatable_keys(), &[game.position().key()]].concat();
        let twice_seen = (0..seen.len()).filter(|&at| seen[..at].contains(&seen[at])).map(|at| seen[at]);
        Self {
            limit_check,
            tt: MateTt::new(longest),
            defences: Defences::new(),
            twice_seen: twice_seen.collect(),
        }
    }

    /// A move with which the side to move mates within `moves`.
    pub fn attack(&mut self, position: &Position, moves: u32, breadth: Breadth) -> Searched<Option<Move>> {
        self.limit_check.count_node()?;
        if moves == 0 || self.is_draw(position) {
            return Ok(None);
        }
        if moves == 1 {
            return Ok(mate_in_one(position));
        }
        let (key, breadth) = (MateTt::key(position, moves), breadth.with_moves_left(moves));
        let entry = self.tt.probe(key);
        if let Some(is_mate) = entry.verdict(moves, breadth) {
            return Ok(entry.best().filter(|_| is_mate));
        }
        let tries =
            if breadth == Breadth::Checks { likely_checks(position) } else { position.moves(MoveClass::All) };
        let best = self.first_that_mates(position, &tries, moves, breadth)?;
        self.tt.store(key, moves, breadth, best.is_some(), best);
        Ok(best)
    }

    /// One of `tries` that mates within `moves`. Those that leave the fewest replies go first.
    pub fn first_that_mates(
        &mut self,
        position: &Position,
        tries: &[Move],
        moves: u32,
        breadth: Breadth,
    ) -> Searched<Option<Move>> {
        let mut tries: ArrayVec<_, MAX_MOVES> = tries.iter().map(|&mv| (0, mv)).collect();
        if moves > 2 {
            tries.iter_mut().for_each(|(replies, mv)| *replies = position.after(*mv).count_legal_moves());
            tries.sort_unstable_by_key(|&(replies, _)| replies);
        }
        for &(_, mv) in &tries {
            let next = position.after(mv);
            if let Some(breadth) = self.breadth_after(&next, moves - 1, breadth)?
                && self.is_lost(&next, moves - 1, breadth)?
            {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The breadth that remains after the attacker's move to `next`; none if the move is left out.
    fn breadth_after(&mut self, next: &Position, moves: u32, breadth: Breadth) -> Searched<Option<Breadth>> {
        Ok(match breadth {
            Breadth::Full => Some(breadth),
            _ if next.in_check() => Some(breadth),
            Breadth::Checks => None,
            _ if self.attack(&next.after_null_move(), moves, Breadth::Checks)?.is_some() => Some(breadth),
            Breadth::Threats => None,
            Breadth::OneQuietMove => Some(Breadth::Threats),
        })
    }

    /// Whether the side to move is mated now, or within `moves` whatever it does.
    fn is_lost(&mut self, position: &Position, moves: u32, breadth: Breadth) -> Searched<bool> {
        self.limit_check.count_node()?;
        if moves == 0 || self.is_draw(position) {
            return Ok(position.is_checkmate());
        }
        if moves == 1 {
            // The parry of a moment ago mostly holds again, which saves generating the others.
            if let Some(mv) = self.defences.last_parry.filter(|&mv| position.is_legal(mv))
                && self.attack(&position.after(mv), 1, breadth)?.is_none()
            {
                return Ok(false);
            }
            return Ok(self.defend(position, 1, breadth, None)?.is_none() && !is_stalemate(position));
        }
        let (key, breadth) = (MateTt::key(position, moves), breadth.with_moves_left(moves));
        let entry = self.tt.probe(key);
        if let Some(is_lost) = entry.verdict(moves, breadth) {
            return Ok(is_lost);
        }
        let defence = self.defend(position, moves, breadth, entry.best())?;
        let is_lost = defence.is_none() && !is_stalemate(position);
        self.tt.store(key, moves, breadth, is_lost, defence);
        Ok(is_lost)
    }

    /// A move after which there is no mate within `moves`, which must be at least 1.
    pub fn defend(
        &mut self,
        position: &Position,
        moves: u32,
        breadth: Breadth,
        proven: Option<Move>,
    ) -> Searched<Option<Move>> {
        for &(_, mv) in &self.defences.order(position, moves, proven) {
            let holds = self.attack(&position.after(mv), moves, breadth)?.is_none();
            self.defences.learn(position, mv, moves, holds);
            if holds {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// A shortest mate never repeats a position of its own, so only the game's repetitions count.
    fn is_draw(&self, position: &Position) -> bool {
        position.halfmove_clock() >= Position::FIFTY_MOVES
            || self.twice_seen.contains(&position.key())
            || position.has_insufficient_material()
    }
}

fn is_stalemate(position: &Position) -> bool {
    !position.in_check() && position.count_legal_moves() == 0
}
