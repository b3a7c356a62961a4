//! Solves one problem: closes in on the shortest mate from both sides, and reads out lines and keys.

use std::time::Duration;

use super::prover::{Breadth, Prover};
use crate::chess::{Game, Move, Position};
use crate::search::Control;
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::worker::Searched;

/// A forced mate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mate {
    /// Its length in the attacker's moves.
    pub moves: u32,
    /// The key, and then the longest defence down to the mate, unless a limit cut that short.
    pub line: Vec<Move>,
}

pub enum Progress {
    /// A mate shorter than any before.
    Found(Mate),
    /// There is no mate within so many moves.
    RuledOut(u32),
}

/// How far the search of one breadth has come.
#[derive(Clone, Copy, Default)]
struct Front {
    cleared: u32,
    nodes: u64,
}

pub struct Solver<'a> {
    prover: Prover<'a>,
    root: Position,
    tries: Vec<Move>,
    limit: u32,
    fronts: [Front; Breadth::ALL.len()],
    shortest: Option<Mate>,
}

impl<'a> Solver<'a> {
    /// Looks for a mate within `limit` moves, at most [`MAX_MATE_MOVES`](super::MAX_MATE_MOVES), until
    /// `control` stops it or the time is up.
    pub fn new(game: &Game, limit: u32, control: &'a Control, time: Option<Duration>) -> Self {
        Self::watched(
            game,
            game.position().legal_moves().to_vec(),
            limit,
            LimitCheck::new(control, time, None),
        )
    }

    pub(super) fn watched(game: &Game, tries: Vec<Move>, limit: u32, limit_check: LimitCheck<'a>) -> Self {
        let (prover, root) = (Prover::new(game, limit, limit_check), *game.position());
        Self { prover, root, tries, limit, fronts: Default::default(), shortest: None }
    }

    pub(super) fn limit_check(&self) -> &LimitCheck<'a> {
        &self.prover.limit_check
    }

    pub(super) fn allow(&mut self, nodes: u64) {
        self.prover.limit_check.allow(nodes);
    }

    pub fn limit(&self) -> u32 {
        self.limit
    }

    /// The shortest mate found so far.
    pub fn shortest(&self) -> Option<&Mate> {
        self.shortest.as_ref()
    }

    /// There is no mate within so many moves.
    pub fn ruled_out(&self) -> u32 {
        self.fronts[Breadth::Full as usize].cleared
    }

    /// Whether the shortest mate is known, or that there is none within the limit.
    pub fn is_settled(&self) -> bool {
        self.ruled_out() >= self.longest_open()
    }

    fn longest_open(&self) -> u32 {
        self.shortest.as_ref().map_or(self.limit, |mate| mate.moves - 1)
    }

    /// Searches until there is news. Gives none once the problem is settled or a limit is reached.
    pub fn advance(&mut self) -> Option<Progress> {
        loop {
            let breadth = self.next_breadth()?;
            let (moves, before) = (self.fronts[breadth as usize].cleared + 1, self.limit_check().nodes());
            let key = self.prover.first_that_mates(&self.root, &self.tries, moves, breadth).ok()?;
            self.fronts[breadth as usize].nodes += self.limit_check().nodes() - before;
            if let Some(key) = key {
                self.shortest = Some(self.spell_out(key, moves, breadth));
                return self.shortest.clone().map(Progress::Found);
            }
            self.fronts[breadth as usize].cleared = moves;
            if breadth == Breadth::Full {
                self.mend_line();
                return Some(Progress::RuledOut(moves));
            }
        }
    }

    /// The breadths share the work evenly, but none overtakes a narrower one.
    fn next_breadth(&self) -> Option<Breadth> {
        let may_advance = |&breadth: &Breadth| {
            let narrower = self.fronts[..breadth as usize].iter().map(|front| front.cleared);
            self.fronts[breadth as usize].cleared < narrower.fold(self.longest_open(), u32::min)
        };
        Breadth::ALL
            .into_iter()
            .filter(may_advance)
            .min_by_key(|&breadth| self.fronts[breadth as usize].nodes)
    }

    /// Every key that mates within `moves`, the shortest first, and whether the list is complete.
    pub fn keys(&mut self, moves: u32) -> (Vec<Mate>, bool) {
        let (mut keys, mut tries) = (Vec::new(), self.tries.clone());
        for moves in self.ruled_out() + 1..=moves {
            loop {
                let Ok(key) = self.prover.first_that_mates(&self.root, &tries, moves, Breadth::Full) else {
                    return (keys, false);
                };
                let Some(key) = key else { break };
                tries.retain(|&other| other != key);
                keys.push(self.spell_out(key, moves, Breadth::Full));
            }
        }
        (keys, true)
    }

    /// A narrow search may take a poor defence for the longest; once the length is certain, look again.
    fn mend_line(&mut self) {
        if let Some(Mate { moves, line }) = self.shortest.clone().filter(|_| self.is_settled()) {
            let mended = self.spell_out(line[0], moves, Breadth::Full);
            if mended.line.len() >= line.len() {
                self.shortest = Some(mended);
            }
        }
    }

    fn spell_out(&mut self, key: Move, moves: u32, breadth: Breadth) -> Mate {
        let mut line = vec![key];
        // The mate is proved even if a limit cuts its line short.
        let _ = self.extend(&mut line, self.root.after(key), moves - 1, breadth);
        Mate { moves, line }
    }

    /// Plays on from a position whose side to move is mated within `moves`.
    fn extend(&mut self, line: &mut Vec<Move>, lost: Position, moves: u32, breadth: Breadth) -> Searched<()> {
        let Some(&any) = lost.legal_moves().first() else { return Ok(()) };
        let longest =
            if moves > 1 { self.prover.defend(&lost, moves - 1, breadth, None)? } else { Some(any) };
        let Some(defence) = longest else { return self.extend(line, lost, moves - 1, breadth) };
        let position = lost.after(defence);
        for width in Breadth::ALL {
            if let Some(mv) = self.prover.attack(&position, moves, width)? {
                line.extend([defence, mv]);
                return self.extend(line, position.after(mv), moves - 1, breadth);
            }
        }
        Ok(())
    }
}
