//! From the tokens of one game to its tree of moves.

use once_cell::sync::Lazy;

use super::scanner::{Token, TokenKind};
use super::tags::RawTag;
use super::words::{Word, glyphs_in};
use super::{Cause, GameResult, MAX_NESTING, PgnError, PgnGame, Ply, Tags, Transcript, Variation};
use crate::chess::Position;
use crate::notation::{excerpt, fen};

static STANDARD_START: Lazy<Position> = Lazy::new(Position::default);
/// Few games are longer.
const USUAL_PLIES: usize = 256;

impl Transcript {
    /// Reads the tags, and checks every move of every variation.
    pub fn parse(&self) -> Result<PgnGame, PgnError> {
        self.parse_opening(usize::MAX)
    }

    /// Like [`Self::parse`], but leaves unread what follows so many plies of the main line.
    pub fn parse_opening(&self, max_plies: usize) -> Result<PgnGame, PgnError> {
        let tags = self.raw_tags().map(|(_, tag)| (tag.name.to_owned(), tag.value()));
        let tags = Tags(tags.collect());
        let is_chess960 = is_chess960(tags.get("Variant")).map_err(|cause| self.at_tag("Variant", cause))?;
        let (start, main_line) = match tags.get("FEN").filter(|fen| !fen.trim().is_empty()) {
            Some(fen) => self.parse_from_fen(fen, is_chess960, max_plies)?,
            None => self.parse_from(*STANDARD_START, max_plies)?,
        };
        let tagged = tags.get("Result").and_then(GameResult::from_text);
        let marked = self.tokens.iter().rev().find_map(|token| match token.kind {
            TokenKind::Result(result) => Some(result),
            _ => None,
        });
        let result = tagged.filter(|&result| result != GameResult::Unknown).or(marked).unwrap_or_default();
        Ok(PgnGame { tags, start, main_line, result })
    }

    fn parse_from_fen(
        &self,
        text: &str,
        is_chess960: bool,
        max_plies: usize,
    ) -> Result<(Position, Variation), PgnError> {
        let bad_fen = |error: fen::FenError| self.at_tag("FEN", error.into());
        let as_chess960: Position = text.parse().map_err(bad_fen)?;
        let as_standard = fen::parse_standard(text).map_err(bad_fen)?;
        if is_chess960 || as_standard == as_chess960 {
            return self.parse_from(as_chess960, max_plies);
        }
        // Odd castling rights are stale, unless the game uses them: then `Variant` was left out.
        self.parse_from(as_standard, max_plies).or_else(|_| self.parse_from(as_chess960, max_plies))
    }

    fn parse_from(&self, start: Position, max_plies: usize) -> Result<(Position, Variation), PgnError> {
        let mut parser = Parser { transcript: self, tokens: self.tokens.iter(), max_plies };
        Ok((start, parser.variation(start, None, 0)?))
    }

    fn raw_tags(&self) -> impl Iterator<Item = (u64, RawTag<'_>)> {
        let tokens = self.tokens.iter().filter(|token| token.kind == TokenKind::Tag);
        tokens.filter_map(|token| Some((token.line, RawTag::split(self.text_of(token))?.0)))
    }

    fn at_tag(&self, name: &str, cause: Cause) -> PgnError {
        let tag = self.raw_tags().find(|(_, tag)| tag.name.eq_ignore_ascii_case(name));
        PgnError { line: tag.map_or(self.line(), |(line, _)| line), cause }
    }
}

fn is_chess960(variant: Option<&str>) -> Result<bool, Cause> {
    let variant = variant.unwrap_or_default();
    let name = variant.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    match name.as_str() {
        "" | "standard" | "regular" | "normal" | "chess" | "classical" | "orthodox" | "fromposition" => {
            Ok(false)
        }
        "frc" | "dfrc" | "wildfr" => Ok(true),
        _ if ["960", "fischer", "freestyle"].iter().any(|part| name.contains(part)) => Ok(true),
        _ => Err(Cause::Variant(excerpt(variant))),
    }
}

struct Parser<'a> {
    transcript: &'a Transcript,
    tokens: std::slice::Iter<'a, Token>,
    max_plies: usize,
}

impl Parser<'_> {
    /// Reads up to the end of the variation that was opened on a line, or else of the game.
    fn variation(
        &mut self,
        start: Position,
        opened_on: Option<u64>,
        depth: usize,
    ) -> Result<Variation, PgnError> {
        let mut variation = Variation::default();
        if depth == 0 {
            variation.plies.reserve(self.tokens.len().min(self.max_plies).min(USUAL_PLIES));
        }
        let (mut before, mut position) = (start, start);
        // Glyphs such as "better is" come before the first move, and are kept with it.
        let mut early_nags = Vec::new();
        while let Some(token) = self.tokens.next() {
            let text = self.transcript.text_of(token);
            let fail = |cause| PgnError { line: token.line, cause };
            let is_full = depth == 0 && variation.plies.len() == self.max_plies;
            let last = variation.plies.last_mut();
            match token.kind {
                TokenKind::Tag | TokenKind::Result(_) => {}
                TokenKind::Comment => {
                    let comments = last.map_or(&mut variation.comments, |ply| &mut ply.comments);
                    comments.extend(Some(text.trim()).filter(|text| !text.is_empty()).map(String::from));
                }
                TokenKind::OpenVariation if depth == MAX_NESTING => return Err(fail(Cause::TooDeep)),
                TokenKind::OpenVariation => {
                    let replaced = last.ok_or_else(|| fail(Cause::VariationWithoutMove))?;
                    replaced.variations.push(self.variation(before, Some(token.line), depth + 1)?);
                }
                TokenKind::CloseVariation => return Ok(variation),
                TokenKind::Word => {
                    let mv = match Word::classify(text) {
                        Word::Filler => continue,
                        Word::Glyph(nag) => {
                            last.map_or(&mut early_nags, |ply| &mut ply.nags).push(nag);
                            continue;
                        }
                        _ if is_full => break,
                        Word::NullMove if position.in_check() => return Err(fail(Cause::PassInCheck)),
                        Word::NullMove => None,
                        Word::Move(text, signs) => {
                            if !signs.is_empty() {
                                early_nags.extend(glyphs_in(signs));
                            }
                            Some(position.parse_move(text).map_err(|error| fail(error.into()))?)
                        }
                    };
                    let ply = Ply { mv, nags: std::mem::take(&mut early_nags), ..Ply::default() };
                    before = position;
                    match mv {
                        Some(mv) => position.play(mv),
                        None => position = position.after_null_move(),
                    }
                    variation.plies.push(ply);
                }
            }
        }
        match opened_on {
            Some(line) => Err(PgnError { line, cause: Cause::Unclosed("variation") }),
            None => Ok(variation),
        }
    }
}
