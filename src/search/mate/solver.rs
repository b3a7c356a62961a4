//! Solves one problem: closes in on the shortest mate from both sides, and reads out lines and keys.

use std::sync::OnceLock;
use std::time::Duration;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::defences::Defences;
use super::draws::Draws;
use super::proof_numbers::ProofNumberSearch;
use super::prover::Prover;
use super::tt::MateTt;
use crate::chess::{Game, Move, Position};
use crate::search::Control;
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::worker::{Aborted, Searched};

/// The most that the proof-number search keeps.
const MEGABYTES: usize = 128;
/// The two searches take turns. The first has so many nodes, and later ones grow with the whole.
const FIRST_TURN: u64 = 2_000;
/// With a mate in hand, or only short ones asked for, the exhaustive search gets so many times the nodes.
const EXHAUSTIVE_SHARE: u64 = 12;

/// A forced mate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mate {
    /// Its length in the attacker's moves.
    pub moves: u32,
    /// The key, and then a longest defence down to the mate, unless a limit cut that short.
    pub line: Vec<Move>,
}

impl Mate {
    pub(super) fn by(line: Vec<Move>) -> Self {
        Self { moves: line.len().div_ceil(2) as u32, line }
    }
}

pub enum Progress {
    /// A mate shorter than any before.
    Found(Mate),
    /// There is no mate within so many moves.
    RuledOut(u32),
}

pub struct Solver<'a> {
    limit_check: LimitCheck<'a>,
    root: Position,
    tries: Vec<Move>,
    limit: u32,
    shortest: Option<Mate>,
    proof_numbers: ProofNumberSearch,
    tt: MateTt,
    draws: Draws,
    /// One for each thread, which writes to it at most nodes.
    defences: Vec<CachePadded<Defences>>,
    ruled_out: u32,
    /// The tries that may yet mate in one move more than that.
    open_tries: Vec<Move>,
    /// The nodes that the exhaustive search is owed. While that is none, it is the other's turn.
    credit: u64,
}

impl<'a> Solver<'a> {
    /// Looks for a mate within `limit` moves, at most [`MAX_MATE_MOVES`](super::MAX_MATE_MOVES), until
    /// `control` stops it or the time is up.
    pub fn new(
        game: &Game,
        limit: u32,
        threads: usize,
        control: &'a Control,
        time: Option<Duration>,
    ) -> Self {
        let tries = game.position().legal_moves().to_vec();
        Self::watched(game, tries, limit, threads, LimitCheck::new(control, time, None))
    }

    pub(super) fn watched(
        game: &Game,
        mut tries: Vec<Move>,
        limit: u32,
        threads: usize,
        limit_check: LimitCheck<'a>,
    ) -> Self {
        let root = *game.position();
        // They are taken from the end, and those that leave the fewest replies go first.
        tries.sort_by_key(|&mv| std::cmp::Reverse(root.after(mv).count_legal_moves()));
        Self {
            limit_check,
            root,
            limit,
            shortest: None,
            proof_numbers: ProofNumberSearch::new(game, tries.clone(), MEGABYTES),
            tt: MateTt::new(limit),
            draws: Draws::new(game),
            defences: (0..threads.max(1)).map(|_| Defences::new().into()).collect(),
            ruled_out: 0,
            open_tries: tries.clone(),
            tries,
            credit: FIRST_TURN,
        }
    }

    pub(super) fn limit_check(&self) -> &LimitCheck<'a> {
        &self.limit_check
    }

    pub(super) fn allow(&mut self, nodes: u64) {
        self.limit_check.allow(nodes);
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
        self.ruled_out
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
        while !self.is_settled() && !self.limit_check.is_over() {
            let news = if self.credit > 0 { self.exhaustive_turn() } else { self.proof_number_turn() };
            if let Some(news) = news {
                return Some(news);
            }
        }
        None
    }

    /// Looks for any mate that is shorter than those known. Where moves are few, it can rule all of them out.
    fn proof_number_turn(&mut self) -> Option<Progress> {
        let (moves, threads) = (self.longest_open(), self.defences.len());
        let nodes = FIRST_TURN + self.limit_check.nodes() / threads as u64 / 8;
        let is_nearly_done = self.shortest.is_some() || moves <= super::SHORT_MATE;
        self.credit = nodes * if is_nearly_done { EXHAUSTIVE_SHARE } else { 1 };
        let answer = self.proof_numbers.run(moves, &mut self.limit_check, threads, nodes).ok()?;
        let is_found = answer.is_some();
        match answer {
            Some(line) => (self.shortest, self.credit) = (Some(Mate::by(line)), 0),
            None => self.ruled_out = moves,
        }
        self.mend_line();
        Some(self.shortest.clone().filter(|_| is_found).map_or(Progress::RuledOut(moves), Progress::Found))
    }

    /// Rules out one more move, or finds the shortest mate.
    fn exhaustive_turn(&mut self) -> Option<Progress> {
        let (moves, nodes_before) = (self.ruled_out + 1, self.limit_check.nodes());
        let mut tries = std::mem::take(&mut self.open_tries);
        let key = self.first_key(&mut tries, moves, self.credit);
        let spent = (self.limit_check.nodes() - nodes_before).div_ceil(self.defences.len() as u64);
        self.credit = self.credit.saturating_sub(spent);
        match key {
            Ok(Some(key)) => {
                self.shortest = Some(self.spell_out(key, moves));
                self.shortest.clone().map(Progress::Found)
            }
            Ok(None) => {
                (self.ruled_out, self.open_tries) = (moves, self.tries.clone());
                self.mend_line();
                Some(Progress::RuledOut(moves))
            }
            Err(Aborted) => {
                (self.open_tries, self.credit) = (tries, 0);
                None
            }
        }
    }

    /// One of `tries` that mates within `moves`, with at most so many nodes on each thread. The threads take
    /// the tries in turn, and remove that one and those that fail.
    fn first_key(&mut self, tries: &mut Vec<Move>, moves: u32, nodes: u64) -> Searched<Option<Move>> {
        let (queue, key) = (Mutex::new(&mut *tries), OnceLock::new());
        let Self { limit_check, root, tt, draws, defences, .. } = self;
        let threads = if moves > 2 { defences.len() } else { 1 };
        limit_check.share_among(&mut defences[..threads], nodes, |defences, limit_check| {
            let mut prover = Prover { limit_check, tt, draws, defences };
            let next_try = || queue.lock().pop();
            while key.get().is_none()
                && let Some(mv) = next_try()
            {
                let verdict = prover.is_lost(&root.after(mv), moves - 1);
                let is_dealt_with = verdict.is_ok_and(|is_key| !is_key || key.set(mv).is_ok());
                if !is_dealt_with {
                    return queue.lock().push(mv);
                }
            }
        });
        match key.into_inner() {
            None if !tries.is_empty() => Err(Aborted),
            key => Ok(key),
        }
    }

    /// Every key that mates within `moves`, the shortest first, and whether the list is complete.
    pub fn keys(&mut self, moves: u32) -> (Vec<Mate>, bool) {
        let mut keys: Vec<Mate> = Vec::new();
        for moves in self.ruled_out + 1..=moves {
            let mut tries = self.tries.clone();
            tries.retain(|&mv| keys.iter().all(|key| key.line[0] != mv));
            loop {
                match self.first_key(&mut tries, moves, u64::MAX) {
                    Ok(Some(key)) => keys.push(self.spell_out(key, moves)),
                    Ok(None) => break,
                    Err(Aborted) => return (keys, false),
                }
            }
        }
        (keys, true)
    }

    /// A proof may take a poor defence for the longest; once the length is certain, look again.
    fn mend_line(&mut self) {
        if let Some(Mate { moves, line }) = self.shortest.clone().filter(|_| self.is_settled()) {
            let mended = self.spell_out(line[0], moves);
            if mended.line.len() >= line.len() {
                self.shortest = Some(mended);
            }
        }
    }

    fn spell_out(&mut self, key: Move, moves: u32) -> Mate {
        let Self { limit_check, tt, draws, defences, .. } = self;
        let (mut prover, mut line) =
            (Prover { limit_check, tt, draws, defences: &mut defences[0] }, vec![key]);
        // The mate is proved even if a limit cuts its line short.
        let _ = prover.extend(&mut line, self.root.after(key), moves - 1);
        Mate { moves, line }
    }
}
