//! A repertoire as a tree in which every position stands once, at the end of the shortest line to it.

use std::io;

use rustc_hash::FxHashMap;

use super::{Repertoire, key};
use crate::chess::{Color, Game, Move, Position};
use crate::notation::pgn::{Nag, PgnGame, Ply, Variation};

/// How far a tree is grown.
#[derive(Clone, Copy)]
pub struct Extent {
    pub plies: usize,
    pub positions: usize,
    /// The side whose moves are also followed if they are not listed, but have an answer.
    pub opponent: Option<Color>,
}

/// Its nodes are in breadth-first order, one start after the other.
pub struct Tree {
    pub nodes: Vec<Node>,
    /// Whether it reached the limit on positions.
    pub is_cut: bool,
    by_key: FxHashMap<u64, usize>,
}

pub struct Node {
    pub position: Position,
    pub edges: Vec<Edge>,
    /// The node before this one, and the move from there.
    parent: Option<(usize, Move)>,
    ply: usize,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub mv: Move,
    /// None for a move that is not listed.
    pub weight: Option<u32>,
    pub target: usize,
    /// Whether another line leads to the target first.
    pub transposes: bool,
}

impl Tree {
    pub fn grow(repertoire: &Repertoire, starts: &[Position], extent: Extent) -> io::Result<Self> {
        let mut tree = Self { nodes: Vec::new(), is_cut: false, by_key: FxHashMap::default() };
        for &start in starts {
            let mut next = tree.nodes.len();
            tree.find_or_add(start, None, 0);
            while next < tree.nodes.len() {
                tree.expand(next, repertoire, extent)?;
                next += 1;
            }
        }
        Ok(tree)
    }

    fn expand(&mut self, index: usize, repertoire: &Repertoire, extent: Extent) -> io::Result<()> {
        let Node { position, ply, .. } = self.nodes[index];
        if ply >= extent.plies {
            return Ok(());
        }
        let mut moves: Vec<_> =
            repertoire.moves(&position)?.iter().map(|it| (it.mv, Some(it.weight))).collect();
        if extent.opponent == Some(position.side_to_move()) {
            let mut unlisted = repertoire.answered_moves(&position)?;
            unlisted.retain(|&mv| moves.iter().all(|listed| listed.0 != mv));
            moves.extend(unlisted.into_iter().map(|mv| (mv, None)));
        }
        if self.nodes.len() >= extent.positions {
            self.is_cut |= !moves.is_empty();
            return Ok(());
        }
        for (mv, weight) in moves {
            let count = self.nodes.len();
            let target = self.find_or_add(position.after(mv), Some((index, mv)), ply + 1);
            self.nodes[index].edges.push(Edge { mv, weight, target, transposes: target < count });
        }
        Ok(())
    }

    fn find_or_add(&mut self, position: Position, parent: Option<(usize, Move)>, ply: usize) -> usize {
        *self.by_key.entry(key(&position)).or_insert_with(|| {
            self.nodes.push(Node { position, edges: Vec::new(), parent, ply });
            self.nodes.len() - 1
        })
    }

    pub fn find(&self, position: &Position) -> Option<usize> {
        self.by_key.get(&key(position)).copied()
    }

    /// The line that leads to a node.
    pub fn game(&self, mut index: usize) -> Game {
        let mut moves = Vec::new();
        while let Some((parent, mv)) = self.nodes[index].parent {
            moves.push(mv);
            index = parent;
        }
        let mut game = Game::new(self.nodes[index].position);
        moves.into_iter().rev().for_each(|mv| game.play(mv));
        game
    }

    /// The lines from the first start. Where there is a choice, a comment gives each move's share, and a move
    /// of weight 0 is marked as bad.
    pub fn to_pgn(&self) -> PgnGame {
        let root = &self.nodes[0];
        let main_line = root.edges.first().map(|_| self.variation(root, 0)).unwrap_or_default();
        PgnGame { main_line, ..PgnGame::new(root.position) }
    }

    /// From one of a node's moves on. The others are the variations of its first move.
    fn variation<'a>(&'a self, mut node: &'a Node, mut choice: usize) -> Variation {
        let mut plies = Vec::new();
        while let Some(edge) = node.edges.get(choice) {
            let others = (1..node.edges.len()).filter(|_| choice == 0);
            let share = node.share(edge).filter(|_| node.edges.len() > 1);
            plies.push(Ply {
                mv: Some(edge.mv),
                nags: (edge.weight == Some(0)).then_some(Nag::MISTAKE).into_iter().collect(),
                comments: share.map(|share| format!("{:.0}%", 100.0 * share)).into_iter().collect(),
                variations: others.map(|other| self.variation(node, other)).collect(),
            });
            if edge.transposes {
                break;
            }
            (node, choice) = (&self.nodes[edge.target], 0);
        }
        Variation { comments: Vec::new(), plies }
    }
}

impl Node {
    pub fn is_start(&self) -> bool {
        self.parent.is_none()
    }

    /// A listed move's part of the position's weight.
    pub fn share(&self, edge: &Edge) -> Option<f64> {
        let total: u32 = self.edges.iter().filter_map(|it| it.weight).sum();
        edge.weight.map(|weight| f64::from(weight) / f64::from(total.max(1)))
    }
}
