//! What several test programs share.

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod search;

use std::path::PathBuf;

use bratec::internals::chess::Setup;
use bratec::{Game, Position};

/// A file or folder of the outside test data, which must exist.
pub fn test_data(name: &str) -> PathBuf {
    let folder = std::env::var_os("BRATEC_TEST_DATA").expect("BRATEC_TEST_DATA names the test data folder");
    let path = PathBuf::from(folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A game of random moves, to its end or to `max_plies`. Odd seeds play Chess960.
pub fn random_game(seed: u64, max_plies: usize) -> Game {
    let mut rng = fastrand::Rng::with_seed(seed);
    let number = if seed % 2 == 1 { rng.usize(..960) } else { Setup::STANDARD_NUMBER };
    let mut game = Game::new(Setup::chess960(number).into_position().unwrap());
    while game.outcome().is_none() && game.moves().len() < max_plies {
        let moves = game.position().legal_moves();
        // Left to chance, the kings would wander off before they castle.
        let castling = moves.iter().find(|mv| mv.is_castling()).filter(|_| rng.bool());
        game.play(*castling.unwrap_or(&moves[rng.usize(..moves.len())]));
    }
    game
}

/// Every position of a game, the first and last included.
pub fn positions(game: &Game) -> Vec<Position> {
    let mut positions = vec![*game.start()];
    for &mv in game.moves() {
        positions.push(positions[positions.len() - 1].after(mv));
    }
    positions
}
