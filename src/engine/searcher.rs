//! Lets front ends drive Bratec's own engine and another program alike.

use crossbeam::channel::Receiver;

use super::{Engine, option};
use crate::chess::Game;
use crate::client::{ClientError, Searcher};
use crate::search::{Event, Limits};

/// Starts the UCI program at `path`, or without one an engine in this process.
#[cfg(feature = "cli")]
pub fn start_searcher(path: Option<&std::path::Path>) -> Result<Box<dyn Searcher>, ClientError> {
    let not_started = |cause| ClientError::Start { program: Engine::NAME.into(), cause };
    Ok(match path {
        Some(path) => Box::new(crate::client::Client::start(path)?),
        None => Box::new(Engine::new().map_err(not_started)?),
    })
}

impl Searcher for Engine {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn has_option(&self, name: &str) -> bool {
        option::find(Self::options(), name).is_ok()
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        self.set_option(name, value).map_err(|error| ClientError::BadOption(error.to_string()))
    }

    fn new_game(&mut self) -> Result<(), ClientError> {
        self.new_game();
        self.wait_until_ready();
        Ok(())
    }

    fn go(&mut self, game: &Game, limits: &Limits) -> Result<(), ClientError> {
        self.go(game, limits);
        Ok(())
    }

    fn stop(&mut self) {
        self.stop();
    }

    fn ponder_hit(&mut self) {
        self.ponder_hit();
    }

    fn events(&self) -> &Receiver<Event> {
        self.events()
    }
}
