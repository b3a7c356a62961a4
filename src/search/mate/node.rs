//! A node of the proof-number search. Its proof number estimates the work of proving it mate: the least of
//! the attacker's moves, or the sum of the defender's.

use crate::chess::Move;
use crate::search::parameters as p;

/// Proof numbers stop here, so that their sums cannot overflow.
const GREATEST: u32 = 1 << 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The attacker, with a given choice of moves.
    Root,
    Attacker,
    Defender,
}

pub enum Verdict {
    /// A mate, with its line. No defence in the proof lasts longer.
    Mate(Vec<Move>),
    Safe,
    /// Unsolved, with this proof number.
    Open(u32),
}

/// A move whose result is not known yet.
struct Edge {
    mv: Move,
    number: u32,
    /// The threads that are below it now. Others had better look elsewhere.
    threads: u16,
}

/// The attacker's quiet moves, which are looked at only when the forcing ones grow dear.
pub struct Untried {
    /// None until they are generated.
    pub moves: Option<Vec<Move>>,
    pub number: u32,
}

pub struct Node {
    defends: bool,
    edges: Vec<Edge>,
    pub untried: Option<Untried>,
    /// The longest mate after any of the moves.
    line: Vec<Move>,
    /// Whether one move has settled it: an attack that mates, or a defence that holds.
    is_settled: bool,
    /// The nodes searched below it.
    pub work: u64,
}

impl Node {
    pub fn new(role: Role) -> Self {
        let defends = role == Role::Defender;
        Self { defends, edges: Vec::new(), untried: None, line: Vec::new(), is_settled: false, work: 0 }
    }

    pub fn add_open(&mut self, mv: Move, number: i32) {
        self.edges.push(Edge { mv, number: (number as u32).clamp(1, GREATEST), threads: 0 });
    }

    /// After `mv`, this line ends in mate.
    pub fn add_mate(&mut self, mv: Move, line: &[Move]) {
        if line.len() >= self.line.len() {
            self.line = [&[mv], line].concat();
        }
        self.is_settled |= !self.defends;
    }

    /// After some move there is no mate.
    pub fn add_safe(&mut self) {
        self.is_settled |= self.defends;
    }

    pub fn is_in_use(&self) -> bool {
        self.edges.iter().any(|edge| edge.threads > 0)
    }

    pub fn verdict(&self) -> Verdict {
        if self.is_settled || (self.edges.is_empty() && self.untried.is_none()) {
            let is_mate = self.is_settled != self.defends;
            return if is_mate { Verdict::Mate(self.line.clone()) } else { Verdict::Safe };
        }
        let numbers = self.edges.iter().map(|edge| edge.number);
        Verdict::Open(if self.defends {
            // A choice of defences makes a mate less likely than their sum alone says.
            let (hardest, sum) = numbers.fold((0, 0), |(most, sum), it| (it.max(most), sum + it));
            (sum + (sum - hardest).min(GREATEST) * p::mate_other_defences_percent() as u32 / 100)
                .min(GREATEST)
        } else {
            numbers.chain(self.untried.as_ref().map(|it| it.number)).fold(GREATEST, u32::min)
        })
    }

    /// The move to work on, with the threshold for its search, given the node's own `number` and `threshold`.
    /// None if the untried moves come first. Follow it with [`Self::record`].
    pub fn select(&mut self, number: u32, threshold: u32) -> Option<(Move, u32)> {
        // A little slack saves going back and forth between two moves that are nearly level.
        let with_slack = |number: u32| number.saturating_add(number / p::mate_slack_divisor() as u32 + 1);
        let crowding = |edge: &Edge| u32::from(edge.threads) + 1;
        let (edge, threshold) = if self.defends {
            // The hardest defence shows soonest that an attack fails.
            let is_only = self.edges.len() == 1;
            let edge = self.edges.iter_mut().max_by_key(|edge| edge.number / crowding(edge))?;
            let room = threshold.saturating_sub(number).saturating_add(edge.number);
            let most = if is_only { room } else { with_slack(edge.number) };
            (edge, room.min(most))
        } else {
            let (mut best, mut second) = (None, u32::MAX);
            let mut least = self.untried.as_ref().map_or(u32::MAX, |it| it.number);
            for edge in &mut self.edges {
                let cost = edge.number.saturating_mul(crowding(edge)).min(u32::MAX - 1);
                second = second.min(cost.max(least));
                if cost < least {
                    (best, least) = (Some(edge), cost);
                }
            }
            (best?, threshold.min(with_slack(second)))
        };
        edge.threads += 1;
        Some((edge.mv, threshold))
    }

    /// Takes what `work` nodes have shown of a selected move; nothing if the search was broken off.
    pub fn record(&mut self, mv: Move, verdict: Option<&Verdict>, work: u64) {
        self.work += work;
        // Another thread may have solved the move meanwhile.
        let Some(index) = self.edges.iter().position(|edge| edge.mv == mv) else { return };
        let edge = &mut self.edges[index];
        edge.threads = edge.threads.saturating_sub(1);
        match verdict {
            None => return,
            Some(&Verdict::Open(number)) => return edge.number = number,
            Some(Verdict::Mate(line)) => self.add_mate(mv, line),
            Some(Verdict::Safe) => self.add_safe(),
        }
        self.edges.swap_remove(index);
    }
}
