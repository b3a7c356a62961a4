//! What a stone on a vacant point would make: a [`Shape`] along each line, and from the four together
//! a [`Threat`] and a value.

mod profile;
mod shape;
pub mod weights;

pub use profile::{PatternInfo, Profile, Threat};
pub use shape::{Neighbour, Shape, Shapes, Window};
