//! Drives another UCI engine as a child process, behind the same interface as Bratec's own engine.

#[cfg(feature = "cli")]
mod option;
#[cfg(feature = "cli")]
mod process;
mod progress;
#[cfg(feature = "cli")]
mod protocol;

use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError};
#[cfg(feature = "cli")]
pub use process::Client;
pub use progress::Progress;

use crate::chess::{Game, Move};
use crate::search::{Event, Limits, Line};

/// Why an engine did not do as asked.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: std::io::Error },
    #[error("{0} has exited")]
    Exited(String),
    #[error("{0} does not answer")]
    Silent(String),
    #[error("{0} answered after the time limit")]
    Late(String),
    #[error("{0}")]
    BadOption(String),
}

/// A chess engine, in this process or another.
pub trait Searcher: Send {
    fn name(&self) -> &str;

    /// Whether the engine offers this option. Names ignore letter case.
    fn has_option(&self, name: &str) -> bool;

    /// Sets an option; a button takes an empty value.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError>;

    /// Forgets what earlier searches have learned, and waits until the engine is ready.
    fn new_game(&mut self) -> Result<(), ClientError>;

    /// Starts a search, which ends with one [`Event::BestMove`].
    fn go(&mut self, game: &Game, limits: &Limits) -> Result<(), ClientError>;

    fn stop(&mut self);

    fn ponder_hit(&mut self);

    /// The engine's news. The channel disconnects if the engine dies.
    fn events(&self) -> &Receiver<Event>;

    /// Searches to the limits, and gives up on an engine that makes no progress for as long as `timeout`.
    fn analyse(&mut self, game: &Game, limits: &Limits, timeout: Duration) -> Result<Analysis, ClientError> {
        self.go(game, limits)?;
        let mut lines: Vec<Line> = Vec::new();
        let (start, mut progress) = (Instant::now(), Progress::default());
        loop {
            let left = timeout.checked_sub(start.elapsed() - progress.last_made());
            let event = left.map_or(Err(RecvTimeoutError::Timeout), |left| self.events().recv_timeout(left));
            event.iter().for_each(|event| progress.note(event, start.elapsed()));
            match event {
                Ok(Event::Line(line)) => match lines.binary_search_by_key(&line.rank, |known| known.rank) {
                    Ok(index) => lines[index] = line,
                    Err(index) => lines.insert(index, line),
                },
                Ok(Event::BestMove { best, .. }) => return Ok(Analysis { best, lines }),
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => return Err(ClientError::Silent(self.name().into())),
                Err(RecvTimeoutError::Disconnected) => return Err(ClientError::Exited(self.name().into())),
            }
        }
    }
}

/// The end result of a search.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub best: Option<Move>,
    /// The last line of each rank, the best first.
    pub lines: Vec<Line>,
}
