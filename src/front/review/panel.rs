//! Shares the games out among several analysts.

use anyhow::Result;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::analyst::{Analyst, Effort};
use super::verdict::{self, Verdict};
use crate::notation::pgn::PgnGame;

/// The plies in one task. A single game makes enough tasks for several cores, and each task starts
/// afresh, so that the review does not depend on the number of jobs.
const STRETCH: usize = 16;

pub struct Panel {
    threads: rayon::ThreadPool,
    /// One for each thread.
    analysts: Vec<Mutex<Analyst>>,
}

impl Panel {
    pub fn new(jobs: usize, effort: Effort, options: &[(String, String)]) -> Result<Self> {
        let analysts = (0..jobs).map(|_| Analyst::new(effort, options).map(Mutex::new));
        let analysts = analysts.collect::<Result<_>>()?;
        Ok(Self { threads: rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?, analysts })
    }

    /// Each game in order, with a verdict on each ply. The work is done as the games are asked for.
    pub fn review<'a>(
        &self,
        games: &'a [PgnGame],
        progress: &ProgressBar,
    ) -> impl Iterator<Item = (&'a PgnGame, Result<Vec<Verdict>>)> {
        games.chunks(self.analysts.len()).flat_map(move |batch| {
            let reviews = batch.par_iter().map(|game| (game, self.review_game(game, progress)));
            self.threads.install(|| reviews.collect::<Vec<_>>())
        })
    }

    fn review_game(&self, game: &PgnGame, progress: &ProgressBar) -> Result<Vec<Verdict>> {
        let plies = game.main_line.plies.len();
        let stretches = (0..plies).into_par_iter().step_by(STRETCH).map(|first| {
            let mut analyst = self.analysts[rayon::current_thread_index().unwrap_or(0)].lock();
            verdict::on_stretch(&mut analyst, game, first..plies.min(first + STRETCH), progress)
        });
        Ok(stretches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
