//! Reads commands on a thread of their own, so that a search can notice them.

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

pub const MAX_LINE_BYTES: usize = 1 << 16;
/// Commands read ahead of the one being answered.
const MAX_WAITING: usize = 256;

/// A command, free of comments and control characters.
pub struct Line {
    pub text: String,
    pub is_cut_short: bool,
}

enum Event {
    Command(Line),
    /// GoGui's request to cut the current command short.
    Interrupt,
    /// A line that is no command. It still ends an analysis.
    Blank,
}

pub struct Input {
    events: Receiver<Event>,
    waiting: VecDeque<Line>,
}

impl Input {
    pub fn new(mut source: impl BufRead + Send + 'static) -> Self {
        let (sender, events) = mpsc::sync_channel(MAX_WAITING);
        thread::spawn(
            move || while read_event(&mut source).is_some_and(|event| sender.send(event).is_ok()) {},
        );
        Self { events, waiting: VecDeque::new() }
    }

    pub fn next_command(&mut self) -> Option<Line> {
        self.waiting.pop_front().or_else(|| {
            self.events.iter().find_map(|event| match event {
                Event::Command(line) => Some(line),
                Event::Interrupt | Event::Blank => None,
            })
        })
    }

    /// Whether the controller has asked for the current command to be cut short.
    pub fn is_interrupted(&mut self) -> bool {
        while self.waiting.len() < MAX_WAITING {
            match self.events.try_recv() {
                Ok(Event::Interrupt) => return true,
                Ok(Event::Command(line)) => self.waiting.push_back(line),
                Ok(Event::Blank) => {}
                Err(_) => break,
            }
        }
        false
    }

    /// Whether anything at all has come since the current command, the end of the input included.
    pub fn has_news(&mut self) -> bool {
        match self.events.try_recv() {
            Ok(Event::Command(line)) => self.waiting.push_back(line),
            Ok(Event::Interrupt | Event::Blank) | Err(TryRecvError::Disconnected) => return true,
            Err(TryRecvError::Empty) => {}
        }
        !self.waiting.is_empty()
    }
}

fn read_event(source: &mut impl BufRead) -> Option<Event> {
    let mut bytes = vec![];
    source.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
    let is_too_long = bytes.len() == MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    if is_too_long {
        source.skip_until(b'\n').ok()?;
    }
    let mut line = String::from_utf8_lossy(&bytes).replace('\t', " ");
    line.retain(|symbol| !symbol.is_control() && symbol != '\u{feff}');
    let (text, comment) =
        line.split_once('#').map_or((&line[..], None), |(text, comment)| (text, Some(comment)));
    Some(match (text.trim(), comment.map(str::trim)) {
        ("", Some("interrupt")) => Event::Interrupt,
        ("", _) => Event::Blank,
        (text, _) => {
            Event::Command(Line { text: text.into(), is_cut_short: is_too_long && comment.is_none() })
        }
    })
}
