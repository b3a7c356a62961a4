//! One game in the journal. It holds what the search found and none of the coach's words, so a later
//! release can explain an old journal better.

use serde::{Deserialize, Serialize};

use super::input;
use crate::chess::{Game, Move, Position};
use crate::coach::{Alternatives, Branch, Evaluation, Evidence, Finding, Line, Merit, Review, Turn};
use crate::notation::CastlingStyle;
use crate::search::Score;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// From 1.
    pub number: usize,
    pub pgn: String,
    plies: Vec<StoredPly>,
}

/// Scores are for the side to move, and moves are in UCI notation with spaces between them.
#[derive(Serialize, Deserialize)]
struct StoredPly {
    before: i16,
    after: i16,
    best: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    finding: Option<StoredFinding>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredFinding {
    Error { better: StoredBranch, sequel: StoredBranch, good: String, solution: String },
    Merit(Merit, StoredBranch),
    Mate(StoredBranch),
}

#[derive(Serialize, Deserialize)]
struct StoredBranch {
    score: i16,
    moves: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    tablebase_draw: bool,
}

impl Entry {
    pub fn new(number: usize, pgn: String, evidence: &[Evidence]) -> Self {
        Self { number, pgn, plies: evidence.iter().map(StoredPly::new).collect() }
    }

    /// None if the entry is damaged.
    pub fn review(&self) -> Option<Review> {
        let game = input::parse(&self.pgn).filter(|game| game.main_line.plies.len() == self.plies.len())?;
        let evidence = Turn::all(&game).zip(&self.plies).map(|(turn, ply)| ply.evidence(&turn));
        let evidence: Vec<_> = evidence.collect::<Option<_>>()?;
        Some(Review::new(game, evidence))
    }
}

impl StoredPly {
    fn new(Evidence { before, after, best, finding }: &Evidence) -> Self {
        let finding = finding.as_ref().map(|finding| match finding {
            Finding::Error { better, sequel, alternatives } => StoredFinding::Error {
                better: StoredBranch::new(better),
                sequel: StoredBranch::new(sequel),
                good: in_uci(&alternatives.good),
                solution: in_uci(&alternatives.solution),
            },
            Finding::Mate(sequel) => StoredFinding::Mate(StoredBranch::new(sequel)),
            Finding::Merit(merit, best) => StoredFinding::Merit(*merit, StoredBranch::new(best)),
        });
        Self { before: raw(*before), after: raw(*after), best: in_uci(best.as_slice()), finding }
    }

    fn evidence(&self, turn: &Turn) -> Option<Evidence> {
        let (position, after) = (turn.position(), turn.game_after());
        let finding = match &self.finding {
            Some(StoredFinding::Error { better, sequel, good, solution }) => Some(Finding::Error {
                better: better.branch(&turn.game)?.into(),
                sequel: sequel.branch(&after)?.into(),
                alternatives: Alternatives {
                    good: choices(position, good)?,
                    solution: line(position, solution)?,
                },
            }),
            Some(StoredFinding::Merit(merit, best)) => {
                Some(Finding::Merit(*merit, best.branch(&turn.game)?.into()))
            }
            Some(StoredFinding::Mate(sequel)) => Some(Finding::Mate(sequel.branch(&after)?.into())),
            None => None,
        };
        Some(Evidence {
            before: evaluation(self.before, position),
            after: evaluation(self.after, after.position()),
            best: choices(position, &self.best)?.pop(),
            finding,
        })
    }
}

impl StoredBranch {
    fn new(Branch { evaluation, line, is_tablebase_draw }: &Branch) -> Self {
        Self { score: raw(*evaluation), moves: in_uci(line.moves()), tablebase_draw: *is_tablebase_draw }
    }

    fn branch(&self, game: &Game) -> Option<Branch> {
        Some(Branch {
            evaluation: evaluation(self.score, game.position()),
            line: Line::new(game, &line(game.position(), &self.moves)?),
            is_tablebase_draw: self.tablebase_draw,
        })
    }
}

fn raw(evaluation: Evaluation) -> i16 {
    evaluation.score.centipawns() as i16
}

fn evaluation(raw: i16, position: &Position) -> Evaluation {
    Evaluation { score: Score::from_raw(raw.into()), turn: position.side_to_move() }
}

pub fn in_uci(moves: &[Move]) -> String {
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
