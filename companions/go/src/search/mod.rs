//! Monte Carlo tree search with RAVE and priors, by any number of threads on one tree.

mod node;
mod prior;
mod restriction;
mod worker;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use fastrand::Rng;
pub use node::Node;
pub use restriction::{Restriction, permits};
use worker::{Shared, Worker};

use crate::rules::{Color, Counting, Game, Move};

/// Playouts between looks at the clock and the monitor.
const CHECK_INTERVAL: u64 = 16;
/// Playouts before the search trusts its measure of its own speed.
const WARM_UP: u64 = 256;

/// With neither limit, only the monitor ends a search.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub playouts: Option<u64>,
    pub deadline: Option<Instant>,
}

/// Is shown the root again and again during a search, and may end it.
pub type Monitor<'a> = &'a mut dyn FnMut(&Node) -> ControlFlow<()>;

pub struct Search {
    threads: usize,
    max_nodes: usize,
    rng: Rng,
    root: Node,
    /// The game at the root, and the player to move there.
    position: Option<(Game, Color)>,
    restrictions: Vec<Restriction>,
}

impl Search {
    pub fn new(threads: usize, memory_bytes: usize, seed: u64) -> Self {
        let max_nodes = memory_bytes / size_of::<Node>();
        Self {
            threads,
            max_nodes,
            rng: Rng::with_seed(seed),
            root: Node::root(),
            position: None,
            restrictions: vec![],
        }
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// Sets what the next searches leave out. A tree that grows under restrictions serves no other search.
    pub fn restrict(&mut self, restrictions: &[Restriction]) {
        if !(self.restrictions.is_empty() && restrictions.is_empty()) {
            (self.position, self.restrictions) = (None, restrictions.into());
        }
    }

    /// Searches `moves`, which must be legal, or a pass if none is permitted. Returns the number of playouts.
    /// It stops short of its limits once no other move can catch up with the best.
    pub fn run(
        &mut self,
        game: &Game,
        color: Color,
        moves: &[Move],
        limits: Limits,
        monitor: Monitor,
    ) -> u64 {
        let started = Instant::now();
        self.move_root(game, color);
        let is_wanted = |mv: Move| moves.contains(&mv) && permits(&self.restrictions, color, mv, 0);
        let (wanted, mut others): (Vec<_>, Vec<_>) =
            prior::children(game.board(), color).into_iter().partition(|child| is_wanted(child.mv()));
        others.retain(|child| wanted.is_empty() && child.mv() == Move::Pass);
        self.root.set_children(wanted.into_iter().chain(others));

        let shared = Shared {
            root: &self.root,
            board: game.board(),
            color,
            komi: area_komi(game, color),
            nodes: AtomicUsize::new(self.root.count()),
            max_nodes: self.max_nodes,
            restrictions: &self.restrictions,
        };
        let (begun, stop) = (AtomicU64::new(0), AtomicBool::new(false));
        let most = limits.playouts.unwrap_or(u64::MAX).min(u64::from(u32::MAX / 2 - self.root.visits()));
        let may_go_on = || !stop.load(Relaxed) && begun.fetch_add(1, Relaxed) < most;
        thread::scope(|scope| {
            for _ in 1..self.threads {
                let mut helper = Worker::new(&shared, self.rng.fork());
                // If the system has no thread to give, the search goes on with fewer.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    while may_go_on() {
                        helper.simulate();
                    }
                });
            }
            let mut worker = Worker::new(&shared, self.rng.fork());
            for own_playouts in (1..).take_while(|_| may_go_on()) {
                worker.simulate();
                if own_playouts % CHECK_INTERVAL == 0 {
                    let left = playouts_left(limits, started, begun.load(Relaxed));
                    let is_decided =
                        left == 0 || shared.root.lead_in_visits().is_some_and(|lead| lead > left);
                    stop.store(is_decided || monitor(shared.root).is_break(), Relaxed);
                }
            }
        });
        begun.into_inner().min(most)
    }

    /// Keeps the part of the tree that is still of use.
    fn move_root(&mut self, game: &Game, color: Color) {
        let old_root = std::mem::replace(&mut self.root, Node::root());
        let reused = self.position.replace((game.clone(), color)).and_then(|(earlier, first)| {
            let step = |(node, turn): (Node, Color), &(mover, mv): &(Color, Move)| {
                node.into_child(mv).filter(|_| mover == turn).map(|child| (child, !turn))
            };
            game.moves_since(&earlier)?.iter().try_fold((old_root, first), step)
        });
        if let Some((root, _)) = reused.filter(|&(_, turn)| turn == color) {
            self.root = root;
        }
    }
}

fn playouts_left(limits: Limits, started: Instant, done: u64) -> u64 {
    let by_count = limits.playouts.map_or(u64::MAX, |most| most.saturating_sub(done));
    let by_time =
        limits.deadline.map_or(u64::MAX, |deadline| match deadline.checked_duration_since(Instant::now()) {
            None => 0,
            Some(_) if done < WARM_UP => u64::MAX,
            Some(left) => (done as f64 * left.div_duration_f64(started.elapsed())) as u64,
        });
    by_count.min(by_time)
}

/// The komi at which counting area, as playouts do, gives the result under the game's own rules.
pub fn area_komi(game: &Game, to_move: Color) -> f32 {
    let board = game.board();
    let played = |color: Color| board.stones_of(color).count() as f32 + board.prisoners(!color) as f32;
    match game.rules.counting() {
        Counting::Area => game.white_bonus(),
        // Area exceeds territory by the stones played, and the player to move may get in one more.
        Counting::Territory => {
            game.white_bonus() + played(Color::Black) - played(Color::White) + to_move.sign() / 2.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rules, Size};

    fn run(search: &mut Search, game: &Game, playouts: u64) -> u64 {
        let moves: Vec<Move> = game.legal_points(game.to_move()).map(Move::Play).collect();
        let limits = Limits { playouts: Some(playouts), deadline: None };
        search.run(game, game.to_move(), &moves, limits, &mut |_| ControlFlow::Continue(()))
    }

    fn small_game() -> Game {
        Game::new(Size::new(7, 7).unwrap(), Rules::Chinese, 9.0)
    }

    #[test]
    fn the_tree_is_reused_until_the_terms_change() {
        let (mut search, mut game) = (Search::new(1, 1 << 24, 1), small_game());
        run(&mut search, &game, 500);
        let best = search.root().ranked_children()[0];
        let inherited = best.visits();
        game.play(Color::Black, best.mv()).unwrap();
        run(&mut search, &game, 1);
        assert!(inherited > 10 && search.root().visits() == inherited + 1);
        game.komi = 0.5;
        run(&mut search, &game, 1);
        assert_eq!(search.root().visits(), 1);
    }

    #[test]
    fn threads_share_one_tree_within_the_memory_cap() {
        let mut search = Search::new(4, 500 * size_of::<Node>(), 1);
        let playouts = run(&mut search, &small_game(), 2000);
        let visits: u32 = search.root().children().iter().map(Node::visits).sum();
        assert_eq!(u64::from(visits), playouts);
        assert!((300..=500).contains(&search.root().count()));
    }
}
