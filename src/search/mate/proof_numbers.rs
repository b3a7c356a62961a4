//! Depth-first proof-number search (df-pn), which finds long mates. It always works on the attack that seems
//! to have the least left to prove. No defence is left out, so a mate that it finds is a mate.
//!
//! A node is a position with the attacker's moves left, so the graph has no cycle.

use std::sync::OnceLock;

use super::draws::Draws;
use super::expansion::Expander;
use super::graph::Graph;
use super::node::{Role, Verdict};
use crate::chess::{Game, Move, Position};
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::worker::{Aborted, Searched};

/// A search that can be broken off and taken up again.
pub struct ProofNumberSearch {
    root: Position,
    tries: Vec<Move>,
    draws: Draws,
    graph: Graph,
}

/// The line of a mate, or none if there is none.
type Answer = Option<Vec<Move>>;

impl ProofNumberSearch {
    /// The first move is one of `tries`.
    pub fn new(game: &Game, tries: Vec<Move>, megabytes: usize) -> Self {
        Self { root: *game.position(), tries, draws: Draws::new(game), graph: Graph::new(megabytes) }
    }

    /// Looks for a mate within `moves`, with so many nodes on each thread.
    pub fn run(
        &self,
        moves: u32,
        limit_check: &mut LimitCheck,
        threads: usize,
        nodes: u64,
    ) -> Searched<Answer> {
        let answer = OnceLock::new();
        limit_check.share_among(&mut vec![(); threads], nodes, |(), limit_check| {
            let mut searcher = Searcher { search: self, limit_check, answer: &answer };
            // The root has fewer moves than the same position would have later on.
            let key = !Draws::key(&self.root, moves);
            match searcher.search(&self.root, key, moves, Role::Root, u32::MAX) {
                Ok(Verdict::Mate(line)) => _ = answer.set(Some(line)),
                Ok(Verdict::Safe) => _ = answer.set(None),
                Ok(Verdict::Open(_)) | Err(Aborted) => {}
            }
        });
        answer.into_inner().ok_or(Aborted)
    }
}

/// One thread's part.
struct Searcher<'a, 'b> {
    search: &'a ProofNumberSearch,
    limit_check: &'a mut LimitCheck<'b>,
    answer: &'a OnceLock<Answer>,
}

impl Searcher<'_, '_> {
    /// Works on a node until it is solved, or its proof number reaches `threshold`. It takes at least one step.
    fn search(
        &mut self,
        position: &Position,
        key: u64,
        moves: u32,
        role: Role,
        threshold: u32,
    ) -> Searched<Verdict> {
        let ProofNumberSearch { tries, draws, graph, .. } = self.search;
        debug_assert!(moves > 0);
        let expander = Expander { position, moves, draws };
        let mut has_stepped = false;
        loop {
            self.limit_check.count_node()?;
            if self.answer.get().is_some() {
                return Err(Aborted);
            }
            let mut shard = graph.lock(key);
            if let Some(verdict) = shard.known(key, moves) {
                return Ok(verdict);
            }
            let node = shard.node(key, moves, || {
                has_stepped = true;
                match role {
                    Role::Root => expander.root(tries),
                    Role::Attacker => expander.attacks(),
                    Role::Defender => expander.defences(),
                }
            });
            let number = match node.verdict() {
                Verdict::Open(number) if number < threshold || !has_stepped => number,
                Verdict::Open(number) => return Ok(Verdict::Open(number)),
                solved => {
                    shard.solve(key, moves, &solved);
                    return Ok(solved);
                }
            };
            has_stepped = true;
            let Some((mv, threshold)) = node.select(number, threshold) else {
                expander.widen(node);
                continue;
            };
            drop(shard);

            let (next, nodes_before) = (position.after(mv), self.limit_check.nodes());
            let (left, role) = match role {
                Role::Defender => (moves, Role::Attacker),
                _ => (moves - 1, Role::Defender),
            };
            let verdict = self.search(&next, Draws::key(&next, left), left, role, threshold);
            if let Some(node) = graph.lock(key).existing(key, moves) {
                node.record(mv, verdict.as_ref().ok(), self.limit_check.nodes() - nodes_before);
            }
            verdict?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::mate::defences::Defences;
    use crate::search::mate::prover::Prover;
    use crate::search::mate::tt::MateTt;
    use crate::search::{Control, Limits};

    /// The exhaustive search is itself compared with minimax, in `tests/mates.rs`.
    #[test]
    fn proof_numbers_agree_with_the_exhaustive_search_even_in_little_memory() {
        const MOVES: u32 = 3;
        let (mut rng, control) = (fastrand::Rng::with_seed(1), Control::new(&Limits::default()));
        let limit_check = &mut LimitCheck::new(&control, None, None);
        let mut mates = 0;
        for threads in (1..=3).cycle().take(120) {
            let mut position: Position = "6k1/5pp1/8/3n4/8/2Q5/1P4B1/3RK3 w - -".parse().unwrap();
            for _ in 0..6 {
                position =
                    rng.choice(position.legal_moves().to_vec()).map_or(position, |mv| position.after(mv));
            }
            let (game, tries) = (Game::new(position), position.legal_moves().to_vec());
            let (tt, draws, defences) = (&MateTt::new(MOVES), &Draws::new(&game), &mut Defences::new());
            let mut prover = Prover { limit_check, tt, draws, defences };
            let is_mate = tries.iter().any(|&mv| prover.is_lost(&position.after(mv), MOVES - 1).unwrap());

            let search = ProofNumberSearch::new(&game, tries, 1);
            let line = search.run(MOVES, limit_check, threads, u64::MAX).unwrap();
            let end = line.map(|line| line.into_iter().fold(position, |position, mv| position.after(mv)));
            assert_eq!(end.map(|end| end.is_checkmate()), is_mate.then_some(true), "{position}");
            mates += u32::from(is_mate);
        }
        assert!((10..110).contains(&mates), "{mates}");
    }
}
