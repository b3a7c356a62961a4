//! The one serialised form of what the coach says, which `explain --json` and `review --records` print.
//! The names of its fields are promised.

use serde::{Serialize, Serializer};

use super::{Assessment, Evaluation, Explanation, Line, Mark, Merit, Reason, ReasonKind, Role, Verdict};
use crate::chess::{Color, Move, Position, Square};
use crate::notation::CastlingStyle;

/// A [`Verdict`].
#[derive(Clone, Debug, Serialize)]
pub struct VerdictRecord {
    /// Before the move.
    pub fen: String,
    /// None for a null move.
    #[serde(rename = "move")]
    pub played: Option<MoveRecord>,
    pub mark: Option<Mark>,
    pub merit: Option<Merit>,
    /// `!`, `?!`, `?`, `??` or nothing.
    pub sign: &'static str,
    pub title: &'static str,
    /// Whether the move is a wrong answer to an exercise.
    pub is_error: bool,
    pub before: ScoreRecord,
    pub after: ScoreRecord,
    /// In points of winning chances. None for a forced move.
    pub loss: Option<f64>,
    pub best: Option<MoveRecord>,
    /// The best line in place of the move.
    pub better: Vec<MoveRecord>,
    /// The best line after the move.
    pub sequel: Vec<MoveRecord>,
    /// In place of a reviewed error, every move that would have earned no mark.
    pub good_moves: Vec<MoveRecord>,
    pub text: String,
    /// Of an error, those of the sentences that do not give the better move away.
    pub refutation: String,
    pub reasons: Vec<ReasonRecord>,
    /// On the first moves of the author's variations.
    pub variations: Vec<VerdictRecord>,
}

/// An [`Assessment`].
#[derive(Clone, Debug, Serialize)]
pub struct AssessmentRecord {
    pub fen: String,
    pub score: ScoreRecord,
    /// All that the other fields say.
    pub text: String,
    pub standing: ExplanationRecord,
    pub threat: Option<ExplanationRecord>,
    pub best: Option<VerdictRecord>,
}

/// An [`Explanation`].
#[derive(Clone, Debug, Serialize)]
pub struct ExplanationRecord {
    pub text: String,
    pub reasons: Vec<ReasonRecord>,
}

/// A [`Reason`].
#[derive(Clone, Debug, Serialize)]
pub struct ReasonRecord {
    pub kind: ReasonKind,
    pub role: Role,
    pub text: String,
    /// Where the line starts.
    pub fen: String,
    pub line: Vec<MoveRecord>,
    pub squares: Vec<String>,
    pub arrows: Vec<[String; 2]>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MoveRecord {
    pub san: String,
    pub uci: String,
}

/// For White.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ScoreRecord {
    /// Cut off at ±1000, which is also what a mate has.
    pub centipawns: i32,
    /// The moves to mate, negative if Black gives it, and 0 if it is on the board.
    pub mate: Option<i32>,
}

impl From<&Verdict> for VerdictRecord {
    fn from(verdict: &Verdict) -> Self {
        let choice = |&mv: &Move| MoveRecord::new(&verdict.position, mv);
        Self {
            fen: verdict.position.fen(CastlingStyle::Standard),
            played: verdict.played.as_ref().map(choice),
            mark: verdict.mark(),
            merit: verdict.merit,
            sign: verdict.sign(),
            title: verdict.title(),
            is_error: verdict.is_error(),
            before: verdict.before.into(),
            after: verdict.after.into(),
            loss: verdict.loss.map(|loss| (loss.chances * 10.0).floor() / 10.0),
            best: verdict.best.as_ref().map(choice),
            better: verdict.better.iter().flat_map(moves).collect(),
            sequel: verdict.sequel.iter().flat_map(moves).collect(),
            good_moves: verdict.good_moves.iter().map(choice).collect(),
            text: verdict.text.clone(),
            refutation: verdict.refutation.clone(),
            reasons: verdict.reasons.iter().map(Into::into).collect(),
            variations: verdict.variations.iter().map(Into::into).collect(),
        }
    }
}

impl From<&Assessment> for AssessmentRecord {
    fn from(assessment: &Assessment) -> Self {
        Self {
            fen: assessment.position.fen(CastlingStyle::Standard),
            score: assessment.evaluation.into(),
            text: assessment.to_string(),
            standing: (&assessment.standing).into(),
            threat: assessment.threat.as_ref().map(Into::into),
            best: assessment.best.as_ref().map(Into::into),
        }
    }
}

impl From<&Explanation> for ExplanationRecord {
    fn from(Explanation { text, reasons }: &Explanation) -> Self {
        Self { text: text.clone(), reasons: reasons.iter().map(Into::into).collect() }
    }
}

impl From<&Reason> for ReasonRecord {
    fn from(Reason { kind, role, text, line, squares, arrows }: &Reason) -> Self {
        Self {
            kind: *kind,
            role: *role,
            text: text.clone(),
            fen: line.start().fen(CastlingStyle::Standard),
            line: moves(line),
            squares: squares.iter().map(Square::to_string).collect(),
            arrows: arrows.iter().map(|(from, to)| [from, to].map(Square::to_string)).collect(),
        }
    }
}

impl From<Evaluation> for ScoreRecord {
    fn from(evaluation: Evaluation) -> Self {
        Self { centipawns: evaluation.centipawns(Color::White), mate: evaluation.mate_for_white() }
    }
}

impl MoveRecord {
    fn new(position: &Position, mv: Move) -> Self {
        Self { san: position.san(mv), uci: mv.uci(CastlingStyle::Standard) }
    }
}

fn moves(line: &Line) -> Vec<MoveRecord> {
    line.steps().iter().map(|step| MoveRecord::new(&step.before, step.mv)).collect()
}

macro_rules! serialize_as {
    ($($value:ty => $record:ty,)*) => {$(
        impl Serialize for $value {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$record>::from(self).serialize(serializer)
            }
        }
    )*};
}

serialize_as! {
    Verdict => VerdictRecord,
    Assessment => AssessmentRecord,
    Explanation => ExplanationRecord,
    Reason => ReasonRecord,
}
