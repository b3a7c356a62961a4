//! What a test position asks for.

use once_cell::sync::Lazy;
use regex_lite::Regex;

use super::EpdError;
use super::operations::{Operation, Token, bare_move, spells_move};
use crate::chess::{Move, Position};
use crate::notation::{MoveError, excerpt};

/// What a test position asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// `bm`: one of these is to be played.
    pub best: Vec<Move>,
    /// `am`: none of these is to be played.
    pub avoid: Vec<Move>,
    /// `dm` or `bm #N`: the moves to mate, negative if the side to move is mated.
    pub mate: Option<i32>,
    /// What the Strategic Test Suite awards, from `c0`.
    pub points: Vec<(Move, u32)>,
}

impl Goal {
    /// Whether the line asks for nothing, and only gives a position.
    pub fn is_empty(&self) -> bool {
        self.best.is_empty() && self.avoid.is_empty() && self.mate.is_none()
    }

    pub(super) fn from_operations(position: &Position, operations: &[Operation]) -> Result<Self, EpdError> {
        let mut goal = Self::default();
        for operation in operations {
            let head = operation.head.text();
            match operation.head.opcode() {
                Some("bm") => goal.read_best(position, operation)?,
                Some("dm") => goal.mate = mate_distance(operation.words().next().unwrap_or_default())?,
                _ if head.eq_ignore_ascii_case("c0") => goal.points.extend(points(position, operation)?),
                _ if operation.has_opcode() || matches!(operation.head, Token::Quoted(_)) => {}
                _ if spells_move(head) => return Err(EpdError::NoOpcode(excerpt(head))),
                _ => {}
            }
        }
        for operation in operations.iter().filter(|operation| operation.head.opcode() == Some("am")) {
            goal.read_avoid(position, operation)?;
        }
        if goal.is_empty() {
            let most = goal.points.iter().map(|&(_, points)| points).max();
            goal.best.extend(goal.points.iter().filter(|award| Some(award.1) == most).map(|award| award.0));
        }
        if let Some(word) = stray_move(position, operations).filter(|_| goal.is_empty()) {
            return Err(EpdError::NoOpcode(excerpt(word)));
        }
        match goal.best.iter().find(|mv| goal.avoid.contains(mv)) {
            Some(&mv) => Err(EpdError::Contradiction(position.san(mv))),
            None => Ok(goal),
        }
    }

    fn read_best(&mut self, position: &Position, operation: &Operation) -> Result<(), EpdError> {
        let is_mate = |word: &&str| word.strip_prefix(['#', 'M']).is_some_and(|n| n.parse::<i64>().is_ok());
        let (mates, others): (Vec<_>, Vec<_>) = operation.words().partition(is_mate);
        if let Some(mate) = mates.first() {
            self.mate = mate_distance(mate)?;
        }
        if mates.is_empty() || !others.is_empty() {
            for word in move_words("bm", others.into_iter())? {
                let as_novelty = |error| position.parse_move(word.trim_end_matches('N')).map_err(|_| error);
                let mv = position.parse_move(&word).or_else(as_novelty);
                self.best.push(mv.map_err(|error| EpdError::Move("bm", error))?);
            }
        }
        Ok(())
    }

    fn read_avoid(&mut self, position: &Position, operation: &Operation) -> Result<(), EpdError> {
        for word in move_words("am", operation.words())? {
            match position.parse_move(&word) {
                Ok(mv) => self.avoid.push(mv),
                // No guess is needed if `bm` rules out every reading anyway.
                Err(MoveError::Ambiguous(_, readings)) if self.rules_out(position, &readings) => {}
                Err(error) => return Err(EpdError::Move("am", error)),
            }
        }
        Ok(())
    }

    fn rules_out(&self, position: &Position, readings: &str) -> bool {
        let is_best = |san| position.parse_move(san).is_ok_and(|mv| self.best.contains(&mv));
        !self.best.is_empty() && !readings.split(" or ").any(is_best)
    }
}

/// A legal move after a misspelt opcode, or after none.
fn stray_move<'a>(position: &Position, operations: &[Operation<'a>]) -> Option<&'a str> {
    let unknown = operations.iter().filter(|operation| !operation.has_opcode());
    unknown.flat_map(Operation::words).find(|word| position.parse_move(bare_move(word)).is_ok())
}

/// The words that should be moves, of which there must be one.
fn move_words<'a>(
    opcode: &'static str,
    words: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, EpdError> {
    static LOOSE_JOINT: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"([1-8KQRBN]) ([-x]) ([a-h][1-8])").expect("it is valid"));
    static MATE_IN: Lazy<Regex> = Lazy::new(|| Regex::new(r"(?i)\(?mates? in \d+\)?").expect("it is valid"));
    let text = words.collect::<Vec<_>>().join(" ");
    let text = LOOSE_JOINT.replace_all(&text, "$1$2$3");
    let text = MATE_IN.replace_all(&text, "");
    let words = text.split(' ').flat_map(alternatives).map(bare_move).filter(|word| !is_decoration(word));
    let words: Vec<_> = words.map(String::from).collect();
    if words.is_empty() { Err(EpdError::NoMove(opcode)) } else { Ok(words) }
}

/// Parts `e4/d4`, but not `e8/Q` or `e4+/-`.
fn alternatives(word: &str) -> Vec<&str> {
    let parts: Vec<_> = word.split(['/', '|']).collect();
    if parts.len() > 1 && parts.iter().all(|part| spells_move(part)) { parts } else { vec![word] }
}

fn is_decoration(word: &str) -> bool {
    matches!(word, "" | "or" | "and" | "e.p" | "ep" | "(e.p" | "(ep" | "ch" | "mate" | "N")
}

/// Suites made from tablebases write 0 where there is no mate to find.
fn mate_distance(word: &str) -> Result<Option<i32>, EpdError> {
    let moves = word.trim_start_matches(['#', 'M', '+']).parse::<i16>();
    moves.map(|moves| (moves != 0).then_some(moves.into())).map_err(|_| EpdError::MateDistance(excerpt(word)))
}

/// The awards in a comment such as `f5=10, Be5+=2`. Any other comment has none.
fn points(position: &Position, comment: &Operation) -> Result<Vec<(Move, u32)>, EpdError> {
    let text = comment.words().collect::<Vec<_>>().join(" ").replace(" = ", "=");
    let mut awards = Vec::new();
    for word in text.split(' ') {
        let award = word.rsplit_once('=').and_then(|(mv, points)| Some((mv, points.parse::<u16>().ok()?)));
        match award.map(|(mv, points)| (position.parse_move(mv), points)) {
            None | Some((Err(MoveError::Malformed(_)), _)) => return Ok(Vec::new()),
            Some((mv, points)) => awards.push(mv.map(|mv| (mv, points.into()))),
        }
    }
    awards.into_iter().collect::<Result<_, _>>().map_err(|error| EpdError::Move("c0", error))
}
