//! Young Brothers Wait: once a node's eldest move has been searched without a cut-off, the node becomes
//! a split point, and any thread may take its remaining moves.
//!
//! The thread that splits is the master, and alone finishes the node. Nobody is ever booked for work:
//! idle threads look at the [`SplitQueue`] and help themselves.

use std::sync::Arc;

use super::{SplitPoint, SplitQueue};
use crate::chess::Position;
use crate::search::parameters as p;
use crate::search::tree::node::{Kind, Node, NonPv, Pv, Root};
use crate::search::tree::progress::Progress;
use crate::search::tree::worker::{Searched, Worker, take_stack};

/// What a split and a join take on real cores, in nodes. `debug on` shows their times.
const SPLIT_COST: u64 = 2;
const JOIN_COST: u64 = 3;

impl Worker<'_> {
    /// Deep nodes are offered at once, so that a thread that falls idle finds large work waiting. Shallow
    /// ones, and those that may yet be cut off, pay only if somebody is idle now.
    pub(in crate::search) fn should_split(&self, node: &Node, progress: &Progress) -> bool {
        node.depth >= p::split_depth()
            && self.queue.is_some_and(|queue| {
                // Where a cut-off is expected, the second move often brings it.
                let cut_is_unlikely = !node.cut_node || progress.moves_seen >= p::split_cut_node_moves();
                (cut_is_unlikely && node.depth >= p::eager_split_depth()) || queue.has_idle_threads()
            })
    }

    /// Searches the rest of the node's moves with whoever comes to help.
    #[inline(never)]
    pub(in crate::search) fn split<K: Kind>(
        &mut self,
        position: &Position,
        node: &Node,
        progress: &mut Progress,
    ) -> Searched<()> {
        debug_assert!(progress.moves_seen > 0 && !progress.is_cut_off(node));
        let queue = self.queue.expect("only a thread with a queue splits");
        let parent = self.split_point.clone();
        let started = queue.statistics.start();
        let point = Arc::new(SplitPoint::new::<K>(self, position, node, progress));
        queue.offer(&point);
        queue.statistics.splits.end(started);
        self.clock.spend(SPLIT_COST);
        self.split_point = Some(Arc::clone(&point));
        self.work_at::<K>(&point, queue);

        // The helpful master: rather than wait for its helpers, it helps them.
        self.help(queue, Some(&point));
        self.split_point = parent;

        let (helper_effort, helper_depth) = point.helper_statistics();
        self.effort += helper_effort;
        self.selective_depth = self.selective_depth.max(helper_depth);
        progress.clone_from(&point.progress.lock());
        // A cut-off at this split point is a result; only one further up is an abort.
        self.proceed()
    }

    /// Works at other threads' split points: until the search ends, or, for the master of `own`, below
    /// that point until its helpers are done.
    pub(in crate::search) fn help(&mut self, queue: &SplitQueue, own: Option<&Arc<SplitPoint>>) {
        while let Some(guard) = queue.wait_for_work(own, self.control, &self.clock) {
            let (point, started) = (guard.point(), queue.statistics.start());
            debug_assert!(own.is_none_or(|own| point.is_below(own) && point.team == self.team));
            // Our own stack is still needed when we come back to it.
            let mut stack = take_stack(self.job, self.spare_stacks);
            stack.start_at(&point.stack);
            // Or else each move's accumulators would be computed from scratch.
            stack.evaluator.evaluate(&point.position);
            let own_stack = std::mem::replace(&mut self.stack, stack);
            let own_point = self.split_point.replace(Arc::clone(point));
            let own_statistics = (self.effort, self.selective_depth);
            (self.effort, self.selective_depth) = (0, 0);
            // A master helps only below its own point, so it never changes its team.
            (self.root_depth, self.team) = (point.root_depth, point.team);
            self.histories = self.job.histories.of_team(point.team);
            queue.statistics.joins.end(started);
            self.clock.spend(JOIN_COST);

            match (point.is_root, point.is_pv) {
                (true, _) => self.work_at::<Root>(point, queue),
                (_, true) => self.work_at::<Pv>(point, queue),
                _ => self.work_at::<NonPv>(point, queue),
            }

            point.add_helper_statistics(self.effort, self.selective_depth);
            (self.effort, self.selective_depth) = own_statistics;
            self.split_point = own_point;
            self.spare_stacks.push(std::mem::replace(&mut self.stack, own_stack));
            self.report_nodes();
        }
    }

    /// The move loop, with the progress locked only between searches.
    fn work_at<K: Kind>(&mut self, point: &Arc<SplitPoint>, queue: &SplitQueue) {
        let (position, node) = (&point.position, &point.node);
        let mut progress = point.progress.lock();
        while !progress.is_cut_off(node)
            && let Some(current) = self.next_move::<K>(position, node, &mut progress)
        {
            drop(progress);
            let effort_before = self.effort;
            let result = self.search_move::<K>(position, node, &current, || point.progress.lock().alpha);
            let effort = self.effort - effort_before;
            progress = point.progress.lock();
            if progress.is_cut_off(node) {
                queue.statistics.count_wasted(effort);
            } else if let Ok(score) = result {
                progress.record::<K>(current.mv, score, self.stack.reply_variation(), effort);
            } else {
                break;
            }
        }
        if progress.is_cut_off(node) {
            point.refute();
        }
        drop(progress);
        queue.withdraw(point);
    }
}
