//! The mate search: finds the shortest forced mate, or proves that there is none.
//!
//! `prover` answers whether one position is mate within so many moves, `solver` asks it the right
//! questions, and this file serves `go mate`. `docs/mates.md` explains the method.

mod checks;
mod defences;
mod prover;
mod solver;
mod tt;

use std::time::Duration;

pub use solver::{Mate, Progress, Solver};

use super::{Event, Request, Score};
use crate::search::time::limit_check::LimitCheck;
use crate::search::time::manager::TimeLimits;
use crate::tablebase::ProbeResult;

/// The longest mate that is looked for, in moves.
pub const MAX_MATE_MOVES: u32 = 64;
/// With a mate in hand and no other limit, ruling out a shorter one gets so many nodes: some seconds.
const PATIENCE: u64 = 100_000_000;
/// If there is no mate, the ordinary search picks a move at this depth.
const CONSOLATION_DEPTH: u32 = 8;
/// The ordinary search is as likely to find a longer mate as the prover is.
pub const SHORT_MATE: u32 = 5;

/// Answers a request for a mate that exists. If none is found, it leaves the request for the ordinary
/// search, with the rest of its limits.
pub(super) fn answer(request: &mut Request) -> Option<Event> {
    let limits = &request.limits;
    let within_depth = limits.depth.map_or(u32::MAX, |plies| plies.div_ceil(2));
    let moves = limits.mate?.min(within_depth).min(MAX_MATE_MOVES);
    let mut is_settled = true;
    if !is_in_the_tables(request, moves) {
        // One part in so many is kept back for the ordinary search.
        let parts = if moves <= SHORT_MATE { 32 } else { 2 };
        let nodes = limits.nodes.map(|nodes| nodes - nodes / u64::from(parts));
        let limit_check = LimitCheck::new(&request.control, time_for_mate(request, parts), nodes);
        let mut solver = Solver::watched(&request.game, request.allowed_moves(), moves, limit_check);
        if let Some(mate) = find_and_report(request, &mut solver) {
            return Some(request.conclude(&mate.line));
        }
        (is_settled, request.nodes_spent) = (solver.is_settled(), solver.limit_check().nodes());
    }
    if is_settled && !request.limits.infinite {
        request.limits.depth.get_or_insert(CONSOLATION_DEPTH);
    }
    None
}

/// The ordinary search reads such a mate from the tablebases at once, however long it is.
fn is_in_the_tables(request: &Request, moves: u32) -> bool {
    let ranking = request.settings.tablebases.rank_root_moves(&request.game, &request.allowed_moves());
    let mut verdicts = ranking.iter().flat_map(|ranking| &ranking.moves).map(|ranked| ranked.result);
    verdicts
        .any(|verdict| matches!(verdict, Some(ProbeResult::MateIn(plies)) if u32::from(plies) < 2 * moves))
}

fn time_for_mate(request: &Request, parts: u32) -> Option<Duration> {
    let TimeLimits { soft: target, hard: deadline } = TimeLimits::new(&request.limits, &request.settings);
    target.into_iter().chain(deadline).min().map(|time| time - time / parts)
}

fn find_and_report(request: &Request, solver: &mut Solver) -> Option<Mate> {
    let report = |solver: &Solver, rank, mate: &Mate| {
        let score = Score::from_mate_in_moves(mate.moves as i32);
        request.tell(solver.limit_check().line(rank, 2 * mate.moves - 1, score, mate.line.clone()));
    };
    let limits = &request.limits;
    let is_only_limit =
        !limits.infinite && limits.nodes.is_none() && limits.move_time.is_none() && limits.clock.is_none();
    while let Some(progress) = solver.advance() {
        if let Progress::Found(mate) = progress {
            report(solver, 1, &mate);
            if is_only_limit {
                solver.allow(PATIENCE);
            }
        }
    }

    let (shortest, ruled_out) = (solver.shortest().cloned(), solver.ruled_out());
    let verdict = match (&shortest, solver.is_settled()) {
        (Some(_), true) => None,
        (Some(_), false) => Some(format!("a shorter mate is not ruled out; there is none in {ruled_out}")),
        (None, true) => Some(format!("there is no mate in {ruled_out}")),
        (None, false) => Some(format!("no mate found before the search ended; there is none in {ruled_out}")),
    };
    verdict.into_iter().for_each(|text| request.tell(Event::Notice(text)));

    let shortest = shortest?;
    let mut others = if request.settings.lines > 1 { solver.keys(solver.limit()).0 } else { Vec::new() };
    others.retain(|other| other.line[0] != shortest.line[0]);
    for (rank, mate) in (1..=request.settings.lines).zip([&shortest].into_iter().chain(&others)) {
        report(solver, rank, mate);
    }
    Some(shortest)
}
