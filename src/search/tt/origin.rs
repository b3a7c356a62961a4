//! Where the TT's contents come from, which decides what they may be used for.

use std::sync::atomic::Ordering::Relaxed;

use super::TranspositionTable;
use crate::search::Request;
use crate::search::shuffling::Shuffling;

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

impl TranspositionTable {
    pub fn origin(&self) -> Origin {
        *self.origin.lock()
    }

    /// Readies the TT for a search. Scores that another contempt has coloured are thrown away.
    pub(in crate::search) fn begin_search(&self, request: &Request) {
        let (root, white_contempt) = (request.game.position(), request.contempt_for_white());
        let is_game = request.limits.clock.is_some();
        if matches!(self.origin(), Origin::Contempt(earlier) if earlier != white_contempt) {
            self.clear(1);
        }
        // A file's positions must keep the keys that they were saved under.
        let holds_file = matches!(self.origin(), Origin::FreshFile | Origin::File);
        self.is_game.store(is_game && !holds_file, Relaxed);
        self.shuffling_start.store(Shuffling::new(request).start, Relaxed);
        // A GUI may go on analysing its old position while the user looks for the saved game. Out of
        // check, only entries from a file have a result but no evaluation.
        let entry = self.probe(root, 0).filter(|_| !root.in_check());
        let takes_up_file = entry.is_some_and(|it| it.result.is_some() && it.evaluation.is_none());
        let origin = &mut *self.origin.lock();
        if *origin != Origin::FreshFile {
            self.advance_age();
        }
        *origin = match *origin {
            _ if white_contempt != 0 => Origin::Contempt(white_contempt),
            Origin::FreshFile if takes_up_file || is_game => Origin::File,
            unchanged => unchanged,
        };
        self.keeps_deeper.store(matches!(origin, Origin::FreshFile | Origin::File) && !is_game, Relaxed);
    }
}
