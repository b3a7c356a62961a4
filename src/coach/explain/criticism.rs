//! Why a move is bad: what it allows, what it misses, and what becomes of the result.

use super::cause::{Cause, SOLID};
use super::contrast::Contrast;
use super::ending::Reversal;
use super::idea::{Idea, Payoff};
use super::material::takes_same;
use super::motif::{Motif, Weakness};
use super::point::point;
use crate::chess::{Game, Move};
use crate::coach::board::{self, EXCHANGE, PAWN, Placed};
use crate::coach::evidence::{Branch, Findings, Lines};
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
        let lines = &findings.lines;
        let (better, sequel) = (lines.better.as_ref()?, lines.sequel.as_ref()?);
        let step = Step::new(turn.position(), turn.played.filter(|_| findings.is_error(turn))?);
        let cause = Cause::find(step, lines)?;
        let mut whole = reversal(&cause, better, sequel).unwrap_or_default();
        let Cause { allowed, missed } = cause;
        if let Some(idea) = &allowed {
            whole.append(ignored(&step, idea, lines).unwrap_or_default());
            whole.append(allows(&step, idea));
        }
        let shows_reply = allowed.as_ref().is_some_and(|idea| !idea.line.moves().is_empty());
        let answer = if shows_reply || sequel.line.moves().is_empty() {
            String::new()
        } else {
            format!("{} can answer {}.", !step.side(), sequel.line.gist())
        };
        let refutation = format!("{} {answer}", whole.text).trim().into();
        match missed {
            Some(idea) => {
                whole.append(misses(turn, &idea));
                if sequel.evaluation.centipawns(step.side()) <= -2 * PAWN {
                    whole.say(answer);
                }
            }
            None => {
                whole.say(answer);
                whole.append(advice(&step, allowed.as_ref(), better, lines.better_threat.as_ref()));
            }
        }
        Some(Self { whole, refutation })
    }
}

/// What becomes of the result of an ending.
fn reversal(cause: &Cause, better: &Branch, sequel: &Branch) -> Option<Explanation> {
    let is_mate =
        cause.allowed.iter().chain(&cause.missed).any(|idea| matches!(idea.payoff, Payoff::Mate(..)));
    let is_ending = Phase::of(better.line.start()) == Phase::Endgame;
    let text =
        Reversal::between(better, sequel).filter(|it| is_ending && (it.is_exact || !is_mate))?.to_string();
    let fact = Fact::new(ReasonKind::Result, text.to_lowercase().trim_end_matches('.'));
    Some(Explanation { text, reasons: vec![fact.shown_by(Role::Allowed, sequel.line.part(..0))] })
}

/// If the opponent threatened an idea before the move, and the better move would have met it.
fn ignored(played: &Step, idea: &Idea, lines: &Lines<Branch>) -> Option<Explanation> {
    let is_slight = matches!(&idea.payoff, Payoff::Feature(fact) if fact.weight < SOLID);
    let better = lines.better.as_ref().filter(|_| !is_slight)?;
    let threat = Idea::threat(lines.threat.as_ref()?, better.evaluation)?;
    let (blow, reply) = (*threat.line.steps().first()?, *idea.line.steps().first()?);
    if blow.mv != reply.mv || blow.victim() != reply.victim() || better.line.moves().get(1) == Some(&blow.mv)
    {
        return None;
    }
    let reach = board::attacks_from(&played.after, played.to());
    let verb = if reach.contains(blow.mv.to()) || reach.contains(blow.mv.from()) {
        "Does not meet"
    } else {
        "Ignores"
    };
    let fact = Fact::new(ReasonKind::Threat, format!("was threatened by {}", blow.side())).on([blow.mv.to()]);
    Some(Explanation {
        text: format!("{verb} {}'s threat.", blow.side()),
        reasons: vec![fact.shown_by(Role::Threat, threat.line)],
    })
}

fn misses(turn: &Turn, idea: &Idea) -> Explanation {
    let mut explanation = idea.explain(Role::Missed);
    if turn.is_recapture(&idea.line, idea.gain()) {
        explanation.text = format!("Misses the recapture {}.", idea.line);
    }
    explanation
}

/// The better move, with its point if the board shows one.
fn advice(played: &Step, danger: Option<&Idea>, better: &Branch, threat: Option<&Branch>) -> Explanation {
    let contrast = Contrast::new(None, better, threat, vec![*played]);
    let lesser_evil = || {
        let best = *contrast.steps.first().filter(|best| !takes_same(played, best))?;
        let loss = Idea::material(Some(best), &better.line.part(1..), EXCHANGE)?;
        let Payoff::Material(trade) = &loss.payoff else { return None };
        let line = better.line.part(..=loss.line.moves().len());
        (trade.is_plain() && danger?.gain() > trade.gain).then(|| Explanation {
            text: format!("Better is {}, which loses only {trade}.", line.part(..1)),
            reasons: vec![
                Fact::new(ReasonKind::Material, format!("loses only {trade}")).shown_by(Role::Better, line),
            ],
        })
    };
    lesser_evil()
        .or_else(|| point(&contrast, danger, Some(played)).map(|idea| idea.explain(Role::Better)))
        .unwrap_or_else(|| Explanation {
            text: format!("Better is {}.", better.line.part(..1)),
            reasons: Vec::new(),
        })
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
