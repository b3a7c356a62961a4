//! A review as PGN. It keeps all that the game has, except earlier evaluations.

use super::analyst::Effort;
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
        let line = &mut game.main_line;
        line.add_comment(&format!("Reviewed by {} at {effort}.", Engine::NAME));
        for side in Color::ALL {
            if let Some(accuracy) = self.accuracy(side) {
                line.add_comment(&format!("{side}: {accuracy}."));
            }
        }
        line.plies.iter_mut().zip(&self.judgements).for_each(|(ply, judgement)| annotate(ply, judgement));
        if let Some(slide) = &self.slide {
            line.plies[slide.worst].add_comment(&slide.to_string());
        }
        game
    }
}

fn annotate(ply: &mut Ply, judgement: &Judgement) {
    ply.set_eval(judgement.after.into(), None);

    let Some(comment) = &judgement.comment else { return };
    // A move has one sign at most, and the author's stays.
    if !ply.nags.iter().any(|nag| (Nag::GOOD.0..=Nag::DUBIOUS.0).contains(&nag.0)) {
        ply.nags.splice(..0, judgement.nag());
    }
    let mark = judgement.mark().map_or(String::new(), |mark| format!("{}. ", mark.name()));
    ply.add_comment(&format!("{mark}{comment}"));

    let Some(criticism) = judgement.criticism() else { return };
    let mut better: Variation = criticism.better.moves().iter().copied().collect();
    if let Some(last) = better.plies.last_mut().filter(|_| criticism.better.outcome().is_none()) {
        last.set_eval(judgement.before.into(), None);
    }
    // The game may have been reviewed before.
    let moves = |line: &Variation| line.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
    if !ply.variations.iter().any(|line| moves(line) == moves(&better)) {
        ply.variations.push(better);
    }
}
