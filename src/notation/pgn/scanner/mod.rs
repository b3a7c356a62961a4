//! Cutting PGN text into games and tokens, with no knowledge of the board.

mod comment;
mod header;

use std::collections::VecDeque;

use comment::OpenComment;

use super::transcript::{TokenKind, Transcript};
use super::words::{self, Word, is_blank, prose_at, word_length};
use super::{Cause, MAX_GAME_BYTES, MAX_TOKEN_BYTES, PgnError};
use crate::notation::STANDARD_START;
use crate::notation::text::{Lines, Source, TextError, Warnings};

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
    /// The token that gives the starting position.
    fen: Option<(TokenKind, String)>,
    open_variations: usize,
    /// The moves of the main line, counted up to 2.
    first_moves: u8,
    /// The first fault, after which only the game's end is looked for.
    fault: Option<PgnError>,
}

/// The games of a text, as transcripts. A game ends with its result, or where the next one begins.
pub struct Scanner<'a> {
    lines: Lines<'a>,
    /// Lines that were read early, to see how a comment or a tag ends.
    lines_ahead: VecDeque<(u64, Result<String, TextError>)>,
    line: u64,
    warnings: Warnings,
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
                Err(error @ TextError::LineTooLong(_)) => {
                    self.enter_moves();
                    match &self.comment {
                        Some(comment) => self.fail(comment.line, Cause::TokenTooLong),
                        None => self.fail(number, error.into()),
                    }
                }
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
        let source = source.into();
        Self {
            warnings: source.warnings.clone(),
            lines: Lines::new(source, MAX_GAME_BYTES),
            lines_ahead: VecDeque::new(),
            line: 0,
            draft: Draft::default(),
            comment: None,
            ready: VecDeque::new(),
        }
    }

    /// A line that is still to be scanned; 0 is the next.
    fn line_ahead(&mut self, index: usize) -> Option<&str> {
        let missing = (index + 1).saturating_sub(self.lines_ahead.len());
        self.lines_ahead.extend(self.lines.by_ref().take(missing));
        self.lines_ahead.get(index)?.1.as_deref().ok()
    }

    fn scan_line(&mut self, line: &str) {
        if self.is_next_game_in_comment(line) {
            self.end_game();
        }
        let mut rest = if self.comment.is_some() {
            self.scan_comment(line)
        } else if line.starts_with('%') {
            return;
        } else if self.draft.stage == Stage::Finished && line.trim_start().is_empty() {
            // Comments directly below the result belong to this game, later ones to the next.
            return self.end_game();
        } else {
            self.scan_bare_fen(line)
        };
        let length = line.trim_start().len();
        while let Some(first) = rest.as_bytes().first() {
            if self.draft.stage != Stage::Moves
                && !b" ,[{;".contains(first)
                && let Some(after) = self.scan_prose(rest)
            {
                rest = after;
                continue;
            }
            rest = match first {
                b' ' | b',' => &rest[1..],
                b'[' => self.scan_square_bracket(rest, rest.len() == length),
                b'{' => self.open_comment(rest),
                b';' => return self.push(TokenKind::Comment, &rest[1..]),
                b'(' | b')' | b'}' => {
                    self.scan_bracket(&rest[..1]);
                    &rest[1..]
                }
                _ => self.scan_word(rest, rest.len() == length),
            };
        }
    }

    /// A title between games, or a stray remark between tags.
    fn scan_prose<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        let is_among_tags = self.draft.stage == Stage::Tags;
        if is_among_tags && !self.line_ahead(0)?.starts_with('[') {
            return None;
        }
        let prose = prose_at(text)?;
        self.push(if is_among_tags { TokenKind::Remark } else { TokenKind::Comment }, prose);
        Some(&text[prose.len()..])
    }

    fn scan_bracket(&mut self, bracket: &str) {
        match bracket {
            "(" => {
                self.enter_moves();
                self.draft.open_variations += 1;
                self.push(TokenKind::OpenVariation, bracket);
            }
            ")" if self.draft.open_variations > 0 => {
                self.draft.open_variations -= 1;
                self.push(TokenKind::CloseVariation, bracket);
            }
            _ => self.push(TokenKind::Remark, bracket),
        }
    }

    fn scan_word<'t>(&mut self, text: &'t str, starts_line: bool) -> &'t str {
        let (word, rest) = text.split_at(word_length(text));
        if word.is_empty() {
            return rest.trim_start_matches(is_blank);
        }
        match words::result(word) {
            // Annotators end variations with results too.
            Some(_) if self.draft.open_variations > 0 => self.push(TokenKind::Comment, word),
            Some(_) if self.draft.stage == Stage::Unbegun => {}
            Some(result) => {
                self.draft.stage = Stage::Finished;
                self.push(TokenKind::Result(result), word);
            }
            None => {
                self.enter_moves();
                if self.draft.open_variations == 0 {
                    self.follow_main_line(text, word, starts_line);
                }
                self.push(TokenKind::Word, word);
            }
        }
        rest
    }

    /// Parts a list of lines that have neither tags nor results between them.
    fn follow_main_line(&mut self, text: &str, word: &str, starts_line: bool) {
        if self.draft.first_moves > 0
            && let Some(after) = text.strip_prefix("1.").map(str::trim_start)
            && let Word::Move(first, _) = Word::classify(&after[..word_length(after)])
            && !after.starts_with(['.', '…'])
            // Some writers number Black's first move "1." too.
            && match self.draft.fen {
                None => STANDARD_START.parse_move(first).is_ok(),
                Some(_) => starts_line && self.draft.first_moves > 1,
            }
        {
            let fen = self.draft.fen.take();
            self.end_game();
            fen.iter().for_each(|(kind, text)| self.push(*kind, text));
            (self.draft.stage, self.draft.fen) = (Stage::Moves, fen);
            self.guess("the move numbers start again, so a new game begins here".into());
        }
        if self.draft.first_moves < 2
            && matches!(Word::classify(word), Word::Move(mv, _) if words::resembles_move(mv))
        {
            self.draft.first_moves += 1;
        }
    }

    fn enter_moves(&mut self) {
        if self.draft.stage == Stage::Finished {
            self.end_game();
        }
        self.draft.stage = Stage::Moves;
    }

    fn push(&mut self, kind: TokenKind, text: &str) {
        self.push_from(self.line, kind, text);
    }

    fn push_from(&mut self, line: u64, kind: TokenKind, text: &str) {
        let transcript = &mut self.draft.transcript;
        if text.len() > MAX_TOKEN_BYTES {
            self.fail(line, Cause::TokenTooLong);
        } else if transcript.text_bytes() + text.len() + transcript.tokens.len() > MAX_GAME_BYTES {
            self.fail(line, Cause::GameTooLong);
        } else if self.draft.fault.is_none() {
            transcript.push(kind, line, text);
        }
    }

    fn guess(&mut self, message: String) {
        if self.draft.fault.is_none() {
            self.draft.transcript.guesses.push((self.line, message));
        }
    }

    fn fail(&mut self, line: u64, cause: Cause) {
        self.draft.fault.get_or_insert(PgnError { line, cause });
    }

    fn end_game(&mut self) {
        if let Some(comment) = self.comment.take() {
            self.fail(comment.line, Cause::Unclosed("comment"));
        }
        let Draft { mut transcript, stage, fault, .. } = std::mem::take(&mut self.draft);
        match fault {
            Some(fault) => self.ready.push_back(Err(fault)),
            None if stage == Stage::Unbegun => {
                if let Some(Ok(last)) = self.ready.back_mut() {
                    for token in &transcript.tokens {
                        last.push(TokenKind::Comment, token.line, transcript.text_of(token));
                    }
                }
            }
            None => {
                transcript.warnings = self.warnings.clone();
                self.ready.push_back(Ok(transcript));
            }
        }
    }
}
