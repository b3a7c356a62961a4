//! Move ordering, and the histories that it and the static evaluation learn from.

mod candidates;
mod correction;
pub mod history;
pub mod picker;
mod tactics;
mod updates;
