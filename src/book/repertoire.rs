//! Opening moves by position, whether they come from a Polyglot book or from a PGN with variations.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::io;

use rustc_hash::{FxHashMap, FxHasher};

use super::{Book, BookMove, Choice, key};
use crate::chess::{Move, Position};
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
    /// Each game is a chapter. Their order makes no difference.
    pub fn from_games(games: Vec<PgnGame>) -> Self {
        let mut moves = FxHashMap::<_, Vec<BookMove>>::default();
        for chapter in largest_first(&games) {
            for_each_move(&chapter.main_line, chapter.start, &mut |position, mv, ply| {
                let (known, weight) =
                    (moves.entry(key(position)).or_default(), u32::from(!is_condemned(ply)));
                match known.iter_mut().find(|known| known.mv == mv) {
                    Some(known) => known.weight = known.weight.max(weight),
                    None => known.push(BookMove { mv, weight }),
                }
            });
        }
        Self::Games { games, moves }
    }

    /// A book has none.
    pub fn games(&self) -> &[PgnGame] {
        if let Self::Games { games, .. } = self { games } else { &[] }
    }

    pub fn into_games(self) -> Vec<PgnGame> {
        if let Self::Games { games, .. } = self { games } else { Vec::new() }
    }

    /// The initial position, and then the others that its lines start from, by their move numbers.
    pub fn starts(&self) -> Vec<Position> {
        let initial = Position::default();
        let mut starts: Vec<_> =
            self.games().iter().map(|game| game.start).filter(|it| *it != initial).collect();
        starts.sort_by_cached_key(|start| (start.fullmove_number(), key(start), start.halfmove_clock()));
        starts.insert(0, initial);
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

/// The chapters in an order that depends only on their moves.
fn largest_first(games: &[PgnGame]) -> Vec<&PgnGame> {
    let mut chapters = Vec::from_iter(games);
    chapters.sort_by_cached_key(|chapter| {
        let (mut plies, mut hasher) = (0_usize, FxHasher::default());
        for_each_move(&chapter.main_line, chapter.start, &mut |position, mv, _| {
            plies += 1;
            (position.key(), mv).hash(&mut hasher);
        });
        (Reverse(plies), hasher.finish())
    });
    chapters
}

/// Visits the moves of all variations, each with the position before it. A null move ends its line.
pub fn for_each_move(variation: &Variation, start: Position, visit: &mut impl FnMut(&Position, Move, &Ply)) {
    for (position, ply) in variation.walk(start) {
        ply.mv.inspect(|&mv| visit(&position, mv, ply));
        ply.variations.iter().for_each(|alternative| for_each_move(alternative, position, visit));
        if ply.mv.is_none() {
            break;
        }
    }
}
