//! Opening moves by position, whether they come from a Polyglot book or from a PGN with variations.

use std::io;

use rustc_hash::FxHashMap;

use super::{Book, BookMove, Choice, key};
use crate::chess::{Game, Move, Position};
use crate::notation::pgn::{Nag, PgnGame, Ply, Variation};

pub enum Repertoire {
    Book(Book),
    /// A move has weight 1, or 0 if it is marked as bad.
    Games {
        games: Vec<PgnGame>,
        moves: FxHashMap<u64, Vec<BookMove>>,
    },
}

impl Repertoire {
    pub fn from_games(games: Vec<PgnGame>) -> Self {
        let mut moves = FxHashMap::<_, Vec<BookMove>>::default();
        for_each_move(&games, |game, mv, ply| {
            let (known, weight) =
                (moves.entry(key(game.position())).or_default(), u32::from(!is_condemned(ply)));
            match known.iter_mut().find(|known| known.mv == mv) {
                Some(known) => known.weight = known.weight.max(weight),
                None => known.push(BookMove { mv, weight }),
            }
        });
        Self::Games { games, moves }
    }

    /// A book has none.
    pub fn games(&self) -> &[PgnGame] {
        if let Self::Games { games, .. } = self { games } else { &[] }
    }

    /// The positions that its lines start from, those with the lowest move number first.
    pub fn starts(&self) -> Vec<Position> {
        let Self::Games { games, .. } = self else { return vec![Position::default()] };
        let mut starts: Vec<_> = games.iter().map(|game| game.start).collect();
        starts.sort_by_key(Position::fullmove_number);
        starts
    }

    pub fn moves(&self, position: &Position) -> io::Result<Vec<BookMove>> {
        match self {
            Self::Book(book) => book.moves(position),
            Self::Games { moves, .. } => Ok(moves.get(&key(position)).cloned().unwrap_or_default()),
        }
    }

    /// The legal moves that it has an answer to. A book for one side lists none of the other's moves.
    pub fn answered_moves(&self, position: &Position) -> io::Result<Vec<Move>> {
        let mut answered = Vec::new();
        for mv in position.legal_moves() {
            answered.extend(self.moves(&position.after(mv))?.first().map(|_| mv));
        }
        Ok(answered)
    }

    /// A move for a sparring partner, who also tries the bad moves that a PGN prepares for.
    pub fn pick(&self, position: &Position, rng: &mut fastrand::Rng) -> io::Result<Option<Move>> {
        let moves = self.moves(position)?;
        Ok(match self {
            Self::Games { .. } => rng.choice(moves).map(|known| known.mv),
            Self::Book(_) if moves.is_empty() => rng.choice(self.answered_moves(position)?),
            Self::Book(_) => Choice::Weighted.pick(&moves, rng),
        })
    }
}

/// Whether the move is marked `?` or `??`.
pub fn is_condemned(ply: &Ply) -> bool {
    ply.nags.iter().any(|nag| [Nag::MISTAKE, Nag::BLUNDER].contains(nag))
}

/// Visits the moves of all variations, each with the game before it. A null move ends its line.
pub fn for_each_move(games: &[PgnGame], mut visit: impl FnMut(&Game, Move, &Ply)) {
    fn walk(variation: &Variation, mut game: Game, visit: &mut impl FnMut(&Game, Move, &Ply)) {
        for ply in &variation.plies {
            ply.mv.inspect(|&mv| visit(&game, mv, ply));
            ply.variations.iter().for_each(|alternative| walk(alternative, game.clone(), visit));
            let Some(mv) = ply.mv else { break };
            game.play(mv);
        }
    }
    games.iter().for_each(|game| walk(&game.main_line, Game::new(game.start), &mut visit));
}
