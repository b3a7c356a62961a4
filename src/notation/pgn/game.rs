//! A recorded game: tags, and a tree of moves with their annotations.

use std::fmt;

use super::Tags;
use crate::chess::{Color, Game, Move, Outcome, Position};
use crate::notation::pasted::is_dash;

/// A game as PGN records it. Every move must be legal where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PgnGame {
    /// `Result`, `FEN`, `SetUp` and `Variant` need not be set: the writer takes them from the fields.
    pub tags: Tags,
    /// The position before the first move.
    pub start: Position,
    pub main_line: Variation,
    pub result: GameResult,
}

/// A sequence of moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// The comments before the first move.
    pub comments: Vec<String>,
    pub plies: Vec<Ply>,
}

/// A move and what is said about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ply {
    /// `None` is the null move.
    pub mv: Option<Move>,
    pub nags: Vec<Nag>,
    pub comments: Vec<String>,
    /// The alternatives to this move, which start from the position before it.
    pub variations: Vec<Variation>,
}

/// A numeric annotation glyph, such as `$2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nag(pub u8);

impl Nag {
    pub const GOOD: Self = Self(1);
    pub const MISTAKE: Self = Self(2);
    pub const BRILLIANT: Self = Self(3);
    pub const BLUNDER: Self = Self(4);
    pub const INTERESTING: Self = Self(5);
    pub const DUBIOUS: Self = Self(6);
}

/// How a game has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameResult {
    Win(Color),
    Draw,
    /// Unfinished, broken off or not recorded.
    #[default]
    Unknown,
}

impl PgnGame {
    /// A game without moves, with the seven tags that PGN demands still unknown.
    pub fn new(start: Position) -> Self {
        Self { tags: Tags::roster(), start, main_line: Variation::default(), result: GameResult::Unknown }
    }

    /// The main line as a game for the [`Engine`](crate::Engine), up to its first null move.
    pub fn to_game(&self) -> Game {
        let mut game = Game::new(self.start);
        self.main_line.plies.iter().map_while(|ply| ply.mv).for_each(|mv| game.play(mv));
        game
    }

    /// Each ply of the main line, with the position before it.
    pub fn walk(&self) -> impl Iterator<Item = (Position, &Ply)> {
        self.main_line.walk(self.start)
    }
}

impl From<&Game> for PgnGame {
    /// The game's moves, and its result if the rules have ended it.
    fn from(game: &Game) -> Self {
        let result = game.outcome().map_or(GameResult::Unknown, GameResult::from);
        Self { main_line: game.moves().iter().copied().collect(), result, ..Self::new(*game.start()) }
    }
}

impl Variation {
    /// Each ply, with the position before it.
    pub fn walk(&self, start: Position) -> impl Iterator<Item = (Position, &Ply)> {
        self.plies.iter().scan(start, |position, ply| {
            let after = ply.played_in(position);
            Some((std::mem::replace(position, after), ply))
        })
    }
}

impl FromIterator<Move> for Variation {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self { comments: Vec::new(), plies: moves.into_iter().map(Ply::from).collect() }
    }
}

impl Ply {
    /// The position that this ply leads to.
    pub fn played_in(&self, position: &Position) -> Position {
        self.mv.map_or_else(|| position.after_null_move(), |mv| position.after(mv))
    }
}

impl From<Move> for Ply {
    fn from(mv: Move) -> Self {
        Self { mv: Some(mv), ..Self::default() }
    }
}

impl GameResult {
    /// Reads `1-0`, `0-1`, `1/2-1/2` and `*`, also as they are spelled in print.
    pub fn from_text(text: &str) -> Option<Self> {
        match points(text) {
            Some(("1", "0")) => Some(Self::Win(Color::White)),
            Some(("0", "1")) => Some(Self::Win(Color::Black)),
            Some(("1/2", "1/2") | ("½", "½") | ("0.5", "0.5")) => Some(Self::Draw),
            None if matches!(text, "1/2" | "½") => Some(Self::Draw),
            None if text == "*" => Some(Self::Unknown),
            _ => None,
        }
    }
}

/// What stands on either side of a result's dash or colon.
pub(super) fn points(result: &str) -> Option<(&str, &str)> {
    result.split_once(|c| is_dash(c) || c == ':').map(|(white, black)| (white.trim(), black.trim()))
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        outcome.winner().map_or(Self::Draw, Self::Win)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        })
    }
}
