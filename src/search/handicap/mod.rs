//! Play at a chosen rating. A `policy` that is fitted to people's games says which moves come to mind, a small
//! search of its own weighs them, and up to club strength a `lapse` may overrule it. It shares nothing with
//! the main search, which so pays nothing for it. `docs/playing.md` gives the calibration.

mod attention;
mod blend;
mod lapse;
mod level;
pub mod policy;
mod root;
mod tree;

pub use level::ELO_RANGE;
use level::SkillLevel;
use policy::Situation;
use tree::LimitedSearch;

use super::time::limit_check::LimitCheck;
use super::time::manager::TimeLimits;
use super::{Event, Request};

/// A rating to play at. The same seed gives the same move in the same game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handicap {
    pub elo: u32,
    pub seed: u64,
}

const MAX_DEPTH: u32 = 40;

/// Answers a request that has a handicap and a move to choose.
pub(super) fn answer(request: &Request) -> Option<Event> {
    let Request { game, limits, settings, .. } = request;
    let Handicap { elo, seed } = settings.handicap?;
    let mut moves = Some(request.allowed_moves()).filter(|moves| !moves.is_empty())?;
    let level = SkillLevel::of(elo).in_situation(&Situation::of(game));

    // The clock counts only when it would run out.
    let limit_check = LimitCheck::new(&request.control, TimeLimits::new(limits, settings).hard, limits.nodes);
    let mut search = LimitedSearch::new(game, level, settings.contempt, limit_check);
    let choice = search.choose(&moves, limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as i32, seed);
    let line = search.expected_line(choice.mv, choice.depth);

    // The further lines of MultiPV have no say in the choice. Clients wait for a full set of one depth.
    moves.retain(|&mv| mv != choice.mv);
    let others = search.best_of(&moves, moves.len().min(settings.lines - 1), choice.depth);
    let depth = others.first().map_or(choice.depth, |other| other.depth) as u32;
    request.tell(search.limit_check.line(1, depth, choice.score, line.clone()));
    for (rank, other) in (2..).zip(others) {
        request.tell(search.limit_check.line(
            rank,
            depth,
            other.score,
            search.expected_line(other.mv, other.depth),
        ));
    }
    Some(request.conclude(&line))
}
