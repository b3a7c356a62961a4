//! Standard input and output as lines, and the log that records both.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::time::SystemTime;

use crossbeam::channel::{self, Receiver};

use super::render::{self, LOG_OPTION};
use crate::front::files::{self, Appending, Content};
use crate::notation::excerpt;
use crate::notation::text::{self, Encoding};

/// Room for a game of a million moves.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// A line that was not read, since it is longer than [`MAX_LINE_BYTES`].
pub struct TooLong;

/// The lines of standard input, whatever bytes they hold.
pub fn read_input() -> io::Result<Receiver<Result<String, TooLong>>> {
    let (sender, lines) = channel::bounded(64);
    std::thread::Builder::new().name("input".into()).spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let mut bytes = Vec::new();
            input
                .by_ref()
                .take(MAX_LINE_BYTES as u64 + 1)
                .read_until(b'\n', &mut bytes)
                .ok()
                .filter(|&read| read > 0)?;
            if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                sender.send(Err(TooLong)).ok()?;
                input.skip_until(b'\n').ok()?;
            } else if sender.send(Ok(text::decode(&bytes))).is_err() {
                return Some(());
            }
        }
    })?;
    Ok(lines)
}

#[derive(Default)]
pub struct Console {
    log: Option<(File, &'static Encoding)>,
}

impl Console {
    /// Adds to the file from now on, or with an empty path stops logging.
    pub fn log_to(&mut self, path: &str) -> io::Result<()> {
        let open = || {
            let Appending { backup, encoding } = files::prepare_append(path.as_ref(), Content::Log)?;
            anyhow::Ok(((File::options().append(true).create(true).open(path)?, encoding), backup))
        };
        match (!path.is_empty()).then(open).transpose().map(Option::unzip) {
            Ok((log, backup)) => {
                let told = backup.flatten().map_or(Ok(()), |backup| self.complain(backup));
                self.log = log;
                told
            }
            Err(error) => self
                .complain(format_args!("{LOG_OPTION} is unchanged: cannot write {}: {error}", excerpt(path))),
        }
    }

    pub fn hear(&mut self, line: &str) -> io::Result<()> {
        self.record('>', line.trim_end())
    }

    pub fn say(&mut self, text: impl Display) -> io::Result<()> {
        // One write for each message, and standard output flushes at a line's end.
        let text = format!("{text}\n");
        io::stdout().write_all(text.as_bytes())?;
        self.record('<', &text)
    }

    pub fn complain(&mut self, problem: impl Display) -> io::Result<()> {
        self.say(render::notice(&problem.to_string()))
    }

    /// A log that cannot be written is closed, and the game goes on.
    fn record(&mut self, direction: char, text: &str) -> io::Result<()> {
        let Some((log, encoding)) = &mut self.log else { return Ok(()) };
        let now = humantime::format_rfc3339_millis(SystemTime::now());
        let entries: String = text.lines().map(|line| format!("{now} {direction} {line}\n")).collect();
        log.write_all(&encoding.encode(&entries).0).or_else(|error| {
            self.log = None;
            self.complain(format_args!("{LOG_OPTION} is closed: {error}"))
        })
    }
}
