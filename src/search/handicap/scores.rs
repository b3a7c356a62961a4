//! What a level says of its move. The move may be weak, but GUIs judge their users' moves by these scores, so
//! they come from a search at full strength.

use std::sync::Arc;

use crossbeam::channel;

use crate::chess::Move;
use crate::search::time::manager::TimeLimits;
use crate::search::{Bound, Control, Event, Limits, Line, Request, Settings};

/// The nodes for a line, unless the request has fewer left.
const NODES: u64 = 60_000;
const FEWEST_NODES: u64 = 500;
/// More lines than this share their nodes.
const FULLY_SEARCHED_LINES: u64 = 3;

/// The line of the move that is played, and after it the best others that `MultiPV` asks for.
pub fn lines(
    request: &Request,
    played: Move,
    spent: u64,
    mut search: impl FnMut(Request) -> Event,
) -> Vec<Line> {
    let nodes =
        request.limits.nodes.map_or(NODES, |most| most.saturating_sub(spent).clamp(FEWEST_NODES, NODES));
    let mut others = request.allowed_moves();
    others.retain(|&mv| mv != played);
    let count = others.len().min(request.settings.lines - 1);

    let mut lines = best_of(request, vec![played], 1, nodes, &mut search);
    let mut total = spent + lines.first().map_or(0, |line| line.nodes);
    if count > 0 && !lines.is_empty() {
        let nodes = (nodes * FULLY_SEARCHED_LINES.min(count as u64)).max(FEWEST_NODES * count as u64);
        lines.extend(best_of(request, others, count, nodes, &mut search));
        total += lines.get(1).map_or(0, |line| line.nodes);
    }
    // Clients wait for a full set of one depth.
    let depth = lines.iter().map(|line| line.depth).chain(request.limits.depth).min().unwrap_or(1).max(1);
    let elapsed = request.control.elapsed();
    (1..).zip(lines).map(|(rank, line)| Line { rank, depth, nodes: total, elapsed, ..line }).collect()
}

/// The last whole iteration of a search of these moves, or else what there is of the first.
fn best_of(
    request: &Request,
    search_moves: Vec<Move>,
    lines: usize,
    nodes: u64,
    search: &mut impl FnMut(Request) -> Event,
) -> Vec<Line> {
    let time = TimeLimits::new(request);
    let left =
        time.soft.into_iter().chain(time.hard).min().map(|it| it.saturating_sub(request.control.elapsed()));
    let move_time = left.filter(|_| !request.limits.ponder);
    let limits = Limits { search_moves, move_time, ..Limits::nodes(nodes) };
    let (events, heard) = channel::unbounded();
    search(Request {
        game: request.game.clone(),
        control: Arc::new(Control::new(&limits)),
        limits,
        settings: Settings { lines, handicap: None, contempt: 0, debug: false, ..request.settings.clone() },
        events,
        nodes_spent: 0,
    });

    let mut shown = Vec::new();
    for event in heard.try_iter() {
        match event {
            Event::Line(line) => shown.push(line),
            notice => request.tell(notice),
        }
    }
    let sets = shown.chunk_by(|_, next| next.rank > 1);
    let is_whole = |set: &&[Line]| {
        set.len() == lines && set.iter().all(|line| line.bound == Bound::Exact && line.depth == set[0].depth)
    };
    sets.clone().rfind(is_whole).or(sets.last()).unwrap_or_default().to_vec()
}
