//! The search. It never prints and knows no protocol: it reports [`Event`]s.
//!
//! Read it from the outside in: `threads` runs a job, `tree::deepening` repeats ever deeper searches of
//! the root, and `tree::node` is the search of one position. `docs/search.md` lists the techniques.

mod event;
pub mod handicap;
pub mod mate;
mod ordering;
pub mod parameters;
mod report;
mod resume;
mod score;
mod shuffling;
mod tablebase;
mod threads;
mod time;
mod tree;
mod tt;

pub use event::{Event, Line};
pub use handicap::{ELO_RANGE, Handicap};
pub use score::{Bound, Score};
pub use threads::Parallelism;
#[cfg(feature = "simulation")]
pub use threads::job::Fault;
pub use threads::job::{Request, Selectivity, Settings};
pub use threads::pool::{Pool, STACK_BYTES};
pub use time::control::Control;
pub use time::limits::{Clock, Limits};
pub use tt::{HashFileError, Origin, TranspositionTable};

/// No line is followed further than this from the root.
const MAX_PLY: usize = 240;
