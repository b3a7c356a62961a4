//! The child process, and the thread that listens to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};

use super::option::DeclaredOption;
use super::{ClientError, Searcher, protocol};
use crate::chess::{Game, Position};
use crate::notation::{CastlingStyle, excerpt};
use crate::process::Child;
use crate::search::{Event, Limits};

const START_TIMEOUT: Duration = Duration::from_secs(15);
const READY_TIMEOUT: Duration = Duration::from_secs(60);
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);
/// A longer line of output is read in pieces, which mean nothing.
const MAX_LINE_BYTES: u64 = 1 << 16;

/// A running UCI engine. Dropping it ends the process.
pub struct Client {
    child: Child,
    name: String,
    options: Vec<DeclaredOption>,
    style: CastlingStyle,
    /// Tells the listener the position of each search, against which it checks the moves.
    roots: Sender<Position>,
    events: Receiver<Event>,
    /// Output that belongs to no search.
    replies: Receiver<String>,
}

impl Client {
    /// Starts the program and completes the handshake.
    pub fn start(program: &Path) -> Result<Self, ClientError> {
        let name = program.display().to_string();
        let mut command = Command::new(program);
        command.stderr(Stdio::null());
        let (child, output) =
            Child::spawn(command).map_err(|cause| ClientError::Start { program: name.clone(), cause })?;

        let (roots, pending_roots) = channel::unbounded();
        let (event_sender, events) = channel::unbounded();
        let (reply_sender, replies) = channel::unbounded();
        std::thread::spawn(move || listen(output, &pending_roots, &event_sender, &reply_sender));
        let style = CastlingStyle::Standard;
        let mut client = Self { child, name, options: Vec::new(), style, roots, events, replies };

        for line in client.ask("uci", "uciok", START_TIMEOUT)? {
            if let Some(name) = line.strip_prefix("id name ") {
                client.name = excerpt(name.trim());
            } else if line.starts_with("option") {
                client.options.extend(DeclaredOption::parse(&line));
            }
        }
        Ok(client)
    }

    fn send(&mut self, command: &str) -> Result<(), ClientError> {
        let sent = self.child.input.write_all(format!("{command}\n").as_bytes());
        sent.map_err(|_| ClientError::Exited(self.name.clone()))
    }

    /// Sends a command, and returns the replies that come before `answer`.
    fn ask(&mut self, command: &str, answer: &str, timeout: Duration) -> Result<Vec<String>, ClientError> {
        self.send(command)?;
        let deadline = Instant::now() + timeout;
        let mut lines = Vec::new();
        while Instant::now() < deadline {
            match self.replies.recv_deadline(deadline) {
                Ok(line) if line == answer => return Ok(lines),
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(ClientError::Exited(self.name.clone())),
            }
        }
        Err(ClientError::Silent(self.name.clone()))
    }

    fn offered(&self, name: &str) -> Option<&DeclaredOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }
}

impl Searcher for Client {
    fn name(&self) -> &str {
        &self.name
    }

    fn has_option(&self, name: &str) -> bool {
        self.offered(name).is_some()
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let unknown = || ClientError::BadOption(format!("{} has no option '{}'", self.name, excerpt(name)));
        let option = self.offered(name).ok_or_else(unknown)?;
        let name = option.name.clone();
        if value.contains(char::is_control) {
            return Err(ClientError::BadOption(format!("the value of {name} holds a control character")));
        }
        let value = option.accept(value).map(String::from).map_err(|expected| {
            ClientError::BadOption(format!(
                "{name} of {} takes {expected}, not '{}'",
                self.name,
                excerpt(value)
            ))
        })?;
        if name == "UCI_Chess960" {
            self.style = if value == "true" { CastlingStyle::Chess960 } else { CastlingStyle::Standard };
        }
        match value.as_str() {
            "" => self.send(&format!("setoption name {name}")),
            _ => self.send(&format!("setoption name {name} value {value}")),
        }
    }

    fn new_game(&mut self) -> Result<(), ClientError> {
        self.ask("ucinewgame\nisready", "readyok", READY_TIMEOUT).map(drop)
    }

    fn go(&mut self, game: &Game, limits: &Limits) -> Result<(), ClientError> {
        if game.start().castling_style() == CastlingStyle::Chess960 && self.style == CastlingStyle::Standard {
            self.set_option("UCI_Chess960", "true")?;
        }
        self.roots.send(*game.position()).map_err(|_| ClientError::Exited(self.name.clone()))?;
        self.send(&protocol::search_commands(game, limits, self.style))
    }

    // If one of these two cannot be sent the engine is dead, which its event channel shows.

    fn stop(&mut self) {
        let _ = self.send("stop");
    }

    fn ponder_hit(&mut self) {
        let _ = self.send("ponderhit");
    }

    fn events(&self) -> &Receiver<Event> {
        &self.events
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // The listener hangs up when the engine's output closes. One that stays is killed.
        let _ = self.ask("stop\nquit", "", EXIT_TIMEOUT);
    }
}

/// Turns the engine's output into events and replies, until either side hangs up.
fn listen(
    output: ChildStdout,
    roots: &Receiver<Position>,
    events: &Sender<Event>,
    replies: &Sender<String>,
) -> Option<()> {
    let mut output = BufReader::new(output);
    let (mut bytes, mut root, mut info) = (Vec::new(), None, protocol::SearchInfo::default());
    loop {
        bytes.clear();
        (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim();
        let (command, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        root = root.or_else(|| roots.try_recv().ok());
        match (command, &root) {
            ("info", Some(position)) => {
                if let Some(event) = protocol::parse_info(rest, position, &mut info) {
                    events.send(event).ok()?;
                }
            }
            ("bestmove", Some(position)) => {
                events.send(protocol::parse_best_move(rest, position)).ok()?;
                (root, info) = Default::default();
            }
            ("id" | "option" | "uciok" | "readyok", _) => replies.send(line.into()).ok()?,
            _ => {}
        }
    }
}
