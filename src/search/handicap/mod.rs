//! Play at a chosen rating. The `policy` says which moves come to mind, a small search of its
//! own weighs them, and below the top levels a `lapse` may overrule it. The main search has no say in the move,
//! and only gives its `scores`. On a clock the answer comes at a person's `pace`. `docs/playing.md` gives the
//! calibration.

mod attention;
mod blend;
mod lapse;
mod level;
mod pace;
mod root;
mod scores;
mod tree;

use fastrand::Rng;
pub use level::ELO_RANGE;
use level::SkillLevel;
use tree::LimitedSearch;

use super::time::limit_check::LimitCheck;
use super::time::manager::TimeLimits;
use super::{Control, Event, Limits, Request};
use crate::chess::{Game, Move};
use crate::policy::Situation;

/// A rating to play at. The same seed gives the same move in the same game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handicap {
    pub elo: u32,
    pub seed: u64,
    /// Whether to use the clock as a person would.
    pub takes_time: bool,
}

const MAX_DEPTH: u32 = 40;

/// Answers a request that has a handicap and a move to choose. `search` runs one at full strength.
pub(super) fn answer(request: &Request, search: impl FnMut(Request) -> Event) -> Option<Event> {
    let Request { game, limits, settings, control, .. } = request;
    let Handicap { elo, seed, takes_time } = settings.handicap?;
    let moves = Some(request.allowed_moves()).filter(|moves| !moves.is_empty())?;

    // The clock counts only when it would run out.
    let limit_check = LimitCheck::new(control, TimeLimits::new(request).hard, limits.nodes);
    let (mut limited, mut rng) =
        (limited_search(game, elo, settings.contempt, limit_check), dice(game, seed));
    let mv = limited.choose(&moves, limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as i32, &mut rng);

    let lines = scores::lines(request, mv, limited.limit_check.nodes(), search);
    let line = lines.first().map_or(vec![mv], |line| line.pv.clone());
    lines.into_iter().for_each(|line| request.tell(Event::Line(line)));
    if let Some(clock) = limits.clock.filter(|_| takes_time) {
        let time = pace::thinking_time(game, mv, elo, clock, settings.move_overhead, &mut rng);
        let move_time = limits.move_time.map(|most| most.saturating_sub(settings.move_overhead));
        control.wait_for_clock(move_time.map_or(time, |most| time.min(most)));
    }
    Some(request.conclude(&line))
}

/// The move that an engine at this rating and seed plays, without the search for its score.
pub fn choose(game: &Game, elo: u32, seed: u64) -> Option<Move> {
    let (moves, control) = (game.position().legal_moves(), Control::new(&Limits::default()));
    let mut limited = limited_search(game, elo, 0, LimitCheck::new(&control, None, None));
    (!moves.is_empty()).then(|| limited.choose(&moves, MAX_DEPTH as i32, &mut dice(game, seed)))
}

fn limited_search<'a>(game: &'a Game, elo: u32, contempt: i32, limits: LimitCheck<'a>) -> LimitedSearch<'a> {
    LimitedSearch::new(game, SkillLevel::of(elo).in_situation(&Situation::of(game)), contempt, limits)
}

/// The generator's first numbers are alike for seeds that are alike, so it scatters its own seed.
fn dice(game: &Game, seed: u64) -> Rng {
    let moment = game.position().key() ^ u64::from(game.position().fullmove_number());
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ moment).fork()
}
