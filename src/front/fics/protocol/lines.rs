//! Cuts the byte stream into lines and prompts, without telnet's commands and without control characters.

use std::mem;

use super::Login;

/// A longer line is dropped.
pub const MAX_LINE_BYTES: usize = 4096;

const INTERPRET_AS_COMMAND: u8 = 0xFF;
const BELL: u8 = 0x07;

pub enum Frame {
    Line(String),
    Prompt(Login),
    Overlong,
}

#[derive(Clone, Copy, Default)]
enum Telnet {
    #[default]
    Text,
    Command,
    Option,
}

#[derive(Clone, Default)]
pub struct Framer {
    telnet: Telnet,
    line: Vec<u8>,
}

impl Framer {
    /// Takes one byte, so that where a read ends cannot matter.
    pub fn push(&mut self, byte: u8, expects_login: bool) -> Option<Frame> {
        // A line end always counts, or a stray byte in a tell could swallow the board after it.
        match (mem::take(&mut self.telnet), byte) {
            (_, b'\n') => return Some(self.end_line()),
            (Telnet::Command, 0xFB..=0xFE) => self.telnet = Telnet::Option,
            (Telnet::Command, 0xF0..) | (Telnet::Option, _) | (_, b'\r' | BELL | 0) => {}
            (Telnet::Text, INTERPRET_AS_COMMAND) => self.telnet = Telnet::Command,
            _ if self.line.len() > MAX_LINE_BYTES => {}
            _ => self.line.push(byte),
        }
        let prompt = match self.line.as_slice() {
            b"fics% " => None,
            b"login: " if expects_login => Some(Login::AskName),
            b"password: " if expects_login => Some(Login::AskPassword),
            [start @ .., b'"', b':'] if expects_login && start.starts_with(b"Press return to enter") => {
                Some(Login::AskReturn)
            }
            _ => return None,
        };
        self.line.clear();
        prompt.map(Frame::Prompt)
    }

    fn end_line(&mut self) -> Frame {
        let line = mem::take(&mut self.line);
        if line.len() > MAX_LINE_BYTES {
            return Frame::Overlong;
        }
        let text = String::from_utf8_lossy(&line);
        Frame::Line(text.trim_end().replace('\t', " ").replace(char::is_control, "\u{FFFD}"))
    }
}
