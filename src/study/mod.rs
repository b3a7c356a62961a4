//! What lasts for one user: games with their reviews, variations and notes, repertoires, the schedule of
//! exercises, and the game against Bratec. It is all in one SQLite file, the [`Store`], to which each module
//! here adds its own methods. Nothing here knows of HTTP.
//!
//! Of a review it keeps the scores and lines, and none of the words. What is worked out from those, the
//! summaries and the exercises, is made again when a Bratec with another coach opens the store.

mod boards;
mod departures;
mod export;
mod filter;
mod games;
mod import;
mod merge;
mod players;
mod repertoires;
mod reviewer;
mod reviews;
mod schedule;
mod sparring;
mod store;
mod trails;
mod variations;

pub use boards::{Edit, Note};
pub use departures::{Departure, Leaver};
pub use filter::{Filter, GameList};
pub use games::{Id, Kind, StoredGame};
pub use import::{Added, Import};
pub use repertoires::StoredRepertoire;
pub use reviewer::{Progress, Reviewer};
pub use schedule::{Card, Day, Deck, Question, Training};
pub use sparring::{Challenge, Sparring};
pub use store::Store;
pub use trails::Outcomes;
pub use variations::game_after;
