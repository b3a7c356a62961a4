//! A game with a judgement of each move.

use std::fmt;

use super::accuracy::Accuracy;
use super::chances::{Curve, Evaluation, Loss, Mark};
use super::criticism::{Criticism, Defeat};
use super::evidence::{Alternatives, Evidence, Finding};
use super::hint::{Hint, Praise};
use super::opening::Opening;
use super::slide::Slide;
use super::turn::Turn;
use crate::chess::{Color, Move, Position};
use crate::notation::move_number;
use crate::notation::pgn::{Nag, PgnGame};

pub struct Review {
    pub game: PgnGame,
    /// One for each ply of the main line.
    pub judgements: Vec<Judgement>,
    pub opening: Option<Opening>,
    /// For the players' ratings.
    pub curve: Curve,
    pub slide: Option<Slide>,
}

pub struct Judgement {
    /// Before the move.
    pub position: Position,
    pub played: Option<Move>,
    pub best: Option<Move>,
    pub before: Evaluation,
    pub after: Evaluation,
    /// None for a pass or a forced move.
    pub loss: Option<Loss>,
    pub comment: Option<Comment>,
}

pub enum Comment {
    Criticism(Box<Criticism>, Alternatives),
    Praise(Box<Praise>),
    Mate(Box<Defeat>),
}

impl Review {
    /// From the evidence on each ply of the main line.
    pub fn new(game: PgnGame, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        let mut judgements: Vec<_> =
            Turn::all(&game).zip(evidence).map(|(turn, it)| Judgement::new(&turn, it)).collect();
        // One mate is shown once.
        for ply in 2..judgements.len() {
            let is_shown = judgements[ply - 2].after.has_short_mate();
            judgements[ply].comment.take_if(|comment| is_shown && matches!(comment, Comment::Mate(_)));
        }
        let curve = Curve::of(&game);
        let slide = Color::ALL.into_iter().find_map(|side| Slide::of(&judgements, side, curve));
        Self { opening: Opening::of(&game), game, judgements, curve, slide }
    }

    /// None if the side never had a choice of moves.
    pub fn accuracy(&self, side: Color) -> Option<Accuracy> {
        let mut accuracy = Accuracy::default();
        self.moves_of(side).for_each(|(_, judgement)| accuracy.add(judgement));
        (accuracy.moves > 0).then_some(accuracy)
    }

    /// Each with the index of its ply.
    pub fn moves_of(&self, side: Color) -> impl Iterator<Item = (usize, &Judgement)> {
        self.judgements.iter().enumerate().filter(move |(_, judgement)| judgement.side() == side)
    }
}

impl Judgement {
    fn new(turn: &Turn, Evidence { before, after, best, finding }: Evidence) -> Self {
        let loss = turn
            .choice()
            .map(|mv| if best == Some(mv) { Loss::default() } else { Loss::between(before, after) });
        let comment = turn.played.zip(finding).and_then(|(played, finding)| match finding {
            Finding::Error { better, sequel, alternatives } => Some(Comment::Criticism(
                Criticism::new(&turn.game, played, &better, &sequel)?.into(),
                alternatives,
            )),
            Finding::Mate(sequel) => Some(Comment::Mate(Defeat::new(&sequel)?.into())),
            Finding::Merit(merit, best) => {
                Some(Comment::Praise(Praise { merit, hint: Hint::new(&best)? }.into()))
            }
        });
        Self { position: *turn.position(), played: turn.played, best, before, after, loss, comment }
    }

    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    pub fn mark(&self) -> Option<Mark> {
        self.loss.and_then(Loss::mark)
    }

    pub fn criticism(&self) -> Option<&Criticism> {
        if let Some(Comment::Criticism(criticism, _)) = &self.comment { Some(criticism) } else { None }
    }

    pub fn nag(&self) -> Option<Nag> {
        self.is_praised().then_some(Nag::GOOD).or(self.mark().map(Mark::nag))
    }

    /// `!`, `?!`, `?`, `??` or nothing.
    pub fn sign(&self) -> &'static str {
        if self.is_praised() { "!" } else { self.mark().map_or("", Mark::sign) }
    }

    fn is_praised(&self) -> bool {
        matches!(self.comment, Some(Comment::Praise(_)))
    }
}

impl fmt::Display for Judgement {
    /// The move with its number and sign: `3...Nf6??`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let san = self.played.map_or("--".into(), |mv| self.position.san(mv));
        write!(f, "{}{san}{}", move_number(&self.position), self.sign())
    }
}

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Criticism(criticism, _) => criticism.fmt(f),
            Self::Praise(praise) => praise.fmt(f),
            Self::Mate(defeat) => defeat.fmt(f),
        }
    }
}
