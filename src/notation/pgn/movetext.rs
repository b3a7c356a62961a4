//! From the tokens of one game to its tree of moves. Only a fault in a move of the main line costs the game:
//! whatever else cannot be read is kept as a comment.

use super::transcript::{Token, TokenKind};
use super::words::{self, MoveNumber, Word};
use super::{Cause, MAX_NESTING, Nag, PgnError, Ply, Transcript, Variation};
use crate::chess::{Color, Move, Position};
use crate::notation::{MoveError, STANDARD_START, excerpt};

/// Few games are longer.
const USUAL_PLIES: usize = 256;

pub(super) struct Movetext {
    pub main_line: Variation,
    /// What was guessed, by line.
    pub guesses: Vec<(u64, String)>,
    /// Text with no move in it, such as a letter, is no game.
    pub fault_if_empty: Option<PgnError>,
}

/// Reads the tokens before `end`, up to so many plies of the main line.
pub(super) fn parse(
    transcript: &Transcript,
    end: Option<usize>,
    start: Position,
    max_plies: usize,
) -> Result<Movetext, PgnError> {
    let mut parser = Parser {
        transcript,
        tokens: transcript.tokens[..end.unwrap_or(transcript.tokens.len())].iter(),
        max_plies,
        // A game from a FEN may be numbered from 1, whatever the FEN says.
        number_offset: (start == *STANDARD_START).then_some(0),
        guesses: Vec::new(),
        remarks: Vec::new(),
    };
    let mut line = Line::new(start, 0);
    line.variation.plies.reserve(parser.tokens.len().min(max_plies).min(USUAL_PLIES));
    parser.read(&mut line)?;
    let Parser { mut guesses, remarks, .. } = parser;
    for on_line in remarks.chunk_by(|one, next| one.line == next.line) {
        let texts: Vec<_> = on_line.iter().map(|token| transcript.text_of(token)).collect();
        guesses.push((
            on_line[0].line,
            format!("'{}' is not PGN, and is kept as a comment", excerpt(&texts.join(" "))),
        ));
    }
    let fault_if_empty = line.suspect.filter(|_| line.variation.plies.is_empty() && max_plies > 0);
    Ok(Movetext { main_line: line.variation, guesses, fault_if_empty })
}

/// A main line or a variation, as far as it has been read.
struct Line {
    variation: Variation,
    depth: usize,
    before_last_move: Position,
    position: Position,
    /// Glyphs such as "better is" come before the first move, and are kept with it.
    early_nags: Vec<Nag>,
    /// The number that stands before the next move.
    number: Option<MoveNumber>,
    /// A word that was kept as a comment may have been a move, until a move's number shows that none is missing.
    suspect: Option<PgnError>,
    /// Whether the last comment is made of such words, and the next would join it.
    is_in_remark: bool,
}

impl Line {
    fn new(start: Position, depth: usize) -> Self {
        Self {
            variation: Variation::default(),
            depth,
            before_last_move: start,
            position: start,
            early_nags: Vec::new(),
            number: None,
            suspect: None,
            is_in_remark: false,
        }
    }

    fn comments(&mut self) -> &mut Vec<String> {
        self.variation.plies.last_mut().map_or(&mut self.variation.comments, |ply| &mut ply.comments)
    }

    fn nags(&mut self) -> &mut Vec<Nag> {
        self.variation.plies.last_mut().map_or(&mut self.early_nags, |ply| &mut ply.nags)
    }

    fn comment(&mut self, text: &str) {
        self.is_in_remark = false;
        self.comments().extend(Some(text.trim()).filter(|text| !text.is_empty()).map(String::from));
    }

    fn remark(&mut self, text: &str) {
        let is_in_remark = std::mem::replace(&mut self.is_in_remark, true);
        match self.comments().last_mut() {
            Some(remark) if is_in_remark => remark.extend([" ", text]),
            _ => self.comments().push(text.into()),
        }
    }

    fn play(&mut self, mv: Option<Move>) {
        self.before_last_move = self.position;
        match mv {
            Some(mv) => self.position.play(mv),
            None => self.position = self.position.after_null_move(),
        }
        self.variation.plies.push(Ply { mv, nags: std::mem::take(&mut self.early_nags), ..Ply::default() });
        (self.number, self.is_in_remark) = (None, false);
    }
}

struct Parser<'a> {
    transcript: &'a Transcript,
    tokens: std::slice::Iter<'a, Token>,
    max_plies: usize,
    /// The main line's written move numbers less its true ones.
    number_offset: Option<i64>,
    guesses: Vec<(u64, String)>,
    remarks: Vec<&'a Token>,
}

impl<'a> Parser<'a> {
    /// Reads up to the end of the game or of the variation, and tells whether a bracket ended it.
    fn read(&mut self, line: &mut Line) -> Result<bool, PgnError> {
        while let Some(token) = self.tokens.next() {
            match token.kind {
                TokenKind::Tag | TokenKind::Fen | TokenKind::Result(_) => {}
                TokenKind::Comment => line.comment(self.transcript.text_of(token)),
                TokenKind::Remark => self.remark(line, token),
                TokenKind::OpenVariation => self.variation(line, token)?,
                TokenKind::CloseVariation => return Ok(true),
                TokenKind::Word => {
                    if let Err(fault) = self.word(line, token) {
                        return self.recover(line, token, fault);
                    }
                }
            }
        }
        Ok(false)
    }

    fn word(&mut self, line: &mut Line, token: &'a Token) -> Result<(), PgnError> {
        let text = self.transcript.text_of(token);
        let fault = |cause: Cause| PgnError { line: token.line, cause };
        let (number, word) = words::split_number(text);
        match Word::classify(word) {
            Word::Filler if number.is_some() => line.number = number,
            Word::Filler if line.is_in_remark && !text.starts_with('.') => self.remark(line, token),
            Word::Filler => {}
            Word::Glyph(nag) => line.nags().push(nag),
            _ if line.depth == 0 && line.variation.plies.len() == self.max_plies => self.tokens = [].iter(),
            Word::NullMove if line.position.in_check() => return Err(fault(Cause::PassInCheck)),
            Word::NullMove => line.play(None),
            Word::Move(body, signs) => match line.position.parse_move(body) {
                Err(error @ MoveError::Malformed(_)) if !words::resembles_move(body) => {
                    line.suspect.get_or_insert(fault(error.into()));
                    self.remark(line, token);
                    if line.depth == 0 && body.to_lowercase().starts_with("resign") {
                        self.keep_rest(line);
                    }
                }
                parsed => {
                    self.check_number(line, number.or(line.number), token)?;
                    line.play(Some(parsed.map_err(|error| fault(error.into()))?));
                    if !signs.is_empty() {
                        self.signs(line, signs, token);
                    }
                }
            },
        }
        Ok(())
    }

    fn signs(&mut self, line: &mut Line, signs: &str, token: &Token) {
        let (nags, unknown) = words::glyphs_in(signs);
        line.nags().extend(nags);
        if !unknown.is_empty() {
            line.comment(unknown);
            self.guesses.push((
                token.line,
                format!("the sign '{}' is unknown, and is kept as a comment", excerpt(unknown)),
            ));
        }
    }

    /// A number that does not fit shows that moves are missing, or that the starting position is.
    fn check_number(
        &mut self,
        line: &mut Line,
        number: Option<MoveNumber>,
        token: &Token,
    ) -> Result<(), PgnError> {
        let Some(MoveNumber { value, .. }) = number.filter(|_| line.depth == 0) else { return Ok(()) };
        let (counted, suspect) = (i64::from(line.position.fullmove_number()), line.suspect.take());
        let offset = i64::from(value) - counted;
        match self.number_offset.replace(offset) {
            Some(expected) if expected != offset => {
                let message =
                    format!("move {} is numbered {value}; is something missing?", counted + expected);
                self.guesses.push((token.line, message));
                suspect.map_or(Ok(()), Err)
            }
            _ => Ok(()),
        }
    }

    fn remark(&mut self, line: &mut Line, token: &'a Token) {
        line.remark(self.transcript.text_of(token));
        self.remarks.push(token);
    }

    /// A fault ends a variation, but not the game. In the main line it is forgiven only in closing words.
    fn recover(&mut self, line: &mut Line, token: &'a Token, fault: PgnError) -> Result<bool, PgnError> {
        if line.depth > 0 {
            self.guesses.push((
                token.line,
                format!("{}; the rest of this variation is kept as a comment", fault.cause),
            ));
            let number = line.number.map(|number| number.to_string());
            number.into_iter().for_each(|number| line.remark(&number));
            line.remark(self.transcript.text_of(token));
            return Ok(self.skip_variation(line));
        }
        let is_numbered = |token: &Token| words::split_number(self.transcript.text_of(token)).0.is_some();
        if !line.is_in_remark
            || line.number.is_some()
            || is_numbered(token)
            || self.tokens.clone().any(is_numbered)
        {
            return Err(line.suspect.take().unwrap_or(fault));
        }
        self.remark(line, token);
        self.keep_rest(line);
        Ok(false)
    }

    fn keep_rest(&mut self, line: &mut Line) {
        while let Some(token) = self.tokens.next() {
            match token.kind {
                TokenKind::Result(_) => {}
                TokenKind::Comment => line.comment(self.transcript.text_of(token)),
                _ => self.remark(line, token),
            }
        }
    }

    /// Keeps the text up to the bracket that closes the variation in hand, and tells whether there is one.
    fn skip_variation(&mut self, line: &mut Line) -> bool {
        let mut depth = 0;
        self.tokens.any(|token| {
            depth += i32::from(token.kind == TokenKind::OpenVariation)
                - i32::from(token.kind == TokenKind::CloseVariation);
            if depth >= 0 {
                line.remark(self.transcript.text_of(token));
            }
            depth < 0
        })
    }

    fn variation(&mut self, parent: &mut Line, opening: &Token) -> Result<(), PgnError> {
        let fault = |cause| PgnError { line: opening.line, cause };
        if parent.depth == MAX_NESTING {
            return Err(fault(Cause::TooDeep));
        }
        let mut line = Line::new(parent.before_last_move, parent.depth + 1);
        let is_closed = match parent.variation.plies.last() {
            None => {
                self.guesses.push((
                    opening.line,
                    format!("{}; this one is kept as a comment", Cause::VariationWithoutMove),
                ));
                parent.suspect.get_or_insert(fault(Cause::VariationWithoutMove));
                self.skip_variation(&mut line)
            }
            Some(last) => {
                if self.is_continuation(parent) {
                    self.guesses
                        .push((opening.line, "this variation is taken to follow the move before it".into()));
                    line.play(last.mv);
                }
                self.read(&mut line)?
            }
        };
        parent.is_in_remark = false;
        match parent.variation.plies.last_mut() {
            _ if !is_closed => return Err(fault(Cause::Unclosed("variation"))),
            Some(replaced) if !line.variation.plies.is_empty() => replaced.variations.push(line.variation),
            _ => {
                parent.nags().append(&mut line.early_nags);
                parent.comments().append(&mut line.variation.comments);
            }
        }
        Ok(())
    }

    /// Whether the variation that comes next goes on after the last move, where it should replace it.
    fn is_continuation(&self, parent: &Line) -> bool {
        let tokens = self.tokens.clone().filter(|token| token.kind != TokenKind::Comment);
        let texts = tokens
            .take_while(|token| token.kind == TokenKind::Word)
            .map(|token| self.transcript.text_of(token));
        let (mut number, position) = (None, &parent.position);
        for text in texts {
            let (written, word) = words::split_number(text);
            // The dots may stand apart, as in `3. ... fxe5`.
            let is_dots = text.starts_with(['.', '…']);
            number = written
                .or(number)
                .map(|it: MoveNumber| MoveNumber { is_blacks: it.is_blacks || is_dots, ..it });
            let mv = match Word::classify(word) {
                Word::Filler | Word::Glyph(_) => continue,
                Word::NullMove => break,
                Word::Move(mv, _) => mv,
            };
            let next_number = i64::from(position.fullmove_number()) + self.number_offset.unwrap_or(0);
            let is_next = |number: MoveNumber| {
                i64::from(number.value) == next_number
                    && number.is_blacks == (position.side_to_move() == Color::Black)
            };
            return number.is_some_and(is_next) && position.parse_move(mv).is_ok();
        }
        false
    }
}
