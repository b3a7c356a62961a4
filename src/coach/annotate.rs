//! A review as PGN. It keeps all that the game has, except earlier evaluations.

use super::analyst::Effort;
use super::review::Review;
use super::verdict::Verdict;
use crate::chess::Color;
use crate::engine::Engine;
use crate::notation::pgn::{Nag, PgnGame, Ply, Variation};

impl Review {
    /// The game with scores, signs, comments and better lines. Its first comment names the `effort`.
    pub fn annotated(&self, effort: Effort) -> PgnGame {
        let mut game = self.game.clone();
        let opening = self.opening.iter().flat_map(|it| [("ECO", it.eco), ("Opening", it.name)]);
        for (name, value) in opening.chain([("Annotator", Engine::NAME)]) {
            if game.tags.known(name).is_none() {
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
        line.plies.iter_mut().zip(&self.verdicts).for_each(|(ply, verdict)| annotate(ply, verdict));
        if let Some(slide) = &self.slide {
            line.plies[slide.worst].add_comment(&slide.to_string());
        }
        game
    }
}

fn annotate(ply: &mut Ply, verdict: &Verdict) {
    ply.set_eval(verdict.after.into(), None);

    remark_on(ply, verdict, &verdict.comment());
    for first in ply.variations.iter_mut().filter_map(|variation| variation.plies.first_mut()) {
        if let Some(verdict) = verdict.variations.iter().find(|verdict| verdict.played == first.mv) {
            first.set_eval(verdict.after.into(), None);
            remark_on(first, verdict, format!("{}. {}", verdict.title(), verdict.text).trim_end());
        }
    }

    let Some(line) = verdict.better.as_ref().filter(|_| verdict.is_error()) else { return };
    let mut better: Variation = line.moves().iter().copied().collect();
    if let Some(last) = better.plies.last_mut().filter(|_| line.outcome().is_none()) {
        last.set_eval(verdict.before.into(), None);
    }
    // The game may have been reviewed before.
    let moves = |line: &Variation| line.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
    if !ply.variations.iter().any(|line| moves(line) == moves(&better)) {
        ply.variations.push(better);
    }
}

fn remark_on(ply: &mut Ply, verdict: &Verdict, comment: &str) {
    if comment.is_empty() {
        return;
    }
    // A move has one sign at most, and the author's stays.
    if !ply.nags.iter().any(|nag| (Nag::GOOD.0..=Nag::DUBIOUS.0).contains(&nag.0)) {
        ply.nags.splice(..0, verdict.nag());
    }
    ply.add_comment(comment);
}
