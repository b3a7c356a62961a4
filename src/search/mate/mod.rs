//! The mate search: finds the shortest forced mate, or proves that there is none.
//!
//! `proof_numbers` finds long mates, `prover` rules out short ones, and `solver` lets them take turns. This
//! file serves `go mate`, and `side_search` the ordinary search. `docs/mates.md` explains the method.

mod checks;
mod defences;
mod draws;
mod expansion;
mod graph;
mod node;
mod proof_numbers;
mod prover;
mod side_search;
mod solver;
mod tt;

use std::time::Duration;

pub(super) use side_search::SideSearch;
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
/// One part in so many of the time or nodes is kept back for that search.
const CONSOLATION_PARTS: u32 = 16;
/// Up to this length, trying every move is quick.
pub const SHORT_MATE: u32 = 5;

/// Answers a request for a mate that exists. If none is found, it leaves the request for the ordinary
/// search, with the rest of its limits.
pub(super) fn answer(request: &mut Request, threads: usize) -> Option<Event> {
    let limits = &request.limits;
    let within_depth = limits.depth.map_or(u32::MAX, |plies| plies.div_ceil(2));
    let moves = limits.mate?.min(within_depth).min(MAX_MATE_MOVES);
    let mut is_settled = true;
    if !is_in_the_tables(request, moves) {
        let nodes = limits.nodes.map(|nodes| nodes - nodes / u64::from(CONSOLATION_PARTS));
        let limit_check = LimitCheck::new(&request.control, time_for_mate(request), nodes);
        let mut solver = Solver::watched(&request.game, request.allowed_moves(), moves, threads, limit_check);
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

fn time_for_mate(request: &Request) -> Option<Duration> {
    let TimeLimits { soft: target, hard: deadline } = TimeLimits::new(request);
    target.into_iter().chain(deadline).min().map(|time| time - time / CONSOLATION_PARTS)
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
