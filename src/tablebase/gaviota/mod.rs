//! Gaviota tables: the distance to mate (DTM), without regard to the fifty-move rule.

mod cache;
mod index;
mod table;

use std::sync::Arc;

pub use cache::BlockCache;
pub use index::Indexer;
pub use table::{GaviotaTable, decode};

use super::folders::TableFile;
use super::registry::{EndgameTable, Registry};
use super::{Material, must_capture_en_passant};
use crate::chess::Position;

pub const MAX_MEN: usize = 5;

/// The end of best play for the side to move, in plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dtm {
    MateIn(u16),
    Draw,
    MatedIn(u16),
}

impl Dtm {
    /// The same line as the opponent saw it one ply earlier.
    #[doc(hidden)]
    pub fn before_move(self) -> Self {
        match self {
            Self::MateIn(plies) => Self::MatedIn(plies + 1),
            Self::Draw => Self::Draw,
            Self::MatedIn(plies) => Self::MateIn(plies + 1),
        }
    }

    pub fn plies(self) -> Option<u16> {
        match self {
            Self::MateIn(plies) | Self::MatedIn(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    /// Higher for quick wins and slow losses.
    fn rank(self) -> i32 {
        match self {
            Self::MateIn(plies) => i32::MAX - i32::from(plies),
            Self::Draw => 0,
            Self::MatedIn(plies) => i32::MIN + i32::from(plies),
        }
    }
}

#[derive(Clone)]
pub struct Gaviota {
    pub tables: Arc<Registry<GaviotaTable>>,
    pub cache: Arc<BlockCache>,
}

impl Gaviota {
    pub fn new(files: Vec<TableFile>, cache_megabytes: usize) -> Self {
        let tables = Registry::new(files, |file| GaviotaTable::open(file).map(Some));
        Self { tables: Arc::new(tables), cache: Arc::new(BlockCache::new(cache_megabytes)) }
    }

    /// `None` if a table is missing. Castling rights are ignored.
    pub fn dtm(&self, position: &Position) -> Option<Dtm> {
        if position.has_insufficient_material() {
            return Some(Dtm::Draw);
        }
        let material = Material::of(position);
        let mut best = match must_capture_en_passant(position) {
            true => Dtm::MatedIn(0),
            false => self.tables.read(material, |table| table.dtm(position, material, &self.cache))??,
        };
        if let Some(square) = position.en_passant() {
            for &capture in position.moves_to(square.into()).iter().filter(|mv| mv.is_en_passant()) {
                let by_capture = self.dtm(&position.after(capture))?.before_move();
                best = std::cmp::max_by_key(best, by_capture, |dtm| dtm.rank());
            }
        }
        Some(best)
    }
}
