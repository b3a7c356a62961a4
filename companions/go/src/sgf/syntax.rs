//! The grammar: trees of nodes of properties. Only each game's main line is kept.

use super::record::excerpt;
use super::{Error, MAX_MAIN_LINE, MAX_NESTING, MAX_VALUES, Warning};

/// Properties that games tend to open with, and variations do not.
const ROOT_PROPERTIES: [&str; 16] =
    ["GM", "FF", "SZ", "CA", "AP", "ST", "EV", "GN", "DT", "PC", "PB", "PW", "RU", "KM", "HA", "RE"];

/// Properties with free text, in which programs forget to escape `]`.
const TEXT_PROPERTIES: [&str; 19] = [
    "AN", "BR", "BT", "C", "CP", "EV", "GC", "GN", "N", "ON", "PB", "PC", "PW", "RO", "SO", "TE", "US", "WR",
    "WT",
];

/// One value of a property, with its escapes still in it.
pub struct Property<'a> {
    name: &'a str,
    pub value: &'a str,
    pub line: usize,
}

impl Property<'_> {
    /// Old files spell names out, as in `AddBlack`; only the capitals count.
    pub fn is(&self, name: &str) -> bool {
        let has_capitals = self.name.bytes().any(|letter| letter.is_ascii_uppercase());
        if has_capitals {
            self.name.bytes().filter(u8::is_ascii_uppercase).eq(name.bytes())
        } else {
            self.name.eq_ignore_ascii_case(name)
        }
    }

    /// A warning that starts by quoting the property.
    pub fn warning(&self, message: impl std::fmt::Display) -> Warning {
        Warning {
            line: self.line,
            message: format!("{}[{}] {message}", excerpt(self.name), excerpt(self.value)),
        }
    }
}

pub type Node<'a> = Vec<Property<'a>>;

pub struct MainLines<'a> {
    rest: &'a str,
    /// The line number at `counted`, the last place for which one was needed.
    line: usize,
    counted: &'a str,
    /// The values kept for the current game.
    values: usize,
    warnings: Vec<Warning>,
}

impl<'a> MainLines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, counted: text, values: 0, warnings: vec![] }
    }

    /// Reads from just inside a game's first bracket. It keeps no stack, so nesting costs nothing.
    fn game(&mut self) -> Result<Vec<Node<'a>>, Error> {
        let mut main_line: Vec<Node> = vec![];
        // The main line is the first branch at every fork, so it ends at the first closing bracket.
        let mut is_main_line = true;
        let mut depth = 1;
        self.values = 0;
        while depth > 0 {
            self.rest = self.rest.trim_start();
            match self.rest.chars().next() {
                None => return Err(self.error("the file ends in the middle of a game".into())),
                Some('(') if depth == MAX_NESTING => {
                    return Err(self.error(format!("variations nest deeper than the limit of {MAX_NESTING}")));
                }
                Some('(') => depth += 1,
                Some(')') => (depth, is_main_line) = (depth - 1, false),
                Some(';') if !is_main_line => {}
                Some(';') if main_line.len() == MAX_MAIN_LINE => {
                    return Err(
                        self.error(format!("the game is longer than the limit of {MAX_MAIN_LINE} nodes"))
                    );
                }
                Some(';') => main_line.push(vec![]),
                Some(_) => {
                    if main_line.is_empty() {
                        main_line.push(vec![]);
                    }
                    self.property(main_line.last_mut().filter(|_| is_main_line))?;
                    continue;
                }
            }
            self.rest = &self.rest[1..];
        }
        Ok(main_line)
    }

    fn property(&mut self, mut node: Option<&mut Node<'a>>) -> Result<(), Error> {
        let (name, after) = split_name(self.rest);
        if name.is_empty() || !after.starts_with('[') {
            let found: String = self.rest.chars().take(12).collect();
            return Err(self.error(format!("expected a property such as B[dd], found {found:?}")));
        }
        self.rest = after;
        while let Some(inside) = self.rest.strip_prefix('[') {
            let Some((end, is_guess)) = value_end(inside, TEXT_PROPERTIES.contains(&name)) else {
                let error = self.error(format!("the value of {name:.12} has no closing \"]\""));
                // No later value closes either, and trying each would take quadratic time.
                self.rest = "";
                return Err(error);
            };
            if let Some(node) = &mut node {
                self.values += 1;
                if self.values > MAX_VALUES {
                    return Err(
                        self.error(format!("the game has more than the limit of {MAX_VALUES} values"))
                    );
                }
                let property = Property { name, value: inside[..end].trim(), line: self.current_line() };
                self.warnings.extend(is_guess.then(|| property.warning("has a \"]\" that is taken as text")));
                node.push(property);
            }
            self.rest = inside[end + 1..].trim_start();
        }
        Ok(())
    }

    fn current_line(&mut self) -> usize {
        let passed = &self.counted[..self.counted.len() - self.rest.len()];
        self.line += passed.matches('\n').count();
        self.counted = self.rest;
        self.line
    }

    /// Reports a fault, and skips to what seems to be the next game.
    fn error(&mut self, problem: String) -> Error {
        let line = self.current_line();
        let starts_game = |&(at, _): &(usize, &str)| {
            let node = self.rest[at + 1..].trim_start().strip_prefix(';');
            node.is_some_and(|node| ROOT_PROPERTIES.contains(&split_name(node.trim_start()).0))
        };
        self.rest = self.rest.match_indices('(').find(starts_game).map_or("", |(at, _)| &self.rest[at..]);
        Error::Syntax { line, problem }
    }
}

/// The square brackets that no backslash escapes.
fn brackets(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut is_escaped = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let counts = matches!(byte, b'[' | b']') && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        counts
    })
}

/// Where a value closes, and whether a `]` before that was taken as text. None is, in a file that keeps the standard.
fn value_end(inside: &str, is_text: bool) -> Option<(usize, bool)> {
    let is_followed_by_sgf = |rest: &str| {
        let (name, after) = split_name(rest.trim_start());
        after.starts_with('[') || name.is_empty() && (after.is_empty() || after.starts_with([';', '(', ')']))
    };
    let has_spare_bracket = |rest: &str| {
        let mut depth = 0;
        brackets(rest).take(5).any(|(_, bracket)| {
            depth += if bracket == b'[' { 1 } else { -1 };
            depth < 0
        })
    };
    let (mut inner, mut first_end) = (0, None);
    for (at, bracket) in brackets(inside) {
        let (before, rest) = (&inside[..at], &inside[at + 1..]);
        if bracket == b']' {
            if !is_text || is_followed_by_sgf(rest) && !(inner > 0 && has_spare_bracket(rest)) {
                return Some((at, first_end.is_some()));
            }
            (inner, first_end) = (0.max(inner - 1), first_end.or(Some(at)));
        } else if first_end.is_some() && before.trim_end_matches(char::is_uppercase).ends_with(';') {
            // Text must not swallow a node: the file is damaged in some other way.
            break;
        } else {
            inner += 1;
        }
    }
    first_end.map(|end| (end, false))
}

fn split_name(text: &str) -> (&str, &str) {
    let (name, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    (name, after.trim_start())
}

/// Whether the text after a bracket is SGF, not a remark in the prose around a game.
fn opens_game(text: &str) -> bool {
    let is_filler = |symbol: char| symbol == ';' || symbol.is_whitespace();
    let (name, after) = split_name(text.trim_start_matches(is_filler));
    let is_last_bracket = after.strip_prefix(')').is_some_and(|rest| rest.trim_start().is_empty());
    let has_node = text.trim_start().starts_with(';');
    after.starts_with('[') && !name.is_empty() && (has_node || name.len() == 2)
        || has_node && name.is_empty() && (after.starts_with('(') || is_last_bracket)
}

impl<'a> Iterator for MainLines<'a> {
    type Item = Result<(Vec<Node<'a>>, Vec<Warning>), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut after_brackets = self.rest.match_indices('(').map(|(at, _)| &self.rest[at + 1..]);
        self.rest = after_brackets.find(|text| opens_game(text))?;
        let nodes = self.game();
        let warnings = std::mem::take(&mut self.warnings);
        Some(nodes.map(|nodes| (nodes, warnings)))
    }
}
