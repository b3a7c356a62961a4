//! A position with the moves that led to it, which the draw rules need.

use std::fmt;

use super::{Color, Move, Position};

/// A starting position and the legal moves played from it.
///
/// ```
/// let mut game = bratec::Game::default();
/// for text in ["f3", "e5", "g4", "Qh4#"] {
///     game.play(game.position().parse_move(text)?);
/// }
/// assert_eq!(game.outcome().and_then(bratec::Outcome::winner), Some(bratec::Color::Black));
/// # Ok::<(), bratec::MoveError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// The key of the position before each move.
    keys: Vec<u64>,
}

/// How the rules end a game, counting the draws that a player would have to claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This side has given mate.
    Checkmate(Color),
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side has the material to mate.
    InsufficientMaterial,
    /// Fifty moves have passed without a capture or pawn move.
    FiftyMoves,
    /// The position stands for the third time.
    Repetition,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate(winner) => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkmate(winner) => write!(f, "{winner} mates"),
            Self::Stalemate => f.write_str("Draw by stalemate"),
            Self::InsufficientMaterial => f.write_str("Draw by insufficient material"),
            Self::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Self::Repetition => f.write_str("Draw by repetition"),
        }
    }
}

impl Game {
    /// A game that starts from `start`.
    pub fn new(start: Position) -> Self {
        Self { start, position: start, moves: Vec::new(), keys: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move.
    ///
    /// # Panics
    /// If the move is not legal.
    pub fn play(&mut self, mv: Move) {
        assert!(self.position.is_legal(mv), "{mv:?} is illegal in {:?}", self.position);
        self.keys.push(self.position.key());
        self.moves.push(mv);
        self.position.play(mv);
    }

    /// Takes the last move back and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.keys.pop();
        self.position = self.moves.iter().fold(self.start, |position, &mv| position.after(mv));
        Some(undone)
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        if position.is_checkmate() {
            Some(Outcome::Checkmate(!position.side_to_move()))
        } else if position.count_legal_moves() == 0 {
            Some(Outcome::Stalemate)
        } else if position.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.is_fifty_move_draw() {
            Some(Outcome::FiftyMoves)
        } else if self.earlier_occurrences() >= 2 {
            Some(Outcome::Repetition)
        } else {
            None
        }
    }

    /// The keys of the earlier positions that could still come again, oldest first.
    #[doc(hidden)]
    pub fn repeatable_keys(&self) -> &[u64] {
        &self.keys[self.keys.len().saturating_sub(self.position.halfmove_clock().into())..]
    }

    /// The keys of the positions that have stood twice, and would draw the game by coming again.
    pub(crate) fn repeated_keys(&self) -> Vec<u64> {
        let mut keys = [self.repeatable_keys(), &[self.position.key()]].concat();
        keys.sort_unstable();
        keys.chunk_by(u64::eq).filter(|same| same.len() > 1).map(|same| same[0]).collect()
    }

    /// How often the present position has stood before.
    #[doc(hidden)]
    pub fn earlier_occurrences(&self) -> usize {
        self.repeatable_keys().iter().filter(|&&key| key == self.position.key()).count()
    }
}
