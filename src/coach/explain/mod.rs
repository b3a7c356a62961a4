//! From lines to sentences, with no searching. The search only proposes lines: every claim is read off
//! the board.

mod cause;
mod criticism;
mod ending;
mod feature;
mod idea;
mod motif;
mod point;
mod standing;
#[cfg(test)]
mod tests;
mod threat;
mod trade;
mod wording;

pub use criticism::{Criticism, at_a_glance};
pub use idea::perpetual_check;
pub use point::appraisal;
pub use standing::standing;
pub use threat::threat;
