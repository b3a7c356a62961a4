//! The questions that the coach puts to the engine.

mod alternatives;
mod merit;
mod search;

use std::fmt;
use std::time::Duration;

use search::{GLANCE, Opinion, SECOND_LOOK};
use serde::{Deserialize, Serialize};

use super::chances::{Evaluation, Loss};
use super::criticism::Criticism;
use super::evidence::{Branch, Evidence, Finding};
use super::hint::Hint;
use super::review::Review;
use super::turn::Turn;
use crate::chess::{Game, Move};
use crate::client::{ClientError, Searcher};
use crate::engine::start_searcher;
use crate::notation::pgn::PgnGame;
use crate::search::Score;

type Result<T> = std::result::Result<T, ClientError>;

/// The search for one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Time(Duration),
    Nodes(u64),
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{} s a position", time.as_secs_f32()),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a position"),
        }
    }
}

/// An engine of its own, at full strength.
pub struct Analyst {
    engine: Box<dyn Searcher>,
    effort: Effort,
}

impl Analyst {
    /// The plies that are examined together. Each such stretch starts afresh, so that a review does not
    /// depend on how many analysts share it.
    pub const STRETCH: usize = 16;

    pub fn new(effort: Effort, options: &[(String, String)]) -> Result<Self> {
        let mut engine = start_searcher(None)?;
        engine.set_option("UCI_AnalyseMode", "true")?;
        for (name, value) in options {
            engine.set_option(name, value)?;
        }
        Ok(Self { engine, effort })
    }

    /// The best line at the end of a game.
    pub fn best_line(&mut self, game: &Game) -> Result<Branch> {
        let opinion = self.search(game, GLANCE)?;
        self.play_out(game, &opinion)
    }

    /// The best move, and why. None if there is no move.
    pub fn hint(&mut self, game: &Game) -> Result<Option<Hint>> {
        Ok(Hint::new(&self.best_line(game)?))
    }

    /// What is wrong with a legal move, if anything is.
    pub fn criticise(&mut self, game: &Game, mv: Move) -> Result<Option<Criticism>> {
        let turn = Turn { game: game.clone(), played: Some(mv), is_last: false };
        let after = self.search(&turn.game_after(), GLANCE)?;
        let [before, after] = self.compare(&turn, after)?;
        let branches = self.refute(&turn, &before, &after)?;
        Ok(branches.and_then(|[better, sequel]| Criticism::new(game, mv, &better, &sequel)))
    }

    /// Judges every move of the main line.
    pub fn review(&mut self, game: &PgnGame) -> Result<Review> {
        let turns: Vec<_> = Turn::all(game).collect();
        let evidence = turns.chunks(Self::STRETCH).map(|stretch| self.examine(stretch));
        Ok(Review::new(game.clone(), evidence.collect::<Result<Vec<_>>>()?.into_iter().flatten()))
    }

    /// The evidence on some turns that follow each other.
    pub fn examine(&mut self, stretch: &[Turn]) -> Result<Vec<Evidence>> {
        let Some(last) = stretch.last() else { return Ok(Vec::new()) };
        self.engine.new_game()?;
        // Going backwards, the engine knows how each move worked out before it is asked about it.
        let mut next = self.search(&last.game_after(), GLANCE)?;
        let mut evidence = Vec::new();
        for turn in stretch.iter().rev() {
            let [before, after] = self.compare(turn, next)?;
            let finding = match self.refute(turn, &before, &after)? {
                Some([better, sequel]) => {
                    let alternatives =
                        self.alternatives(turn, &better, Loss::between(before.evaluation, after.evaluation))?;
                    Some(Finding::Error { better: better.into(), sequel: sequel.into(), alternatives })
                }
                None if after.evaluation.has_short_mate() && before.evaluation.score.is_loss() => {
                    Some(Finding::Mate(self.play_out(&turn.game_after(), &after)?.into()))
                }
                None => self.merit(turn, &before)?,
            };
            evidence.push(Evidence {
                before: before.evaluation,
                after: after.evaluation,
                best: before.best(),
                finding,
            });
            next = before;
        }
        evidence.reverse();
        Ok(evidence)
    }

    /// The opinions before and after a move. One that seems bad gets a second look before it is called so.
    fn compare(&mut self, turn: &Turn, after: Opinion) -> Result<[Opinion; 2]> {
        let (before, after) = (self.search(&turn.game, GLANCE)?, with_draw_rules(turn, after));
        if turn.choice().is_none() || !is_error(before.evaluation, after.evaluation) {
            return Ok([before, after]);
        }
        let after = with_draw_rules(turn, self.search(&turn.game_after(), SECOND_LOOK)?);
        Ok([self.search(&turn.game, SECOND_LOOK)?, after])
    }

    /// If the move is an error: the best lines in its place and after it.
    fn refute(&mut self, turn: &Turn, before: &Opinion, after: &Opinion) -> Result<Option<[Branch; 2]>> {
        let deviates = turn.choice().is_some_and(|played| before.best().is_some_and(|best| best != played));
        if !deviates || !is_error(before.evaluation, after.evaluation) {
            return Ok(None);
        }
        Ok(Some([self.play_out(&turn.game, before)?, self.play_out(&turn.game_after(), after)?]))
    }
}

/// A draw by rule stands, unless the game went on and the side to move had no reason to claim it.
fn with_draw_rules(turn: &Turn, after: Opinion) -> Opinion {
    let is_drawn = turn.game_after().outcome().is_some_and(|outcome| outcome.winner().is_none());
    if is_drawn && (turn.is_last || after.evaluation.score <= Score::DRAW) {
        let evaluation = Evaluation { score: Score::DRAW, ..after.evaluation };
        return Opinion { evaluation, moves: Vec::new(), ..after };
    }
    after
}

fn is_error(before: Evaluation, after: Evaluation) -> bool {
    let (mover, opponent) = (before.turn, after.turn);
    // To mate a little more slowly is no error, unless the mate was there at once.
    let is_slower = |(moves, left): (u32, u32)| moves == 1 && left > 0 || left > moves + 1;
    let misses_mate =
        before.has_short_mate() && before.mate_by(mover).zip(after.mate_by(mover)).is_none_or(is_slower);
    let allows_mate = before.mate_by(opponent).is_none() && after.has_short_mate();
    misses_mate || allows_mate || Loss::between(before, after).mark().is_some()
}
