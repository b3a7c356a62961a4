//! Bytes to messages. Nothing here does I/O.
//!
//! Every pattern is anchored at the start of a line. The server always puts a name or a mark of its own
//! before chat, so chat can never pass for anything else.

mod board;
mod challenge;
mod lines;
mod message;
mod refusal;

pub use board::Board;
pub use challenge::{Challenge, Terms};
pub use lines::MAX_LINE_BYTES;
use lines::{Frame, Framer};
pub use message::{Dialect, GameEnd, GameStart, Login, Message, Offer, Pairing, Tell};
pub use refusal::Refusal;

/// The groups of a pattern that covers the whole of a line. `NAME` stands for a player's name, which is a
/// group, with any marks such as `(C)` after it; `RATING` is a group too.
macro_rules! groups {
    ($pattern:literal, $line:expr) => {{
        static PATTERN: once_cell::sync::Lazy<regex_lite::Regex> =
            once_cell::sync::Lazy::new(|| $crate::front::fics::protocol::compile($pattern));
        PATTERN.captures($line)
    }};
}
use groups;

fn compile(pattern: &str) -> regex_lite::Regex {
    let pattern =
        pattern.replace("NAME", r"([A-Za-z]{1,20})(?:\([A-Z*]{1,3}\))*").replace("RATING", r"\(([^()]*)\)");
    regex_lite::Regex::new(&format!("^(?:{pattern})$")).expect("the patterns are fixed")
}

/// No game of chess is longer.
const MAX_PLIES: usize = 18_000;

/// Reads one connection, however its bytes are split.
#[derive(Clone, Default)]
pub struct Decoder {
    framer: Framer,
    is_logged_in: bool,
    /// The last line, if it meant nothing yet: it may have been wrapped.
    unfinished: Option<String>,
    block: Option<Block>,
}

/// A message of several lines, while it is being read.
#[derive(Clone)]
enum Block {
    Challenge(Challenge),
    MoveList(Vec<String>),
    AdjournedOpponents,
}

impl Decoder {
    pub fn decode(&mut self, bytes: &[u8]) -> Vec<Message> {
        bytes.iter().filter_map(|&byte| self.push(byte)).collect()
    }

    fn push(&mut self, byte: u8) -> Option<Message> {
        match self.framer.push(byte, !self.is_logged_in)? {
            Frame::Prompt(prompt) => Some(Message::Login(prompt)),
            Frame::Line(line) => self.unwrap_line(line),
            Frame::Overlong => {
                self.unfinished = None;
                Some(Message::Other(format!("(a line of more than {MAX_LINE_BYTES} bytes was dropped)")))
            }
        }
    }

    /// A continuation is never read by itself, only as the end of the line that it continues.
    fn unwrap_line(&mut self, line: String) -> Option<Message> {
        let whole = match (line.strip_prefix('\\'), self.unfinished.take()) {
            (None, _) => line,
            (Some(rest), Some(start)) if start.len() + rest.len() < MAX_LINE_BYTES => {
                format!("{start} {}", rest.trim_start())
            }
            (Some(_), _) => return Some(Message::Other(line)),
        };
        let message = self.read_line(&whole);
        if matches!(message, None | Some(Message::Other(_))) {
            self.unfinished = Some(whole);
        }
        message
    }

    fn read_line(&mut self, line: &str) -> Option<Message> {
        if line.is_empty() {
            return None;
        }
        let message = if self.is_logged_in {
            if self.extend_block(line) {
                return None;
            }
            self.close_block(line).or_else(|| Message::parse(line))
        } else {
            let login = Login::parse(line);
            self.is_logged_in = matches!(login, Some(Login::Done(_)));
            login.map(Message::Login)
        };
        Some(message.unwrap_or_else(|| Message::Other(line.into())))
    }

    /// Whether the line opens a block or adds to it.
    fn extend_block(&mut self, line: &str) -> bool {
        if line.starts_with("Challenge: ") {
            self.block = Challenge::parse(line).or_else(|| Challenge::unreadable(line)).map(Block::Challenge);
            return self.block.is_some();
        } else if groups!(r"Move +NAME +NAME", line).is_some() {
            self.block = Some(Block::MoveList(Vec::new()));
        } else if groups!(r"\d+ players?,? who .*adjourned games? with you,? \w+ online:", line).is_some() {
            self.block = Some(Block::AdjournedOpponents);
        } else if let Some(Block::Challenge(challenge)) = &mut self.block
            && let Some(note) = groups!(r"--\*\* NAME is a computer \*\*--", line)
        {
            challenge.is_computer |= note[1] == challenge.name;
        } else if let Some(Block::MoveList(moves)) = &mut self.block
            && let Some(row) = groups!(r" *\d+\. +(\S+) +\([\d:.]+\)(?: +(\S+) +\([\d:.]+\))?", line)
            && moves.len() < MAX_PLIES
        {
            moves.extend(row.iter().skip(1).flatten().map(|san| san.as_str().to_owned()));
        } else {
            return false;
        }
        true
    }

    fn close_block(&mut self, line: &str) -> Option<Message> {
        match self.block.take()? {
            Block::Challenge(challenge) if line.starts_with("You can \"accept\"") => {
                Some(Message::Challenge(challenge))
            }
            Block::MoveList(moves) if groups!(r" +\{.*\} \S+", line).is_some() => {
                Some(Message::MoveList(moves))
            }
            Block::AdjournedOpponents => groups!(r"[A-Za-z ]+", line)
                .map(|_| Message::AdjournedOpponents(line.split_whitespace().map(String::from).collect())),
            unfinished => {
                self.block = Some(unfinished);
                None
            }
        }
    }
}
