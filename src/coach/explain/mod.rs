//! From lines to sentences, with no searching. The search only proposes lines: every claim is read off
//! the board.

mod activity;
mod cause;
mod contrast;
mod criticism;
mod defence;
mod ending;
mod feature;
mod idea;
mod initiative;
mod king;
mod material;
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
