//! The search. It never prints and knows no protocol: it reports [`Event`]s.
//!
//! Read it from the outside in: `pool` runs a `job` on its threads, `deepening` repeats ever deeper
//! searches of the root, and `node` is the search of one position. `docs/search.md` explains the
//! techniques.

mod clock;
mod contempt;
mod control;
mod correction;
mod deepening;
mod event;
mod extension;
mod handicap;
mod history;
mod job;
mod learning;
mod limits;
pub mod mate;
mod move_loop;
mod node;
mod parallel;
pub mod parameters;
mod path;
mod picker;
mod pool;
mod pruning;
mod quiescence;
mod reduction;
mod report;
mod resume;
mod score;
mod table;
mod tables;
mod tactical;
mod tally;
mod watch;
mod worker;

pub use control::Control;
pub use event::{Event, Line};
pub use handicap::{ELO_RANGE, Handicap};
pub use job::{Fault, Request, Selectivity, Settings};
pub use limits::{Clock, Limits};
pub use parallel::Parallelism;
pub use pool::{Pool, STACK_BYTES};
pub use score::{Bound, Score};
pub use table::{HashFileError, Origin, Table};

/// No line is followed further than this from the root.
const MAX_PLY: usize = 240;
