//! Cutting PGN text into games and tokens, with no knowledge of the board.

use std::collections::VecDeque;
use std::ops::Range;

use super::tags::{RawTag, ends_in_escape};
use super::words::{prose_at, word_length};
use super::{Cause, GameResult, MAX_GAME_BYTES, MAX_TOKEN_BYTES, PgnError};
use crate::notation::excerpt;
use crate::notation::text::{Lines, Source, TextError};

/// The tokens of one game, which [`Transcript::parse`] turns into moves.
pub struct Transcript {
    text: String,
    pub(super) tokens: Vec<Token>,
}

pub(super) struct Token {
    pub kind: TokenKind,
    pub line: u64,
    span: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Tag,
    Comment,
    Word,
    OpenVariation,
    CloseVariation,
    Result(GameResult),
}

impl Default for Transcript {
    /// Has room for an ordinary game.
    fn default() -> Self {
        Self { text: String::with_capacity(1000), tokens: Vec::with_capacity(160) }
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

    fn push(&mut self, kind: TokenKind, line: u64, text: &str) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.tokens.push(Token { kind, line, span: start..self.text.len() as u32 });
    }

    pub(super) fn text_of(&self, token: &Token) -> &str {
        &self.text[token.span.start as usize..token.span.end as usize]
    }
}

/// How far the game in hand has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Unbegun,
    Tags,
    Moves,
    Finished,
}

/// The game in hand.
#[derive(Default)]
struct Draft {
    transcript: Transcript,
    stage: Stage,
    first_tag: String,
    open_variations: usize,
    /// The first fault, after which only the game's end is looked for.
    fault: Option<PgnError>,
}

struct OpenComment {
    line: u64,
    text: String,
    is_known_to_close: bool,
}

/// The games of a text, as transcripts. A game ends with its result, or where the next one's tags begin.
pub struct Scanner<'a> {
    lines: Lines<'a>,
    /// Lines that were read early, to see whether a comment ends.
    lines_ahead: VecDeque<(u64, Result<String, TextError>)>,
    line: u64,
    draft: Draft,
    comment: Option<OpenComment>,
    ready: VecDeque<Result<Transcript, PgnError>>,
}

impl Iterator for Scanner<'_> {
    type Item = Result<Transcript, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        // The last game is held back, in case only comments follow it.
        while self.ready.len() < 2 {
            let Some((number, line)) = self.lines_ahead.pop_front().or_else(|| self.lines.next()) else {
                self.end_game();
                break;
            };
            self.line = number;
            match line {
                Ok(line) => self.scan_line(&line),
                Err(error @ TextError::LineTooLong(_)) => self.fail_among_moves(error.into()),
                Err(error) => {
                    if self.draft.stage != Stage::Finished {
                        (self.draft, self.comment) = Default::default();
                    }
                    self.end_game();
                    self.ready.push_back(Err(PgnError { line: number, cause: error.into() }));
                }
            }
        }
        self.ready.pop_front()
    }
}

impl<'a> Scanner<'a> {
    pub fn new(source: impl Into<Source<'a>>) -> Self {
        Self {
            lines: Lines::new(source, MAX_GAME_BYTES),
            lines_ahead: VecDeque::new(),
            line: 0,
            draft: Draft::default(),
            comment: None,
            ready: VecDeque::new(),
        }
    }

    fn scan_line(&mut self, mut rest: &str) {
        if self.comment.is_some() && self.is_next_game(rest) {
            self.end_game();
        }
        if self.comment.is_some() {
            rest = self.scan_comment(rest);
        } else if rest.starts_with('%') {
            return;
        } else if self.draft.stage == Stage::Finished && rest.trim_start().is_empty() {
            // Comments directly below the result belong to this game, later ones to the next.
            self.end_game();
        }
        while let Some(first) = rest.as_bytes().first() {
            let is_between_games = matches!(self.draft.stage, Stage::Unbegun | Stage::Finished);
            if is_between_games
                && !b" ,[{;".contains(first)
                && let Some(prose) = prose_at(rest)
            {
                self.push(TokenKind::Comment, prose);
                rest = &rest[prose.len()..];
                continue;
            }
            rest = match first {
                b' ' | b',' => &rest[1..],
                b'[' => self.scan_tag(rest),
                b'{' => {
                    self.comment =
                        Some(OpenComment { line: self.line, text: String::new(), is_known_to_close: false });
                    self.scan_comment(&rest[1..])
                }
                b';' => return self.push(TokenKind::Comment, &rest[1..]),
                b'(' | b')' | b'}' => {
                    self.scan_bracket(*first);
                    &rest[1..]
                }
                _ => self.scan_word(rest),
            };
        }
    }

    fn scan_tag<'t>(&mut self, text: &'t str) -> &'t str {
        let Some((tag, rest)) = RawTag::split(text) else {
            if self.draft.stage >= Stage::Moves && text[1..].starts_with(char::is_uppercase) {
                self.end_game();
            }
            self.draft.stage = self.draft.stage.max(Stage::Tags);
            self.fail(self.line, Cause::MalformedTag(excerpt(text)));
            return "";
        };
        if self.draft.stage >= Stage::Moves || tag.name == self.draft.first_tag {
            self.end_game();
        }
        if self.draft.stage == Stage::Unbegun {
            (self.draft.stage, self.draft.first_tag) = (Stage::Tags, tag.name.into());
        }
        self.push(TokenKind::Tag, &text[..text.len() - rest.len()]);
        rest
    }

    fn scan_comment<'t>(&mut self, text: &'t str) -> &'t str {
        let Some(mut comment) = self.comment.take() else { return text };
        let end = comment_end(text);
        if comment.text.len() <= MAX_TOKEN_BYTES {
            comment.text += &text[..end.unwrap_or(text.len())];
        }
        let Some(end) = end else {
            if comment.text.len() <= MAX_TOKEN_BYTES {
                comment.text.push('\n');
            }
            self.comment = Some(comment);
            return "";
        };
        self.push(TokenKind::Comment, &comment.text);
        &text[end + 1..]
    }

    /// Whether a line inside a comment starts a game, because the comment's brace was forgotten.
    fn is_next_game(&mut self, line: &str) -> bool {
        let is_tag = RawTag::split(line).is_some_and(|(_, rest)| rest.trim().is_empty());
        let Some(comment) = self.comment.as_mut().filter(|open| is_tag && !open.is_known_to_close) else {
            return false;
        };
        let mut bytes_ahead = 0;
        for index in 0.. {
            if index == self.lines_ahead.len() {
                self.lines_ahead.extend(self.lines.next());
            }
            let Some((_, Ok(line))) = self.lines_ahead.get(index) else { break };
            bytes_ahead += line.len() + 1;
            let brace = line.bytes().find(|byte| matches!(byte, b'{' | b'}'));
            if brace.is_some() || bytes_ahead > MAX_TOKEN_BYTES {
                comment.is_known_to_close = brace == Some(b'}');
                break;
            }
        }
        !comment.is_known_to_close
    }

    fn scan_bracket(&mut self, bracket: u8) {
        match bracket {
            b'(' => {
                self.enter_moves();
                self.draft.open_variations += 1;
                self.push(TokenKind::OpenVariation, "(");
            }
            b')' if self.draft.open_variations > 0 => {
                self.draft.open_variations -= 1;
                self.push(TokenKind::CloseVariation, ")");
            }
            _ => self.fail_among_moves(Cause::Unopened(bracket.into())),
        }
    }

    fn scan_word<'t>(&mut self, text: &'t str) -> &'t str {
        let spaced =
            ["1 - 0", "0 - 1", "1/2 - 1/2", "½ - ½"].into_iter().find(|result| text.starts_with(result));
        let (word, rest) = text.split_at(spaced.map_or_else(|| word_length(text), str::len));
        if word.is_empty() {
            return rest.trim_start();
        }
        let could_be_result =
            matches!(word.as_bytes(), [b'*'] | [b'0' | b'1' | 0x80..=0xff, .., b'0'..=b'5' | 0x80..=0xff]);
        let could_be_result = could_be_result && !word.bytes().any(|byte| byte.is_ascii_alphabetic());
        match (could_be_result || word == "½")
            .then(|| GameResult::from_text(&word.replace(' ', "")))
            .flatten()
        {
            // Annotators end variations with results too.
            Some(_) if self.draft.open_variations > 0 => self.push(TokenKind::Comment, word),
            Some(_) if self.draft.stage == Stage::Unbegun => {}
            Some(result) => {
                self.draft.stage = Stage::Finished;
                self.push(TokenKind::Result(result), word);
            }
            None => {
                self.enter_moves();
                self.push(TokenKind::Word, word);
            }
        }
        rest
    }

    fn enter_moves(&mut self) {
        if self.draft.stage == Stage::Finished {
            self.end_game();
        }
        self.draft.stage = Stage::Moves;
    }

    fn push(&mut self, kind: TokenKind, text: &str) {
        let transcript = &mut self.draft.transcript;
        if text.len() > MAX_TOKEN_BYTES {
            self.fail(self.line, Cause::TokenTooLong);
        } else if transcript.text.len() + text.len() + transcript.tokens.len() > MAX_GAME_BYTES {
            self.fail(self.line, Cause::GameTooLong);
        } else if self.draft.fault.is_none() {
            transcript.push(kind, self.line, text);
        }
    }

    fn fail(&mut self, line: u64, cause: Cause) {
        self.draft.fault.get_or_insert(PgnError { line, cause });
    }

    fn fail_among_moves(&mut self, cause: Cause) {
        self.enter_moves();
        self.fail(self.line, cause);
    }

    fn end_game(&mut self) {
        if let Some(comment) = self.comment.take() {
            self.fail(comment.line, Cause::Unclosed("comment"));
        }
        let Draft { transcript, stage, fault, .. } = std::mem::take(&mut self.draft);
        match fault {
            Some(fault) => self.ready.push_back(Err(fault)),
            None if stage == Stage::Unbegun => {
                if let Some(Ok(last)) = self.ready.back_mut() {
                    transcript
                        .tokens
                        .iter()
                        .for_each(|it| last.push(it.kind, it.line, transcript.text_of(it)));
                }
            }
            None => self.ready.push_back(Ok(transcript)),
        }
    }
}

/// Where a comment closes on this line. PGN has no escapes in comments, but some programs write `\}`,
/// which shows when a brace is left over.
fn comment_end(text: &str) -> Option<usize> {
    let closes_again = |rest: &str| rest.bytes().find(|byte| matches!(byte, b'{' | b'}')) == Some(b'}');
    let mut braces = text.match_indices('}').map(|(at, _)| at);
    braces.find(|&at| !(ends_in_escape(&text[..at]) && closes_again(&text[at + 1..])))
}
