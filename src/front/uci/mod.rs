//! The Universal Chess Interface. One thread reads the input, so that this one can wait for a command and
//! for the search's news at once.

mod command;
mod inspect;
mod render;

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use command::{Command, Go};
use crossbeam::channel::{self, Receiver, select};

use crate::chess::{Game, Position, perft};
use crate::engine::Engine;
use crate::notation::{CastlingStyle, excerpt, fen};
use crate::search::Event;

pub fn run() -> super::Outcome {
    let mut session =
        Session { engine: Engine::new()?, game: Game::default(), greeted: false, unanswered: 0 };
    let (input, events) = (read_input()?, session.engine.events().clone());
    loop {
        select! {
            recv(events) -> event => session.show(&event?)?,
            recv(input) -> line => match line.map(|line| session.obey(&line)) {
                Ok(flow) => if flow? == Flow::Quit { break },
                Err(_end_of_input) => break,
            },
        }
    }
    // Nobody is left to say `stop`. A search with a limit still finishes, so that piped commands work.
    session.engine.stop_endless_searches();
    while session.unanswered > 0 {
        session.show(&events.recv()?)?;
    }
    session.catch_up()?;
    Ok(ExitCode::SUCCESS)
}

/// The lines of standard input, whatever bytes they hold.
fn read_input() -> io::Result<Receiver<String>> {
    let (sender, lines) = channel::bounded(64);
    std::thread::Builder::new().name("input".into()).spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|bytes| sender.send(String::from_utf8_lossy(&bytes).into_owned()))
    })?;
    Ok(lines)
}

fn say(text: impl std::fmt::Display) -> io::Result<()> {
    // One write for each message, and standard output flushes at a line's end.
    io::stdout().write_all(format!("{text}\n").as_bytes())
}

fn complain(problem: impl std::fmt::Display) -> io::Result<()> {
    say(render::notice(&problem.to_string()))
}

#[derive(PartialEq, Eq)]
enum Flow {
    Continue,
    Quit,
}

struct Session {
    engine: Engine,
    game: Game,
    greeted: bool,
    /// Searches whose `bestmove` has not been shown yet.
    unanswered: usize,
}

impl Session {
    fn obey(&mut self, line: &str) -> io::Result<Flow> {
        match Command::parse(line) {
            Command::Uci => {
                self.greeted = true;
                say(render::greeting())?;
            }
            Command::IsReady => {
                self.catch_up()?;
                say("readyok")?;
            }
            Command::SetOption { name, value } => self.engine.set_option(name, value).or_else(complain)?,
            Command::NewGame => self.engine.new_game(),
            Command::Position { fen, moves } => self.set_position(fen, moves)?,
            Command::Go(go) => self.go(&go)?,
            Command::Perft(depth) => self.perft(depth)?,
            Command::Stop => self.engine.stop(),
            Command::PonderHit => self.engine.ponder_hit(),
            Command::Diagram => say(inspect::diagram(self.game.position(), self.engine.castling_style()))?,
            Command::Evaluate => say(inspect::evaluation(self.game.position(), self.engine.network()))?,
            Command::Quit => {
                self.engine.stop();
                return Ok(Flow::Quit);
            }
            Command::Malformed(problem) => complain(problem)?,
            // Some clients probe for other protocols first, and fail on any output before `uciok`.
            Command::Unknown if self.greeted => {
                complain(format_args!("unknown command '{}'", excerpt(line.trim())))?
            }
            Command::Unknown | Command::Nothing => {}
        }
        Ok(Flow::Continue)
    }

    fn show(&mut self, event: &Event) -> io::Result<()> {
        if let Event::BestMove { .. } = event {
            self.unanswered -= 1;
        }
        say(render::event(event, &self.engine))
    }

    /// Lets the engine finish what it was told, and shows what it has said so far.
    fn catch_up(&mut self) -> io::Result<()> {
        self.engine.wait_until_ready();
        let events: Vec<_> = self.engine.events().try_iter().collect();
        events.iter().try_for_each(|event| self.show(event))
    }

    /// A bad FEN leaves the old position; a bad move leaves the position before it.
    fn set_position(&mut self, fen: Option<&str>, moves: &str) -> io::Result<()> {
        let start = match (fen, self.engine.castling_style()) {
            (None, _) => Ok(Position::default()),
            (Some(fen), CastlingStyle::Standard) => fen::parse_standard(fen),
            (Some(fen), CastlingStyle::Chess960) => fen.parse(),
        };
        match start {
            Ok(start) => self.game = Game::new(start),
            Err(error) => return complain(format_args!("invalid FEN: {error}; the position is unchanged")),
        }
        for text in moves.split_whitespace() {
            let position = *self.game.position();
            // Analysis boards send a null move to ask what is threatened.
            if text == "0000" && !position.in_check() {
                self.game = Game::new(position.after_pass());
                continue;
            }
            match position.parse_uci_move(text) {
                Ok(mv) => self.game.play(mv),
                Err(error) => return complain(format_args!("{error}; the position is {position}")),
            }
        }
        Ok(())
    }

    fn go(&mut self, go: &Go) -> io::Result<()> {
        let (limits, problems) = go.limits(self.game.position());
        self.engine.go(&self.game, &limits);
        self.unanswered += 1;
        problems.into_iter().try_for_each(complain)
    }

    fn perft(&self, depth: u32) -> io::Result<()> {
        let position = self.game.position();
        let mut total = u64::from(depth == 0);
        for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
            let leaves = perft(&position.after(mv), depth - 1);
            total += leaves;
            say(format_args!("{}: {leaves}", mv.uci(self.engine.castling_style())))?;
        }
        say(format_args!("\nNodes searched: {total}"))
    }
}
