//! Reads a line of UCI into a command. Every line reads as something.

use std::time::Duration;

use crate::chess::{Color, MAX_PERFT_DEPTH, Position};
use crate::notation::excerpt;
use crate::search::{Clock, Limits};

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Uci,
    Debug(bool),
    IsReady,
    SetOption {
        name: &'a str,
        value: &'a str,
    },
    NewGame,
    /// No FEN means the starting position.
    Position {
        fen: Option<&'a str>,
        moves: &'a str,
    },
    /// A `position` that names none.
    BadPosition,
    Go(Go<'a>),
    Perft(u32),
    Stop,
    PonderHit,
    Diagram,
    Evaluate,
    Quit,
    /// A known command that cannot be obeyed, and why.
    Malformed(String),
    Unknown,
    /// An empty line, or a command that means nothing to this engine.
    Nothing,
}

impl<'a> Command<'a> {
    /// As the protocol asks, unknown words before the command are skipped.
    pub fn parse(line: &'a str) -> Self {
        let mut rest = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0');
        if rest.is_empty() {
            return Self::Nothing;
        }
        while !rest.is_empty() {
            let word;
            (word, rest) = first_word(rest);
            return match word {
                "uci" => Self::Uci,
                "isready" => Self::IsReady,
                "setoption" => Self::set_option(rest),
                "ucinewgame" => Self::NewGame,
                "position" => Self::position(rest),
                "go" => Self::go(rest),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "d" => Self::Diagram,
                "eval" => Self::Evaluate,
                "quit" => Self::Quit,
                "debug" => Self::Debug(first_word(rest).0 != "off"),
                "register" => Self::Nothing,
                _ => continue,
            };
        }
        Self::Unknown
    }

    fn set_option(text: &'a str) -> Self {
        match first_word(text) {
            ("name", rest) if !rest.is_empty() => {
                let (name, value) = split_at_word(rest, "value");
                Self::SetOption { name, value }
            }
            _ => Self::Malformed("setoption needs 'name' and the name of an option".into()),
        }
    }

    fn position(text: &'a str) -> Self {
        let (start, moves) = split_at_word(text, "moves");
        match first_word(start) {
            ("startpos", "") => Self::Position { fen: None, moves },
            ("fen", fen) => Self::Position { fen: Some(fen), moves },
            _ => Self::BadPosition,
        }
    }

    fn go(text: &'a str) -> Self {
        let ("perft", depth) = first_word(text) else { return Self::Go(Go(text)) };
        match depth.parse() {
            Ok(depth) if depth <= MAX_PERFT_DEPTH => Self::Perft(depth),
            _ => Self::Malformed(format!(
                "'{}' is not a perft depth from 0 to {MAX_PERFT_DEPTH}",
                excerpt(depth)
            )),
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The text before and after the first `keyword`, with the blanks inside each part kept.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word == keyword {
            return (text[..text.len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}

/// What follows `go`. Its meaning depends on the position.
#[derive(Debug, PartialEq, Eq)]
pub struct Go<'a>(&'a str);

const GO_KEYWORDS: [&str; 12] = [
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "movetime",
    "depth",
    "nodes",
    "mate",
    "infinite",
    "ponder",
    "searchmoves",
];

impl Go<'_> {
    /// The limits, and what was wrong. A limit that cannot be read counts as zero, so an answer comes.
    pub fn limits(&self, position: &Position) -> (Limits, Vec<String>) {
        let (mut limits, mut problems) = (Limits::default(), Vec::new());
        let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
        let mut words = self.0.split_whitespace().peekable();
        while let Some(keyword) = words.next() {
            let mut operand = || words.next_if(|word| !GO_KEYWORDS.contains(word));
            let mut number = || {
                let text = operand().unwrap_or_default();
                // Casts saturate, which takes care of negative clocks and absurd sizes.
                text.parse::<f64>().map_or_else(
                    |_| {
                        problems.push(format!("{keyword} needs a number, not '{}'; taking 0", excerpt(text)));
                        0
                    },
                    |number| number as u64,
                )
            };
            let mut small_number = || u32::try_from(number()).unwrap_or(u32::MAX);
            match keyword {
                "depth" => limits.depth = Some(small_number()),
                "mate" => limits.mate = Some(small_number()),
                "movestogo" => moves_to_go = Some(small_number()),
                "nodes" => limits.nodes = Some(number()),
                "movetime" => limits.move_time = Some(Duration::from_millis(number())),
                "wtime" => times[0] = Some(Duration::from_millis(number())),
                "btime" => times[1] = Some(Duration::from_millis(number())),
                "winc" => increments[0] = Duration::from_millis(number()),
                "binc" => increments[1] = Duration::from_millis(number()),
                "infinite" => limits.infinite = true,
                "ponder" => limits.ponder = true,
                "searchmoves" => {
                    for text in std::iter::from_fn(operand).filter(|&text| text != "0000") {
                        match position.parse_uci_move(text) {
                            Ok(mv) => limits.search_moves.push(mv),
                            Err(error) => problems.push(format!("searchmoves: {error}")),
                        }
                    }
                }
                _ => problems.push(format!("go does not know '{}'", excerpt(keyword))),
            }
        }
        let clock = |color: Color| {
            Some(Clock { remaining: times[color]?, increment: increments[color], moves_to_go })
        };
        let us = position.side_to_move();
        limits.opponent_clock = clock(!us);
        // A client that sends only the other side's clock still expects an answer.
        limits.clock = clock(us).or(limits.opponent_clock);
        (limits, problems)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(text: &str) -> (Limits, Vec<String>) {
        Go(text).limits(&Position::default())
    }

    #[test]
    fn option_names_and_values_keep_their_blanks() {
        assert_eq!(
            Command::parse("joho\tsetoption name Eval File  value C:\\My  Nets\\value 1.nnue\r"),
            Command::SetOption { name: "Eval File", value: "C:\\My  Nets\\value 1.nnue" }
        );
    }

    #[test]
    fn zero_negative_and_huge_limits_are_limits() {
        let (read, problems) = limits("depth 0 nodes 99999999999999999999999 wtime -5 winc 7 btime 9");
        assert_eq!((read.depth, read.nodes), (Some(0), Some(u64::MAX)));
        assert_eq!(read.clock, Some(Clock::new(Duration::ZERO, Duration::from_millis(7))));
        assert!(problems.is_empty());
    }

    #[test]
    fn a_bad_limit_is_named_and_still_bounds_the_search() {
        let (read, problems) = limits("searchmoves e2e4 e2e5 depth movetime soon");
        assert_eq!((read.search_moves.len(), read.depth, read.move_time), (1, Some(0), Some(Duration::ZERO)));
        assert_eq!(
            problems,
            [
                "searchmoves: 'e2e5' is illegal here",
                "depth needs a number, not ''; taking 0",
                "movetime needs a number, not 'soon'; taking 0"
            ]
        );
    }
}
