//! From the tokens of one game to a [`PgnGame`]: its tags, its starting position and its result.

use super::movetext::{self, Movetext};
use super::tags::RawTag;
use super::transcript::{Token, TokenKind};
use super::{Cause, GameResult, PgnError, PgnGame, Tags, Transcript, words};
use crate::chess::Position;
use crate::notation::{STANDARD_START, excerpt, fen};

/// The words with which a `Variant` tag names the ordinary rules.
const ORDINARY_CHESS: &str = "blindfold blitz bullet chess classic classical correspondence custom daily fide from \
    fromposition game handicap knight lightning material nocastle none normal odds orthodox pawn position queen \
    rapid regular rook rules setup standard standardchess thematic time traditional untimed";

impl Transcript {
    /// Reads the tags, and checks every move of every variation.
    pub fn parse(&self) -> Result<PgnGame, PgnError> {
        self.parse_opening(usize::MAX)
    }

    /// Like [`Self::parse`], but leaves unread what follows so many plies of the main line.
    pub fn parse_opening(&self, max_plies: usize) -> Result<PgnGame, PgnError> {
        let mut tags = Tags(self.raw_tags().map(|(_, tag)| (tag.name().into(), tag.value())).collect());
        let mut guesses = self.guesses.clone();
        let (result, end) = self.result(&mut tags, &mut guesses);
        let parser = Parser { transcript: self, tags: &tags, end, max_plies };
        let (start, movetext) = parser.movetext(&mut guesses)?;
        if let Some(fault) = movetext.fault_if_empty.filter(|_| result == GameResult::Unknown) {
            return Err(fault);
        }
        guesses.extend(movetext.guesses);
        guesses.sort_by_key(|&(line, _)| line);
        guesses.iter().for_each(|(line, message)| self.warnings.report(*line, message));
        Ok(PgnGame { tags, start, main_line: movetext.main_line, result })
    }

    /// The result, and the index of the closing `0-0` if that is a double forfeit and no move.
    fn result(&self, tags: &mut Tags, guesses: &mut Vec<(u64, String)>) -> (GameResult, Option<usize>) {
        let tag = tags.get("Result").unwrap_or("*");
        let tagged = GameResult::from_text(tag).filter(|&result| result != GameResult::Unknown);
        let mut last_words = self.tokens.iter().enumerate().rev().filter(|(_, token)| {
            matches!(token.kind, TokenKind::Word | TokenKind::CloseVariation | TokenKind::Result(_))
        });
        match last_words.next() {
            Some((_, token @ &Token { kind: TokenKind::Result(marked), line, .. })) => {
                let marker = self.text_of(token);
                if let Some(tagged) = tagged.filter(|&tagged| tagged != marked && marker != "*") {
                    guesses.push((
                        line,
                        format!("the moves end in {marker}, but the Result tag's {tagged} counts"),
                    ));
                } else if tag == "*" && GameResult::from_text(marker).is_none() {
                    tags.set("Result", marker);
                }
                (tagged.unwrap_or(marked), None)
            }
            Some((index, token))
                if words::is_double_forfeit(tag) && words::is_double_forfeit(self.text_of(token)) =>
            {
                let is_numbered =
                    last_words.next().is_some_and(|(_, word)| self.text_of(word).ends_with('.'));
                (GameResult::Unknown, (!is_numbered).then_some(index))
            }
            _ => (tagged.unwrap_or_default(), None),
        }
    }

    fn raw_tags(&self) -> impl Iterator<Item = (u64, RawTag<'_>)> {
        let tokens = self.tokens.iter().filter(|token| token.kind == TokenKind::Tag);
        tokens.filter_map(|token| Some((token.line, RawTag::split(self.text_of(token))?.0)))
    }

    fn line_of_tag(&self, name: &str) -> u64 {
        let tag = self.raw_tags().find(|(_, tag)| tag.name().eq_ignore_ascii_case(name));
        tag.map_or(self.line(), |(line, _)| line)
    }
}

/// Finds the position from which a game's moves are meant.
struct Parser<'a> {
    transcript: &'a Transcript,
    tags: &'a Tags,
    end: Option<usize>,
    max_plies: usize,
}

type Parsed = Result<(Position, Movetext), PgnError>;

impl Parser<'_> {
    fn movetext(&self, guesses: &mut Vec<(u64, String)>) -> Parsed {
        let Self { transcript, tags, .. } = self;
        let variant = tags.get("Variant").unwrap_or_default();
        let is_chess960 = is_chess960(variant).ok_or_else(|| PgnError {
            line: transcript.line_of_tag("Variant"),
            cause: Cause::Variant(excerpt(variant)),
        })?;
        if let Some(fen) = tags.get("FEN").filter(|fen| !fen.trim().is_empty()) {
            return self.after_fen(fen, transcript.line_of_tag("FEN"), is_chess960);
        }
        let header = transcript.tokens.iter().take_while(|token| token.kind != TokenKind::Word);
        let Some(bare) = header.filter(|token| token.kind == TokenKind::Fen).last() else {
            return self.after(*STANDARD_START);
        };
        // Above a game's tags, it may instead be where the game before has ended.
        let is_above_tags = transcript.raw_tags().any(|(line, _)| line > bare.line);
        let (parsed, guess) = match self.after_fen(transcript.text_of(bare), bare.line, is_chess960) {
            Err(_) if is_above_tags => {
                (self.after(*STANDARD_START), "this FEN does not fit the moves, and is not used")
            }
            parsed => (parsed, "this FEN is taken as the starting position"),
        };
        guesses.push((bare.line, guess.into()));
        parsed
    }

    fn after_fen(&self, text: &str, line: u64, is_chess960: bool) -> Parsed {
        let bad_fen = |error: fen::FenError| PgnError { line, cause: error.into() };
        let as_chess960: Position = text.parse().map_err(bad_fen)?;
        let as_standard = fen::parse_standard(text).map_err(bad_fen)?;
        if is_chess960 || as_standard == as_chess960 {
            return self.after(as_chess960);
        }
        // Odd castling rights are stale, unless the game uses them: then `Variant` was left out.
        self.after(as_standard).or_else(|_| self.after(as_chess960))
    }

    fn after(&self, start: Position) -> Parsed {
        Ok((start, movetext::parse(self.transcript, self.end, start, self.max_plies)?))
    }
}

/// `None` for other rules than those of chess and Chess960.
fn is_chess960(variant: &str) -> Option<bool> {
    let variant = variant.to_lowercase();
    let words = || variant.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words().collect();
    if ["frc", "dfrc", "wildfr"].contains(&&*name)
        || ["960", "fischer", "freestyle"].iter().any(|part| name.contains(part))
    {
        return Some(true);
    }
    words().all(|word| ORDINARY_CHESS.split(' ').any(|known| known == word)).then_some(false)
}
