//! Young Brothers Wait: once a node's eldest move has been searched without a cut-off, the node becomes
//! a split point, and any thread may take its remaining moves.
//!
//! The thread that splits is the master, and alone finishes the node. Nobody is ever booked for work:
//! idle threads look at the [`Board`] and help themselves.

mod board;
#[cfg(test)]
mod schedules;
mod split_point;
mod statistics;
mod sync;
mod teams;

use std::sync::Arc;

pub use board::Board;
pub use split_point::SplitPoint;
pub use teams::{Parallelism, Teams};

use super::node::{Kind, Node, NonPv, Pv, Root};
use super::parameters as p;
use super::tally::Tally;
use super::worker::{Searched, Worker, take_path};
use crate::chess::Position;

impl Worker<'_> {
    /// Deep nodes are always offered, so that a thread that falls idle finds large work waiting. Shallow
    /// ones pay only if somebody is idle now.
    pub(super) fn should_split(&self, node: &Node, tally: &Tally) -> bool {
        node.depth >= p::split_depth()
            && self.board.is_some_and(|board| {
                // Where a cut-off is expected, the second move often brings it.
                let cut_is_unlikely = !node.expects_cut || tally.moves_seen >= p::split_cut_node_moves();
                cut_is_unlikely && (node.depth >= p::eager_split_depth() || board.has_idle_threads())
            })
    }

    /// Searches the rest of the node's moves with whoever comes to help.
    #[inline(never)]
    pub(super) fn split<K: Kind>(
        &mut self,
        position: &Position,
        node: &Node,
        tally: &mut Tally,
    ) -> Searched<()> {
        let board = self.board.expect("only a thread with a board splits");
        let parent = self.split_point.clone();
        let point = Arc::new(SplitPoint::new::<K>(self, position, node, tally));
        let (effort_before, overlap_before) = (self.effort, self.overlap);
        board.offer(&point);
        self.split_point = Some(Arc::clone(&point));
        self.work_at::<K>(&point, board);

        // The helpful master: rather than wait for its helpers, it helps them.
        self.help(board, Some(&point));
        self.split_point = parent;

        let (helper_effort, helper_depth) = point.helper_statistics();
        self.effort += helper_effort;
        self.overlap = overlap_before + (self.effort - effort_before - point.longest_chain());
        self.selective_depth = self.selective_depth.max(helper_depth);
        tally.clone_from(&point.tally.lock());
        // A cut-off at this split point is a result; only one further up is an abort.
        self.proceed()
    }

    /// Works at other threads' split points: until the search ends, or, for the master of `own`, below
    /// that point until its helpers are done.
    pub(super) fn help(&mut self, board: &Board, own: Option<&Arc<SplitPoint>>) {
        while let Some(seat) = board.wait_for_work(own, self.control) {
            let point = seat.point();
            // Our own path is still needed when we come back to it.
            let mut path = take_path(self.job, self.spare_paths);
            path.start_at(&point.path);
            // Or else each move's hidden layer would be computed from scratch.
            path.evaluator.evaluate(&point.position);
            let own_path = std::mem::replace(&mut self.path, path);
            let own_point = self.split_point.replace(Arc::clone(point));
            let own_statistics = (self.effort, self.overlap, self.selective_depth);
            (self.effort, self.overlap, self.selective_depth) = (0, 0, 0);
            self.root_depth = point.root_depth;

            match (point.is_root, point.is_pv) {
                (true, _) => self.work_at::<Root>(point, board),
                (_, true) => self.work_at::<Pv>(point, board),
                _ => self.work_at::<NonPv>(point, board),
            }

            point.add_helper_statistics(self.effort, self.selective_depth);
            (self.effort, self.overlap, self.selective_depth) = own_statistics;
            self.split_point = own_point;
            self.spare_paths.push(std::mem::replace(&mut self.path, own_path));
            self.report_nodes();
        }
    }

    /// The move loop, with the tally locked only between searches.
    fn work_at<K: Kind>(&mut self, point: &Arc<SplitPoint>, board: &Board) {
        let (position, node) = (&point.position, &point.node);
        let mut tally = point.tally.lock();
        while !tally.is_cut_off(node)
            && let Some(claim) = self.claim::<K>(position, node, &mut tally)
        {
            drop(tally);
            let (effort_before, overlap_before) = (self.effort, self.overlap);
            let result = self.search_move::<K>(position, node, &claim, || point.tally.lock().alpha);
            let effort = self.effort - effort_before;
            point.note_chain(effort - (self.overlap - overlap_before));
            tally = point.tally.lock();
            if tally.is_cut_off(node) {
                board.statistics.wasted_nodes.add(effort);
            } else if let Ok(score) = result {
                tally.record::<K>(claim.mv, score, self.path.reply_variation(), effort);
            } else {
                break;
            }
        }
        if tally.is_cut_off(node) {
            point.refute();
        }
        drop(tally);
        board.withdraw(point);
    }
}
