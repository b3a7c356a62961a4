//! The dialogue with the player. A thread reads the input, so that a flag can fall while nothing is typed.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use crate::process;

const MAX_LINE_BYTES: usize = 1 << 16;
pub const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub struct Console(Receiver<io::Result<String>>);

pub enum Answer {
    Line(String),
    TimeIsUp,
    /// The input has ended, or the player has pressed Ctrl-C.
    Gone,
}

impl Console {
    pub fn open() -> io::Result<Self> {
        let (sender, lines) = channel::bounded(0);
        let read = move || std::iter::from_fn(|| read_line().transpose()).try_for_each(|it| sender.send(it));
        thread::Builder::new().spawn(read)?;
        process::catch_interrupts(1)?;
        Ok(Self(lines))
    }

    pub fn ask(&self, prompt: &str, deadline: Option<Instant>) -> io::Result<Answer> {
        write!(io::stdout(), "{prompt}")?;
        io::stdout().flush()?;
        let answer = self.wait(deadline)?;
        // A terminal has echoed the end of the line, and nothing else has.
        if !matches!(answer, Answer::Line(_)) || !io::stdin().is_terminal() {
            say("")?;
        }
        Ok(answer)
    }

    fn wait(&self, deadline: Option<Instant>) -> io::Result<Answer> {
        while process::interrupts() == 0 {
            let poll = Instant::now() + INTERRUPT_POLL;
            match self.0.recv_deadline(deadline.map_or(poll, |deadline| deadline.min(poll))) {
                Ok(line) => return line.map(Answer::Line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(_) if deadline.is_some_and(|deadline| deadline <= poll) => return Ok(Answer::TimeIsUp),
                Err(_) => {}
            }
        }
        Ok(Answer::Gone)
    }
}

fn read_line() -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
    if bytes.len() > MAX_LINE_BYTES {
        return Err(io::Error::other(format!("a line is longer than the limit of {MAX_LINE_BYTES} bytes")));
    }
    Ok((!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned()))
}

pub fn say(text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}
