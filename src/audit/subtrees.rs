//! Where lines begin: in the initial position, and in each chapter that no other line leads to.

use rustc_hash::FxHashMap;

use crate::book::{Repertoire, Tree};

pub struct Subtree {
    /// None for the initial position.
    pub chapter: Option<usize>,
    /// Its root, and the nodes from there on that no earlier subtree has. Each comes after all that lead to
    /// it, unless they repeat a position.
    pub nodes: Vec<usize>,
}

/// The initial position comes first.
pub fn find(tree: &Tree, repertoire: &Repertoire) -> Vec<Subtree> {
    let has_lines = |&index: &usize| tree.nodes[index].is_start() && !tree.nodes[index].edges.is_empty();
    // A start became a node of its own because no earlier start leads to it, but a later one still may.
    let mut is_seen = vec![false; tree.nodes.len()];
    let starts = (1..tree.nodes.len()).rev().filter(has_lines);
    let mut roots: Vec<_> = starts.filter(|&start| !visit(tree, start, &mut is_seen).is_empty()).collect();
    roots.push(0);

    let chapters = repertoire.games().iter().enumerate().rev();
    let chapters: FxHashMap<_, _> =
        chapters.filter_map(|(chapter, game)| Some((tree.find(&game.start)?, chapter))).collect();
    is_seen.fill(false);
    let subtree = |root| Subtree {
        chapter: chapters.get(&root).copied().filter(|_| root > 0),
        nodes: visit(tree, root, &mut is_seen),
    };
    roots.into_iter().rev().map(subtree).filter(|subtree| !subtree.nodes.is_empty()).collect()
}

/// The unseen nodes from `root` on, in reverse postorder.
fn visit(tree: &Tree, root: usize, is_seen: &mut [bool]) -> Vec<usize> {
    let mut enter = |node: usize| {
        (!std::mem::replace(&mut is_seen[node], true)).then(|| (node, tree.nodes[node].edges.iter()))
    };
    let (mut path, mut finished) = (Vec::from_iter(enter(root)), Vec::new());
    while let Some((node, edges)) = path.last_mut() {
        match edges.next() {
            Some(edge) => path.extend(enter(edge.target)),
            None => {
                finished.push(*node);
                path.pop();
            }
        }
    }
    finished.reverse();
    finished
}
