//! Who stands better, and why.

use crate::chess::{Color, Game};
use crate::coach::evidence::Branch;
use crate::coach::reason::Explanation;

pub fn standing(game: &Game, best: &Branch) -> Explanation {
    let lead = best.evaluation.centipawns(Color::White);
    let side = if lead > 0 { Color::White } else { Color::Black };
    let text = match (game.outcome(), lead.abs()) {
        (Some(outcome), _) => format!("{outcome}."),
        (_, ..45) => "The position is about level.".into(),
        (_, ..100) => format!("{side} is slightly better."),
        (_, ..250) => format!("{side} is clearly better."),
        _ => format!("{side} is winning."),
    };
    Explanation { text, reasons: Vec::new() }
}
