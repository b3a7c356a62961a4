//! Where a comment ends. By the standard that is its first closing brace, but programs and people also nest
//! braces, escape them and forget them.

use super::{MAX_TOKEN_BYTES, Scanner, TokenKind};
use crate::notation::pgn::tags::{RawTag, ends_in_escape};

/// How many braces are looked at to find one that is left over.
const BRACES_AHEAD: usize = 32;

pub(super) struct OpenComment {
    pub line: u64,
    text: String,
    /// Braces, or the square brackets of printed side lines.
    brackets: [char; 2],
    inner_brackets: usize,
    is_known_to_close: bool,
}

impl Scanner<'_> {
    /// `text` starts with `{` or `[`.
    pub(super) fn open_comment<'t>(&mut self, text: &'t str) -> &'t str {
        let brackets = if text.starts_with('{') { ['{', '}'] } else { ['[', ']'] };
        let (line, inner_brackets) = (self.line, 0);
        self.comment = Some(OpenComment {
            line,
            text: String::new(),
            brackets,
            inner_brackets,
            is_known_to_close: false,
        });
        self.scan_comment(&text[1..])
    }

    /// Adds to the open comment, and returns what follows it on the line.
    pub(super) fn scan_comment<'t>(&mut self, text: &'t str) -> &'t str {
        let Some(mut comment) = self.comment.take() else { return text };
        let end = self.comment_end(&mut comment, text);
        if comment.text.len() <= MAX_TOKEN_BYTES {
            comment.text += &text[..end.unwrap_or(text.len())];
            comment.text.extend(end.is_none().then_some('\n'));
        }
        match (end, comment.brackets) {
            (None, _) => self.comment = Some(comment),
            (_, ['{', _]) => self.push_from(comment.line, TokenKind::Comment, &comment.text),
            _ => self.push_from(comment.line, TokenKind::Remark, &format!("[{}]", comment.text)),
        }
        end.map_or("", |end| &text[end + 1..])
    }

    /// An inner or escaped bracket is passed only if a closing one is left over after it.
    fn comment_end(&mut self, comment: &mut OpenComment, text: &str) -> Option<usize> {
        let [open, close] = comment.brackets;
        for at in memchr::memchr2_iter(open as u8, close as u8, text.as_bytes()) {
            if text[at..].starts_with(open) {
                comment.inner_brackets += 1;
            } else if (comment.inner_brackets > 0 || ends_in_escape(&text[..at]))
                && self.is_closed_again(&text[at + 1..], comment.brackets)
            {
                comment.inner_brackets = comment.inner_brackets.saturating_sub(1);
            } else {
                return Some(at);
            }
        }
        None
    }

    fn is_closed_again(&mut self, rest: &str, brackets: [char; 2]) -> bool {
        let mut depth = 0;
        self.brackets_ahead(rest, brackets, BRACES_AHEAD, |line| line.starts_with("[Event ")).into_iter().any(
            |bracket| {
                depth += if bracket == brackets[0] { 1 } else { -1 };
                depth < 0
            },
        )
    }

    /// Whether a line inside a comment starts a game, because the comment's end was forgotten.
    pub(super) fn is_next_game_in_comment(&mut self, line: &str) -> bool {
        let Some(comment) = self.comment.as_ref().filter(|comment| !comment.is_known_to_close) else {
            return false;
        };
        if !RawTag::split(line).is_some_and(|(_, rest)| rest.trim().is_empty()) {
            return false;
        }
        let brackets = comment.brackets;
        let closes = self.brackets_ahead("", brackets, 1, |_| false) == brackets[1..];
        self.comment.iter_mut().for_each(|comment| comment.is_known_to_close = closes);
        !closes
    }

    /// The next `count` brackets in `rest` and the lines after it, within the length of a comment.
    fn brackets_ahead(
        &mut self,
        rest: &str,
        pair: [char; 2],
        count: usize,
        is_end: fn(&str) -> bool,
    ) -> Vec<char> {
        let mut found: Vec<char> = rest.chars().filter(|c| pair.contains(c)).take(count).collect();
        let (mut index, mut bytes) = (0, 0);
        while found.len() < count
            && bytes <= MAX_TOKEN_BYTES
            && let Some(line) = self.line_ahead(index).filter(|line| !is_end(line))
        {
            found.extend(line.chars().filter(|c| pair.contains(c)).take(count - found.len()));
            (index, bytes) = (index + 1, bytes + line.len() + 1);
        }
        found
    }
}
