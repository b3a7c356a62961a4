//! Searching through the engine's door.

use std::time::Duration;

use bratec::internals::client::Searcher;
use bratec::{Engine, Game, Limits, Line, Position};

pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    for (name, value) in options {
        engine.set_option(name, value).unwrap();
    }
    engine
}

pub fn best_line(engine: &mut Engine, position: Position, limits: &Limits) -> Line {
    engine.new_game();
    engine.analyse(&Game::new(position), limits, PATIENCE).unwrap().lines.remove(0)
}
