//! Plays one game, and harvests its quiet positions.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Context;
use bratec::internals::chess::{MoveClass, Setup};
use bratec::internals::client::Searcher;
use bratec::{Bound, Color, Game, Limits, Line, Move, Position};
use fastrand::Rng;

use crate::data::{Record, Sample};

const PATIENCE: Duration = Duration::from_secs(24 * 60 * 60);
/// Centipawns within which a move is as good as the best; choosing among such moves varies the games.
const CHOICE_MARGIN: i32 = 8;
/// Beyond this score a label teaches nothing.
const MAX_LABEL: i32 = 2_500;
/// A game is won once its score has stayed this high for so many plies.
const WINNING: (i32, usize) = (650, 6);
/// A game is drawn once its score has stayed this low for so many plies, late in the game.
const DRAWING: (i32, usize) = (12, 10);
const LATE_GAME: usize = 60;
/// Plies without a capture or pawn move after which more of the same is not worth labelling.
const MAX_IDLE_PLIES: u16 = 30;

/// Who plays the games.
pub struct Players {
    pub labeller: Box<dyn Searcher>,
    pub limits: Limits,
    pub interlude: Option<Interlude>,
}

/// Quick unlabelled moves after each of the labeller's. Neighbouring positions teach much the same, so
/// this spends the labeller's time on fresh ones, and on those that Bratec's own play leads to.
pub struct Interlude {
    pub player: Box<dyn Searcher>,
    pub limits: Limits,
    pub plies: u32,
}

impl Players {
    pub fn play(&mut self, start: Position, rng: &mut Rng) -> anyhow::Result<Vec<Sample>> {
        self.labeller.new_game()?;
        if let Some(interlude) = &mut self.interlude {
            interlude.player.new_game()?;
        }
        let mut game = Game::new(start);
        let (mut harvest, mut referee) = (Harvest::default(), Referee::default());
        let winner = loop {
            if let Some(outcome) = game.outcome() {
                break outcome.winner();
            }
            let position = *game.position();
            // Engines damp their scores by the halfmove clock, which samples do not record.
            let fresh = Setup { halfmove_clock: 0, ..Setup::from(&position) }.into_position()?;
            let analysis = self.labeller.analyse(&Game::new(fresh), &self.limits, PATIENCE)?;
            let no_answer =
                || format!("{} gave no legal move with a score in {position}", self.labeller.name());
            let (best, best_line) = analysis.best.zip(analysis.lines.first()).with_context(no_answer)?;
            for line in &analysis.lines {
                harvest.take(position, line);
            }
            if let Some(verdict) = referee.judge(&game, best_line) {
                break verdict;
            }
            game.play(choose(&game, &analysis.lines, rng).unwrap_or(best));
            if let Some(interlude) = &mut self.interlude {
                interlude.play(&mut game)?;
            }
        };
        Ok(harvest.finish(winner))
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

/// One of the moves that are about as good as the best and repeat nothing.
fn choose(game: &Game, lines: &[Line], rng: &mut Rng) -> Option<Move> {
    let repeats = |mv: Move| game.repeatable_keys().contains(&game.position().after(mv).key());
    let moves = lines.iter().filter_map(|line| Some((*line.pv.first()?, line.score)));
    let good: Vec<_> =
        moves.filter(|&(mv, score)| lines[0].score - score <= CHOICE_MARGIN && !repeats(mv)).collect();
    rng.choice(good).map(|(mv, _)| mv)
}

#[derive(Default)]
struct Harvest {
    played: Vec<Sample>,
    beside: Vec<Sample>,
    seen: HashSet<u64>,
}

impl Harvest {
    /// Keeps the first position along the line in which the best move is quiet. A line other than the
    /// best says nothing about the root, so it counts from its second position.
    fn take(&mut self, root: Position, line: &Line) {
        let (mut position, mut score) = (root, line.score.centipawns());
        for (ply, &mv) in line.pv.iter().enumerate() {
            if (ply > 0 || line.rank == 1) && !position.in_check() && !position.is_noisy(mv) {
                break;
            }
            position.play(mv);
            score = -score;
        }
        let usable = line.bound == Bound::Exact && score.abs() <= MAX_LABEL && is_quiet(&position);
        if usable && self.seen.len() < Record::MAX_SAMPLES && self.seen.insert(position.key()) {
            let samples = if position == root { &mut self.played } else { &mut self.beside };
            samples.push(Sample::new(&position, score as i16));
        }
    }

    fn finish(mut self, winner: Option<Color>) -> Vec<Sample> {
        self.played.iter_mut().for_each(|sample| sample.set_winner(winner));
        [self.played, self.beside].concat()
    }
}

/// Engines cut variations short, so the end of one may still hold a winning capture.
fn is_quiet(position: &Position) -> bool {
    !position.in_check()
        && !position.moves(MoveClass::Noisy).iter().any(|&mv| position.exchange_reaches(mv, 1))
}

/// Ends games that have nothing more to teach.
#[derive(Default)]
struct Referee {
    /// The plies at which the score last came to be winning, and drawish.
    winning_since: Option<usize>,
    drawish_since: Option<usize>,
}

impl Referee {
    /// `Some(winner)` if the game is to end here.
    fn judge(&mut self, game: &Game, best: &Line) -> Option<Option<Color>> {
        let (position, score, ply) = (game.position(), best.score.centipawns(), game.moves().len());
        let has_lasted = |since: &mut Option<usize>, holds: bool, plies: usize| {
            *since = holds.then(|| since.unwrap_or(ply));
            since.is_some_and(|since| ply - since + 1 >= plies)
        };
        let is_won = has_lasted(&mut self.winning_since, score.abs() >= WINNING.0, WINNING.1);
        let is_drawn =
            has_lasted(&mut self.drawish_since, score.abs() <= DRAWING.0 && ply >= LATE_GAME, DRAWING.1);
        if is_won {
            Some(Some(if score > 0 { position.side_to_move() } else { !position.side_to_move() }))
        } else {
            (is_drawn || position.halfmove_clock() >= MAX_IDLE_PLIES).then_some(None)
        }
    }
}
