//! One thread's loop: descend the tree, grow it, play out, and hand the result back up.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::{Node, Restriction, permits, prior};
use crate::playout::{self, Policy};
use crate::rules::{Board, Color, Grid, Move};

/// Visits that a leaf needs before it gets children.
const EXPANSION_VISITS: u32 = 3;
/// Keeps a ko cycle from growing the tree deeper than its recursive functions can go.
const MAX_DEPTH: usize = 200;
/// The share of the reward that goes by the margin, so that a decided game is still played well.
const MARGIN_SHARE: f32 = 0.04;

pub struct Shared<'a> {
    pub root: &'a Node,
    pub board: &'a Board,
    pub color: Color,
    pub komi: f32,
    pub nodes: AtomicUsize,
    pub max_nodes: usize,
    pub restrictions: &'a [Restriction],
}

pub struct Worker<'a> {
    shared: &'a Shared<'a>,
    rng: Rng,
    path: Vec<&'a Node>,
    /// The moves of one simulation, in the tree and beyond it. The colours alternate.
    moves: Vec<Move>,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, rng: Rng) -> Self {
        Self { shared, rng, path: vec![], moves: vec![] }
    }

    pub fn simulate(&mut self) {
        let mut board = self.shared.board.clone();
        let color = self.descend(&mut board);
        playout::run(&mut board, color, &Policy::SEARCH, &mut self.rng, |mv| self.moves.push(mv));

        let lead = (playout::area_lead(&board) - self.shared.komi) * self.shared.color.sign();
        let outcome = if lead == 0.0 { 0.0 } else { lead.signum() };
        let margin = (lead / board.size().area() as f32).clamp(-1.0, 1.0);
        self.back_up(0.5 + ((1.0 - MARGIN_SHARE) * outcome + MARGIN_SHARE * margin) / 2.0);
    }

    /// Plays down to a leaf, and returns the player to move there.
    fn descend(&mut self, board: &mut Board) -> Color {
        self.path.clear();
        self.moves.clear();
        let (mut node, mut color) = (self.shared.root, self.shared.color);
        loop {
            node.enter();
            self.path.push(node);
            if node.children().is_empty() && node.visits() >= EXPANSION_VISITS {
                self.expand(node, board, color);
            }
            let Some(child) = node.select() else { return color };
            board.play(color, child.mv());
            self.moves.push(child.mv());
            (node, color) = (child, !color);
        }
    }

    fn expand(&self, leaf: &Node, board: &Board, color: Color) {
        if self.moves.len() >= MAX_DEPTH || self.moves.ends_with(&[Move::Pass; 2]) {
            return;
        }
        let Shared { nodes, max_nodes, restrictions, .. } = self.shared;
        let reserved = board.empty_points().len() + 1;
        let reserve = |used: usize| Some(used + reserved).filter(|total| total <= max_nodes);
        if nodes.fetch_update(Relaxed, Relaxed, reserve).is_ok() {
            let mut children = prior::children(board, color);
            if !restrictions.is_empty() {
                children.retain(|child| permits(restrictions, color, child.mv(), self.moves.len()));
            }
            let used = if leaf.expand(children) { leaf.children().len() } else { 0 };
            nodes.fetch_sub(reserved - used, Relaxed);
        }
    }

    /// `reward` is that of the player to move at the root.
    fn back_up(&self, reward: f32) {
        const NEVER: u16 = u16::MAX;
        // When each point was first played, counting only moves below the node in hand.
        let mut first_played = Grid::filled(NEVER);
        let mut noted = self.moves.len();
        for (depth, node) in self.path.iter().enumerate().rev() {
            for turn in (depth..noted).rev() {
                if let Move::Play(point) = self.moves[turn] {
                    first_played[point] = turn as u16;
                }
            }
            noted = depth;

            let reward_to_move = if depth % 2 == 0 { reward } else { 1.0 - reward };
            node.leave(1.0 - reward_to_move);
            let fading = 1.0 / (self.moves.len() - depth + 1) as f32;
            for child in node.children() {
                let turn = child.mv().point().map_or(NEVER, |point| first_played[point]);
                let delay = usize::from(turn) - depth;
                if (turn != NEVER) & (delay % 2 == 0) {
                    // The sooner a move came, the more it says about playing it now.
                    child.add_rave(reward_to_move, 1.5 - delay as f32 * fading);
                }
            }
        }
    }
}
