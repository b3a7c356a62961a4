//! What opponents play: as the given games show, and where those are silent, as Bratec expects.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::book::Tree;
use crate::chess::{Game, Move};
use crate::client::Searcher;
use crate::engine::Engine;
use crate::notation::pgn::PgnGame;
use crate::search::Limits;
use crate::search::handicap::policy::{Policy, Situation};

/// So many of the policy's moves are searched, so deep.
const CANDIDATES: usize = 12;
const DEPTH: u32 = 7;
/// Opponents know some theory: a move that is so many centipawns worse is e times rarer than it looks.
const TOLERANCE: f64 = 50.0;

pub struct Reply {
    pub mv: Move,
    pub probability: f64,
    /// The games with this reply, and all that reach its position; none without a file of games.
    pub games: Option<(u32, u32)>,
}

pub struct Replies {
    elo: u32,
    engine: Engine,
    /// Games by node and move.
    counts: Option<FxHashMap<(usize, Move), u32>>,
}

impl Replies {
    pub fn new(elo: u32) -> anyhow::Result<Self> {
        let mut engine = Engine::new()?;
        engine.set_option("MultiPV", &CANDIDATES.to_string())?;
        Ok(Self { elo, engine, counts: None })
    }

    pub fn has_games(&self) -> bool {
        self.counts.is_some()
    }

    pub fn count(&mut self, tree: &Tree, game: &PgnGame) {
        let known = game.walk().filter_map(|(position, ply)| Some((tree.find(&position)?, ply.mv?)));
        let counts = self.counts.get_or_insert_default();
        known.collect::<FxHashSet<_>>().into_iter().for_each(|it| *counts.entry(it).or_default() += 1);
    }

    /// Every legal move of a node. The estimate weighs as much as one game.
    pub fn at(&mut self, node: usize, game: &Game) -> anyhow::Result<Vec<Reply>> {
        let estimate = self.estimate(game)?;
        let games =
            |mv| self.counts.as_ref().and_then(|counts| counts.get(&(node, mv))).copied().unwrap_or(0);
        let moves = game.position().legal_moves();
        let total: u32 = moves.iter().map(|&mv| games(mv)).sum();
        let reply = |mv| Reply {
            mv,
            probability: (f64::from(games(mv)) + estimate.get(&mv).unwrap_or(&0.0)) / f64::from(total + 1),
            games: self.has_games().then(|| (games(mv), total)),
        };
        Ok(moves.into_iter().map(reply).collect())
    }

    /// The probabilities of the natural moves, weighed by a short search.
    fn estimate(&mut self, game: &Game) -> anyhow::Result<FxHashMap<Move, f64>> {
        let mut priors = Policy::shipped().priors(&Situation::of(game), self.elo);
        priors.truncate(CANDIDATES);
        let limits = Limits { search_moves: priors.iter().map(|it| it.0).collect(), ..Limits::depth(DEPTH) };
        let lines = self.engine.analyse(game, &limits, Duration::MAX)?.lines;
        let best = lines.iter().map(|line| line.score).max().unwrap_or_default();
        let weighed = priors.into_iter().filter_map(|(mv, prior)| {
            let line = lines.iter().find(|line| line.pv.first() == Some(&mv))?;
            Some((mv, f64::from(prior) * (f64::from(line.score - best) / TOLERANCE).exp()))
        });
        let weights: Vec<_> = weighed.collect();
        let total: f64 = weights.iter().map(|it| it.1).sum();
        Ok(weights.into_iter().map(|(mv, weight)| (mv, weight / total)).collect())
    }
}
