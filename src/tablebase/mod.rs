//! Endgame tablebases in the Syzygy and Gaviota formats.
//!
//! ```no_run
//! use bratec::tablebase::{Tablebases, Wdl};
//!
//! let mut tables = Tablebases::default();
//! for message in tables.set_syzygy_path("/path/to/syzygy") {
//!     eprintln!("{message}");
//! }
//! let position = "8/8/8/8/8/4k3/8/R3K3 w - - 0 1".parse()?;
//! assert_eq!(tables.wdl(&position), Some(Wdl::Win));
//! if let Some(mv) = tables.best_move(&bratec::Game::new(position)) {
//!     println!("{} wins", position.san(mv));
//! }
//! # Ok::<(), bratec::FenError>(())
//! ```
//!
//! No file is trusted. One that proves damaged is named once and from then on counts as missing, and a
//! missing table makes an answer `None`. To let an [`Engine`](crate::Engine) use tables, set its options
//! `SyzygyPath` and `GaviotaTbPath`.

// The readers are our own, because the existing crates split Windows paths at the drive letter, need libclang,
// or crash on damaged files.

// Neither format has a specification; the facts come from their authors' programs and python-chess. Both
// store the stronger side as White, and neither stores castling or en passant rights.

mod bytes;
#[doc(hidden)]
pub mod folders;
#[doc(hidden)]
pub mod gaviota;
#[doc(hidden)]
pub mod inventory;
mod material;
#[doc(hidden)]
pub mod queen_against_rook;
mod registry;
mod root;
mod symmetry;
#[doc(hidden)]
pub mod syzygy;

use std::sync::Arc;

#[doc(inline)]
pub use gaviota::Dtm;
#[doc(hidden)]
pub use material::Material;
#[doc(hidden)]
pub use registry::TableError;
#[doc(hidden)]
pub use root::{RankedMove, Ranking};
#[doc(inline)]
pub use syzygy::Wdl;

use crate::chess::Position;
use folders::{Format, find_tables};
use gaviota::{BlockCache, Gaviota};
use syzygy::Syzygy;

/// What best play leads to, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum ProbeResult {
    Win,
    Loss,
    Draw,
    /// Won but for the fifty-move rule.
    CursedWin,
    /// Lost but for the fifty-move rule.
    BlessedLoss,
    /// In so many plies.
    MateIn(u16),
    MatedIn(u16),
}

/// The tables that the user has, and how to use them. Clones share the files.
#[derive(Clone)]
pub struct Tablebases {
    syzygy: Option<Arc<Syzygy>>,
    gaviota: Option<Gaviota>,
    /// The men in the largest tables of each kind; 0 without any.
    syzygy_men: u32,
    gaviota_men: u32,
    /// The most men for which any table may be asked.
    max_men: u32,
    probe_limit: u32,
    probe_depth: i32,
    fifty_move_rule: bool,
    cache_megabytes: usize,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self {
            syzygy: None,
            gaviota: None,
            syzygy_men: 0,
            gaviota_men: 0,
            max_men: 0,
            probe_limit: Self::MAX_MEN,
            probe_depth: Self::DEFAULT_PROBE_DEPTH,
            fifty_move_rule: true,
            cache_megabytes: Self::DEFAULT_CACHE_MEGABYTES,
        }
    }
}

impl Tablebases {
    /// The most men that any table has, kings included.
    pub const MAX_MEN: u32 = syzygy::MAX_MEN as u32;
    #[doc(hidden)]
    pub const DEFAULT_PROBE_DEPTH: i32 = 1;
    #[doc(hidden)]
    pub const DEFAULT_CACHE_MEGABYTES: usize = 32;

    /// Replaces the Syzygy tables by those in some folders, which are parted as in `PATH`.
    /// Returns lines for the user: what is left out, and last what was found.
    pub fn set_syzygy_path(&mut self, folders: &str) -> Vec<String> {
        let mut lines = Vec::new();
        let syzygy = Syzygy::new(find_tables(folders, &Format::SYZYGY, &mut lines), syzygy::VERIFIED_BYTES);
        let found = format!("{} WDL and {} DTZ", syzygy.wdl_tables.count(), syzygy.dtz_tables.count());
        self.syzygy_men = syzygy.wdl_tables.max_men();
        self.syzygy = Some(Arc::new(syzygy));
        self.update_max_men();
        lines.extend(self.take_warnings());
        lines.extend(summary(folders, &format!("{found} Syzygy"), self.syzygy_men));
        lines
    }

    /// Replaces the Gaviota tables, and reports like [`Self::set_syzygy_path`].
    pub fn set_gaviota_path(&mut self, folders: &str) -> Vec<String> {
        let mut lines = Vec::new();
        let gaviota = Gaviota::new(find_tables(folders, &Format::GAVIOTA, &mut lines), self.cache_megabytes);
        let found = gaviota.tables.count();
        self.gaviota_men = gaviota.tables.max_men();
        self.gaviota = Some(gaviota);
        self.update_max_men();
        lines.extend(self.take_warnings());
        lines.extend(summary(folders, &format!("{found} Gaviota"), self.gaviota_men));
        lines
    }

    /// Syzygy tables of more men are not used.
    #[doc(hidden)]
    pub fn set_syzygy_probe_limit(&mut self, men: u32) {
        self.probe_limit = men;
        self.update_max_men();
    }

    /// The largest tables in use are not probed with less depth left.
    #[doc(hidden)]
    pub fn set_syzygy_probe_depth(&mut self, depth: i32) {
        self.probe_depth = depth;
    }

    /// Without the rule, cursed wins are wins and mates may take any time.
    pub fn set_fifty_move_rule(&mut self, applies: bool) {
        self.fifty_move_rule = applies;
    }

    /// Whether the rule applies, as it does by default.
    pub fn fifty_move_rule(&self) -> bool {
        self.fifty_move_rule
    }

    /// Sets the memory for unpacked blocks of Gaviota tables; 32 MB by default.
    pub fn set_gaviota_cache(&mut self, megabytes: usize) {
        self.cache_megabytes = megabytes;
        if let Some(gaviota) = &mut self.gaviota {
            gaviota.cache = Arc::new(BlockCache::new(megabytes));
        }
    }

    /// A line for each file that has proved damaged since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let registries = self.syzygy.iter().flat_map(|syzygy| [&syzygy.wdl_tables, &syzygy.dtz_tables]);
        let gaviota = self.gaviota.iter().flat_map(|gaviota| gaviota.tables.take_warnings());
        registries.flat_map(|registry| registry.take_warnings()).chain(gaviota).collect()
    }

    /// The result of a node of the tree with `depth` left. Only positions just after a capture or pawn
    /// move get one: a search enters the tables that way, and their results assume a fresh clock.
    #[inline]
    #[doc(hidden)]
    pub fn probe(&self, position: &Position, depth: i32) -> Option<ProbeResult> {
        if self.max_men == 0 || position.halfmove_clock() != 0 {
            return None;
        }
        let men = position.occupied().count();
        if men > self.max_men || (men == self.max_men && depth < self.probe_depth) {
            return None;
        }
        self.probe_on_fresh_clock(position)
    }

    fn probe_on_fresh_clock(&self, position: &Position) -> Option<ProbeResult> {
        let result = self.wdl(position).map(|wdl| self.result_of(wdl));
        // Syzygy answers much faster, so Gaviota is asked only where there may be a mate to count.
        if matches!(result, Some(ProbeResult::Draw | ProbeResult::CursedWin | ProbeResult::BlessedLoss)) {
            return result;
        }
        self.dtm(position).and_then(|dtm| self.certain_result(dtm, 0)).or(result)
    }

    /// The Syzygy result, as if the clock were fresh.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.syzygy_for(position)?.wdl(position)
    }

    /// The Syzygy distance in plies to the next capture, pawn move or mate. It is 0 in a draw, and counts
    /// from 100 if the fifty-move rule spoils the result.
    pub fn dtz(&self, position: &Position) -> Option<u16> {
        self.syzygy_for(position)?.dtz(position, self.wdl(position)?)
    }

    /// The Gaviota distance to mate.
    pub fn dtm(&self, position: &Position) -> Option<Dtm> {
        self.gaviota_for(position)?.dtm(position)
    }

    fn syzygy_for(&self, position: &Position) -> Option<&Syzygy> {
        self.syzygy.as_deref().filter(|_| fits(position, self.syzygy_men.min(self.probe_limit)))
    }

    fn gaviota_for(&self, position: &Position) -> Option<&Gaviota> {
        self.gaviota.as_ref().filter(|_| fits(position, self.gaviota_men))
    }

    fn result_of(&self, wdl: Wdl) -> ProbeResult {
        match wdl {
            Wdl::BlessedLoss if self.fifty_move_rule => ProbeResult::BlessedLoss,
            Wdl::CursedWin if self.fifty_move_rule => ProbeResult::CursedWin,
            Wdl::Loss | Wdl::BlessedLoss => ProbeResult::Loss,
            Wdl::Draw => ProbeResult::Draw,
            Wdl::Win | Wdl::CursedWin => ProbeResult::Win,
        }
    }

    /// `None` for a mate that the fifty-move rule might prevent, with `clock` plies gone before it starts.
    fn certain_result(&self, dtm: Dtm, clock: i32) -> Option<ProbeResult> {
        let in_time =
            |plies| !self.fifty_move_rule || clock + i32::from(plies) <= Position::FIFTY_MOVES.into();
        match dtm {
            Dtm::Draw => Some(ProbeResult::Draw),
            Dtm::MateIn(plies) => in_time(plies).then_some(ProbeResult::MateIn(plies)),
            Dtm::MatedIn(plies) => in_time(plies).then_some(ProbeResult::MatedIn(plies)),
        }
    }

    fn update_max_men(&mut self) {
        self.max_men = self.syzygy_men.min(self.probe_limit).max(self.gaviota_men);
    }
}

fn summary(folders: &str, found: &str, max_men: u32) -> Option<String> {
    let reach = if max_men > 0 { format!(", of up to {max_men} men") } else { String::new() };
    (!folders::split(folders).is_empty()).then(|| format!("found {found} tables{reach}"))
}

/// No table has castling rights.
fn fits(position: &Position, max_men: u32) -> bool {
    position.occupied().count() <= max_men && position.castling_rooks().is_empty()
}

/// Tables store a position without its right to capture en passant, and so take this one for the end
/// of the game.
#[inline]
fn must_capture_en_passant(position: &Position) -> bool {
    position.en_passant().is_some() && position.legal_moves().iter().all(|mv| mv.is_en_passant())
}
