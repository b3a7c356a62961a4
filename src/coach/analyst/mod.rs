//! The questions that the coach puts to the engine.

mod alternatives;
mod effort;
mod findings;
mod interrupt;
mod merit;
mod search;

use std::io;

pub use effort::Effort;
use effort::Look;
pub use interrupt::Interrupt;
use search::Opinion;

use super::assessment::Assessment;
use super::evidence::Evidence;
use super::explain;
use super::reason::Explanation;
use super::review::Review;
use super::turn::Turn;
use super::verdict::Verdict;
use crate::chess::{Game, Move};
use crate::engine::{Engine, OptionError};
use crate::notation::pgn::PgnGame;

type Result<T> = std::result::Result<T, AnalystError>;

/// Why an analyst gives no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalystError {
    #[error("cannot start the engine: {0}")]
    Start(io::Error),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error("the analysis was interrupted")]
    Interrupted,
    #[error("a search has failed")]
    Failed,
}

/// Does the coach's searching, on an engine of its own. Keep it for a run of questions: it remembers what
/// it has searched.
pub struct Analyst {
    engine: Engine,
    effort: Effort,
    interrupt: Interrupt,
    /// The position of the last question, so that all its moves are measured against the same best one.
    last_asked: Option<(Game, Opinion)>,
}

impl Analyst {
    /// The plies that are examined together. Each such stretch starts afresh, so that a review does not
    /// depend on how many analysts share it.
    pub const STRETCH: usize = 16;

    /// The options are those of the engine, such as `SyzygyPath`.
    pub fn new(effort: Effort, options: &[(String, String)]) -> Result<Self> {
        let mut engine = Engine::new().map_err(AnalystError::Start)?;
        engine.set_option("UCI_AnalyseMode", "true")?;
        for (name, value) in options {
            engine.set_option(name, value)?;
        }
        Ok(Self { engine, effort, interrupt: Interrupt::default(), last_asked: None })
    }

    /// Once this is raised, every question ends in [`AnalystError::Interrupted`], until another is heeded.
    pub fn heed(&mut self, interrupt: Interrupt) {
        self.interrupt = interrupt;
    }

    /// How good a move is at the end of a game, and why.
    ///
    /// # Panics
    /// If the move is not legal.
    pub fn judge(&mut self, game: &Game, mv: Move) -> Result<Verdict> {
        let turn = Turn::new(game, mv);
        let [before, after] = self.compare(&turn)?;
        Ok(Verdict::of(&turn, self.on_any_move(&turn, &before, &after)?))
    }

    /// The same if the move is an error. It spends nothing on explaining a good one.
    pub fn criticise(&mut self, game: &Game, mv: Move) -> Result<Option<Verdict>> {
        let turn = Turn::new(game, mv);
        let [before, after] = self.compare(&turn)?;
        let verdict = self.on_error(&turn, &before, &after)?.map(|findings| Verdict::of(&turn, findings));
        Ok(verdict.filter(Verdict::is_error))
    }

    /// Who stands better at the end of a game, what is threatened, and the best move.
    pub fn assess(&mut self, game: &Game) -> Result<Assessment> {
        let opinion = self.opinion_on(game)?;
        let best = opinion.best().filter(|_| game.outcome().is_none());
        let best = best.map(|mv| self.judge(game, mv)).transpose()?;
        let branch = self.play_out(game, &opinion)?;
        Ok(Assessment {
            position: *game.position(),
            evaluation: opinion.evaluation,
            standing: explain::standing(game, &branch),
            threat: self.threat(game)?,
            best,
        })
    }

    /// What the side that has just moved would win if it could move again. None after a check.
    pub fn threat(&mut self, game: &Game) -> Result<Option<Explanation>> {
        if game.outcome().is_some() {
            return Ok(None);
        }
        let evaluation = self.opinion_on(game)?.evaluation;
        let threat = self.threat_in(game.position(), Look::Usual)?;
        Ok(threat.and_then(|threat| explain::threat(&threat, evaluation)))
    }

    /// Judges every move of the main line, and the first of each of its variations.
    pub fn review(&mut self, game: &PgnGame) -> Result<Review> {
        let (mut turns, mut evidence) = (Turn::all(game).peekable(), Vec::new());
        while turns.peek().is_some() {
            evidence.extend(self.examine(&turns.by_ref().take(Self::STRETCH).collect::<Vec<_>>())?);
        }
        Review::new(game.clone(), &evidence).ok_or(AnalystError::Failed)
    }

    /// The evidence on some turns that follow each other, for [`Review::new`].
    pub fn examine(&mut self, stretch: &[Turn]) -> Result<Vec<Evidence>> {
        let Some(last) = stretch.last() else { return Ok(Vec::new()) };
        self.engine.new_game();
        self.last_asked = None;
        // Going backwards, the engine knows how each move worked out before it is asked about it.
        let mut opinions = vec![self.search(&last.game_after(), Look::Glance)?];
        for turn in stretch.iter().rev() {
            opinions.push(self.search(&turn.game, Look::Glance)?);
        }
        opinions.reverse();
        self.settle(stretch, &mut opinions, Look::Longest)?;

        let turns = stretch.iter().zip(opinions.windows(2)).rev();
        let findings = turns.map(|(turn, around)| self.on_game_move(turn, &around[0], &around[1]));
        let mut findings = findings.collect::<Result<Vec<_>>>()?;
        findings.reverse();
        // Last of all, so that variations change nothing that is said of the game.
        for ((turn, before), findings) in stretch.iter().zip(&opinions).zip(&mut findings) {
            findings.variations = self.on_variations(turn, before, findings)?;
        }
        Ok(findings.iter().map(Evidence::new).collect())
    }

    /// Looks again around each move whose verdict is in doubt, the last first, until none is or has had the
    /// `most`. There is an opinion before each turn, and one at the end.
    fn settle(&mut self, turns: &[Turn], opinions: &mut [Opinion], most: Look) -> Result<()> {
        let effort = self.effort;
        let doubt = |opinions: &[Opinion], ply: usize| {
            let (turn, before, after) = (&turns[ply], &opinions[ply], &opinions[ply + 1]);
            let scores = (before.evaluation, turn.with_draw_rules(after.evaluation));
            let look = effort.next_look(before.look.min(after.look), scores.0, scores.1)?;
            Some((ply, look)).filter(|_| look <= most && turn.choice().is_some())
        };
        while let Some((ply, look)) = (0..turns.len()).rev().find_map(|ply| doubt(opinions, ply)) {
            if opinions[ply + 1].look < look {
                opinions[ply + 1] = self.search(&turns[ply].game_after(), look)?;
            }
            if opinions[ply].look < look {
                opinions[ply] = self.search(&turns[ply].game, look)?;
            }
        }
        Ok(())
    }

    /// The opinions before and after a move that is asked about alone.
    fn compare(&mut self, turn: &Turn) -> Result<[Opinion; 2]> {
        let before = self.opinion_on(&turn.game)?;
        let opinions = self.compare_with(turn, before, self.effort.looks_at_one_move()[1])?;
        self.last_asked = Some((turn.game.clone(), opinions[0].clone()));
        Ok(opinions)
    }

    fn compare_with(&mut self, turn: &Turn, before: Opinion, look: Look) -> Result<[Opinion; 2]> {
        if before.best() == turn.played {
            let after = before.after_best();
            return Ok([before, after]);
        }
        let mut opinions = [before, self.search(&turn.game_after(), look)?];
        self.settle(std::slice::from_ref(turn), &mut opinions, Look::Longer)?;
        Ok(opinions)
    }

    fn opinion_on(&mut self, game: &Game) -> Result<Opinion> {
        if let Some((_, opinion)) = self.last_asked.as_ref().filter(|(asked, _)| asked == game) {
            return Ok(opinion.clone());
        }
        let opinion = self.search(game, self.effort.looks_at_one_move()[0])?;
        self.last_asked = Some((game.clone(), opinion.clone()));
        Ok(opinion)
    }
}
