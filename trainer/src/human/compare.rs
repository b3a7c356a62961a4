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
    for (elo, path) in &arguments.pairs {
        let mut examples = Examples::read(path, arguments.decoding)?.held_out;
        examples.retain(|it| arguments.within.is_none_or(|points| it.elo.abs_diff(*elo) <= points));
        ensure!(!examples.is_empty(), "{} has no held-out move of a player near {elo}", input_name(path));
        let sample: Vec<_> =
            examples.iter().step_by(examples.len().div_ceil(arguments.moves.get())).collect();
        let (matches, [level, people]) = compare(*elo, &sample, &mut referee)?;
        let count = sample.len() as f64;
        println!("level {elo} in {count} held-out positions of {}", input_name(path));
        println!("  the person's move: {:.1}%", 100.0 * matches / count);
        for (name, unit, ours, theirs) in [
            ("mean loss", " cp", level.centipawns, people.centipawns),
            ("blunders", "%", 100.0 * level.blunders, 100.0 * people.blunders),
        ] {
            println!(
                "  {name}: {:.1}{unit} against {:.1}{unit}, {:.2} times",
                ours / count,
                theirs / count,
                ours / theirs
            );
        }
    }
    Ok(())
}

#[derive(Default)]
struct Errors {
    centipawns: f64,
    blunders: f64,
}

/// The moves in common, and the errors of the level and of the people.
fn compare(elo: u32, sample: &[&Example], referee: &mut Referee) -> anyhow::Result<(f64, [Errors; 2])> {
    let (mut matches, mut errors) = (0.0, <[Errors; 2]>::default());
    for (seed, example) in (1..).zip(progress::bar(0, sample.len() as u64).wrap_iter(sample.iter())) {
        let (game, theirs) = (example.game(), example.played());
        let ours = handicap::choose(&game, elo, seed).context("the level found no move")?;
        matches += f64::from(ours == theirs);

        let before = referee.evaluate(&game)?;
        let our_loss = referee.loss(&game, before, ours)?;
        let their_loss = if ours == theirs { our_loss } else { referee.loss(&game, before, theirs)? };
        for (sum, loss) in errors.iter_mut().zip([our_loss, their_loss]) {
            sum.centipawns += f64::from(loss.centipawns);
            sum.blunders += f64::from(loss.mark() == Some(Mark::Blunder));
        }
    }
    Ok((matches, errors))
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
