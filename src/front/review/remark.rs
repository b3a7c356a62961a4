//! Says why a move is bad. The search only proposes the lines; each claim is read off the board.

use std::{fmt, iter};

use super::chances::{Evaluation, Loss};
use super::line::Line;
use super::trade::Trade;
use crate::chess::{Color, Move, Outcome, PieceKind, Position, see_value};
use crate::eval::classical::Breakdown;

/// Material is blamed only if it makes up at least one part in so many of the loss.
const MATERIAL_SHARE: i32 = 4;
/// Terms that differ by fewer centipawns are not worth naming.
const NOTABLE_TERM: i32 = 5;
const NAMED_TERMS: usize = 2;

/// An evaluation, with the line that bears it out.
pub struct Branch {
    pub evaluation: Evaluation,
    pub line: Line,
}

impl Branch {
    /// The length of a side's mate, if the search has found one and the line does end in it.
    fn mate_by(&self, side: Color) -> Option<u32> {
        self.evaluation.mate_by(side).filter(|_| self.line.outcome() == Some(Outcome::Checkmate(side)))
    }

    fn draw(&self) -> Option<Outcome> {
        self.line.outcome().filter(|outcome| outcome.winner().is_none())
    }
}

pub struct Remark {
    reason: Reason,
    /// The best line, in place of the move.
    pub better: Line,
    /// The best line after the move.
    pub sequel: Line,
}

/// Where a reason has a line, it is the part that shows the fact.
enum Reason {
    AllowsMate(u32),
    MissesMate(u32),
    AllowsDraw(Outcome),
    MissesDraw(Outcome),
    Loses(Trade, Line),
    MissesGain(Trade, Line),
    /// The classical terms that suffer most, with their centipawns.
    Worsens(Vec<(&'static str, i32)>),
}

impl Remark {
    /// None if the move loses too little for a mark, and the board shows no mate either.
    pub fn new(position: &Position, played: Move, better: Branch, sequel: Branch) -> Option<Self> {
        let mover = position.side_to_move();
        let loss = Loss::between(better.evaluation, sequel.evaluation);
        let allowed = sequel.mate_by(!mover).map(Reason::AllowsMate);
        let reason = match allowed.or(better.mate_by(mover).map(Reason::MissesMate)) {
            Some(mate) => mate,
            None if loss.mark().is_none() => return None,
            None => (sequel.draw().map(Reason::AllowsDraw))
                .or(better.draw().map(Reason::MissesDraw))
                .or_else(|| material(position, played, &better.line, &sequel.line, loss))
                .unwrap_or_else(|| terms(mover, better.line.end(), sequel.line.end())),
        };
        Some(Self { reason, better: better.line, sequel: sequel.line })
    }
}

fn material(position: &Position, played: Move, better: &Line, sequel: &Line, loss: Loss) -> Option<Reason> {
    let mover = position.side_to_move();
    let as_played: Vec<_> = iter::once((*position, played)).chain(sequel.walk()).collect();
    let lost = Trade::of(&as_played, !mover);
    let missed = Trade::of(&better.walk().collect::<Vec<_>>(), mover);
    let least = see_value(PieceKind::Pawn).max(loss.centipawns / MATERIAL_SHARE);
    // What is lost or won in both lines is not this move's doing.
    if lost.gain + missed.gain < least {
        return None;
    }
    let can_be_told = |trade: &Trade| trade.promotes || trade.is_plain();
    if lost.gain >= missed.gain {
        let line = sequel.truncated(lost.plies - 1);
        can_be_told(&lost).then_some(Reason::Loses(lost, line))
    } else {
        let line = better.truncated(missed.plies);
        can_be_told(&missed).then_some(Reason::MissesGain(missed, line))
    }
}

fn terms(mover: Color, better: &Position, as_played: &Position) -> Reason {
    let (better, as_played) = (Breakdown::of(better), Breakdown::of(as_played));
    let change = |((name, better), (_, as_played)): ((_, i32), (_, i32))| {
        (name, (as_played - better) * [1, -1][mover])
    };
    let mut changes: Vec<_> = better.terms().zip(as_played.terms()).map(change).collect();
    // The tempo only tells whose turn it is where each line happens to stop.
    changes.retain(|&(name, change)| change <= -NOTABLE_TERM && name != "Tempo");
    changes.sort_by_key(|&(_, change)| change);
    changes.truncate(NAMED_TERMS);
    Reason::Worsens(changes)
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reason, better, sequel } = self;
        match reason {
            Reason::MissesMate(moves) => {
                if let Some(draw) = sequel.outcome().filter(|_| sequel.moves().is_empty()) {
                    write!(f, "Allows a {}. ", draw.to_string().to_lowercase())?;
                }
                return write!(f, "Misses mate in {moves}: {better}.");
            }
            Reason::MissesDraw(outcome) => {
                return write!(f, "Misses a {}: {better}.", outcome.to_string().to_lowercase());
            }
            Reason::MissesGain(trade, line) if trade.promotes => {
                return write!(f, "Misses a promotion: {line}.");
            }
            Reason::MissesGain(trade, line) => return write!(f, "Misses {line}, which wins {trade}."),
            Reason::AllowsMate(moves) => write!(f, "Allows mate in {moves}: {sequel}"),
            Reason::AllowsDraw(outcome) => {
                let colon = if sequel.moves().is_empty() { "" } else { ": " };
                write!(f, "Allows a {}{colon}{sequel}", outcome.to_string().to_lowercase())
            }
            Reason::Loses(trade, line) if trade.promotes => write!(f, "Lets a pawn promote: {line}"),
            Reason::Loses(trade, line) => write!(f, "Loses {trade} to {line}"),
            Reason::Worsens(terms) if terms.is_empty() => {
                write!(f, "The search expects {sequel}, but no classical term shows the harm")
            }
            Reason::Worsens(terms) => {
                let named = |&(name, centipawns): &(&str, i32)| {
                    format!("{} ({:.2})", name.to_lowercase(), f64::from(centipawns) / 100.0)
                };
                let terms = terms.iter().map(named).collect::<Vec<_>>().join(" and ");
                write!(f, "Costs most in {terms}, after {sequel}")
            }
        }?;
        write!(f, ". Better is {}.", better.truncated(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Score;

    /// The remark on the first move of `played`. Both scores are for the side to move at the time.
    fn remark(fen: &str, better: (Score, &str), played: (Score, &str)) -> String {
        let position: Position = fen.parse().unwrap();
        let (first, sequel) = played.1.split_once(' ').unwrap();
        let mv = position.parse_move(first).unwrap();
        let branch = |start: Position, score, moves| Branch {
            evaluation: Evaluation { score, turn: start.side_to_move() },
            line: Line::parse(start, moves),
        };
        let (better, sequel) =
            (branch(position, better.0, better.1), branch(position.after(mv), played.0, sequel));
        Remark::new(&position, mv, better, sequel).unwrap().to_string()
    }

    #[test]
    fn a_mate_that_the_line_does_not_reach_is_not_claimed() {
        let fen = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2";
        let with_reply = |line| remark(fen, (Score::DRAW, "e4 Nc6"), (Score::mate_in(1), line));
        assert_eq!(with_reply("g4 Qh4"), "Allows mate in 1: 2...Qh4#. Better is 2.e4.");
        assert!(!with_reply("g4 Qg5").contains("mate in"));
    }

    #[test]
    fn a_piece_that_is_lost_anyway_is_not_blamed() {
        let fen = "4k3/5ppp/8/8/8/8/2n2PPP/R3K3 w - - 0 1";
        let text = remark(fen, (Score::DRAW, "Kd2 Nxa1 Kc1"), (Score::estimate(300), "Kf1 Nxa1 Kg1"));
        assert!(!text.contains("rook"), "{text}");
    }

    #[test]
    fn a_promotion_is_not_called_a_lost_queen() {
        let fen = "7k/8/8/7p/7P/1p6/3K4/8 w - - 0 1";
        let text = remark(fen, (Score::DRAW, "Kc3 Kg7 Kxb3"), (Score::estimate(900), "Ke3 b2 Kd2 b1=Q Ke3"));
        assert_eq!(text, "Lets a pawn promote: 1...b2 2.Kd2 b1=Q. Better is 1.Kc3.");
    }

    #[test]
    fn without_tactics_the_terms_that_suffer_are_named_for_either_side() {
        for (fen, better, played) in [
            ("6k1/pp3ppp/8/8/8/2b4P/PP1N1PP1/1R4K1 w - - 0 1", "bxc3 h6", "Nf3 Bf6"),
            ("1r4k1/pp1n1pp1/2B4p/8/8/8/PP3PPP/6K1 b - - 0 1", "bxc6 h3", "Nf6 Bf3"),
        ] {
            let position: Position = fen.parse().unwrap();
            let (better, played) = (Line::parse(position, better), Line::parse(position, played));
            let Reason::Worsens(terms) = terms(position.side_to_move(), better.end(), played.end()) else {
                panic!("terms name terms");
            };
            assert!(matches!(terms[0], ("Material", ..-150)), "{terms:?}");
        }
    }
}
