//! What stands above the moves: tags, also as they are typed by hand or wrapped by a mail program, and FENs.

use super::{Cause, Scanner, Stage, TokenKind};
use crate::notation::pgn::tags::RawTag;
use crate::notation::{excerpt, pasted, spells_move};

/// How many further lines a wrapped tag may have.
const MAX_WRAPS: usize = 8;
/// Among moves, no more than this is searched for the end of a tag, or many brackets would be slow.
const SHORT_TAG_BYTES: usize = 300;

impl Scanner<'_> {
    /// Reads a tag, or else an annotation such as `[%clk 0:01:00]` or `[12. Nf3 Nc6]`.
    pub(super) fn scan_square_bracket<'t>(&mut self, text: &'t str, starts_line: bool) -> &'t str {
        let name = text[1..].trim_start().split([' ', '"', ']']).next().unwrap_or_default();
        let is_quoted = || {
            RawTag::split(&text[..text.floor_char_boundary(SHORT_TAG_BYTES)]).is_some_and(|it| it.0.is_quoted)
        };
        let is_tag = name.starts_with(char::is_alphabetic)
            && (self.draft.stage != Stage::Moves
                || is_quoted()
                || starts_line
                    && name.starts_with(char::is_uppercase)
                    && !spells_move(name)
                    && !text[1 + name.len()..].starts_with(']'));
        if !is_tag {
            return self.open_comment(text);
        }
        if let Some((tag, rest)) = RawTag::split(text) {
            self.add_tag(&tag, &text[..text.len() - rest.len()]);
            return rest;
        }
        let mended = self
            .unwrapped_tag(text)
            .unwrap_or_else(|| format!("{}\"]", text.trim_end_matches([' ', '"', ']'])));
        match RawTag::split(&mended).filter(|(tag, _)| tag.is_quoted) {
            Some((tag, _)) => {
                self.add_tag(&tag, &mended);
                self.guess(format!("the tag is not closed on its line, and is read as {}", excerpt(&mended)));
            }
            None if self.draft.stage == Stage::Tags => self.push(TokenKind::Remark, text),
            None => {
                self.begin_tags(name);
                self.fail(self.line, Cause::MalformedTag(excerpt(text)));
            }
        }
        ""
    }

    /// The start of a tag, joined with the following lines that complete it.
    fn unwrapped_tag(&mut self, start: &str) -> Option<String> {
        let mut joined = start.trim_end().to_owned();
        for index in 0..MAX_WRAPS {
            let line = self.line_ahead(index)?.trim();
            if line.is_empty() || line.starts_with('[') {
                break;
            }
            joined.extend([" ", line]);
            if RawTag::split(&joined).is_some_and(|(tag, rest)| tag.is_quoted && rest.is_empty()) {
                self.lines_ahead.drain(..=index);
                return Some(joined);
            }
        }
        None
    }

    fn add_tag(&mut self, tag: &RawTag, text: &str) {
        let name = tag.name();
        self.begin_tags(&name);
        if name != tag.written_name {
            self.guess(format!("the tag '{}' is read as {}", excerpt(tag.written_name), excerpt(&name)));
        }
        if name.eq_ignore_ascii_case("FEN") {
            self.draft.fen = Some((TokenKind::Tag, text.into()));
        }
        self.push(TokenKind::Tag, text);
    }

    fn begin_tags(&mut self, name: &str) {
        if self.draft.stage >= Stage::Moves || name == self.draft.first_tag {
            self.end_game();
        }
        if self.draft.stage == Stage::Unbegun {
            (self.draft.stage, self.draft.first_tag) = (Stage::Tags, name.into());
        }
    }

    /// Takes a FEN off the start of a line.
    pub(super) fn scan_bare_fen<'t>(&mut self, line: &'t str) -> &'t str {
        let is_free = self.draft.open_variations == 0 && !line.starts_with('[');
        let Some((fen, rest)) = is_free.then(|| pasted::split_fen(line)).flatten() else { return line };
        if self.draft.stage >= Stage::Moves {
            self.end_game();
        }
        self.push(TokenKind::Fen, &fen);
        self.draft.fen = Some((TokenKind::Fen, fen));
        rest
    }
}
