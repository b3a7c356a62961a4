//! What opponents play: as some games show, and where those are silent, as Bratec expects.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Audit;
use crate::book::key;
use crate::chess::{Game, Move};
use crate::client::Searcher;
use crate::coach::AnalystError;
use crate::engine::Engine;
use crate::notation::pgn::PgnGame;
use crate::policy::{Policy, Situation};
use crate::search::Limits;

/// So many of the policy's moves are searched, so deep.
const CANDIDATES: usize = 12;
const DEPTH: u32 = 7;
/// The policy does not calculate, and people do: a move that is so many centipawns worse is e times rarer than it looks.
const TOLERANCE: f64 = 150.0;

/// What is known of the people whom the repertoire is to meet.
pub struct Opponents<'a> {
    pub elo: u32,
    pub tally: Option<&'a Tally>,
}

/// How many games have each reply.
#[derive(Clone, Default)]
pub struct Tally {
    games: usize,
    replies: FxHashMap<(u64, Move), u32>,
}

/// The games with one reply, and all that go on from its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub with_reply: u32,
    pub all: u32,
}

impl Tally {
    pub fn games(&self) -> usize {
        self.games
    }
}

impl Audit<'_> {
    /// Counts the replies of a game. The caller leaves out those in which the user had the opponents' side.
    pub fn count(&self, tally: &mut Tally, game: &PgnGame) {
        let replies = game.walk().filter(|(position, _)| position.side_to_move() != self.color);
        let known = replies.filter(|(position, _)| self.tree.find(position).is_some());
        let distinct: FxHashSet<_> = known.filter_map(|(it, ply)| Some((key(&it), ply.mv?))).collect();
        distinct.into_iter().for_each(|reply| *tally.replies.entry(reply).or_default() += 1);
        tally.games += 1;
    }
}

pub(super) struct Reply {
    pub mv: Move,
    pub probability: f64,
    pub games: Option<Count>,
}

pub(super) struct Predictor<'a> {
    opponents: &'a Opponents<'a>,
    engine: Engine,
}

impl<'a> Predictor<'a> {
    pub fn new(opponents: &'a Opponents) -> Result<Self, AnalystError> {
        let mut engine = Engine::new().map_err(AnalystError::Start)?;
        engine.set_option("MultiPV", &CANDIDATES.to_string())?;
        Ok(Self { opponents, engine })
    }

    /// Every legal move at the end of a game. The estimate weighs as much as one game of the tally.
    pub fn replies(&mut self, game: &Game) -> Result<Vec<Reply>, AnalystError> {
        let (estimate, tally, key) = (self.estimate(game)?, self.opponents.tally, key(game.position()));
        let games = |mv| tally.and_then(|tally| tally.replies.get(&(key, mv))).copied().unwrap_or(0);
        let moves = game.position().legal_moves();
        let all: u32 = moves.iter().map(|&mv| games(mv)).sum();
        let reply = |mv| Reply {
            mv,
            probability: (f64::from(games(mv)) + estimate.get(&mv).unwrap_or(&0.0)) / f64::from(all + 1),
            games: tally.map(|_| Count { with_reply: games(mv), all }),
        };
        Ok(moves.into_iter().map(reply).collect())
    }

    /// The probabilities of the natural moves, weighed by a short search.
    fn estimate(&mut self, game: &Game) -> Result<FxHashMap<Move, f64>, AnalystError> {
        let mut priors = Policy::shipped().priors(&Situation::of(game), self.opponents.elo);
        priors.truncate(CANDIDATES);
        let limits = Limits { search_moves: priors.iter().map(|it| it.0).collect(), ..Limits::depth(DEPTH) };
        let lines =
            self.engine.analyse(game, &limits, Duration::MAX).map_err(|_| AnalystError::Failed)?.lines;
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
