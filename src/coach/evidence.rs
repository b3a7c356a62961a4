//! What the search finds about a move. All that the coach says follows from this, with no more searching.

use serde::{Deserialize, Serialize};

use super::chances::Evaluation;
use super::line::Line;
use super::turn::Turn;
use crate::chess::{Game, Move, Position};
use crate::notation::CastlingStyle;
use crate::search::Score;

/// The scores and lines that a [`Verdict`](super::Verdict) is made from, in the form in which they are stored.
// Scores are for the side to move, and moves are in UCI notation with spaces between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    before: i16,
    after: i16,
    /// The best move, and its follow-up.
    best: String,
    #[serde(flatten)]
    lines: Lines<StoredBranch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    merit: Option<Merit>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    good: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    solution: String,
    /// On the first moves of the author's variations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    variations: Vec<(String, Evidence)>,
}

/// The same, with its moves checked and set in their positions.
#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub before: Evaluation,
    pub after: Evaluation,
    pub best: Option<Move>,
    /// A few moves after the best one, for a verdict that needs no lines.
    pub follow_up: Vec<Move>,
    pub lines: Lines<Branch>,
    pub merit: Option<Merit>,
    /// In place of an error: every move that would have earned no mark, the best first.
    pub good: Vec<Move>,
    /// In place of an error: the best line, for as long as each of the mover's moves is clearly the best.
    pub solution: Vec<Move>,
    pub variations: Vec<(Move, Findings)>,
}

/// The best lines around a move. Most moves of a game need none. A threat is the best line after a pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lines<T> {
    /// From the position before the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better: Option<T>,
    /// After the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequel: Option<T>,
    /// The opponent's threat before the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threat: Option<T>,
    /// The threat of the best move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better_threat: Option<T>,
    /// The threat of the move, if that is neither the best nor an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played_threat: Option<T>,
    /// The threat of the opponent's reply to an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_threat: Option<T>,
}

/// An evaluation, with the line that bears it out.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub evaluation: Evaluation,
    pub line: Line,
    pub is_tablebase_draw: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredBranch {
    score: i16,
    moves: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    tablebase_draw: bool,
}

/// What earns a move its `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Merit {
    /// Every other move is a mistake.
    OnlyMove,
    /// It gives up material, and is the best move.
    Sacrifice,
}

impl<T> Default for Lines<T> {
    fn default() -> Self {
        let (better, sequel, threat) = (None, None, None);
        Self { better, sequel, threat, better_threat: None, played_threat: None, reply_threat: None }
    }
}

impl Findings {
    pub fn new(before: Evaluation, after: Evaluation, best: Option<Move>) -> Self {
        let (follow_up, lines, good, solution, variations) = Default::default();
        Self { before, after, best, follow_up, lines, merit: None, good, solution, variations }
    }

    /// Whether the scores show the move to be an error.
    pub fn is_error(&self, turn: &Turn) -> bool {
        turn.choice().is_some_and(|mv| self.best != Some(mv)) && self.before.is_spoilt_by(self.after)
    }

    /// The best line that starts with the move.
    pub fn own_line(&self, turn: &Turn) -> Option<Branch> {
        if self.best == turn.played {
            return self.lines.better.clone();
        }
        let sequel = self.lines.sequel.as_ref()?;
        let line = Line::new(&turn.game, &[&[turn.played?], sequel.line.moves()].concat());
        Some(Branch { evaluation: sequel.evaluation.moved_by(1), line, ..*sequel })
    }
}

impl Evidence {
    /// Of its serialised form. It grows when older programs could no longer read all of it.
    pub const VERSION: u32 = 2;

    pub(super) fn new(findings: &Findings) -> Self {
        let Findings { before, after, best, follow_up, lines, merit, good, solution, variations } = findings;
        let store = |branch: &Option<Branch>| branch.as_ref().map(StoredBranch::new);
        Self {
            before: raw(*before),
            after: raw(*after),
            best: in_uci(&[best.as_slice(), follow_up].concat()),
            lines: Lines {
                better: store(&lines.better),
                sequel: store(&lines.sequel),
                threat: store(&lines.threat),
                better_threat: store(&lines.better_threat),
                played_threat: store(&lines.played_threat),
                reply_threat: store(&lines.reply_threat),
            },
            merit: *merit,
            good: in_uci(good),
            solution: in_uci(solution),
            variations: variations.iter().map(|(mv, it)| (in_uci(&[*mv]), Self::new(it))).collect(),
        }
    }

    /// None if it does not fit the turn.
    pub(super) fn findings(&self, turn: &Turn) -> Option<Findings> {
        let (position, after) = (turn.position(), turn.game_after());
        let variation = |(mv, evidence): &(String, Self)| {
            let mv = position.parse_uci_move(mv).ok()?;
            Some((mv, evidence.findings(&Turn::new(&turn.game, mv))?))
        };
        let mut best = line(position, &self.best)?.into_iter();
        Some(Findings {
            before: evaluation(self.before, position),
            after: evaluation(self.after, after.position()),
            best: best.next(),
            follow_up: best.collect(),
            lines: self.lines.restore(&turn.game, &after)?,
            merit: self.merit,
            good: choices(position, &self.good)?,
            solution: line(position, &self.solution)?,
            variations: self.variations.iter().map(variation).collect::<Option<_>>()?,
        })
    }
}

impl Lines<StoredBranch> {
    fn restore(&self, before: &Game, after: &Game) -> Option<Lines<Branch>> {
        let from = |stored: &Option<StoredBranch>, game: &Game| match stored {
            Some(stored) => stored.restore(game).map(Some),
            None => Some(None),
        };
        let threat_in = |stored: &Option<StoredBranch>, position: Option<Position>| match stored {
            Some(_) => from(stored, &passed(&position?)?),
            None => Some(None),
        };
        let (better, sequel) = (from(&self.better, before)?, from(&self.sequel, after)?);
        Some(Lines {
            threat: threat_in(&self.threat, Some(*before.position()))?,
            better_threat: threat_in(&self.better_threat, better.as_ref().map(Branch::after_first))?,
            played_threat: threat_in(&self.played_threat, Some(*after.position()))?,
            reply_threat: threat_in(&self.reply_threat, sequel.as_ref().map(Branch::after_first))?,
            better,
            sequel,
        })
    }
}

impl Branch {
    pub fn after_first(&self) -> Position {
        self.line.part(..1).end()
    }
}

impl StoredBranch {
    fn new(Branch { evaluation, line, is_tablebase_draw }: &Branch) -> Self {
        Self { score: raw(*evaluation), moves: in_uci(line.moves()), tablebase_draw: *is_tablebase_draw }
    }

    fn restore(&self, game: &Game) -> Option<Branch> {
        Some(Branch {
            evaluation: evaluation(self.score, game.position()),
            line: Line::new(game, &line(game.position(), &self.moves)?),
            is_tablebase_draw: self.tablebase_draw,
        })
    }
}

/// The game that starts if the side to move passes, which it cannot in check.
pub(super) fn passed(position: &Position) -> Option<Game> {
    (!position.in_check()).then(|| Game::new(position.after_null_move()))
}

fn raw(evaluation: Evaluation) -> i16 {
    evaluation.score.centipawns() as i16
}

fn evaluation(raw: i16, position: &Position) -> Evaluation {
    Evaluation { score: Score::from_raw(raw.into()), turn: position.side_to_move() }
}

fn in_uci(moves: &[Move]) -> String {
    moves.iter().map(|mv| mv.uci(CastlingStyle::Chess960)).collect::<Vec<_>>().join(" ")
}

/// Moves of one position.
fn choices(position: &Position, text: &str) -> Option<Vec<Move>> {
    text.split_whitespace().map(|word| position.parse_uci_move(word).ok()).collect()
}

/// Moves that follow each other.
fn line(start: &Position, text: &str) -> Option<Vec<Move>> {
    let mut position = *start;
    text.split_whitespace()
        .map(|word| position.parse_uci_move(word).ok().inspect(|&mv| position.play(mv)))
        .collect()
}
