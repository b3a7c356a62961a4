//! A game with its variations, and with its review if it has one.

use serde::Serialize;

use super::exercise::{Exercise, Refutations};
use super::remark::Remark;
use super::step::{Standing, Step, uci};
use crate::chess::{Color, Position};
use crate::coach::report::Heading;
use crate::coach::{Accuracy, Curve, NamedOpening, Review, Verdict, tags};
use crate::notation::CastlingStyle;
use crate::notation::pgn::{Nag, PgnGame, Ply, Variation};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameView {
    heading: Heading,
    /// Where and when it was played, and the opening.
    occasion: Vec<String>,
    fen: String,
    line: LineView,
    review: Option<ReviewView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LineView {
    comments: Vec<String>,
    plies: Vec<PlyView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct PlyView {
    #[serde(flatten)]
    step: Step,
    /// The author's.
    #[serde(skip_serializing_if = "Option::is_none")]
    sign: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comments: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variations: Option<Vec<LineView>>,
    /// After the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
    /// In place of the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<Remark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exercise: Option<Exercise>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReviewView {
    start: Option<Standing>,
    /// White's first.
    accuracies: [Option<Accuracy>; 2],
    slide: Option<SlideView>,
}

/// Its plies count from 1.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SlideView {
    plies: [usize; 2],
    worst: usize,
    text: String,
}

impl GameView {
    /// `side` is the user's, if they played.
    pub fn new(
        game: &PgnGame,
        review: Option<&Review>,
        side: Option<Color>,
        refutations: Refutations,
    ) -> Self {
        let mut line = LineView::new(&game.start, &game.main_line);
        if let Some(review) = review {
            for (ply, verdict) in line.plies.iter_mut().zip(&review.verdicts) {
                ply.add_verdict(verdict, review.curve);
                ply.exercise = Exercise::of_error(verdict, refutations);
            }
        }
        let known = |name| tags::known(game, name).map(String::from);
        let occasion = [
            tags::date(game).map(String::from),
            known("Round").map(|round| format!("round {round}")),
            known("Event"),
            known("Site"),
            NamedOpening::of(game).map(|opening| opening.to_string()),
        ];
        Self {
            heading: Heading::new(game, side),
            occasion: occasion.into_iter().flatten().collect(),
            fen: game.start.fen(CastlingStyle::Standard),
            line,
            review: review.map(ReviewView::new),
        }
    }
}

impl LineView {
    fn new(start: &Position, variation: &Variation) -> Self {
        let plies = variation.walk(*start).map(|(position, ply)| PlyView::new(&position, ply));
        Self { comments: variation.prose(), plies: plies.collect() }
    }
}

impl PlyView {
    fn new(position: &Position, ply: &Ply) -> Self {
        let sign = |&Nag(nag): &Nag| {
            ["!", "?", "!!", "??", "!?", "?!"].get(usize::from(nag).checked_sub(1)?).copied()
        };
        let variations: Vec<_> = ply.variations.iter().map(|it| LineView::new(position, it)).collect();
        Self {
            step: Step::new(position, ply.mv),
            sign: ply.nags.iter().find_map(sign),
            comments: Some(ply.prose()).filter(|it| !it.is_empty()),
            variations: Some(variations).filter(|it| !it.is_empty()),
            standing: None,
            best: None,
            remark: None,
            exercise: None,
        }
    }

    fn add_verdict(&mut self, verdict: &Verdict, curve: Curve) {
        self.standing = Some(Standing::new(verdict.after, curve));
        self.best = verdict.best.map(uci);
        self.remark = (!verdict.text.is_empty() || verdict.is_error()).then(|| Remark::new(verdict));
        for first in self.variations.iter_mut().flatten().filter_map(|line| line.plies.first_mut()) {
            let is_on_it = |it: &&Verdict| it.played.is_some_and(|mv| uci(mv) == first.step.uci);
            verdict.variations.iter().find(is_on_it).into_iter().for_each(|it| first.add_verdict(it, curve));
        }
    }
}

impl ReviewView {
    fn new(review: &Review) -> Self {
        Self {
            start: review.verdicts.first().map(|first| Standing::new(first.before, review.curve)),
            accuracies: Color::ALL.map(|side| review.accuracy(side)),
            slide: review.slide.as_ref().map(|slide| SlideView {
                plies: [*slide.plies.start(), slide.plies.end() + 1],
                worst: slide.worst + 1,
                text: slide.to_string(),
            }),
        }
    }
}
