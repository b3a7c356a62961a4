//! What the search makes of the tablebases: bounds in the tree, and ranks and scores at the root.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use super::{Bound, Event, Request, Score};
use crate::chess::{Move, Piece, Position, see_value};
use crate::search::threads::job::Job;
use crate::search::time::manager::TimeLimits;
use crate::search::tree::deepening::RootMove;
use crate::search::tree::node::{Kind, Window};
use crate::search::tree::worker::{Searched, Worker};
use crate::tablebase::{ProbeResult, RankedMove, Tablebases, queen_against_rook};

/// Against the clock, one report may spend this long on spelling out a mate, or longer early in the search.
const MATING_LINE_TIME: Duration = Duration::from_millis(2);
/// With this much time for the move, even a slow machine can solve an ending first.
const TIME_TO_SOLVE: Duration = Duration::from_secs(2);

/// The tablebases as one search uses them.
pub struct TablebaseProbes {
    /// Empty unless the root is in the tablebases.
    ranked: Vec<RankedMove>,
    /// No tablebases, if the ranks are enough to make progress.
    in_tree: Tablebases,
    /// Threads add to this in batches.
    hits: CachePadded<AtomicU64>,
}

impl TablebaseProbes {
    pub fn new(request: &Request) -> Self {
        let tablebases = &request.settings.tablebases;
        let ranking = tablebases.rank_root_moves(&request.game, &request.game.position().legal_moves());
        let needs_probes = ranking.as_ref().is_none_or(|ranking| !ranking.guarantees_progress);
        let ranked =
            ranking.map(|ranking| ranking.moves).or_else(|| rank_without_files(request)).unwrap_or_default();
        let hits = ranked.iter().filter(|ranked| ranked.result.is_some()).count() as u64;
        let in_tree = if needs_probes { tablebases.clone() } else { Tablebases::default() };
        Self { ranked, in_tree, hits: AtomicU64::new(hits).into() }
    }

    #[inline(always)]
    pub fn probe(&self, position: &Position, depth: i32) -> Option<ProbeResult> {
        self.in_tree.probe(position, depth)
    }

    pub fn add_hits(&self, hits: u64) {
        if hits > 0 {
            self.hits.fetch_add(hits, Relaxed);
        }
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Relaxed)
    }

    pub fn ranks_root(&self) -> bool {
        !self.ranked.is_empty()
    }

    pub fn knows_root(&self) -> bool {
        self.ranked.iter().any(|ranked| ranked.result.is_some())
    }

    /// Higher is better, whatever the search may think.
    pub fn rank(&self, mv: Move) -> i32 {
        self.find(mv).map_or(0, |ranked| ranked.rank)
    }

    /// The end of the moves that compete for a line: those of the same rank as the move now in its place.
    pub fn end_of_rivals(&self, moves: &[RootMove], line: usize) -> usize {
        let rank = self.rank(moves[line].mv);
        line + moves[line..].iter().take_while(|rival| self.rank(rival.mv) == rank).count()
    }

    /// Whether there is nothing to think about, with the best move first: it has no rival, or a known mate.
    pub fn leaves_no_choice(&self, moves: &[RootMove]) -> bool {
        let is_mate =
            matches!(self.result(moves[0].mv), Some(ProbeResult::MateIn(_) | ProbeResult::MatedIn(_)));
        is_mate || self.end_of_rivals(moves, 0) == 1
    }

    /// The move's score by the tablebases if they know better, and else by the search.
    pub fn score(&self, root_move: &RootMove) -> (Score, Bound) {
        let (searched, is_mate) = (root_move.score, root_move.score.mate_plies().is_some());
        let known = self.result(root_move.mv).filter(|result| match result {
            ProbeResult::Win | ProbeResult::CursedWin => !(is_mate && searched.is_win()),
            ProbeResult::Loss | ProbeResult::BlessedLoss => !(is_mate && searched.is_loss()),
            ProbeResult::Draw | ProbeResult::MateIn(_) | ProbeResult::MatedIn(_) => true,
        });
        known.map_or((searched, root_move.bound), |result| (score_of(result, 0), Bound::Exact))
    }

    pub fn knows_draw(&self, mv: Move) -> bool {
        matches!(self.result(mv), Some(ProbeResult::CursedWin | ProbeResult::Draw | ProbeResult::BlessedLoss))
    }

    fn result(&self, mv: Move) -> Option<ProbeResult> {
        self.find(mv)?.result
    }

    fn find(&self, mv: Move) -> Option<&RankedMove> {
        self.ranked.iter().find(|ranked| ranked.mv == mv)
    }
}

impl Job {
    pub fn report_damaged_tablebases(&self) {
        for warning in self.request.settings.tablebases.take_warnings() {
            self.report(Event::Notice(warning));
        }
    }
}

impl Worker<'_> {
    /// Searches a node that is in the tablebases. A win without a distance is only a bound, since a mate
    /// scores higher still.
    #[inline(never)]
    pub fn search_tablebase_node<K: Kind>(
        &mut self,
        result: ProbeResult,
        position: &Position,
        window: Window,
        depth: i32,
        cut_node: bool,
    ) -> Searched {
        self.unreported_tablebase_hits += 1;
        if K::IS_PV {
            self.stack.variation_mut().clear();
        }
        let score = score_of(result, self.stack.ply());
        let (floor, ceiling) = match result {
            ProbeResult::Win => (score - material_discount(position, true), Score::INFINITE),
            ProbeResult::Loss => (-Score::INFINITE, score + material_discount(position, false)),
            _ => return Ok(score),
        };
        if floor >= window.beta {
            return Ok(floor);
        }
        if ceiling <= window.alpha {
            return Ok(ceiling);
        }
        let window = Window { alpha: window.alpha.max(floor), beta: window.beta.min(ceiling) };
        Ok(self.search_node::<K>(position, window, depth, cut_node)?.clamp(floor, ceiling))
    }

    /// A root move's variation. A mate that the tablebases know is spelled out from where they take over.
    pub fn variation_of(&self, root_move: &RootMove) -> Vec<Move> {
        let (tablebase, request) = (&self.job.tablebase, &self.job.request);
        let mut variation = root_move.variation.clone();
        if matches!(tablebase.result(root_move.mv), Some(ProbeResult::MateIn(_) | ProbeResult::MatedIn(_))) {
            variation.truncate(1);
        }
        if let Some(plies) = tablebase.score(root_move).0.mate_plies() {
            let end = variation.iter().fold(*request.game.position(), |position, &mv| position.after(mv));
            let start = Instant::now();
            let is_early = || self.job.time_limits.hard.is_none_or(|end| self.control.elapsed() < end / 4);
            let has_time = |_: &Move| start.elapsed() < MATING_LINE_TIME || is_early();
            let missing = (plies as usize).saturating_sub(variation.len());
            variation
                .extend(request.settings.tablebases.mating_line(&end).take(missing).take_while(has_time));
        }
        variation
    }
}

fn rank_without_files(request: &Request) -> Option<Vec<RankedMove>> {
    let can_wait = TimeLimits::new(request).hard.is_none_or(|limit| limit >= TIME_TO_SOLVE);
    queen_against_rook::rank_root_moves(&request.game, can_wait)
}

fn score_of(result: ProbeResult, ply: usize) -> Score {
    match result {
        ProbeResult::MateIn(plies) => Score::mate_in(ply + usize::from(plies)),
        ProbeResult::Win => Score::tablebase_win_in(ply),
        // The opponent may yet go wrong.
        ProbeResult::CursedWin => Score::DRAW + 1,
        ProbeResult::Draw => Score::DRAW,
        ProbeResult::BlessedLoss => Score::DRAW - 1,
        ProbeResult::Loss => -Score::tablebase_win_in(ply),
        ProbeResult::MatedIn(plies) => Score::mated_in(ply + usize::from(plies)),
    }
}

/// What a tablebase win loses for the material that the winner lacks. Otherwise the nearest win would be the
/// best, and giving up the queen is often the quickest way into the tablebases.
fn material_discount(position: &Position, mover_wins: bool) -> i32 {
    const AMPLE_LEAD: i32 = 2_400;
    const CENTIPAWNS_PER_PLY: i32 = 6;
    let signed = |piece: Piece| {
        let is_winners = (piece.color() == position.side_to_move()) == mover_wins;
        see_value(piece.kind()) * if is_winners { 1 } else { -1 }
    };
    let lead: i32 = position.placement().map(|(_, piece)| signed(piece)).sum();
    (AMPLE_LEAD - lead.clamp(0, AMPLE_LEAD)) / CENTIPAWNS_PER_PLY
}
