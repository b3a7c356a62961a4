//! What a position is worth without search.

pub mod classical;
pub mod endgames;
