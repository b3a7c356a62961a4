//! Syzygy tables: win, draw or loss (WDL), and the distance to a capture or pawn move (DTZ).
//!
//! The files leave out what a short search can tell, so every answer here combines look-ups with one.

mod checksum;
mod index;
mod table;
mod values;

use std::ops::Neg;

pub use index::Indexer;
pub use table::SyzygyTable;

use super::folders::{Format, TableFile};
use super::registry::{EndgameTable, Registry};
use super::{Material, TableError, must_capture_en_passant};
use crate::chess::{MoveClass, Position};

pub const MAX_MEN: usize = 7;

/// Enough for all files of up to four men, and the first few beyond.
pub const VERIFIED_BYTES: u64 = 8 << 20;

/// The result for the side to move, if the last move was a capture or pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss,
    /// Lost but for the fifty-move rule.
    BlessedLoss,
    Draw,
    /// Won but for the fifty-move rule.
    CursedWin,
    Win,
}

impl Wdl {
    const WORST_FIRST: [Self; 5] = [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    /// The distance of a capture or pawn move with this result. Spoilt results count from 100.
    #[doc(hidden)]
    pub fn zeroing_distance(self) -> u16 {
        match self {
            Self::Draw => 0,
            Self::Win | Self::Loss => 1,
            Self::CursedWin | Self::BlessedLoss => Position::FIFTY_MOVES + 1,
        }
    }
}

impl Neg for Wdl {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::WORST_FIRST[Self::Win as usize - self as usize]
    }
}

pub struct Syzygy {
    pub wdl_tables: Registry<SyzygyTable>,
    pub dtz_tables: Registry<SyzygyTable>,
}

impl Syzygy {
    /// Reads up to `verified_bytes` of each kind of file at once, to check the checksums.
    pub fn new(files: Vec<TableFile>, verified_bytes: u64) -> Self {
        let register = |files: Vec<TableFile>| {
            let mut budget = verified_bytes;
            Registry::new(files, |file| inspect(file, &mut budget))
        };
        let (wdl, dtz) = files.into_iter().partition(|file| file.format == Format::SyzygyWdl);
        Self { wdl_tables: register(wdl), dtz_tables: register(dtz) }
    }

    /// `None` if a table is missing. Castling rights are ignored.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.wdl_between(position, Wdl::Loss, Wdl::Win)
    }

    /// An alpha-beta search of the captures, in which the stored result stands for all other moves.
    fn wdl_between(&self, position: &Position, alpha: Wdl, beta: Wdl) -> Option<Wdl> {
        if position.has_insufficient_material() {
            return Some(Wdl::Draw);
        }
        let material = Material::of(position);
        let mut best = match must_capture_en_passant(position) {
            true => Wdl::Loss,
            false => self.wdl_tables.read(material, |table| table.wdl(position, material))?,
        };
        if best >= beta {
            return Some(best);
        }
        let mut is_complete = true;
        for &capture in position.moves(MoveClass::Noisy).iter().filter(|&&mv| position.victim(mv).is_some()) {
            match self.wdl_between(&position.after(capture), -beta, -alpha.max(best)) {
                Some(reply) if -reply >= beta => return Some(-reply),
                Some(reply) => best = best.max(-reply),
                None => is_complete = false,
            }
        }
        is_complete.then_some(best)
    }

    /// The plies up to and including the next capture, pawn move or mate, in a position with the result
    /// `wdl`. Some tables round, so that the truth may be one more. A draw has 0, and a mated side 1.
    pub fn dtz(&self, position: &Position, wdl: Wdl) -> Option<u16> {
        if wdl == Wdl::Draw || self.zeroes_at_once(position, wdl)? {
            return Some(wdl.zeroing_distance());
        }
        // What is stored is the position without the right, which may be lost outright.
        if wdl == Wdl::BlessedLoss && position.en_passant().is_some() {
            return self.dtz_by_moves(position, wdl);
        }
        let material = Material::of(position);
        match self.dtz_tables.read(material, |table| table.dtz(position, material, wdl))? {
            Some(plies) => Some(plies.saturating_add(wdl.zeroing_distance())),
            None => self.dtz_by_moves(position, wdl),
        }
    }

    /// Whether the winner can reset the clock without harm, or the loser has to. The files hold no
    /// distance then.
    fn zeroes_at_once(&self, position: &Position, wdl: Wdl) -> Option<bool> {
        let moves = position.legal_moves();
        let zeroing = moves.iter().map(|&mv| position.after(mv)).filter(|next| next.halfmove_clock() == 0);
        if wdl < Wdl::Draw {
            return Some(zeroing.count() == moves.len());
        }
        let mut is_complete = true;
        for next in zeroing {
            match self.wdl(&next) {
                Some(reply) if -reply == wdl => return Some(true),
                reply => is_complete &= reply.is_some(),
            }
        }
        is_complete.then_some(false)
    }

    /// Looks one ply ahead, where the other side is to move.
    fn dtz_by_moves(&self, position: &Position, wdl: Wdl) -> Option<u16> {
        let is_winning = wdl > Wdl::Draw;
        let mut distances = Vec::new();
        for mv in position.legal_moves() {
            let next = position.after(mv);
            if is_winning && next.halfmove_clock() == 0 {
                continue;
            }
            let reply = self.wdl(&next)?;
            if (reply < Wdl::Draw) == is_winning {
                distances.push(self.dtz_of_move(&next, reply)?);
            }
        }
        if is_winning { distances.into_iter().min() } else { distances.into_iter().max() }
    }

    /// The distance counted from before the move that led to `next`, whose result is `wdl`.
    pub fn dtz_of_move(&self, next: &Position, wdl: Wdl) -> Option<u16> {
        if wdl == Wdl::Draw || next.halfmove_clock() == 0 || next.is_checkmate() {
            return Some(wdl.zeroing_distance());
        }
        Some(self.dtz(next, wdl)?.saturating_add(1))
    }
}

/// Verifies a file if the budget of bytes allows. A large set would take minutes, so the rest wait unopened.
fn inspect(file: &TableFile, budget: &mut u64) -> Result<Option<SyzygyTable>, TableError> {
    let Some(left) = budget.checked_sub(table::checked_size(file)?) else { return Ok(None) };
    *budget = left;
    SyzygyTable::open_verified(file).map(Some)
}
