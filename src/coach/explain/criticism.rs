//! Why a move is bad: what it allows, what it misses, and what becomes of the result.

use super::cause::Cause;
use super::ending::Reversal;
use super::idea::{Idea, Payoff};
use super::motif::{Motif, Weakness};
use crate::chess::{Game, Move};
use crate::coach::board::{self, PAWN, Placed};
use crate::coach::evidence::Findings;
use crate::coach::line::{Line, Step};
use crate::coach::opening::Phase;
use crate::coach::reason::{Explanation, Fact, ReasonKind, Role};
use crate::coach::turn::Turn;

pub struct Criticism {
    pub whole: Explanation,
    /// Those of the sentences that do not give the better move away.
    pub refutation: String,
}

impl Criticism {
    /// None if the move loses too little for a mark, and the board shows no mate either.
    pub fn new(turn: &Turn, findings: &Findings) -> Option<Self> {
        let (better, sequel) = (findings.lines.better.as_ref()?, findings.lines.sequel.as_ref()?);
        let step = Step::new(turn.position(), turn.played.filter(|_| findings.is_error(turn))?);
        let Cause { allowed, missed } = Cause::find(step, better, sequel)?;
        let is_mate = allowed.iter().chain(&missed).any(|idea| matches!(idea.payoff, Payoff::Mate(..)));
        let reversal = Reversal::between(better, sequel)
            .filter(|reversal| Phase::of(&step.before) == Phase::Endgame && (reversal.is_exact || !is_mate));
        let mut whole = Explanation::default();
        if let Some(reversal) = reversal {
            whole.say(reversal.to_string());
            let fact =
                Fact::new(ReasonKind::Result, reversal.to_string().to_lowercase().trim_end_matches('.'));
            whole.reasons.push(fact.shown_by(Role::Allowed, sequel.line.part(..0)));
        }
        allowed.iter().for_each(|idea| whole.append(allows(&step, idea)));
        let is_punished = sequel.evaluation.centipawns(step.side()) <= -2 * PAWN;
        let shows_reply = allowed.as_ref().is_some_and(|idea| !idea.line.moves().is_empty());
        let answer = (!shows_reply && !sequel.line.moves().is_empty())
            .then(|| format!("{} can answer {}.", !step.side(), sequel.line.gist()));
        let mut refutation = whole.clone();
        answer.iter().for_each(|answer| refutation.say(answer));
        let refutation = refutation.text;
        match &missed {
            Some(idea) if is_recapture(&turn.game, idea) => whole.append(Explanation {
                text: format!("Misses the recapture {}.", idea.line),
                ..idea.explain(Role::Missed)
            }),
            Some(idea) => whole.append(idea.explain(Role::Missed)),
            None => {}
        }
        answer.iter().filter(|_| missed.is_none() || is_punished).for_each(|answer| whole.say(answer));
        if missed.is_none() {
            whole.say(format!("Better is {}.", better.line.part(..1)));
        }
        Some(Self { whole, refutation })
    }
}

/// What the board shows against a move with no search: a mate in one, or a piece that is simply taken.
pub fn at_a_glance(game: &Game, mv: Move) -> Option<Explanation> {
    let played = Step::new(game.position(), mv);
    let (after, replies) = (Game::new(played.after), played.after.legal_moves());
    if let Some(&mate) = replies.iter().find(|&&reply| played.after.after(reply).is_checkmate()) {
        return Some(Idea::mating(Line::new(&after, &[mate]))?.explain(Role::Allowed));
    }
    let capture = *replies.iter().max_by_key(|&&reply| board::see(&played.after, reply))?;
    let line = Line::new(&after, &board::exchange(&played.after, capture));
    Idea::material(Some(played), &line, PAWN).map(|idea| allows(&played, &idea))
}

fn allows(played: &Step, idea: &Idea) -> Explanation {
    let mut explanation = idea.explain(Role::Allowed);
    if let (Payoff::Material(trade), [(0, Motif::Hanging(piece, weakness)), rest @ ..]) =
        (&idea.payoff, &idea.motifs[..])
        && rest.iter().all(|&(ply, _)| ply > 0)
    {
        let opening = format!("{}: {}.", on_hanging(played, *piece, *weakness), idea.line.part(..1));
        explanation.text = idea.tell_gain(Role::Allowed, trade, Some(opening));
    }
    explanation
}

/// What a move does to a piece that it leaves to be taken.
fn on_hanging(played: &Step, piece: Placed, weakness: Weakness) -> String {
    let was_guard = board::defenders(&played.before, piece.square).contains(played.mv.from());
    match (weakness, piece.square == played.mv.to()) {
        (Weakness::Undefended, true) => format!("Hangs {piece}"),
        (Weakness::Undefended, false) if was_guard => {
            format!("Moves the defender and leaves {piece} hanging")
        }
        (Weakness::Undefended, false) => format!("Leaves {piece} hanging"),
        (Weakness::CheaperAttacker(kind), true) => format!("Hangs {piece} to a {kind}"),
        (Weakness::CheaperAttacker(kind), false) => format!("Leaves {piece} hanging to a {kind}"),
        (Weakness::TooFewDefenders, _) => format!("Leaves {piece} with too few defenders"),
    }
}

/// Whether an idea gains no more than to take back on the square of the game's last capture.
fn is_recapture(game: &Game, idea: &Idea) -> bool {
    let mut earlier = game.clone();
    let last = earlier.undo().map(|mv| Step::new(earlier.position(), mv));
    let (Some(last), [capture]) = (last, idea.line.moves()) else { return false };
    capture.to() == last.to() && (1..=last.gain()).contains(&idea.gain())
}
