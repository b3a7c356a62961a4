//! The review as PGN. It only ever adds to what the game has.

use super::analyst::Effort;
use super::chances::Evaluation;
use super::summary::Summary;
use super::verdict::Verdict;
use crate::chess::Color;
use crate::engine::Engine;
use crate::notation::pgn::{Nag, PgnGame, Ply, Variation};

pub fn annotated(game: &PgnGame, verdicts: &[Verdict], effort: Effort) -> PgnGame {
    let mut game = game.clone();
    if game.tags.get("Annotator").is_none() {
        game.tags.set("Annotator", Engine::NAME);
    }
    let comments = &mut game.main_line.comments;
    add_once(comments, format!("Reviewed by {} at {effort}.", Engine::NAME));
    for side in Color::ALL {
        if let Some(summary) = Summary::of(verdicts, side) {
            add_once(comments, format!("{side}: {summary}."));
        }
    }
    for (ply, verdict) in game.main_line.plies.iter_mut().zip(verdicts) {
        annotate(ply, verdict);
    }
    game
}

fn annotate(ply: &mut Ply, verdict: &Verdict) {
    // Readers take the first evaluation that they find, so this one goes before any older one.
    let evaluation = eval_command(verdict.after.evaluation);
    ply.comments.retain(|comment| *comment != evaluation);
    ply.comments.insert(0, evaluation);

    let Some(remark) = &verdict.remark else { return };
    // A move has one sign at most, and the author's stays.
    if !ply.nags.iter().any(|nag| (Nag::GOOD.0..=Nag::DUBIOUS.0).contains(&nag.0)) {
        ply.nags.splice(..0, verdict.mark().map(|mark| mark.nag()));
    }
    let opening = verdict.mark().map_or(String::new(), |mark| format!("{}. ", mark.name()));
    add_once(&mut ply.comments, format!("{opening}{remark}"));

    let mut better: Variation = remark.better.moves().iter().copied().collect();
    if let Some(last) = better.plies.last_mut().filter(|_| remark.better.outcome().is_none()) {
        last.comments.push(eval_command(verdict.before.evaluation));
    }
    add_once(&mut ply.variations, better);
}

fn eval_command(evaluation: Evaluation) -> String {
    format!("[%eval {evaluation}]")
}

/// The game may have been reviewed before.
fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
