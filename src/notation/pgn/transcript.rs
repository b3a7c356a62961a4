//! One game as tokens: what the scanner makes, and the parser reads.

use std::ops::Range;

use super::GameResult;
use crate::notation::text::Warnings;

/// The tokens of one game, which [`Transcript::parse`] turns into moves.
pub struct Transcript {
    text: String,
    pub(super) tokens: Vec<Token>,
    /// What the scanner has guessed, by line. It is reported only if the game turns out readable.
    pub(super) guesses: Vec<(u64, String)>,
    pub(super) warnings: Warnings,
}

pub(super) struct Token {
    pub kind: TokenKind,
    pub line: u64,
    span: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Tag,
    /// A FEN that is not in a tag.
    Fen,
    Comment,
    /// Text that is not PGN, and is kept as a comment.
    Remark,
    Word,
    OpenVariation,
    CloseVariation,
    Result(GameResult),
}

impl Default for Transcript {
    /// Has room for an ordinary game.
    fn default() -> Self {
        let (text, tokens) = (String::with_capacity(1000), Vec::with_capacity(160));
        Self { text, tokens, guesses: Vec::new(), warnings: Warnings::default() }
    }
}

impl Transcript {
    /// The line on which the game starts.
    pub fn line(&self) -> u64 {
        self.tokens.first().map_or(0, |token| token.line)
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    pub(super) fn push(&mut self, kind: TokenKind, line: u64, text: &str) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.tokens.push(Token { kind, line, span: start..self.text.len() as u32 });
    }

    pub(super) fn text_of(&self, token: &Token) -> &str {
        &self.text[token.span.start as usize..token.span.end as usize]
    }
}
