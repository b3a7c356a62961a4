//! The dialogue with the player. A thread reads the input, so that a flag can fall while nothing is typed.

use std::io::{self, BufRead, IsTerminal, Write};
use std::thread;
use std::time::Instant;

use crossbeam::channel::{self, Receiver, RecvTimeoutError};

pub struct Console(Receiver<io::Result<Vec<u8>>>);

pub enum Answer {
    Line(String),
    TimeIsUp,
    EndOfInput,
}

impl Console {
    pub fn open() -> io::Result<Self> {
        let (sender, lines) = channel::bounded(0);
        thread::Builder::new()
            .spawn(move || io::stdin().lock().split(b'\n').try_for_each(|it| sender.send(it)))?;
        Ok(Self(lines))
    }

    pub fn ask(&self, prompt: &str, deadline: Option<Instant>) -> io::Result<Answer> {
        write!(io::stdout(), "{prompt}")?;
        io::stdout().flush()?;
        let answer = match deadline.map_or_else(|| Ok(self.0.recv()?), |it| self.0.recv_deadline(it)) {
            Ok(line) => Answer::Line(String::from_utf8_lossy(&line?).into_owned()),
            Err(RecvTimeoutError::Timeout) => Answer::TimeIsUp,
            Err(RecvTimeoutError::Disconnected) => Answer::EndOfInput,
        };
        // A terminal has echoed the end of the line, and nothing else has.
        if !matches!(answer, Answer::Line(_)) || !io::stdin().is_terminal() {
            say("")?;
        }
        Ok(answer)
    }
}

pub fn say(text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}
