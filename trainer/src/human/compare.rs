//! `human compare`: a level and the people in the same positions, judged by one referee.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use bratec::internals::client::Searcher;
use bratec::internals::coach::{Evaluation, Loss, Mark};
use bratec::internals::engine::start_searcher;
use bratec::internals::front::arguments::parse_elo;
use bratec::internals::front::files::{Decoding, input_name};
use bratec::internals::search::handicap;
use bratec::{Game, Limits, Move, Score};

use super::games::{Example, Examples};
use crate::progress;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Arguments {
    /// A level and the games that it should resemble
    #[arg(required = true, value_name = "ELO=GAMES.pgn", value_parser = parse_pair)]
    pairs: Vec<(u32, PathBuf)>,
    /// Take only the moves of people rated within so many points of the level
    #[arg(long, value_name = "POINTS")]
    within: Option<u32>,
    /// The most held-out moves to take from each file
    #[arg(long, value_name = "N", default_value = "6000")]
    moves: NonZero<usize>,
    /// The UCI engine that judges the moves [default: Bratec]
    #[arg(long, value_name = "PROGRAM")]
    referee: Option<PathBuf>,
    /// The referee's nodes for each position
    #[arg(long, value_name = "N", default_value = "3000")]
    nodes: NonZero<u64>,
    #[command(flatten)]
    decoding: Decoding,
}

fn parse_pair(text: &str) -> Result<(u32, PathBuf), String> {
    let (elo, path) = text.split_once('=').ok_or("expected ELO=GAMES.pgn")?;
    Ok((parse_elo(elo)?, path.into()))
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut referee =
        Referee { engine: start_searcher(arguments.referee.as_deref())?, nodes: arguments.nodes.get() };
    for pairs in arguments.pairs.chunk_by(|a, b| a.1 == b.1) {
        let name = input_name(&pairs[0].1);
        let examples = Examples::read(&pairs[0].1, arguments.decoding)?.held_out;
        for &(elo, _) in pairs {
            let is_near =
                |it: &&Example| arguments.within.is_none_or(|points| it.elo.abs_diff(elo) <= points);
            let near: Vec<_> = examples.iter().filter(is_near).collect();
            ensure!(!near.is_empty(), "{name} has no held-out move of a player near {elo}");
            let count = near.len().min(arguments.moves.get());
            let sample = (0..count).map(|number| near[number * near.len() / count]);
            let trials = (1..).zip(progress::bar(0, count as u64).wrap_iter(sample));
            let trials: Vec<_> = trials
                .map(|(seed, example)| trial(elo, seed, example, &mut referee))
                .collect::<Result<_, _>>()?;
            println!("level {elo} in {count} held-out positions of {name}");
            print_figures(&trials);
        }
    }
    Ok(())
}

/// A level's move beside a person's.
struct Trial {
    is_same: bool,
    /// The level's, and the person's.
    losses: [Loss; 2],
}

fn trial(elo: u32, seed: u64, example: &Example, referee: &mut Referee) -> anyhow::Result<Trial> {
    let (game, theirs) = (example.game(), example.played());
    let ours = handicap::choose(&game, elo, seed).context("the level found no move")?;
    let before = referee.evaluate(&game)?;
    let our_loss = referee.loss(&game, before, ours)?;
    let their_loss = if ours == theirs { our_loss } else { referee.loss(&game, before, theirs)? };
    Ok(Trial { is_same: ours == theirs, losses: [our_loss, their_loss] })
}

fn print_figures(trials: &[Trial]) {
    let same = trials.iter().filter(|it| it.is_same).count();
    println!("  the person's move: {:.1}%", 100.0 * same as f64 / trials.len() as f64);
    let print = |name: &str, unit: &str, measure: fn(Loss) -> f64| {
        let pairs: Vec<_> = trials.iter().map(|it| it.losses.map(measure)).collect();
        let ([ours, theirs], margin) = means_and_margin(&pairs);
        println!(
            "  {name}: {ours:.1}{unit} against {theirs:.1}{unit}, {:.2} ± {margin:.2} times",
            ours / theirs
        );
    };
    print("mean loss", " cp", |loss| loss.centipawns.into());
    print("blunders", "%", |loss| 100.0 * f64::from(loss.mark() == Some(Mark::Blunder)));
}

/// The margin is half of the 95% interval of the means' ratio.
fn means_and_margin(pairs: &[[f64; 2]]) -> ([f64; 2], f64) {
    let [ours, theirs] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
    let squares: f64 = pairs.iter().map(|[a, b]| (a - b * ours / theirs).powi(2)).sum();
    ([ours, theirs].map(|sum| sum / pairs.len() as f64), 1.96 * squares.sqrt() / theirs)
}

struct Referee {
    engine: Box<dyn Searcher>,
    nodes: u64,
}

impl Referee {
    fn loss(&mut self, game: &Game, before: Evaluation, mv: Move) -> anyhow::Result<Loss> {
        let mut game = game.clone();
        game.play(mv);
        Ok(Loss::between(before, self.evaluate(&game)?))
    }

    fn evaluate(&mut self, game: &Game) -> anyhow::Result<Evaluation> {
        let position = game.position();
        let score = if position.count_legal_moves() > 0 {
            let lines = self.engine.analyse(game, &Limits::nodes(self.nodes), PATIENCE)?.lines;
            lines.first().context("the referee gave no score")?.score
        } else if position.in_check() {
            Score::mated_in(0)
        } else {
            Score::DRAW
        };
        Ok(Evaluation { score, turn: position.side_to_move() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_errors_that_are_not_shared_widen_the_margin() {
        assert_eq!(means_and_margin(&[[1.0, 1.0], [0.0, 0.0]].repeat(50)), ([0.5, 0.5], 0.0));
        assert_eq!(means_and_margin(&[[1.0, 0.0], [0.0, 1.0]].repeat(50)), ([0.5, 0.5], 1.96 * 10.0 / 50.0));
    }
}
