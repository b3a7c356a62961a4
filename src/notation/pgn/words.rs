//! What a word among the moves means.

use std::fmt;

use super::game::points;
use super::tags::RawTag;
use super::{GameResult, Nag};
use crate::notation::pasted::{is_dash, lookalike};
use crate::notation::spells_move;

/// The parts of a word such as `12.Nf3+!?`.
pub(super) enum Word<'a> {
    /// A move number, or a sign that adds nothing.
    Filler,
    Glyph(Nag),
    NullMove,
    /// What should be a move, and the signs that follow it.
    Move(&'a str, &'a str),
}

impl<'a> Word<'a> {
    pub fn classify(word: &'a str) -> Self {
        let (_, word) = split_number(word);
        // Most words are plain moves, and need no look at the tables.
        if let [b'A'..=b'z', .., b'1'..=b'8'] = word.as_bytes() {
            return Self::Move(word, "");
        }
        if let Some(nag) = glyph(word) {
            return Self::Glyph(nag);
        }
        let body = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        // The bracket of `g8(Q)` belongs to the move.
        let body = if body.contains('(') { &word[..word.rfind(')').map_or(0, |at| at + 1)] } else { body };
        match word {
            "--" | "<>" | "Z0" | "0000" | "@@@@" | "null" | "pass" => Self::NullMove,
            "" | "+" | "++" | "#" | "e.p." | "e.p" | "ep" => Self::Filler,
            _ if body.is_empty() => Self::Move(word, ""),
            _ => Self::Move(body, &word[body.len()..]),
        }
    }
}

/// Whether a word that is no move was meant as one, as `e9` and `O-O-O-O` were. Skipping it would falsify the game.
pub(super) fn resembles_move(word: &str) -> bool {
    const LONGEST_MOVE: usize = "Qa1xb2+".len();
    let is_square = |(file, rank): (char, char)| file.is_lowercase() && rank.is_numeric();
    let has_square = word.chars().zip(word.chars().skip(1)).any(is_square);
    has_square && word.chars().count() <= LONGEST_MOVE || word.starts_with("O-")
}

/// The result that a word states. An arbiter's `1/2-0` is none of the three, and so is unknown.
pub(super) fn result(word: &str) -> Option<GameResult> {
    if !matches!(word.as_bytes(), [b'*'] | [b'0' | b'1' | 0x80..=0xff, .., b'0'..=b'5' | 0x80..=0xff]) {
        return None;
    }
    let is_half = |points| matches!(points, "1/2" | "½" | "0.5");
    let is_penalty =
        |(white, black)| (white, is_half(black)) == ("0", true) || (is_half(white), black) == (true, "0");
    GameResult::from_text(word)
        .or_else(|| points(word).is_some_and(is_penalty).then_some(GameResult::Unknown))
}

pub(super) fn is_double_forfeit(text: &str) -> bool {
    points(text) == Some(("0", "0"))
}

/// Bytes that did not decode count as a blank, which most often they were.
pub(super) fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == char::REPLACEMENT_CHARACTER
}

/// The length of the word that `text` starts with; 0 if it starts with a blank.
pub(super) fn word_length(text: &str) -> usize {
    let length = plain_word_length(text);
    match text.as_bytes()[length..] {
        [b'(', ..] | [b' ', b'(', ..] => promotion_length(text, length).unwrap_or(length),
        [b' ', b'-' | 0x80.., ..] => spaced_result_length(text, length).unwrap_or(length),
        _ => length,
    }
}

#[inline]
fn plain_word_length(text: &str) -> usize {
    static ENDS_WORD: [bool; 256] = {
        let (mut table, mut index, ends) = ([false; 256], 0, b" ,;[{}()$*");
        while index < ends.len() {
            table[ends[index] as usize] = true;
            index += 1;
        }
        table
    };
    for (at, byte) in text.bytes().enumerate() {
        let is_wide_blank = byte >= 0xc0 && text[at..].starts_with(is_blank);
        if is_wide_blank || (at > 0 && ENDS_WORD[usize::from(byte)]) {
            return at;
        }
    }
    text.len()
}

/// `g8(Q)` or `g8 (Q)+`, whose first word ends at `length`.
fn promotion_length(text: &str, length: usize) -> Option<usize> {
    let (word, rest) = text.split_at(length);
    let closing = rest.trim_start().strip_prefix('(')?.strip_prefix(['Q', 'R', 'B', 'N'])?;
    let is_pawns =
        split_number(word).1.starts_with(|c| matches!(c, 'a'..='h')) && word.ends_with(['1', '8', '=']);
    (is_pawns && closing.starts_with(')')).then(|| text.len() - closing.len() + plain_word_length(closing))
}

/// `1 - 0`, whose first word ends at `length`.
fn spaced_result_length(text: &str, length: usize) -> Option<usize> {
    let second = text[length + 1..].strip_prefix(is_dash)?.strip_prefix(' ')?;
    let word = &text[..text.len() - second.len() + plain_word_length(second)];
    (result(word).is_some() || is_double_forfeit(word)).then_some(word.len())
}

/// The title or remark that stands between games at the start of `text`, up to a tag or the line's end.
pub(super) fn prose_at(text: &str) -> Option<&str> {
    /// Enough to tell prose from moves, also on a line that holds a whole collection.
    const SAMPLE: usize = 12;
    let words = text.split([' ', ',', '(', ')', '{', '*']).take(SAMPLE).filter(|word| result(word).is_none());
    let mut are_moves = words.filter_map(|word| match Word::classify(word) {
        Word::Filler => None,
        Word::Glyph(_) => Some(false),
        Word::NullMove => Some(true),
        Word::Move(text, _) => Some(spells_move(text)),
    });
    let starts_with_result = result(&text[..word_length(text)]).is_some();
    if starts_with_result || are_moves.next()? || are_moves.filter(|&is_move| is_move).count() >= 2 {
        return None;
    }
    // A tag is short, and looking further for its end would make many brackets slow.
    let starts_tag = |&at: &usize| RawTag::split(&text[at..text.floor_char_boundary(at + 300)]).is_some();
    let tag = text.match_indices('[').map(|(at, _)| at).find(starts_tag);
    Some(&text[..tag.unwrap_or(text.len())])
}

#[derive(Clone, Copy)]
pub(super) struct MoveNumber {
    pub value: u32,
    /// Whether it has several dots.
    pub is_blacks: bool,
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.value, if self.is_blacks { "..." } else { "." })
    }
}

/// The number that a word starts with, and the rest. A number without a dot is dropped, but not trusted.
#[inline]
pub(super) fn split_number(word: &str) -> (Option<MoveNumber>, &str) {
    if word.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) || word == "0000" {
        return (None, word);
    }
    let (digits, after) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    let rest = after.trim_start_matches(['.', '…']);
    // An evaluation such as `0.25`, and not `12.0-0`.
    if rest.starts_with(|c: char| c.is_ascii_digit()) && rest != "0000" && !rest[1..].starts_with(is_dash) {
        return (None, word);
    }
    match after.len() - rest.len() {
        0 => (None, if rest.is_empty() { rest } else { word }),
        dots => (digits.parse().ok().map(|value| MoveNumber { value, is_blacks: dots > 1 }), rest),
    }
}

/// The glyph that a symbol or a `$` number stands for.
fn glyph(text: &str) -> Option<Nag> {
    if !text.is_ascii() && text.chars().any(|symbol| lookalike(symbol) != symbol) {
        return glyph(&String::from_iter(text.chars().map(lookalike)));
    }
    Some(Nag(match text {
        "!" => 1,
        "?" => 2,
        "!!" | "‼" => 3,
        "??" | "⁇" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" | "&" | "inf" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+--" => 18,
        "-+" | "--+" => 19,
        "⨀" | "⊙" => 22,
        "⟳" | "@" => 32,
        "↑" | "|^" => 36,
        "→" | "->" => 40,
        "=/∞" | "∞/=" | "=∞" | "∞=" | "=/&" | "~=" | "~/=" | "©" => 44,
        "⇆" | "<=>" => 132,
        "⨁" | "⊕" => 138,
        "∆" | "Δ" | "/\\" => 140,
        "⌓" | ">=" => 142,
        "<=" => 143,
        "RR" => 145,
        "N" | "TN" => 146,
        "D" => 220,
        _ => text.strip_prefix('$')?.parse().ok()?,
    }))
}

/// The glyphs among the signs after a move, a verdict on the move and one on the position; and what is neither.
pub(super) fn glyphs_in(signs: &str) -> (impl Iterator<Item = Nag>, &str) {
    let is_check = |c| matches!(c, '+' | '#' | '†' | '‡');
    let signs = if glyph(signs).is_some() { signs } else { signs.trim_start_matches(is_check) };
    let on_position = signs.trim_start_matches(['!', '?']);
    let on_move = &signs[..(signs.len() - on_position.len()).min(2)];
    let is_known = glyph(on_position).is_some() || on_position.chars().all(|c| is_check(c) || c == '.');
    ([on_move, on_position].into_iter().filter_map(glyph), if is_known { "" } else { on_position })
}
