//! Chess for people: why a move is bad or good, what that means for the result, and what a player should
//! train. It returns typed values, and prints nothing.
//!
//! ```
//! use bratec::Game;
//! use bratec::coach::{Analyst, Effort, Mark, ReasonKind};
//!
//! let mut analyst = Analyst::new(Effort::Nodes(5_000), &[])?;
//! let game = Game::new("q3k3/5ppp/8/1N6/8/8/5PPP/4K3 w - - 0 14".parse()?);
//! let verdict = analyst.judge(&game, game.position().parse_move("h3")?)?;
//! assert_eq!(verdict.mark(), Some(Mark::Blunder));
//! assert!(verdict.text.contains("Misses 14.Nc7+, which forks the king and the queen on a8."));
//! assert!(verdict.reasons.iter().any(|reason| reason.kind == ReasonKind::Fork));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # How a search becomes a sentence
//!
//! | Step | Makes | Which holds | Code |
//! | --- | --- | --- | --- |
//! | An [`Analyst`] searches a [`Turn`] | [`Evidence`] | Scores and lines, and no words. This is what is stored. | `analyst/` |
//! | Each line is read off the board | ideas | What the line achieves, such as a mate, a rook or an open file, and by which motifs | `explain/idea.rs` |
//! | The move's line is set against the better one | a contrast | The ideas that one has and the other lacks | `explain/contrast.rs` |
//! | The weightiest of those are chosen | a cause | What the move allows, and what it misses | `explain/cause.rs` |
//! | The cause is told | an [`Explanation`] | Sentences, and the same as [`Reason`]s with squares and arrows | `explain/wording.rs` |
//! | The scores give the [`Mark`] | a [`Verdict`] | All that is known of one move | `verdict.rs` |
//!
//! Only the first step searches, so a later coach can explain stored evidence better. A [`Review`] is a game
//! with a verdict on each move, a [`report::Report`] sums up many reviews, and an [`Assessment`] is of a
//! position. [`record`] has the form in which they are serialised. `examples/coach.rs` asks each kind of question.

mod accuracy;
mod analyst;
mod annotate;
mod assessment;
mod board;
mod chances;
mod evidence;
mod explain;
mod line;
mod opening;
mod puzzle;
mod reason;
pub mod record;
pub mod report;
mod review;
mod slide;
#[doc(hidden)]
pub mod tags;
mod theme;
mod turn;
mod verdict;

pub use accuracy::Accuracy;
pub use analyst::{Analyst, AnalystError, Effort, Interrupt};
pub use assessment::Assessment;
pub use chances::{Curve, Evaluation, Loss, Mark};
pub use evidence::{Evidence, Merit};
#[cfg(feature = "cli")]
pub(crate) use explain::at_a_glance;
pub use line::Line;
pub use opening::{NamedOpening, Phase};
pub use puzzle::Puzzle;
pub use reason::{Explanation, Reason, ReasonKind, Role};
pub use review::Review;
pub use slide::Slide;
pub use theme::{Fault, Theme};
pub use turn::{MAX_PLIES, Turn};
pub use verdict::Verdict;
