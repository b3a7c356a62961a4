//! The search. It never prints and knows no protocol: it reports [`Event`]s.

mod event;
mod limits;
mod score;

pub use event::{Event, Line};
pub use limits::{Clock, Limits};
pub use score::{Bound, Score};
