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
    pub unlisted: Unlisted,
}

/// Which moves are followed although they are not listed, because the position after them has moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unlisted {
    None,
    Of(Color),
    /// Those to positions that no listed move leads to.
    WhereNeeded,
}

/// A node comes after its parent. Listed moves are followed breadth first, one start after the other.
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
        let mut expanded = 0;
        for &start in starts {
            if tree.nodes.len() >= extent.positions {
                tree.is_cut |= tree.find(&start).is_none();
                continue;
            }
            tree.find_or_add(start, None, 0);
            tree.expand(&mut expanded, repertoire, extent)?;
        }
        let mut index = 0;
        while extent.unlisted == Unlisted::WhereNeeded && index < tree.nodes.len() {
            let position = tree.nodes[index].position;
            for mv in repertoire.answered_moves(&position)? {
                if tree.find(&position.after(mv)).is_none() {
                    tree.add_edge(index, mv, None, extent);
                    tree.expand(&mut expanded, repertoire, extent)?;
                }
            }
            index += 1;
        }
        Ok(tree)
    }

    /// Adds the moves of every node from `next` on, and of those that they lead to.
    fn expand(&mut self, next: &mut usize, repertoire: &Repertoire, extent: Extent) -> io::Result<()> {
        while let Some(&Node { position, .. }) = self.nodes.get(*next) {
            let listed = repertoire.moves(&position)?;
            listed.iter().for_each(|it| self.add_edge(*next, it.mv, Some(it.weight), extent));
            if extent.unlisted == Unlisted::Of(position.side_to_move()) {
                let mut unlisted = repertoire.answered_moves(&position)?;
                unlisted.retain(|&mv| listed.iter().all(|it| it.mv != mv));
                unlisted.into_iter().for_each(|mv| self.add_edge(*next, mv, None, extent));
            }
            *next += 1;
        }
        Ok(())
    }

    /// Unless that would pass a limit.
    fn add_edge(&mut self, index: usize, mv: Move, weight: Option<u32>, extent: Extent) {
        let (Node { position, ply, .. }, count) = (&self.nodes[index], self.nodes.len());
        if *ply < extent.plies && count < extent.positions {
            let target = self.find_or_add(position.after(mv), Some((index, mv)), ply + 1);
            self.nodes[index].edges.push(Edge { mv, weight, target, transposes: target < count });
        } else {
            self.is_cut |= *ply < extent.plies;
        }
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
            let comment = match node.share(edge) {
                Some(share) => (share < 1.0).then(|| format!("{:.0}%", 100.0 * share)),
                None => Some("not in the book".into()),
            };
            plies.push(Ply {
                mv: Some(edge.mv),
                nags: (edge.weight == Some(0)).then_some(Nag::MISTAKE).into_iter().collect(),
                comments: comment.into_iter().collect(),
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
