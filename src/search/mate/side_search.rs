//! The proof-number search beside the ordinary one, which is slow to see a long mate or to shorten it.

use super::Mate;
use super::proof_numbers::ProofNumberSearch;
use crate::search::time::limit_check::LimitCheck;
use crate::search::tree::deepening::RootMove;
use crate::search::tree::worker::Worker;
use crate::search::{Score, parameters as p};

const MEGABYTES: usize = 16;

#[derive(Default)]
pub struct SideSearch {
    search: Option<ProofNumberSearch>,
    /// No mate is sought beyond this length, once one is known or ruled out.
    longest: Option<u32>,
    /// The leading thread's nodes at the last turn.
    nodes: u64,
}

impl SideSearch {
    /// Takes a share of the nodes after an iteration, and returns a mate that is shorter than any known.
    pub fn take_turn(&mut self, worker: &mut Worker, best: &RootMove) -> Option<RootMove> {
        let (job, nodes) = (worker.job, worker.own_nodes());
        let request = &job.request;
        let is_wanted = worker.is_selective() && request.settings.lines == 1 && !job.tablebase.knows_root();
        if !is_wanted || nodes - self.nodes < p::side_mate_least_nodes() as u64 {
            return None;
        }
        // Against a bare king the ordinary search knows the way, and mates are too long to prove.
        let has_defenders =
            request.game.position().by_color(!request.game.position().side_to_move()).several();
        let is_winning = best.score.centipawns() >= p::side_mate_advantage() && has_defenders;
        let percent = match (is_winning, worker.is_tactical()) {
            (true, _) => p::side_mate_percent(),
            (false, true) => p::tactical_mate_percent(),
            (false, false) => 0,
        };
        let share = (nodes - std::mem::replace(&mut self.nodes, nodes)) * percent as u64 / 100;

        let nodes_left = request.limits.nodes.map(|limit| limit.saturating_sub(worker.report_nodes()));
        let mut limit_check = LimitCheck::new(worker.control, job.time_limits.hard, nodes_left);
        let mut longest = self.longest.unwrap_or(p::side_mate_moves() as u32);
        if let Some(moves @ 1..) = best.score.mate_in_moves() {
            longest = longest.min(moves as u32 - 1);
        }
        let mut mate = None;
        while longest > 0 && limit_check.nodes() < share {
            let search = (self.search).get_or_insert_with(|| {
                ProofNumberSearch::new(&request.game, request.allowed_moves(), MEGABYTES)
            });
            let nodes = share - limit_check.nodes();
            let Ok(answer) = search.run(longest, &mut limit_check, 1, nodes) else { break };
            let found = answer.map(Mate::by);
            longest = found.as_ref().map_or(0, |mate| mate.moves - 1);
            (self.longest, mate) = (Some(longest), found.or(mate));
        }
        worker.count_other_nodes(limit_check.nodes());
        mate.map(|Mate { moves, line }| {
            let score = Score::from_mate_in_moves(moves as i32);
            RootMove {
                selective_depth: line.len(),
                variation: line.clone(),
                ..RootMove::unsearched(line[0], score)
            }
        })
    }
}
