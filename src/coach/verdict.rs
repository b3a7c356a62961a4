//! The one judgement of a move.

use std::fmt;

use super::chances::{Evaluation, Loss, Mark};
use super::evidence::{Evidence, Findings, Merit};
use super::explain::{self, Criticism};
use super::line::Line;
use super::reason::{Explanation, Reason, ReasonKind};
use super::theme::{Fault, Theme};
use super::turn::Turn;
use crate::chess::{Color, Game, Move, Position};
use crate::notation::move_number;
use crate::notation::pgn::Nag;

/// A move that loses fewer points of winning chances than this is as good as the best, for a person.
const GOOD: f64 = 2.5;

/// How good a move is, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Before the move.
    pub position: Position,
    /// None for a null move.
    pub played: Option<Move>,
    pub best: Option<Move>,
    pub before: Evaluation,
    pub after: Evaluation,
    /// None for a null move or a forced one.
    pub loss: Option<Loss>,
    pub merit: Option<Merit>,
    /// The best line in place of the move, unless that is the best itself.
    pub better: Option<Line>,
    /// The best line after the move.
    pub sequel: Option<Line>,
    /// The coach's sentences. In a review most moves have none.
    pub text: String,
    /// Of an error, those of the sentences that do not give the better move away. It may have none.
    pub refutation: String,
    pub reasons: Vec<Reason>,
    /// In place of an error in a review: every move that would have earned no mark, the best first.
    pub good_moves: Vec<Move>,
    /// In place of an error in a review: the best line, for as long as each of the mover's moves is clearly
    /// the best.
    pub solution: Vec<Move>,
    /// On the first moves of the author's variations.
    pub variations: Vec<Verdict>,
    is_error: bool,
}

impl Verdict {
    /// Searches nothing. None if the evidence is damaged, or is of another turn.
    pub fn new(turn: &Turn, evidence: &Evidence) -> Option<Self> {
        Some(Self::of(turn, evidence.findings(turn)?))
    }

    pub(super) fn of(turn: &Turn, mut findings: Findings) -> Self {
        findings.after = turn.with_draw_rules(findings.after);
        let is_best = findings.best == turn.played;
        let loss = turn
            .choice()
            .map(|_| if is_best { Loss::default() } else { Loss::between(findings.before, findings.after) });
        let criticism = Criticism::new(turn, &findings);
        let is_error = criticism.is_some() || loss.and_then(Loss::mark).is_some();
        let Criticism { mut whole, refutation } = criticism.unwrap_or_else(|| Criticism {
            whole: explain::appraisal(turn, &findings),
            refutation: String::new(),
        });
        if let Some(rule) = turn.unclaimed_draw() {
            whole
                .say(format!("Nobody claims the {}, and the game goes on.", rule.to_string().to_lowercase()));
        }
        let Explanation { text, reasons } = whole;

        let Findings { before, after, best, follow_up, lines, merit, good, solution, variations } = findings;
        let (better, sequel) = (lines.better.map(|it| it.line), lines.sequel.map(|it| it.line));
        let better = better.or_else(|| Some(Line::new(&turn.game, &[vec![best?], follow_up].concat())));
        let (better, sequel) = match better {
            Some(line) if is_best => (None, Some(line.part(1..))),
            better => (better, sequel),
        };
        let variations = variations.into_iter().map(|(mv, it)| Self::of(&Turn::new(&turn.game, mv), it));
        Self {
            position: *turn.position(),
            played: turn.played,
            best,
            before,
            after,
            loss,
            merit,
            better,
            sequel,
            text,
            refutation,
            reasons,
            good_moves: good,
            solution,
            variations: variations.collect(),
            is_error,
        }
    }

    /// The best line that the player had, whether or not it starts with the move.
    pub(super) fn best_line(&self) -> Option<Line> {
        self.better.clone().or_else(|| {
            let moves = [&[self.played?], self.sequel.as_ref()?.moves()].concat();
            Some(Line::new(&Game::new(self.position), &moves))
        })
    }

    /// Who makes the move.
    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    pub fn mark(&self) -> Option<Mark> {
        self.loss.and_then(Loss::mark)
    }

    /// Whether the move earns a mark, or allows or misses a short mate in a game that is decided anyway.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What the board shows against any legal move in this one's place, with no search. It is for a wrong
    /// answer to an exercise where no analyst is at hand, and does not give the better move away.
    pub fn refute(&self, mv: Move) -> Option<Explanation> {
        if Some(mv) != self.played {
            return explain::at_a_glance(&Game::new(self.position), mv);
        }
        let reasons =
            self.reasons.iter().filter(|it| it.role.fault() == Some(Fault::Allowed)).cloned().collect();
        (!self.refutation.is_empty()).then(|| Explanation { text: self.refutation.clone(), reasons })
    }

    pub fn nag(&self) -> Option<Nag> {
        self.merit.map(|_| Nag::GOOD).or(self.mark().map(Mark::nag))
    }

    /// `!`, `?!`, `?`, `??` or nothing.
    pub fn sign(&self) -> &'static str {
        if self.merit.is_some() { "!" } else { self.mark().map_or("", Mark::sign) }
    }

    /// The verdict in a word or two, such as `Blunder`, `Mate missed` or `Good move`.
    pub fn title(&self) -> &'static str {
        match (self.mark(), self.loss) {
            (Some(mark), _) => mark.name(),
            _ if self.is_error && self.after.has_short_mate() => "Mate allowed",
            _ if self.is_error => "Mate missed",
            _ if self.after.has_short_mate() => "Forced mate",
            (_, None) => "Forced move",
            _ if self.played == self.best => "Best move",
            (_, Some(loss)) if loss.chances < GOOD => "Good move",
            _ => "Playable move",
        }
    }

    /// The text, after the name of the mark if there is one.
    pub fn comment(&self) -> String {
        let mark = self.mark().map_or(String::new(), |mark| format!("{}. ", mark.name()));
        format!("{mark}{}", self.text).trim_end().into()
    }

    /// The move, the verdict, the score and the text: `3...Nf6?? Blunder (#1). Allows mate in 1: ...`.
    pub fn in_full(&self) -> String {
        let is_mate = self.after.mate_for_white() == Some(0);
        let score = if is_mate { String::new() } else { format!(" ({:+})", self.after) };
        format!("{self} {}{score}. {}", self.title(), self.text).trim_end().into()
    }

    /// What kind of error it is, as far as the board shows: at most one that it allows and one that it misses.
    pub fn themes(&self) -> Vec<(Theme, Fault)> {
        // How a line ends is the lesson only if that is a mate, and a pawn on the way never is.
        let rank = |kind: ReasonKind| match kind {
            _ if kind.is_mate() => 0,
            ReasonKind::HangingPawn => 2,
            ReasonKind::Material | ReasonKind::Threat => 3,
            ReasonKind::Result => 4,
            _ => 1,
        };
        let lesson = |fault| {
            let reasons = self.reasons.iter().filter(|it| self.is_error && it.role.fault() == Some(fault));
            let kind =
                reasons.map(|it| it.kind).filter(|it| it.theme().is_some()).min_by_key(|&it| rank(it))?;
            Some((kind, fault))
        };
        let mut lessons: Vec<_> = [Fault::Allowed, Fault::Missed].into_iter().filter_map(lesson).collect();
        if lessons.len() > 1 {
            lessons.retain(|&(kind, _)| kind != ReasonKind::Result);
        }
        lessons.into_iter().filter_map(|(kind, fault)| Some((kind.theme()?, fault))).collect()
    }
}

impl fmt::Display for Verdict {
    /// The move with its number and sign: `3...Nf6??`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let san = self.played.map_or("--".into(), |mv| self.position.san(mv));
        write!(f, "{}{san}{}", move_number(&self.position), self.sign())
    }
}
