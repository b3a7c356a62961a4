//! The coach's reasons as data, so that nobody has to parse English.

use serde::Serialize;

use super::line::Line;
use super::theme::{Fault, Theme};
use crate::chess::Square;

/// Some sentences, and the reasons that they give.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub text: String,
    pub reasons: Vec<Reason>,
}

/// One thing that can be seen on the board.
#[derive(Clone, Debug)]
pub struct Reason {
    pub kind: ReasonKind,
    pub role: Role,
    /// What the line does, as in `forks the king and the rook on a8`.
    pub text: String,
    /// The moves that bring it about. It has none where the thing stands already.
    pub line: Line,
    /// Where to look at the end of the line.
    pub squares: Vec<Square>,
    /// From and to: the line's last move, and then what attacks or guards what.
    pub arrows: Vec<(Square, Square)>,
}

/// What a reason has to do with the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The move lets the opponent do it. The line starts after the move.
    Allowed,
    /// The better move would have done it. The line starts in place of the move.
    Missed,
    /// It is the point of the better move, and not what made the move an error.
    Better,
    /// The move does it. The line starts with the move.
    Played,
    /// The opponent threatened it before the move. The line starts after a pass.
    Threat,
    /// It is why one side stands better.
    Standing,
}

/// What a reason is about. Later releases may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    // How a line ends.
    Mate,
    BackRankMate,
    SmotheredMate,
    PerpetualCheck,
    Stalemate,
    Draw,
    Material,
    /// What becomes of the result of an ending.
    Result,

    // Tactical motifs.
    HangingPiece,
    HangingPawn,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    DoubleCheck,
    TrappedPiece,
    RemovedDefender,
    OverloadedDefender,
    Promotion,

    // Threats, and answers to them.
    MateThreat,
    Threat,
    Defence,
    Recapture,

    // The king.
    KingAttack,
    KingCover,
    Castling,

    // The pawns.
    PassedPawn,
    IsolatedPawn,
    DoubledPawns,
    PawnBreak,
    Centre,

    // The pieces.
    Development,
    Tempo,
    Activity,
    OpenFile,
    SeventhRank,
    Outpost,
    BishopPair,
    Exchange,

    // Endings.
    PawnEnding,
    Opposition,
    ActiveKing,
}

/// A reason, before it is known what it has to do with the move.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub kind: ReasonKind,
    pub words: String,
    /// The centipawns that it can plausibly account for.
    pub weight: i32,
    pub squares: Vec<Square>,
    pub arrows: Vec<(Square, Square)>,
}

impl Fact {
    pub fn new(kind: ReasonKind, words: impl ToString) -> Self {
        Self { kind, words: words.to_string(), weight: 0, squares: Vec::new(), arrows: Vec::new() }
    }

    pub fn weighing(self, weight: i32) -> Self {
        Self { weight, ..self }
    }

    /// What comes some plies down a line is less sure, and less of a lesson.
    pub fn fading(self, plies: usize) -> Self {
        Self { weight: faded(self.weight, plies), ..self }
    }

    pub fn on(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        self.squares.extend(squares);
        self
    }

    /// Adds squares, each with an arrow to it.
    pub fn aiming(mut self, from: Square, targets: impl IntoIterator<Item = Square>) -> Self {
        for target in targets {
            self.squares.push(target);
            self.arrows.push((from, target));
        }
        self
    }

    pub fn shown_by(self, role: Role, line: Line) -> Reason {
        let Self { kind, words, squares, arrows, .. } = self;
        let last_move = line.steps().last().map(|step| (step.mv.from(), step.mv.to()));
        Reason {
            kind,
            role,
            text: words,
            line,
            squares,
            arrows: last_move.into_iter().chain(arrows).collect(),
        }
    }
}

pub(super) fn faded(weight: i32, plies: usize) -> i32 {
    weight * 8 / (8 + plies as i32)
}

impl Explanation {
    pub(super) fn say(&mut self, sentence: impl AsRef<str>) {
        if !self.text.is_empty() && !sentence.as_ref().is_empty() {
            self.text.push(' ');
        }
        self.text += sentence.as_ref();
    }

    pub(super) fn append(&mut self, other: Self) {
        self.say(other.text);
        self.reasons.extend(other.reasons);
    }
}

impl Role {
    /// None if a reason in this role does not say why the move is an error.
    pub fn fault(self) -> Option<Fault> {
        match self {
            Self::Allowed | Self::Threat => Some(Fault::Allowed),
            Self::Missed => Some(Fault::Missed),
            Self::Better | Self::Played | Self::Standing => None,
        }
    }
}

impl ReasonKind {
    /// The heading under which a report counts it.
    pub fn theme(self) -> Option<Theme> {
        Some(match self {
            Self::Mate | Self::SmotheredMate => Theme::Mate,
            Self::BackRankMate => Theme::BackRankMate,
            Self::PerpetualCheck => Theme::PerpetualCheck,
            Self::Stalemate => Theme::Stalemate,
            Self::Draw | Self::Defence => return None,
            Self::Material | Self::Threat => Theme::Combination,
            Self::HangingPiece | Self::Recapture => Theme::HangingPiece,
            Self::HangingPawn => Theme::HangingPawn,
            Self::Fork => Theme::Fork,
            Self::Pin => Theme::Pin,
            Self::Skewer => Theme::Skewer,
            Self::DiscoveredAttack => Theme::DiscoveredAttack,
            Self::DoubleCheck => Theme::DoubleCheck,
            Self::TrappedPiece => Theme::TrappedPiece,
            Self::RemovedDefender => Theme::RemovedDefender,
            Self::OverloadedDefender => Theme::OverloadedDefender,
            Self::Promotion => Theme::Promotion,
            Self::MateThreat | Self::KingAttack | Self::KingCover | Self::Castling => Theme::KingSafety,
            Self::PassedPawn | Self::IsolatedPawn | Self::DoubledPawns | Self::PawnBreak | Self::Centre => {
                Theme::PawnStructure
            }
            Self::Development
            | Self::Tempo
            | Self::Activity
            | Self::OpenFile
            | Self::SeventhRank
            | Self::Outpost
            | Self::BishopPair
            | Self::Exchange => Theme::Activity,
            Self::Result | Self::PawnEnding | Self::Opposition | Self::ActiveKing => Theme::Endgame,
        })
    }

    pub fn is_mate(self) -> bool {
        matches!(self, Self::Mate | Self::BackRankMate | Self::SmotheredMate)
    }
}
