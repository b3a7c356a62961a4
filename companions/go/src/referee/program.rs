//! A GTP program as a child process that may crash, hang or babble.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use bratec_io::process::{self, Child};
use bratec_io::terminal::printable;

use super::usage::Usage;

const MAX_REPLY_BYTES: u64 = 1 << 16;
/// As much of a program's standard error as is kept, to say why it did not start.
const COMPLAINT_BYTES: u64 = 400;
/// How often a wait for a reply looks whether the match is to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The time that a program gets to obey `quit`.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("exited at {0:?}")]
    Exited(String),
    #[error("did not answer {0:?} in time")]
    Hung(String),
    #[error("refused {command:?} with {reply:?}")]
    Refused { command: String, reply: String },
    #[error("answered {command:?} with {reply:?}")]
    Nonsense { command: String, reply: String },
    #[error("played {mv}, which is illegal: {cause}")]
    Illegal { mv: crate::rules::Move, cause: crate::rules::IllegalMove },
}

pub struct Program {
    child: Child,
    replies: Receiver<String>,
    complaint: Receiver<String>,
    timeout: Duration,
}

impl Program {
    pub fn start(command_line: &str, timeout: Duration) -> io::Result<Self> {
        // On Windows a backslash separates folders; it is not an escape.
        let line = if cfg!(windows) { command_line.replace('\\', "/") } else { command_line.into() };
        let words = shlex::split(&line).ok_or_else(|| io::Error::other("a quotation mark is not closed"))?;
        let (name, arguments) =
            words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(name);
        command.args(arguments).stderr(Stdio::piped());
        let (mut child, output) = Child::spawn(command)?;

        let mut output = BufReader::new(output);
        let (sender, replies) = mpsc::sync_channel(1);
        thread::spawn(
            move || while read_reply(&mut output).is_some_and(|reply| sender.send(reply).is_ok()) {},
        );
        let complaint = opening_words(child.take_errors().expect("the errors are piped"));
        Ok(Self { child, replies, complaint, timeout })
    }

    pub fn ask(&mut self, command: &str) -> Result<String, Fault> {
        let input = &mut self.child.input;
        input.write_all(format!("{command}\n").as_bytes()).map_err(|_| Fault::Exited(command.into()))?;
        let reply = self.next_reply().map_err(|error| match error {
            RecvTimeoutError::Timeout => Fault::Hung(command.into()),
            RecvTimeoutError::Disconnected => Fault::Exited(command.into()),
        })?;
        // No reply that the referee wants is longer than a name.
        let text = printable(reply[1..].trim().replace(char::is_control, " ")).chars().take(80).collect();
        if reply.starts_with('=') {
            Ok(text)
        } else {
            Err(Fault::Refused { command: command.into(), reply: text })
        }
    }

    /// A request to stop the match counts as a timeout.
    fn next_reply(&self) -> Result<String, RecvTimeoutError> {
        let deadline = Instant::now() + self.timeout;
        while process::interrupts() == 0
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            match self.replies.recv_timeout(left.min(POLL_INTERVAL)) {
                Err(RecvTimeoutError::Timeout) => {}
                reply => return reply,
            }
        }
        Err(RecvTimeoutError::Timeout)
    }

    /// How the standard error of a program that has exited begins.
    pub fn complaint(&self) -> Option<String> {
        self.complaint.recv_timeout(GRACE).ok().filter(|text| !text.is_empty())
    }

    /// Asks for something that a program need not support.
    pub fn ask_optional(&mut self, command: &str) -> Result<Option<String>, Fault> {
        match self.ask(command) {
            Err(Fault::Refused { .. }) => Ok(None),
            reply => reply.map(Some),
        }
    }

    pub fn usage(&self) -> Option<Usage> {
        Usage::of(self.child.id())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Whatever is left of it after the grace is killed with `child`.
        let _ = self.child.input.write_all(b"quit\n");
        let deadline = Instant::now() + GRACE;
        while deadline
            .checked_duration_since(Instant::now())
            .is_some_and(|left| self.replies.recv_timeout(left).is_ok())
        {}
    }
}

/// Sends the start of a stream as one line, and drains the rest so that its writer never blocks.
fn opening_words(mut stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = vec![];
        let _ = stream.by_ref().take(COMPLAINT_BYTES).read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes).replace(char::is_control, " ");
        let _ = sender.send(Vec::from_iter(text.split_whitespace()).join(" "));
        let _ = io::copy(&mut stream, &mut io::sink());
    });
    receiver
}

/// The lines from one that starts with `=` or `?` up to an empty one. Banners and chatter are skipped.
fn read_reply(output: &mut impl BufRead) -> Option<String> {
    let mut reply = String::new();
    loop {
        let mut bytes = vec![];
        output.take(MAX_REPLY_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&bytes);
        if !reply.is_empty() && line.trim().is_empty() {
            return Some(reply);
        }
        if line.starts_with(['=', '?']) && reply.is_empty()
            || (1..MAX_REPLY_BYTES as usize).contains(&reply.len())
        {
            reply += &line;
        }
    }
}
