//! Puts an idea into sentences.

use std::fmt::Display;

use super::idea::{Idea, MatePattern, Payoff};
use super::motif::Motif;
use super::motif::Weakness::{CheaperAttacker, TooFewDefenders, Undefended};
use super::trade::Trade;
use crate::chess::Outcome;
use crate::coach::line::Line;
use crate::coach::reason::{Explanation, Role};

impl Role {
    /// A sentence that says what a line does.
    fn says(self, line: &Line, deed: impl Display) -> String {
        match self {
            _ if line.moves().is_empty() => format!("{}.", capitalised(&deed.to_string())),
            Self::Allowed => format!("Allows {line}, which {deed}."),
            Self::Missed => format!("Misses {line}, which {deed}."),
            Self::Better => format!("Better is {line}, which {deed}."),
            Self::Threat => format!("{} threatens {line}, which {deed}.", line.start().side_to_move()),
            _ if line.moves().len() == 1 => format!("It {deed}."),
            _ => format!("{line} {deed}."),
        }
    }

    /// A sentence that names how a line ends.
    fn names(self, end: impl Display, line: &Line) -> String {
        let verb = match self {
            Self::Allowed => "Allows".into(),
            Self::Missed => "Misses".into(),
            Self::Threat => format!("{} threatens", line.start().side_to_move()),
            _ => "Forces".into(),
        };
        shown_by(format_args!("{verb} {end}"), line)
    }
}

impl Idea {
    pub fn explain(&self, role: Role) -> Explanation {
        Explanation { text: self.tell(role), reasons: self.reasons(role) }
    }

    fn tell(&self, role: Role) -> String {
        match &self.payoff {
            Payoff::Mate(moves, pattern) => self.tell_mate(role, *moves, *pattern),
            Payoff::Perpetual => role.names("a draw by perpetual check", &self.line),
            Payoff::Draw(Outcome::Stalemate) if self.line.moves().is_empty() => "Gives stalemate.".into(),
            Payoff::Draw(outcome) => {
                role.names(format_args!("a {}", outcome.to_string().to_lowercase()), &self.line)
            }
            Payoff::Material(trade) => self.tell_gain(role, trade, None),
            Payoff::Feature(feature) => role.says(&self.line, &feature.words),
        }
    }

    fn tell_mate(&self, role: Role, moves: u32, pattern: Option<MatePattern>) -> String {
        let mate = match pattern {
            Some(MatePattern::BackRank) => "a back-rank mate",
            Some(MatePattern::Smothered) => "a smothered mate",
            None => "mate",
        };
        if role == Role::Played && moves == 1 {
            return format!("It gives {mate}.");
        }
        let (mut claim, mut sentences) =
            (role.names(format_args!("{mate} in {moves}"), &self.line), Vec::new());
        for (ply, deed) in self.deeds() {
            if ply + 1 == self.line.moves().len() {
                claim = format!("{}, which {deed}.", claim.trim_end_matches('.'));
            } else {
                sentences.push(format!("{} {deed}.", self.line.part(ply..=ply)));
            }
        }
        sentences.insert(0, claim);
        sentences.join(" ")
    }

    /// `opening` stands in for the sentence on the first move.
    pub(super) fn tell_gain(&self, role: Role, trade: &Trade, opening: Option<String>) -> String {
        let verb = if role == Role::Allowed { "costs" } else { "wins" };
        let (mut sentences, mut told) = (Vec::new(), 0);
        match (&self.motifs[..], role) {
            ([], Role::Allowed) => return format!("Loses {trade} to {}.", self.line),
            (
                [] | [(_, Motif::Hanging(_, CheaperAttacker(_) | TooFewDefenders))],
                Role::Missed | Role::Played | Role::Threat,
            ) => return role.says(&self.line, format_args!("wins {trade}")),
            ([(_, Motif::Promotion)], _) if !trade.is_plain() => {
                return role.names("a promotion", &self.line);
            }
            _ => {}
        }
        for (ply, deed) in self.deeds() {
            let moves = self.line.part(told..=ply);
            sentences.push(match told {
                0 => opening.clone().unwrap_or_else(|| role.says(&moves, deed)),
                _ => format!("Then {moves} {deed}."),
            });
            told = ply + 1;
        }
        let rest = self.line.part(told..);
        let is_said = match self.motifs[..] {
            [(_, Motif::Hanging(piece, weakness))] => match (weakness, rest.moves()) {
                (_, []) | (Undefended, _) => trade.is(piece.kind, None),
                (CheaperAttacker(attacker), [_]) => trade.is(piece.kind, Some(attacker)),
                _ => false,
            },
            _ => false,
        };
        if trade.is_plain() && !is_said {
            // After a piece has been taken, a further skirmish may well change the balance.
            let is_sum = rest.moves().len() > 1
                && matches!(self.motifs[..], [(_, Motif::Hanging(piece, _))] if !trade.is(piece.kind, None));
            let that = if is_sum { "In all, that" } else { "That" };
            sentences.push(shown_by(format_args!("{that} {verb} {trade}"), &rest));
        }
        sentences.join(" ")
    }

    /// Each ply that has motifs, with all that it does.
    fn deeds(&self) -> impl Iterator<Item = (usize, String)> {
        let plies = self.motifs.chunk_by(|a, b| a.0 == b.0);
        plies.map(|motifs| (motifs[0].0, list(motifs.iter().map(|(_, motif)| motif))))
    }
}

/// A claim, and the moves that show it if it needs any.
fn shown_by(claim: impl Display, line: &Line) -> String {
    if line.moves().is_empty() { format!("{claim}.") } else { format!("{claim}: {line}.") }
}

/// `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// `a pawn`, `two pawns`.
pub fn counted(count: usize, noun: &str) -> String {
    match ["two", "three", "four"].get(count.wrapping_sub(2)) {
        Some(word) => format!("{word} {noun}s"),
        None if count == 1 => format!("a {noun}"),
        None => format!("{count} {noun}s"),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
