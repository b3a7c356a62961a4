//! The manager's lines, read into commands.

use std::time::Duration;

use super::Error;
use crate::rules::{self, Rule, Size, quoted};

/// More lines than the largest board has points.
const MAX_BLOCK_LINES: usize = 401;

/// Points stay text, since only the game knows the size of its board.
pub enum Command {
    Start(Size),
    Restart,
    Begin,
    Turn(String),
    Play(String),
    Takeback(String),
    Board(Vec<String>),
    Swap2Board(Vec<String>),
    Info(Result<Info, Error>),
    About,
    End,
    Unknown(String),
}

pub enum Info {
    MoveTime(Duration),
    MatchTime(Duration),
    TimeLeft(Duration),
    Memory(Option<usize>),
    Rule(Result<Rule, rules::Error>),
    Other,
}

pub fn is_end(line: &str) -> bool {
    line.eq_ignore_ascii_case("END")
}

impl Command {
    /// Reads one command, with all its lines. The end of the input is an `END`.
    pub fn read(lines: &mut impl Iterator<Item = String>) -> Result<Self, Error> {
        let Some(line) = lines.next() else { return Ok(Self::End) };
        let (name, argument) = first_word(&line);
        Ok(match name.to_ascii_uppercase().as_str() {
            "START" => Self::Start(argument.parse()?),
            "RECTSTART" => Self::Start(square(argument)?),
            "RESTART" => Self::Restart,
            "BEGIN" => Self::Begin,
            "TURN" => Self::Turn(argument.to_owned()),
            "PLAY" => Self::Play(argument.to_owned()),
            "TAKEBACK" => Self::Takeback(argument.to_owned()),
            "BOARD" => block(lines).map_or(Self::End, Self::Board),
            "SWAP2BOARD" => block(lines).map_or(Self::End, Self::Swap2Board),
            "INFO" => Self::Info(Info::parse(argument)),
            "ABOUT" => Self::About,
            "END" => Self::End,
            _ => Self::Unknown(quoted(name)),
        })
    }
}

impl Info {
    fn parse(text: &str) -> Result<Self, Error> {
        let (key, value) = first_word(text);
        let key = key.to_ascii_lowercase();
        let bad_number = || Error::BadNumber { key: key.clone(), value: quoted(value) };
        let number = || value.parse::<u64>().map_err(|_| bad_number());
        Ok(match key.as_str() {
            "timeout_turn" => Self::MoveTime(Duration::from_millis(number()?)),
            "timeout_match" => Self::MatchTime(Duration::from_millis(number()?)),
            "time_left" => {
                let left: i64 = value.parse().map_err(|_| bad_number())?;
                Self::TimeLeft(Duration::from_millis(left.try_into().unwrap_or(0)))
            }
            "max_memory" => Self::Memory(usize::try_from(number()?).ok().filter(|&bytes| bytes > 0)),
            "rule" => Self::Rule(rule(number()?)),
            _ => Self::Other,
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn square(text: &str) -> Result<Size, Error> {
    let (width, height) = text.split_once(',').ok_or(Error::NotSquare)?;
    let size: Size = width.parse()?;
    if size == height.parse()? { Ok(size) } else { Err(Error::NotSquare) }
}

/// The lines up to `DONE`, unless the session ends first. What is dropped from an overlong block does not
/// matter: the lines kept cannot all be legal.
fn block(lines: &mut impl Iterator<Item = String>) -> Option<Vec<String>> {
    let mut block = Vec::new();
    loop {
        let line = lines.next().filter(|line| !is_end(line))?;
        if line.eq_ignore_ascii_case("DONE") {
            return Some(block);
        }
        if block.len() < MAX_BLOCK_LINES {
            block.push(line);
        }
    }
}

fn rule(mask: u64) -> Result<Rule, rules::Error> {
    match mask {
        0 => Ok(Rule::Freestyle),
        1 => Ok(Rule::ExactlyFive),
        _ => {
            let named = [(2, "continuous"), (4, "renju"), (8, "caro")].into_iter();
            let names: Vec<_> = named.filter(|(bit, _)| mask & bit != 0).map(|(_, name)| name).collect();
            let name = if names.is_empty() { mask.to_string() } else { names.join(" ") };
            Err(rules::Error::UnsupportedRule(name))
        }
    }
}
