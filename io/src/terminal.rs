//! Keeping users' text from steering a terminal.

#[cfg(feature = "program")]
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};

/// The marks, embeddings, overrides and isolates that reorder the text around them.
pub fn is_direction_control(symbol: char) -> bool {
    matches!(symbol, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, with each control or direction character spelled as its code.
pub fn printable(text: impl Display) -> String {
    let mut shown = String::new();
    for symbol in text.to_string().chars() {
        if symbol.is_control() || is_direction_control(symbol) {
            shown.extend(symbol.escape_default());
        } else {
            shown.push(symbol);
        }
    }
    shown
}

/// A message on standard error, in one write. The work goes on even if nobody listens.
pub fn warn(message: impl Display) {
    let lines: String = message.to_string().split('\n').map(|line| printable(line) + "\n").collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// The command line. Windows leaves it to each program to expand `*.pgn`.
#[cfg(feature = "program")]
pub fn arguments() -> impl Iterator<Item = OsString> {
    wild::args_os()
}

/// Parses a command line, or exits. A complaint quotes the argument at fault, which may be any file's name.
#[cfg(feature = "program")]
pub fn parse_arguments<T: clap::Parser>(arguments: impl IntoIterator<Item = OsString>) -> T {
    let arguments = Vec::from_iter(arguments);
    T::try_parse_from(&arguments).unwrap_or_else(|error| {
        let harmless = arguments.iter().map(|argument| printable(argument.display()));
        T::try_parse_from(harmless).err().unwrap_or(error).exit()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out_and_letters_stay() {
        assert_eq!(printable("é\\'\x1b[2J\u{9b}\n\u{202e}שח"), r"é\'\u{1b}[2J\u{9b}\n\u{202e}שח");
    }
}
