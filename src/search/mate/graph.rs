//! Where the proof-number search keeps its nodes, for all threads. When memory is short, the nodes that took
//! the least work are forgotten.

use crossbeam::utils::CachePadded;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::node::{Node, Verdict};
use crate::chess::Move;

/// Enough locks that threads seldom meet at one.
const SHARDS: usize = 256;
/// About what an open node and a solved position take together.
const BYTES_PER_PAIR: usize = 600;

pub struct Graph(Vec<CachePadded<Mutex<Shard>>>);

#[derive(Default)]
pub struct Shard {
    /// By the position's key and the attacker's moves left.
    open: FxHashMap<(u64, u32), Node>,
    solved: FxHashMap<u64, Solved>,
    /// For each of the two.
    capacity: usize,
}

/// What is proved of a position holds for other numbers of moves too.
#[derive(Default)]
struct Solved {
    mate: Option<Box<[Move]>>,
    /// There is no mate within so many moves.
    safe_for: u32,
    work: u64,
}

impl Graph {
    pub fn new(megabytes: usize) -> Self {
        let capacity = (megabytes << 20) / BYTES_PER_PAIR / SHARDS;
        Self((0..SHARDS).map(|_| Mutex::new(Shard { capacity, ..Shard::default() }).into()).collect())
    }

    pub fn lock(&self, key: u64) -> MutexGuard<'_, Shard> {
        self.0[(key >> 40) as usize % SHARDS].lock()
    }
}

impl Shard {
    pub fn known(&self, key: u64, moves: u32) -> Option<Verdict> {
        let solved = self.solved.get(&key)?;
        let mate = solved.mate.as_ref().filter(|line| line.len() as u32 <= 2 * moves);
        mate.map(|line| Verdict::Mate(line.to_vec())).or((solved.safe_for >= moves).then_some(Verdict::Safe))
    }

    pub fn existing(&mut self, key: u64, moves: u32) -> Option<&mut Node> {
        self.open.get_mut(&(key, moves))
    }

    pub fn node(&mut self, key: u64, moves: u32, expand: impl FnOnce() -> Node) -> &mut Node {
        if self.open.len() > self.capacity {
            forget_half(&mut self.open, |node| if node.is_in_use() { u64::MAX } else { node.work });
        }
        self.open.entry((key, moves)).or_insert_with(expand)
    }

    pub fn solve(&mut self, key: u64, moves: u32, verdict: &Verdict) {
        if self.solved.len() > self.capacity {
            forget_half(&mut self.solved, |solved| solved.work);
        }
        let solved = self.solved.entry(key).or_default();
        solved.work += self.open.remove(&(key, moves)).map_or(0, |node| node.work);
        match verdict {
            Verdict::Mate(line) => solved.mate = Some(line.as_slice().into()),
            Verdict::Safe => solved.safe_for = moves,
            Verdict::Open(_) => unreachable!("only a solved node is closed"),
        }
    }
}

fn forget_half<K, V>(map: &mut FxHashMap<K, V>, worth: impl Fn(&V) -> u64) {
    let mut worths: Vec<_> = map.values().map(&worth).collect();
    let median = *worths.select_nth_unstable(map.len() / 2).1;
    map.retain(|_, value| worth(value) > median);
}
