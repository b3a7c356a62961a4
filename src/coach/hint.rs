//! Why a move is good.

use std::fmt;

use super::board::{self, PAWN, Placed};
use super::evidence::{Branch, Merit};
use super::idea::Idea;
use super::line::{Line, Step};
use super::opening::Phase;
use super::wording::Voice;
use crate::chess::PieceKind::{Bishop, King, Knight};
use crate::chess::{Move, Square};

/// The best move, and its point.
#[derive(Clone, Debug)]
pub struct Hint {
    pub mv: Move,
    /// The best line, from that move on.
    pub line: Line,
    point: Option<Point>,
}

#[derive(Clone, Debug)]
enum Point {
    Idea(Box<Idea>),
    StopsMate(Square),
    Saves(Placed),
    Castles,
    Develops,
}

impl Hint {
    /// None if the line has no move.
    pub fn new(best: &Branch) -> Option<Self> {
        let (line, start) = (&best.line, best.line.start());
        let step = *line.steps().first()?;
        let idea = |idea: Option<Idea>| idea.map(|idea| Point::Idea(idea.into()));
        let point = idea(Idea::mate(best).or_else(|| Idea::draw(best)))
            .or_else(|| idea(Idea::material(None, line, PAWN)))
            .or_else(|| defence(&step))
            .or_else(|| idea(Idea::feature(start, line, start, 0)))
            .or_else(|| development(&step));
        Some(Self { mv: step.mv, line: line.clone(), point })
    }
}

/// The threat that a move parries.
fn defence(step: &Step) -> Option<Point> {
    let Step { before, after, .. } = step;
    if let Some(square) = board::mate_threat(before) {
        let is_parried =
            !step.is_check() && after.legal_moves().iter().all(|&mv| !after.after(mv).is_checkmate());
        return is_parried.then_some(Point::StopsMate(square));
    }
    let is_saved = |piece: &Placed| {
        let square = if piece.square == step.mv.from() { step.to() } else { piece.square };
        board::threat_on(before, piece.square) >= PAWN && board::winnings_on(after, square) == 0
    };
    // A check puts every threat off, and parries none.
    let pieces = if step.is_check() { step.mv.from().into() } else { before.by_color(step.side()) };
    let pieces = pieces & !before.by_kind(King);
    Placed::all(before, pieces).filter(is_saved).max_by_key(|piece| piece.value()).map(Point::Saves)
}

fn development(step: &Step) -> Option<Point> {
    let leaves_home =
        step.mv.from().relative_to(step.side()).rank() == 0 && matches!(step.piece(), Knight | Bishop);
    let develops = leaves_home && step.is_quiet() && Phase::of(&step.before) == Phase::Opening;
    step.mv.is_castling().then_some(Point::Castles).or(develops.then_some(Point::Develops))
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mv = self.line.part(..1);
        match &self.point {
            Some(Point::Idea(idea)) => f.write_str(&idea.tell(Voice::Plays)),
            Some(Point::StopsMate(square)) => write!(f, "{mv} stops the threat of mate on {square}."),
            Some(Point::Saves(piece)) => write!(f, "{mv} meets the threat to {piece}."),
            Some(Point::Castles) => {
                write!(f, "{mv} takes the king out of the centre and brings a rook into play.")
            }
            Some(Point::Develops) => {
                write!(f, "{mv} develops the {}.", self.line.start().mover(self.mv).kind())
            }
            None => write!(f, "The best line is {}.", self.line.gist()),
        }
    }
}

/// What is said of a move that earns a `!`.
#[derive(Clone, Debug)]
pub struct Praise {
    pub merit: Merit,
    pub hint: Hint,
}

impl fmt::Display for Praise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { merit, hint } = self;
        match merit {
            Merit::OnlyMove => write!(f, "The only good move. {hint}"),
            Merit::Sacrifice => {
                write!(f, "A sound sacrifice of the {}. {hint}", hint.line.start().mover(hint.mv).kind())
            }
        }
    }
}
