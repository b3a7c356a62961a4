//! One thread's part in a search, and the small services that every node needs.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::stack::SearchStack;
use crate::chess::{Move, Position, Setup};
use crate::eval::{self, Evaluator};
use crate::search::ordering::history::Histories;
use crate::search::threads::job::Job;
use crate::search::threads::{SplitPoint, SplitQueue, VirtualClock};
use crate::search::tt::Entry;
use crate::search::{Control, Score, Selectivity, TranspositionTable, parameters as p};

/// Nodes between two looks at the clock: about half a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// The leading thread gets this many nodes for the first iteration whatever the limits, so
/// that even no time at all gives a move.
const GRACE_NODES: u64 = 4 * POLL_INTERVAL;

/// The search was stopped, or a brother's cut-off made it pointless. Being an error, it keeps
/// half-finished scores out of the TT and the histories.
#[derive(Debug)]
pub struct Aborted;

pub type Searched<T = Score> = Result<T, Aborted>;

/// Stacks that a thread keeps from one search to the next, since they are slow to make.
pub type SpareStacks = Vec<SearchStack>;

pub struct Worker<'a> {
    pub job: &'a Job,
    pub control: &'a Control,
    pub tt: &'a TranspositionTable,
    pub histories: Histories<'a>,
    pub selectivity: Selectivity,
    pub stack: SearchStack,
    pub spare_stacks: &'a mut SpareStacks,
    pub clock: VirtualClock<'a>,
    /// The team whose tree this thread is searching.
    pub team: usize,
    /// Where this thread offers and finds work, unless it works alone.
    pub queue: Option<&'a SplitQueue>,
    /// The innermost split point that this thread works for.
    pub split_point: Option<Arc<SplitPoint>>,
    /// Whether this thread's root moves are reported.
    pub reports: bool,
    pub last_announcement: Duration,
    pub root_depth: i32,
    pub selective_depth: usize,
    /// How often the best root move has changed in this iteration.
    pub best_move_changes: u32,
    /// Nodes below this thread's present node, whoever searched them.
    pub effort: u64,
    pub unreported_tablebase_hits: u64,
    unreported_nodes: u64,
    reported_nodes: u64,
    batch: u64,
}

impl<'a> Worker<'a> {
    pub fn new(
        job: &'a Job,
        thread: usize,
        spare_stacks: &'a mut SpareStacks,
        clock: VirtualClock<'a>,
    ) -> Self {
        let settings = &job.request.settings;
        spare_stacks.retain(|stack| stack.evaluator.uses(settings.network.as_ref()));
        let mut worker = Self {
            job,
            control: &job.request.control,
            tt: &job.tt,
            histories: job.histories.of_team(job.teams.team_of(thread)),
            selectivity: settings.selectivity,
            stack: take_stack(job, spare_stacks),
            spare_stacks,
            team: job.teams.team_of(thread),
            queue: job.teams.queue_of(thread),
            clock,
            split_point: None,
            reports: thread == 0,
            last_announcement: Duration::ZERO,
            root_depth: 0,
            selective_depth: 0,
            best_move_changes: 0,
            effort: 0,
            unreported_tablebase_hits: 0,
            unreported_nodes: 0,
            reported_nodes: 0,
            batch: 0,
        };
        worker.poll();
        worker
    }

    pub fn retire(mut self) {
        self.report_nodes();
        if let Some(queue) = self.queue {
            // Only a team's leader ends with any effort of its own.
            queue.statistics.nodes.add(self.effort);
        }
        self.spare_stacks.push(self.stack);
    }

    /// Whether moves may be pruned, reduced and extended, and the TT used.
    pub fn is_selective(&self) -> bool {
        self.selectivity != Selectivity::Off
    }

    /// Whether this thread's work is still wanted.
    pub fn proceed(&self) -> Searched<()> {
        let pointless = self.split_point.as_deref().is_some_and(SplitPoint::is_refuted);
        if pointless || self.control.is_halted() { Err(Aborted) } else { Ok(()) }
    }

    /// Runs `search` on the position after a move, and returns its result from our side.
    pub fn after_move(
        &mut self,
        position: &Position,
        mv: Move,
        search: impl FnOnce(&mut Self, &Position) -> Searched,
    ) -> Searched {
        self.tt.prefetch_after(position, mv, self.stack.ply());
        self.count_node();
        self.stack.push(position, Some(mv));
        let mut room = None;
        let next = position.after_in(&mut room, mv);
        debug_assert!(
            !is_sampled(next) || Setup::from(next).into_position().is_ok_and(|it| it.keys() == next.keys())
        );
        let result = search(self, next);
        debug_assert!(result.as_ref().ok().is_none_or(|score| score.is_finite()));
        self.stack.pop();
        result
    }

    fn count_node(&mut self) {
        self.clock.spend(1);
        self.effort += 1;
        self.unreported_nodes += 1;
        if self.unreported_nodes >= self.batch {
            self.poll();
        }
    }

    /// Adds this thread's nodes to the total, and returns that.
    pub fn report_nodes(&mut self) -> u64 {
        self.job.tablebase.add_hits(std::mem::take(&mut self.unreported_tablebase_hits));
        let nodes = std::mem::take(&mut self.unreported_nodes);
        self.reported_nodes += nodes;
        self.batch = self.batch.saturating_sub(nodes);
        self.job.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// The nodes that this thread has searched itself.
    pub fn own_nodes(&self) -> u64 {
        self.reported_nodes + self.unreported_nodes
    }

    /// Adds those of a search outside the tree to the total.
    pub fn count_other_nodes(&mut self, nodes: u64) {
        self.job.nodes.fetch_add(nodes, Relaxed);
    }

    /// Every thread watches the limits, since any of them may be the only one at work.
    #[cold]
    pub fn poll(&mut self) {
        let nodes = self.report_nodes();
        #[cfg(feature = "simulation")]
        if let Some(fault) = self.job.request.settings.fault {
            assert!(fault.in_leader != self.reports || nodes < fault.nodes, "a staged fault");
        }
        let nodes_left = self.job.request.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(nodes));
        let is_over = nodes_left == 0 || self.control.is_over(self.job.time_limits.hard);
        // A stop that ended the mate search must leave room to find a sound move.
        let nodes_spent = self.job.request.nodes_spent;
        let has_move = self.control.has_result() && !(nodes_spent > 0 && self.control.is_stop_requested());
        if is_over && (has_move || (self.reports && self.reported_nodes >= GRACE_NODES)) {
            self.control.halt();
        } else if is_over && !self.reports {
            // With more threads than cores, the leader may be waiting for this one's.
            std::thread::yield_now();
        }
        self.batch = if is_over { 0 } else { nodes_left.min(POLL_INTERVAL) };
    }

    /// Probes the TT for a position that has just been reached. Its entry takes long to come from memory, and
    /// below a new position it is seldom there, so the evaluation is begun meanwhile.
    #[inline(always)]
    pub fn arrive(&mut self, position: &Position) -> Entry {
        if !position.in_check() {
            self.histories.corrections().prefetch(position, self.stack.previous_moves(0));
            if self.stack.back(1).is_new {
                self.stack.evaluator.prepare(position);
            }
        }
        let entry = self.probe(position);
        self.stack.frame_mut().is_new = entry.result.is_none();
        entry
    }

    #[inline(always)]
    pub fn probe(&self, position: &Position) -> Entry {
        if !self.is_selective() {
            return Entry::default();
        }
        let mut entry = self.tt.probe(position, self.stack.ply()).unwrap_or_default();
        // The key does not tell how near the fifty-move draw is, so a score may be from further off.
        let plies_left = i32::from(Position::FIFTY_MOVES) - i32::from(position.halfmove_clock());
        let plies_needed = |score: Score| {
            score.mate_plies().map_or(p::tt_fifty_move_plies(), |plies| plies - self.stack.ply() as i32)
        };
        entry.result = entry.result.filter(|&(score, _)| plies_needed(score) <= plies_left);
        entry
    }

    pub fn store(&self, position: &Position, entry: Entry) {
        debug_assert!(entry.mv.is_none_or(|mv| position.is_legal(mv)));
        debug_assert!(entry.evaluation.is_none() || !position.in_check());
        let ply = self.stack.ply();
        self.tt.store(self.tt.key(position, ply), ply, entry);
    }

    /// Judges a position that is not in check without searching it.
    #[inline(always)]
    pub fn static_eval(&mut self, position: &Position, entry: &Entry) -> StaticEval {
        debug_assert!(!position.in_check());
        let previous_moves = self.stack.previous_moves(0);
        let raw =
            entry.evaluation.unwrap_or_else(|| Score::estimate(self.stack.evaluator.evaluate(position)));
        let (mut evaluation, mut correction) = (raw, 0);
        // What is known to be drawn or won is left as it is.
        let is_known = raw.centipawns().abs() >= eval::KNOWN_WIN
            || (raw == Score::DRAW && eval::endgames::evaluate(position).is_some());
        if !is_known && self.is_selective() {
            correction = self.histories.corrections().estimate(position, previous_moves);
            let centipawns = scaled(raw, position) + correction;
            evaluation = Score::estimate(self.job.shuffling.fade(centipawns, position, self.stack.ply()));
        }
        let estimate = entry.settled(evaluation).filter(|score| !score.is_decisive()).unwrap_or(evaluation);
        StaticEval { raw, evaluation, correction, estimate }
    }
}

/// An advantage fades as the men leave the board, and as the fifty-move draw comes near.
fn scaled(evaluation: Score, position: &Position) -> i32 {
    let extra_men = position.occupied().count() as i32 - p::material_scale_men();
    let centipawns = evaluation.centipawns() * (1000 + extra_men * p::material_scale_per_man()) / 1000;
    let idle_plies = i32::from(position.halfmove_clock().min(Position::FIFTY_MOVES));
    (centipawns * (p::fading_plies() - idle_plies) / p::fading_plies())
        .clamp(1 - eval::KNOWN_WIN, eval::KNOWN_WIN - 1)
}

/// Checks from scratch are slow, so debug builds make them in one position of many.
fn is_sampled(position: &Position) -> bool {
    position.key().is_multiple_of(128)
}

pub fn take_stack(job: &Job, spare_stacks: &mut SpareStacks) -> SearchStack {
    spare_stacks
        .pop()
        .unwrap_or_else(|| SearchStack::new(Evaluator::new(job.request.settings.network.clone())))
}

/// A position's worth before any search of it.
#[derive(Clone, Copy)]
pub struct StaticEval {
    /// What the evaluation says; this goes into the TT.
    pub raw: Score,
    /// That, scaled and corrected.
    pub evaluation: Score,
    pub correction: i32,
    /// That, or the TT's score if it is known to be nearer the truth.
    pub estimate: Score,
}
