//! The coach's verdict on a move, as the page shows it.

use serde::Serialize;

use super::step::{Step, uci};
use crate::chess::Square;
use crate::coach::{Curve, Line, Mark, Reason, Role, Verdict};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Remark {
    sign: &'static str,
    title: &'static str,
    is_error: bool,
    text: String,
    /// Those of the sentences that do not give the better move away.
    refutation: String,
    cost: Option<Cost>,
    better: Vec<Step>,
    sequel: Vec<Step>,
    drawings: Vec<Drawing>,
}

/// What an error does to its side's winning chances, on the scale that the marks are given by.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Cost {
    before: u32,
    after: u32,
    /// Why that earns its mark.
    rule: String,
}

/// The arrows and squares of one reason.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Drawing {
    /// The moves that bring it about, from before the move that is judged.
    path: Vec<String>,
    arrows: Vec<[String; 2]>,
    squares: Vec<String>,
}

impl Remark {
    pub fn new(verdict: &Verdict) -> Self {
        let steps =
            |line: &Option<Line>| line.as_ref().map_or(Vec::new(), |it| Step::line(it.start(), it.moves()));
        Self {
            sign: verdict.sign(),
            title: verdict.title(),
            is_error: verdict.is_error(),
            text: verdict.text.clone(),
            refutation: verdict.refutation.clone(),
            cost: Cost::new(verdict),
            better: if verdict.best == verdict.played { Vec::new() } else { steps(&verdict.better) },
            sequel: steps(&verdict.sequel),
            drawings: verdict.reasons.iter().filter_map(|reason| Drawing::new(verdict, reason)).collect(),
        }
    }
}

impl Cost {
    fn new(verdict: &Verdict) -> Option<Self> {
        let (mark, lost) = (verdict.mark()?, verdict.loss?.chances);
        let before = Curve::CLUB.chances(verdict.before, verdict.side()).round() as u32;
        // Rounded apart, the two figures could differ by enough for another mark.
        let is_mated = verdict.after.mate_by(!verdict.side()).is_some();
        let after = if is_mated { 0 } else { before.saturating_sub(lost as u32) };
        let (kind, least) = (["An inaccuracy", "A mistake", "A blunder"][mark as usize], mark.least_loss());
        let rule = match Mark::ALL.into_iter().find(|&next| next > mark) {
            _ if lost < least => "To overlook a mate is at least a mistake.".into(),
            Some(next) => format!("{kind} costs {least} to {} points.", next.least_loss() - 1.0),
            None => format!("{kind} costs {least} points or more."),
        };
        Some(Self { before, after, rule })
    }
}

impl Drawing {
    fn new(verdict: &Verdict, reason: &Reason) -> Option<Self> {
        let (moves, is_in_place) = (reason.line.moves(), *reason.line.start() == verdict.position);
        // A line that starts after a pass is on no board that the page shows, but its first move still stands.
        if reason.role == Role::Threat && moves.len() > 1 {
            return None;
        }
        let played = verdict.played.filter(|_| !is_in_place);
        Some(Self {
            path: played.iter().chain(moves).copied().map(uci).collect(),
            arrows: reason.arrows.iter().map(|(from, to)| [from, to].map(Square::to_string)).collect(),
            squares: reason.squares.iter().map(Square::to_string).collect(),
        })
    }
}
