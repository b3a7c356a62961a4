//! Why a move is bad: what it allows, what it misses, and what becomes of the result.

use std::fmt;

use super::board::{self, PAWN, Placed};
use super::chances::Loss;
use super::ending::Reversal;
use super::evidence::Branch;
use super::idea::{Idea, Payoff};
use super::line::{Line, Step};
use super::motif::{Motif, Weakness};
use super::opening::Phase;
use super::reasons::Reasons;
use super::theme::{Fault, Theme};
use super::wording::Voice;
use crate::chess::{Game, Move};

#[derive(Clone, Debug)]
pub struct Criticism {
    pub loss: Loss,
    /// The best line, in place of the move.
    pub better: Line,
    /// The best line after the move.
    pub sequel: Line,
    played: Move,
    reversal: Option<Reversal>,
    reasons: Reasons,
    /// Whether the better move would have taken back what the opponent has just captured.
    misses_recapture: bool,
    /// Whether the mover now stands clearly worse, so that more than a chance has gone.
    is_punished: bool,
}

impl Criticism {
    /// On a move that continues `game`. `better` starts in its place, and `sequel` after it.
    /// None if the move loses too little for a mark, and the board shows no mate either.
    pub fn new(game: &Game, played: Move, better: &Branch, sequel: &Branch) -> Option<Self> {
        let step = Step::new(game.position(), played);
        let loss = Loss::between(better.evaluation, sequel.evaluation);
        let reasons = Reasons::find(step, better, sequel)?;
        let is_mate = reasons.ideas().any(|(idea, _)| matches!(idea.payoff, Payoff::Mate(..)));
        let reversal = Reversal::between(better, sequel)
            .filter(|reversal| Phase::of(&step.before) == Phase::Endgame && (reversal.is_exact || !is_mate));
        let misses_recapture = reasons.missed.as_ref().is_some_and(|idea| is_recapture(game, idea));
        let is_punished = sequel.evaluation.centipawns(step.side()) <= -2 * PAWN;
        let (better, sequel) = (better.line.clone(), sequel.line.clone());
        Some(Self { loss, better, sequel, played, reversal, reasons, misses_recapture, is_punished })
    }

    /// What kind of error it is, as far as the board shows.
    pub fn themes(&self) -> Vec<(Theme, Fault)> {
        let mut themes: Vec<_> =
            self.reasons.ideas().filter_map(|(it, fault)| Some((it.theme()?, fault))).collect();
        if themes.is_empty() && self.reversal.is_some() {
            themes.push((Theme::Endgame, Fault::Allowed));
        }
        themes
    }

    /// The sentence on a piece that the move leaves to be taken.
    fn on_hanging(&self, piece: Placed, weakness: Weakness) -> String {
        let was_guard = board::defenders(self.better.start(), piece.square).contains(self.played.from());
        let capture = self.sequel.part(..1);
        let fault = match (weakness, piece.square == self.played.to()) {
            (Weakness::Undefended, true) => format!("Hangs {piece}"),
            (Weakness::Undefended, false) if was_guard => {
                format!("Moves the defender and leaves {piece} hanging")
            }
            (Weakness::Undefended, false) => format!("Leaves {piece} hanging"),
            (Weakness::CheaperAttacker(kind), true) => format!("Hangs {piece} to a {kind}"),
            (Weakness::CheaperAttacker(kind), false) => format!("Leaves {piece} hanging to a {kind}"),
            (Weakness::TooFewDefenders, _) => format!("Leaves {piece} with too few defenders"),
        };
        format!("{fault}: {capture}.")
    }

    fn tell_allowed(&self, idea: &Idea) -> String {
        match (&idea.payoff, &idea.motifs[..]) {
            (Payoff::Material(trade), [(0, Motif::Hanging(piece, weakness)), rest @ ..])
                if rest.iter().all(|&(ply, _)| ply > 0) =>
            {
                idea.tell_gain(Voice::Allows, trade, Some(self.on_hanging(*piece, *weakness)))
            }
            _ => idea.tell(Voice::Allows),
        }
    }
}

/// Whether an idea gains no more than to take back on the square of the game's last capture.
fn is_recapture(game: &Game, idea: &Idea) -> bool {
    let mut earlier = game.clone();
    let last = earlier.undo().map(|mv| Step::new(earlier.position(), mv));
    let (Some(last), [capture]) = (last, idea.line.moves()) else { return false };
    capture.to() == last.to() && (1..=last.gain()).contains(&idea.gain())
}

impl fmt::Display for Criticism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reasons { allowed, missed } = &self.reasons;
        let mut sentences: Vec<_> = self.reversal.iter().map(Reversal::to_string).collect();
        sentences.extend(allowed.iter().map(|idea| self.tell_allowed(idea)));
        sentences.extend(missed.iter().map(|idea| match self.misses_recapture {
            true => format!("Misses the recapture {}.", idea.line),
            false => idea.tell(Voice::Misses),
        }));
        let shows_reply = allowed.as_ref().is_some_and(|idea| !idea.line.moves().is_empty());
        if !shows_reply && !self.sequel.moves().is_empty() && (missed.is_none() || self.is_punished) {
            let (opponent, now) =
                (self.sequel.start().side_to_move(), missed.as_ref().map_or("", |_| " now"));
            sentences.push(format!("{opponent} can{now} answer {}.", self.sequel.gist()));
        }
        if missed.is_none() {
            sentences.push(format!("Better is {}.", self.better.part(..1)));
        }
        f.write_str(&sentences.join(" "))
    }
}

/// The opponent's way to mate, in a game that was lost before the move.
#[derive(Clone, Debug)]
pub struct Defeat(Idea);

impl Defeat {
    pub(super) fn new(sequel: &Branch) -> Option<Self> {
        Idea::mate(sequel).map(Self)
    }

    pub fn line(&self) -> &Line {
        &self.0.line
    }
}

impl fmt::Display for Defeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "No move saves the game. {}", self.0.tell(Voice::Allows))
    }
}
