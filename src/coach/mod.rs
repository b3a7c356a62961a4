//! Chess for people: why a move is bad or good, what that means for the result, and what a player should
//! train. It returns typed values, whose `Display` is the coach's words, and prints nothing.
//!
//! The search only proposes lines, and every claim is then read off the board. An [`Analyst`] does the
//! searching:
//!
//! ```
//! use bratec::Game;
//! use bratec::internals::coach::{Analyst, Effort};
//!
//! let mut analyst = Analyst::new(Effort::Nodes(5_000), &[])?;
//! let game = Game::new("q3k3/5ppp/8/1N6/8/8/5PPP/4K3 w - - 0 14".parse()?);
//! let hint = analyst.hint(&game)?.unwrap();
//! assert!(hint.to_string().starts_with("14.Nc7+ forks the king and the queen on a8."));
//!
//! let criticism = analyst.criticise(&game, game.position().parse_move("h3")?)?.unwrap();
//! assert!(criticism.to_string().contains("Misses 14.Nc7+, which forks"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Analyst::review`] does the same for a whole game. Whoever has the lines already needs no analyst, and
//! calls [`Criticism::new`] or [`Hint::new`].

mod accuracy;
mod analyst;
mod annotate;
mod board;
mod chances;
mod criticism;
mod ending;
mod evidence;
mod feature;
mod hint;
mod idea;
mod line;
mod motif;
mod opening;
mod puzzle;
mod reasons;
pub mod report;
mod review;
mod slide;
pub mod tags;
#[cfg(test)]
mod tests;
mod theme;
mod trade;
mod turn;
mod wording;

pub use accuracy::Accuracy;
pub use analyst::{Analyst, Effort};
pub use chances::{Curve, Evaluation, Loss, Mark};
pub use criticism::{Criticism, Defeat};
pub use evidence::{Alternatives, Branch, Evidence, Finding, Merit};
pub use hint::{Hint, Praise};
pub use line::Line;
pub use opening::{Opening, Phase};
pub use puzzle::Puzzle;
pub use review::{Comment, Judgement, Review};
pub use slide::Slide;
pub use theme::{Fault, Theme};
pub use turn::{MAX_PLIES, Turn};
