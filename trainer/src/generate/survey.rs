//! Games that Bratec's network plays alone, while the labeller only scores a few moves here and there.
//! For the same time that gives more games, and fewer positions that are nearly alike.

use std::cmp::Reverse;

use bratec::internals::eval::nnue::{Accumulators, Network};
use bratec::{Game, Move, Position, Score};
use fastrand::Rng;

use super::labeller::Labeller;
use super::one_ply::settle;
use super::quiet_filter::QuietFilter;
use super::referee::{Referee, choose};
use super::{Openings, Source};
use crate::data::Sample;

/// Up to so many centipawns of luck decide which moves are labelled. The search meets poor moves too.
const LUCK: i32 = 200;
/// What a move that loses material must make up in luck.
const BLUNDER: i32 = 120;

pub struct Survey {
    labeller: Labeller,
    network: Accumulators,
    lines: usize,
    stride: usize,
}

impl Survey {
    /// Labels `lines` moves in every `stride`-th position.
    pub fn new(labeller: Labeller, lines: usize, stride: usize) -> Self {
        Self { labeller, network: Accumulators::new(Network::shipped()), lines, stride }
    }

    /// Plays a game, and returns the positions to ask about, each with its moves.
    fn questions(&mut self, start: Position, rng: &mut Rng) -> Vec<(Position, Vec<Move>)> {
        let (mut game, mut referee) = (Game::new(start), Referee::default());
        let (mut questions, first) = (Vec::new(), rng.usize(..self.stride));
        while game.outcome().is_none() {
            let position = *game.position();
            let ranked = self.rank(&position);
            if game.moves().len() % self.stride == first {
                questions.push((position, shortlist(&position, ranked.clone(), self.lines, rng)));
            }
            let (best, score) = ranked[0];
            if referee.judge(&game, score).is_some() {
                break;
            }
            game.play(choose(&game, &ranked, rng).unwrap_or(best));
        }
        questions
    }

    /// All legal moves, the best first.
    fn rank(&mut self, position: &Position) -> Vec<(Move, Score)> {
        self.network.restart();
        self.network.push(position);
        let mut score = |mv| -settle(&position.after(mv), &mut |quiet| self.network.evaluate(quiet));
        let mut ranked =
            Vec::from_iter(position.legal_moves().iter().map(|&mv| (mv, Score::estimate(score(mv)))));
        ranked.sort_by_key(|&(_, score)| Reverse(score));
        ranked
    }
}

impl Source for Survey {
    fn play(&mut self, openings: &Openings, rng: &mut Rng) -> anyhow::Result<Vec<Sample>> {
        let start = openings.pick(rng);
        self.labeller.new_game()?;
        let mut filter = QuietFilter::default();
        for (position, moves) in self.questions(start, rng) {
            let (_, lines) = self.labeller.label(&position, moves)?;
            lines.iter().for_each(|line| filter.take(position, line, false));
        }
        // None of the positions lies on the line that was played, so none carries a result.
        Ok(filter.finish(None))
    }
}

fn shortlist(position: &Position, mut ranked: Vec<(Move, Score)>, count: usize, rng: &mut Rng) -> Vec<Move> {
    let blunder = |mv| if position.see_ge(mv, 0) { 0 } else { BLUNDER };
    ranked.sort_by_cached_key(|&(mv, score)| blunder(mv) - score.centipawns() - rng.i32(0..LUCK));
    ranked.into_iter().take(count).map(|(mv, _)| mv).collect()
}
