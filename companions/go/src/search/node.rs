//! The tree. Threads share it through atomics, and a node's children are set once.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::rules::Move;

/// However many all-moves-as-first results there are, they weigh no more than this many direct ones.
const RAVE_WEIGHT: f32 = 2500.0;
/// The UCT exploration constant: small, since RAVE already brings neglected moves back.
const EXPLORATION: f32 = 0.04;

/// A weighted mean of rewards between 0 (a loss) and 1 (a win).
#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f32,
    pub weight: f32,
}

impl Estimate {
    pub fn add(&mut self, reward: f32, weight: f32) {
        self.weight += weight;
        self.mean += (reward - self.mean) * weight / self.weight;
    }

    fn to_bits(self) -> u64 {
        u64::from(self.mean.to_bits()) << 32 | u64::from(self.weight.to_bits())
    }
}

/// Both halves live in one word, so they always belong together. A race can lose a sample,
/// which costs less than a lock would.
struct SharedEstimate(AtomicU64);

impl SharedEstimate {
    fn get(&self) -> Estimate {
        let bits = self.0.load(Relaxed);
        Estimate { mean: f32::from_bits((bits >> 32) as u32), weight: f32::from_bits(bits as u32) }
    }

    fn add(&self, reward: f32, weight: f32) {
        let mut estimate = self.get();
        estimate.add(reward, weight);
        self.0.store(estimate.to_bits(), Relaxed);
    }
}

/// A move, with its results from the side of the player who makes it.
pub struct Node {
    mv: Move,
    visits: AtomicU32,
    /// Playouts now under way below this node. They count as losses, to spread the threads out.
    virtual_losses: AtomicU16,
    /// The results of the playouts through this node, on top of the prior.
    direct: SharedEstimate,
    prior_wins: f32,
    /// The results of all playouts in which the player made this move at any later time.
    rave: SharedEstimate,
    children: OnceLock<Box<[Node]>>,
}

impl Node {
    pub(super) fn new(mv: Move, prior: Estimate) -> Self {
        Self {
            mv,
            visits: AtomicU32::new(0),
            virtual_losses: AtomicU16::new(0),
            direct: SharedEstimate(prior.to_bits().into()),
            prior_wins: prior.mean * prior.weight,
            rave: SharedEstimate(prior.to_bits().into()),
            children: OnceLock::new(),
        }
    }

    pub(super) fn root() -> Self {
        Self::new(Move::Pass, Estimate { mean: 0.5, weight: 1.0 })
    }

    pub fn mv(&self) -> Move {
        self.mv
    }

    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// What the playouts alone say, or the prior if there have been none.
    pub fn win_rate(&self) -> f32 {
        let Estimate { mean, weight } = self.direct.get();
        match self.visits() {
            0 => mean,
            visits => ((mean * weight - self.prior_wins) / visits as f32).clamp(0.0, 1.0),
        }
    }

    pub fn children(&self) -> &[Self] {
        self.children.get().map_or(&[], |children| children)
    }

    /// The children, best first.
    pub fn ranked_children(&self) -> Vec<&Self> {
        let mut ranked: Vec<&Self> = self.children().iter().collect();
        // Other threads change the keys meanwhile, so each is read only once.
        ranked.sort_by_cached_key(|child| Reverse((child.visits(), child.win_rate().to_bits())));
        ranked
    }

    /// This move, followed by the most visited replies.
    pub fn principal_variation(&self) -> impl Iterator<Item = Move> {
        let line = std::iter::successors(Some(self), |node| {
            node.children().iter().max_by_key(|child| child.visits()).filter(|child| child.visits() > 0)
        });
        line.map(Self::mv)
    }

    /// How far the most visited child is ahead of the next, if there are two.
    pub(super) fn lead_in_visits(&self) -> Option<u64> {
        let keep_two =
            |(first, second): (u32, u32), visits| (first.max(visits), second.max(first.min(visits)));
        let (first, second) = self.children().iter().map(Self::visits).fold((0, 0), keep_two);
        (self.children().len() > 1).then_some(u64::from(first - second))
    }

    pub(super) fn count(&self) -> usize {
        1 + self.children().iter().map(Self::count).sum::<usize>()
    }

    /// Gives a leaf its children; false if another thread was quicker.
    pub(super) fn expand(&self, children: Vec<Self>) -> bool {
        self.children.set(children.into()).is_ok()
    }

    /// Replaces the children, keeping what is known about the moves that stay.
    pub(super) fn set_children(&mut self, fresh: impl Iterator<Item = Self>) {
        let mut known = self.children.take().unwrap_or_default().into_vec();
        let prefer_known = |child: Self| match known.iter().position(|old| old.mv == child.mv) {
            Some(index) => known.swap_remove(index),
            None => child,
        };
        self.children = OnceLock::from(fresh.map(prefer_known).collect::<Box<[Self]>>());
    }

    pub(super) fn into_child(self, mv: Move) -> Option<Self> {
        self.children.into_inner()?.into_iter().find(|child| child.mv == mv)
    }

    /// The child to try next, or none at a leaf.
    pub(super) fn select(&self) -> Option<&Self> {
        let exploration = EXPLORATION * (self.visits() as f32 + 1.0).ln().sqrt();
        let mut best = (f32::MIN, None);
        for child in self.children() {
            let urgency = child.urgency(exploration);
            if urgency > best.0 {
                best = (urgency, Some(child));
            }
        }
        best.1
    }

    fn urgency(&self, exploration: f32) -> f32 {
        let (direct, rave) = (self.direct.get(), self.rave.get());
        let rave_weight = rave.weight * RAVE_WEIGHT / (rave.weight + RAVE_WEIGHT);
        let weight = direct.weight + rave_weight + f32::from(self.virtual_losses.load(Relaxed));
        (direct.mean * direct.weight + rave.mean * rave_weight) / weight + exploration / direct.weight.sqrt()
    }

    pub(super) fn enter(&self) {
        self.virtual_losses.fetch_add(1, Relaxed);
    }

    pub(super) fn leave(&self, reward: f32) {
        self.direct.add(reward, 1.0);
        self.visits.fetch_add(1, Relaxed);
        self.virtual_losses.fetch_sub(1, Relaxed);
    }

    pub(super) fn add_rave(&self, reward: f32, weight: f32) {
        self.rave.add(reward, weight);
    }
}
