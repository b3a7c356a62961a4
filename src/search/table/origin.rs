//! Where the table's contents come from, which decides what they may be used for.

use super::Table;
use crate::search::Request;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Searches,
    /// Searches in which White scored a draw so many centipawns below zero.
    Contempt(i32),
    /// A file that no search has taken up yet.
    FreshFile,
    /// A file, and searches since.
    File,
}

impl Table {
    pub fn origin(&self) -> Origin {
        *self.origin.lock()
    }

    /// Readies the table for a search. Scores that another contempt has coloured are thrown away.
    pub(in crate::search) fn begin_search(&self, request: &Request) {
        let contempt = request.contempt_for_white();
        if matches!(self.origin(), Origin::Contempt(earlier) if earlier != contempt) {
            self.clear();
        }
        // A GUI may go on analysing its old position while the user looks for the saved game. Only entries
        // from a file have a result but no evaluation.
        let root = self.probe(request.game.position(), 0);
        let takes_up_file = root.is_some_and(|it| it.result.is_some() && it.evaluation.is_none());
        let origin = &mut *self.origin.lock();
        *origin = match *origin {
            _ if contempt != 0 => Origin::Contempt(contempt),
            Origin::FreshFile if takes_up_file || request.limits.clock.is_some() => Origin::File,
            unchanged => unchanged,
        };
        self.advance_age();
    }
}
