//! How well one player did in a game.

use std::fmt;

use super::chances::{Loss, Mark};
use super::verdict::Verdict;
use crate::chess::Color;
use crate::notation::pgn::PgnGame;

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// In percent.
    pub accuracy: f64,
    /// In centipawns a move.
    mean_loss: f64,
    /// How many moves got each of [`Mark::ALL`].
    marks: [usize; 3],
}

impl Summary {
    /// None if the side never had a choice of moves.
    pub fn of(verdicts: &[Verdict], side: Color) -> Option<Self> {
        let own = verdicts.iter().filter(|verdict| verdict.before.evaluation.turn == side);
        let losses: Vec<Loss> = own.filter_map(|verdict| verdict.loss).collect();
        let mean = |measure: fn(Loss) -> f64| {
            (losses.iter().copied().map(measure).sum::<f64>() / losses.len() as f64).round()
        };
        (!losses.is_empty()).then(|| Self {
            accuracy: mean(Loss::accuracy),
            mean_loss: mean(|loss| loss.centipawns.into()),
            marks: Mark::ALL.map(|mark| losses.iter().filter(|loss| loss.mark() == Some(mark)).count()),
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "accuracy {}%, mean loss {} cp", self.accuracy, self.mean_loss)?;
        Mark::ALL.iter().zip(self.marks).try_for_each(|(mark, count)| write!(f, ", {}", mark.counted(count)))
    }
}

/// The name in the tags, or else the colour.
pub fn player_name(game: &PgnGame, side: Color) -> String {
    let color = side.to_string();
    known_tag(game, &color).map_or(color, String::from)
}

/// A tag's value, unless it is a placeholder such as `????.??.??`.
pub fn known_tag<'a>(game: &'a PgnGame, name: &str) -> Option<&'a str> {
    game.tags.get(name).filter(|value| !value.chars().all(|symbol| "?.-* ".contains(symbol)))
}
