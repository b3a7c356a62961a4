//! Games that the labeller plays, so that each of its searches gives both a move and labels.

use anyhow::Context;
use bratec::internals::client::Searcher;
use bratec::{Game, Limits};
use fastrand::Rng;

use super::labeller::{Labeller, PATIENCE};
use super::quiet_filter::QuietFilter;
use super::referee::{Referee, choose};
use super::{Openings, Source};
use crate::data::Sample;

/// Who plays the games.
pub struct Players {
    pub labeller: Labeller,
    pub interlude: Option<Interlude>,
}

/// Quick unlabelled moves after each of the labeller's. Neighbouring positions teach much the same, so
/// this spends the labeller's time on fresh ones, and on those that Bratec's own play leads to.
pub struct Interlude {
    pub player: Box<dyn Searcher>,
    pub limits: Limits,
    pub plies: u32,
}

impl Source for Players {
    fn play(&mut self, openings: &Openings, rng: &mut Rng) -> anyhow::Result<Vec<Sample>> {
        let start = openings.pick(rng);
        self.labeller.new_game()?;
        if let Some(interlude) = &mut self.interlude {
            interlude.player.new_game()?;
        }
        let mut game = Game::new(start);
        let (mut filter, mut referee) = (QuietFilter::default(), Referee::default());
        let winner = loop {
            if let Some(outcome) = game.outcome() {
                break outcome.winner();
            }
            let position = *game.position();
            let (best, lines) = self.labeller.label(&position, Vec::new())?;
            for line in &lines {
                filter.take(position, line, line.rank == 1);
            }
            if let Some(verdict) = referee.judge(&game, lines[0].score) {
                break verdict;
            }
            let ranked: Vec<_> = lines.iter().filter_map(|it| Some((*it.pv.first()?, it.score))).collect();
            game.play(choose(&game, &ranked, rng).unwrap_or(best));
            if let Some(interlude) = &mut self.interlude {
                interlude.play(&mut game)?;
            }
        };
        Ok(filter.finish(winner))
    }
}

impl Interlude {
    /// Each search supplies a move and its expected reply.
    fn play(&mut self, game: &mut Game) -> anyhow::Result<()> {
        const MOVES_PER_SEARCH: usize = 2;
        let end = game.moves().len() + self.plies as usize;
        while game.moves().len() < end && game.outcome().is_none() {
            let analysis = self.player.analyse(game, &self.limits, PATIENCE)?;
            let line = analysis.lines.first().context("Bratec gave no variation")?;
            for &mv in line.pv.iter().take(MOVES_PER_SEARCH.min(end - game.moves().len())) {
                game.play(mv);
            }
        }
        Ok(())
    }
}
