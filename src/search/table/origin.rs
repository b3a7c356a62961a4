//! Where the table's contents come from, which decides what they may be used for.

use super::Table;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Searches,
    /// Searches in which White scored a draw so many centipawns below zero.
    Contempt(i32),
    /// A file, and no search since.
    FreshFile,
    /// A file, and searches since.
    File,
}

impl Table {
    pub fn origin(&self) -> Origin {
        *self.origin.lock()
    }

    /// Readies the table for a search with this contempt for White. Scores that another contempt has
    /// coloured are thrown away.
    pub(in crate::search) fn begin_search(&self, contempt: i32) {
        if matches!(self.origin(), Origin::Contempt(earlier) if earlier != contempt) {
            self.clear();
        }
        let origin = &mut *self.origin.lock();
        *origin = match *origin {
            _ if contempt != 0 => Origin::Contempt(contempt),
            Origin::FreshFile => Origin::File,
            unchanged => unchanged,
        };
        self.advance_age();
    }
}
