//! Which men are on the board: the key of an endgame table.

use std::fmt;

use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Color, Piece, Position};

/// The order in which table names list the men after the king.
const STRONGEST_FIRST: [PieceKind; 5] = [Queen, Rook, Bishop, Knight, Pawn];

/// The men of one side other than the king. Of two sides, the greater is named first in a file name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SideMaterial(u32);

impl SideMaterial {
    /// Four bits count each kind, and the top four count all men. So more men compare as greater, and
    /// then stronger ones.
    const TOTAL_SHIFT: u32 = 28;

    #[inline]
    fn with(self, kind: PieceKind) -> Self {
        Self(self.0 + (1 << Self::TOTAL_SHIFT) + (1 << (4 * kind as u32)))
    }

    fn count(self, kind: PieceKind) -> usize {
        (self.0 >> (4 * kind as u32)) as usize % 16
    }

    fn len(self) -> usize {
        (self.0 >> Self::TOTAL_SHIFT) as usize
    }
}

/// The men of both sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material([SideMaterial; 2]);

impl Material {
    #[inline]
    pub fn of(position: &Position) -> Self {
        let men = position.occupied() ^ position.by_kind(King);
        men.into_iter().filter_map(|square| position.piece_on(square)).collect()
    }

    /// Reads a file's name without its extension, in the spelling of either format: `KRvKP` or `krkp`.
    pub fn from_name(name: &str, max_men: usize) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        let (white, black) = name.strip_prefix('K')?.split_once('K')?;
        let sides = [white.strip_suffix('V').unwrap_or(white), black];
        if !(3..=max_men).contains(&(2 + sides[0].len() + sides[1].len())) {
            return None;
        }
        let pieces = Color::ALL.into_iter().flat_map(|color| {
            let kinds = sides[color].chars().map(PieceKind::from_letter);
            kinds.map(move |kind| Some(Piece::new(color, kind.filter(|&kind| kind != King)?)))
        });
        pieces.collect::<Option<Self>>().filter(|&material| material == material.normalized())
    }

    /// Every ending of so many men, kings included, normalized.
    pub fn all(men: usize) -> Vec<Self> {
        let mut endings = vec![Self::default()];
        for _ in 2..men {
            let additions = || Piece::ALL.into_iter().filter(|piece| piece.kind() != King);
            let grown = endings.iter().flat_map(|ending| additions().map(|piece| ending.with(piece)));
            endings = grown.map(Self::normalized).collect();
            endings.sort_unstable_by(|a, b| b.cmp(a));
            endings.dedup();
        }
        endings
    }

    #[inline]
    fn with(mut self, piece: Piece) -> Self {
        self.0[piece.color()] = self.0[piece.color()].with(piece.kind());
        self
    }

    /// The same ending with the stronger side as White.
    #[inline]
    pub fn normalized(self) -> Self {
        let [white, black] = self.0;
        Self([white.max(black), white.min(black)])
    }

    /// Whether both sides have the same men.
    pub fn is_symmetric(self) -> bool {
        self.0[0] == self.0[1]
    }

    /// How many men of a kind other than the king a side has.
    pub fn count(self, color: Color, kind: PieceKind) -> usize {
        self.0[color].count(kind)
    }

    /// All men, kings included.
    pub fn men(self) -> usize {
        2 + self.0[0].len() + self.0[1].len()
    }

    /// Every man, White's first and from the king down.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        Color::ALL.into_iter().flat_map(move |color| {
            let repeated = move |kind| std::iter::repeat_n(kind, self.count(color, kind));
            let kinds = [King].into_iter().chain(STRONGEST_FIRST.into_iter().flat_map(repeated));
            kinds.map(move |kind| Piece::new(color, kind))
        })
    }
}

impl FromIterator<Piece> for Material {
    /// Kings are passed over.
    #[inline]
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        pieces.into_iter().filter(|piece| piece.kind() != King).fold(Self::default(), Self::with)
    }
}

impl fmt::Display for Material {
    /// The Syzygy spelling, such as `KRvKP`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|piece| match piece {
            Piece::BlackKing => f.write_str("vK"),
            _ => write!(f, "{}", piece.kind().letter()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_as_many_endings_as_published_tables() {
        assert_eq!([3, 4, 5, 6, 7].map(|men| Material::all(men).len()), [5, 30, 110, 365, 1001]);
    }

    #[test]
    fn names_are_read_in_both_spellings_and_only_as_filed() {
        for (name, spelled) in [("KRPvKQ", "KRPvKQ"), ("kqkr", "KQvKR"), ("KPVK", "KPvK")] {
            assert_eq!(Material::from_name(name, 5).unwrap().to_string(), spelled);
        }
        for name in ["", "KvK", "KvKQ", "KRvKQ", "KQvKK", "KQvK (1)", "KQRBvKN", "KÖvK"] {
            assert_eq!(Material::from_name(name, 5), None, "{name}");
        }
    }
}
