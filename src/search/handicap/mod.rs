//! Play at a chosen rating. A small search of its own always plays the best move that it sees, but it
//! looks less far, misjudges, and overlooks moves. It shares nothing with the main search, which so pays
//! nothing for it. `docs/playing.md` gives the calibration.

mod level;
mod perception;
mod thought;

pub use level::ELO_RANGE;
use level::Level;
use perception::Perception;
use thought::Thought;

use super::{Event, Request};
use crate::chess::Position;
use crate::search::time::limit_check::LimitCheck;
use crate::search::time::manager::TimeLimits;

/// A rating to play at. The same seed gives the same move in the same game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handicap {
    pub elo: u32,
    pub seed: u64,
}

const MAX_DEPTH: u32 = 40;

/// Answers a request that has a handicap and a move to choose.
pub(super) fn answer(request: &Request) -> Option<Event> {
    let Handicap { elo, seed } = request.settings.handicap?;
    let (position, limits) = (request.game.position(), &request.limits);
    let level = if faces_a_bare_king(position) { Level::of(elo).at_the_finish() } else { Level::of(elo) };
    // Every move has blind spots of its own.
    let seed =
        fastrand::Rng::with_seed(seed).u64(..) ^ position.key() ^ u64::from(position.fullmove_number());
    let perception = Perception::new(level, seed);

    let mut moves = request.allowed_moves();
    let mut line = vec![*moves.first()?];
    let is_seen = |&mv: &_| !perception.overlooks(position, mv, 0, request.game.moves().last().copied());
    if moves.iter().any(is_seen) {
        moves.retain(is_seen);
    }

    // The clock counts only when it would run out.
    let limit_check =
        LimitCheck::new(&request.control, TimeLimits::new(limits, &request.settings).hard, limits.nodes);
    let mut thought = Thought::new(request, perception, limit_check);
    for depth in 1..=limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
        let (score, is_complete) = thought.weigh(&mut moves, depth as i32);
        if let Some(score) = score {
            line = thought.expected_line(moves[0], depth as usize);
            request.tell(thought.limit_check.line(1, depth, score, line.clone()));
        }
        if !is_complete
            || score.and_then(|score| score.mate_plies()).is_some_and(|plies| plies <= depth as i32)
        {
            break;
        }
        thought.limit_check.allow(level.nodes);
    }
    Some(request.conclude(&line))
}

fn faces_a_bare_king(position: &Position) -> bool {
    !position.by_color(!position.side_to_move()).several()
}
