//! An endless shuffled stream of fresh positions, from the teacher's games.

use std::sync::Mutex;

use fastrand::Rng;
use rayon::prelude::*;

use crate::data::{Family, GameId, count_positions};
use crate::generate::{Openings, SelfPlay};

/// About so many positions come from a game.
const GAME_POSITIONS: usize = 60;
const HELD_OUT_GAMES: usize = 5000;

pub struct Stream {
    openings: Openings,
    /// One for each thread. They differ only in their caches, so it does not matter who plays a game.
    players: Vec<Mutex<SelfPlay>>,
    next_game: GameId,
    rng: Rng,
    /// The shuffle buffer: a batch draws at random from it, and new games fill it up again.
    buffer: Vec<Family>,
    buffered: usize,
    capacity: usize,
}

impl Stream {
    pub fn new(player: &SelfPlay, openings: Openings, capacity: usize, seed: u64) -> Self {
        let players = (0..rayon::current_num_threads()).map(|_| Mutex::new(player.clone())).collect();
        let (next_game, rng) = (GameId { seed, number: 0 }, Rng::with_seed(seed));
        Self { openings, players, next_game, rng, buffer: Vec::new(), buffered: 0, capacity }
    }

    /// A sample of games that are the same in every run of one build, and that no run learns from.
    pub fn held_out(&self) -> Vec<Family> {
        let games = self.play(
            GameId { seed: 0, number: u64::MAX / 2 },
            HELD_OUT_GAMES.min(self.capacity / GAME_POSITIONS + 10),
        );
        games.into_iter().flatten().step_by(3).collect()
    }

    /// The next families, with at least so many positions.
    pub fn take(&mut self, positions: usize) -> Vec<Family> {
        const MOST_GAMES_AT_ONCE: usize = 1000;
        while self.buffered < self.capacity + positions {
            let games =
                (self.capacity + positions - self.buffered).div_ceil(GAME_POSITIONS).min(MOST_GAMES_AT_ONCE);
            for game in self.play(self.next_game, games) {
                self.buffered += count_positions(&game);
                self.buffer.extend(game);
            }
            self.next_game.number += games as u64;
        }
        let (mut batch, rest) = (Vec::new(), self.buffered - positions);
        while self.buffered > rest {
            let family = self.buffer.swap_remove(self.rng.usize(..self.buffer.len()));
            self.buffered -= family.len();
            batch.push(family);
        }
        batch
    }

    fn play(&self, first: GameId, games: usize) -> Vec<Vec<Family>> {
        let play = |offset: usize| {
            let mut rng = GameId { number: first.number + offset as u64, ..first }.rng();
            let player = &self.players[rayon::current_thread_index().unwrap_or(0)];
            player.lock().expect("no game panics").families(&self.openings, &mut rng)
        };
        (0..games).into_par_iter().with_max_len(1).map(play).collect()
    }
}
