//! Why a move is bad: what it allows, what it misses, and what becomes of the result.

use std::fmt;

use super::board::{self, EXCHANGE, PAWN, Placed};
use super::chances::Loss;
use super::ending::Reversal;
use super::evidence::Branch;
use super::idea::{Idea, Payoff};
use super::line::{Line, Step};
use super::motif::{Motif, Weakness};
use super::opening::Phase;
use super::theme::{Fault, Theme};
use super::trade;
use super::wording::Voice;
use crate::chess::{Game, Move, PieceKind, Position};

/// A longer mate teaches less than the material that is lost on the way to it.
const PLAIN_MATE: u32 = 5;
/// An advantage of more centipawns than this needs no explaining by material.
const WINNING: i32 = 500;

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
}

#[derive(Clone, Debug, Default)]
struct Reasons {
    allowed: Option<Idea>,
    missed: Option<Idea>,
}

impl Criticism {
    /// On a move that continues `game`. `better` starts in its place, and `sequel` after it.
    /// None if the move loses too little for a mark, and the board shows no mate either.
    pub fn new(game: &Game, played: Move, better: &Branch, sequel: &Branch) -> Option<Self> {
        let step = Step::new(game.position(), played);
        let loss = Loss::between(better.evaluation, sequel.evaluation);
        let mates = Reasons::mates(better, sequel);
        let is_long = |idea: &Idea| matches!(idea.payoff, Payoff::Mate(moves, _) if moves > PLAIN_MATE);
        let by_material = || Reasons::material(step, better, sequel);
        let reasons = match mates {
            Some(mates) if mates.ideas().all(|(idea, _)| is_long(idea)) => by_material().unwrap_or(mates),
            Some(mates) => mates,
            None if loss.mark().is_none() => return None,
            None => (Reasons::draws(better, sequel).or_else(by_material))
                .unwrap_or_else(|| Reasons::features(&step.before, &better.line, &sequel.line, loss)),
        };
        let is_mate = reasons.ideas().any(|(idea, _)| matches!(idea.payoff, Payoff::Mate(..)));
        let reversal = Reversal::between(better, sequel)
            .filter(|reversal| Phase::of(&step.before) == Phase::Endgame && (reversal.is_exact || !is_mate));
        let misses_recapture = reasons.missed.as_ref().is_some_and(|idea| is_recapture(game, idea));
        let (better, sequel) = (better.line.clone(), sequel.line.clone());
        Some(Self { loss, better, sequel, played, reversal, reasons, misses_recapture })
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

impl Reasons {
    fn some(allowed: Option<Idea>, missed: Option<Idea>) -> Option<Self> {
        (allowed.is_some() || missed.is_some()).then_some(Self { allowed, missed })
    }

    fn ideas(&self) -> impl Iterator<Item = (&Idea, Fault)> {
        let allowed = self.allowed.iter().map(|idea| (idea, Fault::Allowed));
        allowed.chain(self.missed.iter().map(|idea| (idea, Fault::Missed)))
    }

    fn mates(better: &Branch, sequel: &Branch) -> Option<Self> {
        let missed = Idea::mate(better);
        let allowed = Idea::mate(sequel).or_else(|| missed.as_ref().and_then(|_| Idea::draw(sequel)));
        Self::some(allowed, missed)
    }

    fn draws(better: &Branch, sequel: &Branch) -> Option<Self> {
        Self::some(Idea::draw(sequel), Idea::draw(better))
    }

    /// Material that is lost, or not won, if it accounts for most of the loss.
    fn material(played: Step, better: &Branch, sequel: &Branch) -> Option<Self> {
        let (mover, better_steps) = (played.side(), better.line.steps());
        let capped = |branch: &Branch| branch.evaluation.centipawns(mover).clamp(-WINNING, WINNING);
        // The evaluation makes about half as much again of a piece as its nominal value.
        let accounts_for_loss = |material: i32| {
            let factor = if material >= EXCHANGE { 3 } else { 2 };
            material >= PAWN && factor * material >= capped(better) - capped(sequel)
        };
        // What is lost or won in both lines is not this move's doing.
        let as_played = played.gain() + trade::gain(&sequel.line.steps(), mover);
        let swing = trade::gain(&better_steps, mover) - as_played;
        let is_mating = [better, sequel].iter().any(|branch| branch.evaluation.score.mate_plies().is_some());
        if !accounts_for_loss(swing) && !is_mating {
            return None;
        }
        // If both moves take the same piece, the count starts after that.
        let takes_same = played.is_capture() && better_steps.first()?.captures_on(played.mv.victim_square());
        let (led, common) = if takes_same { (None, played.gain()) } else { (Some(played), 0) };
        let allowed = Idea::material(led, &sequel.line, PAWN);
        let in_hand = as_played.max(common);
        let missed = Idea::material(None, &better.line, in_hand.max(0) + PAWN);

        let lost = allowed.as_ref().map_or(0, Idea::gain);
        let not_won = missed.as_ref().map_or(0, |idea| idea.gain() - in_hand.max(0));
        // Of two reasons, a much smaller one only distracts.
        let (allowed, missed) =
            (allowed.filter(|_| 2 * lost >= not_won), missed.filter(|_| 2 * not_won > lost));
        Self::some(allowed, missed).filter(|_| accounts_for_loss(lost + not_won))
    }

    fn features(start: &Position, better: &Line, sequel: &Line, loss: Loss) -> Self {
        let allowed = Idea::feature(start, sequel, &better.end(), loss.centipawns);
        let missed =
            Idea::feature(start, better, &sequel.end(), loss.centipawns).filter(|_| allowed.is_none());
        Self { allowed, missed }
    }
}

/// Whether an idea gains no more than to take back on the square of the game's last capture.
fn is_recapture(game: &Game, idea: &Idea) -> bool {
    let mut earlier = game.clone();
    let last = earlier.undo().map(|mv| Step::new(earlier.position(), mv));
    let restores = |last: Step| last.victim() > Some(PieceKind::Pawn) || idea.gain() == PAWN;
    matches!((last, idea.line.moves()), (Some(last), [mv]) if mv.to() == last.to() && restores(last) && (1..=last.gain()).contains(&idea.gain()))
}

impl fmt::Display for Criticism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reasons { allowed, missed } = &self.reasons;
        let mut sentences: Vec<_> = self.reversal.iter().map(Reversal::to_string).collect();
        sentences.extend(allowed.iter().map(|idea| self.tell_allowed(idea)));
        let shows_reply = allowed.as_ref().is_some_and(|idea| !idea.line.moves().is_empty());
        match missed {
            Some(idea) if self.misses_recapture => {
                sentences.push(format!("Misses the recapture {}.", idea.line))
            }
            Some(idea) => sentences.push(idea.tell(Voice::Misses)),
            None => {
                if !shows_reply && !self.sequel.moves().is_empty() {
                    let opponent = self.sequel.start().side_to_move();
                    sentences.push(format!("{opponent} can answer {}.", self.sequel.gist()));
                }
                sentences.push(format!("Better is {}.", self.better.part(..1)));
            }
        }
        f.write_str(&sentences.join(" "))
    }
}
