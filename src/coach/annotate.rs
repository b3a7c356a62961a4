//! A review as PGN. It only ever adds to what the game has.

use super::analyst::Effort;
use super::chances::Evaluation;
use super::review::{Judgement, Review};
use crate::chess::Color;
use crate::engine::Engine;
use crate::notation::pgn::{Nag, PgnGame, Ply, Variation};

impl Review {
    pub fn annotated(&self, effort: Effort) -> PgnGame {
        let mut game = self.game.clone();
        let opening = self.opening.iter().flat_map(|it| [("ECO", it.eco), ("Opening", it.name)]);
        for (name, value) in opening.chain([("Annotator", Engine::NAME)]) {
            if game.tags.get(name).is_none() {
                game.tags.set(name, value);
            }
        }
        let Variation { comments, plies } = &mut game.main_line;
        add_once(comments, format!("Reviewed by {} at {effort}.", Engine::NAME));
        for side in Color::ALL {
            if let Some(accuracy) = self.accuracy(side) {
                add_once(comments, format!("{side}: {accuracy}."));
            }
        }
        plies.iter_mut().zip(&self.judgements).for_each(|(ply, judgement)| annotate(ply, judgement));
        if let Some(slide) = &self.slide {
            add_once(&mut plies[slide.worst].comments, slide.to_string());
        }
        game
    }
}

fn annotate(ply: &mut Ply, judgement: &Judgement) {
    // Readers take the first evaluation that they find, so this one goes before any older one.
    let evaluation = eval_command(judgement.after);
    ply.comments.retain(|comment| *comment != evaluation);
    ply.comments.insert(0, evaluation);

    let Some(comment) = &judgement.comment else { return };
    // A move has one sign at most, and the author's stays.
    if !ply.nags.iter().any(|nag| (Nag::GOOD.0..=Nag::DUBIOUS.0).contains(&nag.0)) {
        ply.nags.splice(..0, judgement.nag());
    }
    let mark = judgement.mark().map_or(String::new(), |mark| format!("{}. ", mark.name()));
    add_once(&mut ply.comments, format!("{mark}{comment}"));

    let Some(criticism) = judgement.criticism() else { return };
    let mut better: Variation = criticism.better.moves().iter().copied().collect();
    if let Some(last) = better.plies.last_mut().filter(|_| criticism.better.outcome().is_none()) {
        last.comments.push(eval_command(judgement.before));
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
