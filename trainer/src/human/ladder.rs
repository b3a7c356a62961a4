//! `human ladder`: games between each level and the one 200 below it.

use std::io::{self, Write};
use std::num::NonZero;

use bratec::internals::front::arguments::parse_elo;
use bratec::internals::search::handicap;
use bratec::{Color, Game};

use crate::progress;

const STEP: u32 = 200;
/// A game that lasts longer is drawn.
const MAX_PLIES: usize = 300;

#[derive(clap::Args)]
pub struct Arguments {
    /// The levels to measure
    #[arg(required = true, value_name = "ELO", value_parser = parse_elo)]
    levels: Vec<u32>,
    /// The games for each, from the initial position
    #[arg(long, value_name = "N", default_value = "200")]
    games: NonZero<u32>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    for &elo in &arguments.levels {
        let lower = parse_elo(&(elo - STEP).to_string())
            .map_err(|_| anyhow::anyhow!("no level is {STEP} below {elo}"))?;
        let games = 0..arguments.games.get();
        let points: Vec<_> = progress::bar(0, games.len() as u64)
            .wrap_iter(games)
            .map(|number| play([elo, lower], number))
            .collect();
        let [won, lost, drawn] =
            [1.0, 0.0, 0.5].map(|result| points.iter().filter(|&&it| it == result).count());
        let (gain, margin) = elo_with_margin(&points);
        writeln!(
            io::stdout(),
            "{elo} against {lower}: +{won} -{lost} ={drawn}, {gain:+.0} ± {margin:.0} Elo"
        )?;
    }
    Ok(())
}

/// The first level's points. It has White in the games with even numbers.
fn play(levels: [u32; 2], number: u32) -> f64 {
    let (mut game, first) = (Game::default(), Color::ALL[number as usize % 2]);
    while game.outcome().is_none() && game.moves().len() < MAX_PLIES {
        let elo = levels[usize::from(game.position().side_to_move() != first)];
        game.play(handicap::choose(&game, elo, number.into()).expect("the game is not over"));
    }
    game.outcome().and_then(|it| it.winner()).map_or(0.5, |winner| f64::from(winner == first))
}

/// The margin is half of the 95% interval.
fn elo_with_margin(points: &[f64]) -> (f64, f64) {
    let count = points.len() as f64;
    let mean = points.iter().sum::<f64>() / count;
    let error = 1.96 * points.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt() / count;
    let elo = |score: f64| -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10();
    (elo(mean), (elo(mean + error) - elo(mean - error)) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_191_elo() {
        let (gain, margin) = elo_with_margin(&[1.0, 1.0, 1.0, 0.0].repeat(100));
        assert_eq!((gain.round(), margin.round()), (191.0, 40.0));
    }
}
