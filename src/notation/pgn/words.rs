//! What a word among the moves means.

use super::tags::RawTag;
use super::{GameResult, Nag};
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
        let word = without_move_number(word);
        // Most words are plain moves, and need no look at the tables.
        if let [b'A'..=b'z', .., b'1'..=b'8'] = word.as_bytes() {
            return Self::Move(word, "");
        }
        if let Some(nag) = glyph(word) {
            return Self::Glyph(nag);
        }
        let body = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        match word {
            "--" | "Z0" | "0000" | "@@@@" | "null" | "pass" => Self::NullMove,
            "e.p." | "e.p" | "ep" => Self::Filler,
            _ if word.chars().all(|c| "+#!?".contains(c)) => Self::Filler,
            _ if body.is_empty() => Self::Move(word, ""),
            _ => Self::Move(body, &word[body.len()..]),
        }
    }
}

/// The length of the word that `text` starts with; 0 if it starts with a blank.
pub(super) fn word_length(text: &str) -> usize {
    static ENDS_WORD: [bool; 256] = {
        let (mut table, mut index, ends) = ([false; 256], 0, b" ,;[{}()$*");
        while index < ends.len() {
            table[ends[index] as usize] = true;
            index += 1;
        }
        table
    };
    for (at, byte) in text.bytes().enumerate() {
        let is_wide_blank = byte >= 0xc0 && text[at..].starts_with(char::is_whitespace);
        if is_wide_blank || (at > 0 && ENDS_WORD[usize::from(byte)]) {
            return at;
        }
    }
    text.len()
}

/// The title or remark that stands between games at the start of `text`, up to a tag or the line's end.
pub(super) fn prose_at(text: &str) -> Option<&str> {
    /// Enough to tell prose from moves, also on a line that holds a whole collection.
    const SAMPLE: usize = 12;
    let words = text
        .split([' ', ',', '(', ')', '{', '*'])
        .take(SAMPLE)
        .filter(|word| GameResult::from_text(word).is_none());
    let mut are_moves = words.filter_map(|word| match Word::classify(word) {
        Word::Filler => None,
        Word::Glyph(_) => Some(false),
        Word::NullMove => Some(true),
        Word::Move(text, _) => Some(spells_move(text)),
    });
    let starts_with_result = GameResult::from_text(&text[..word_length(text)]).is_some();
    if starts_with_result || are_moves.next()? || are_moves.filter(|&is_move| is_move).count() >= 2 {
        return None;
    }
    // A tag is short, and looking further for its end would make many brackets slow.
    let starts_tag = |&at: &usize| RawTag::split(&text[at..text.floor_char_boundary(at + 300)]).is_some();
    let tag = text.match_indices('[').map(|(at, _)| at).find(starts_tag);
    Some(&text[..tag.unwrap_or(text.len())])
}

fn without_move_number(word: &str) -> &str {
    if word.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) {
        return word;
    }
    let rest = &word[word.bytes().take_while(u8::is_ascii_digit).count()..];
    let is_number = rest.starts_with(['.', '…']) || (rest.is_empty() && word != "0000");
    if is_number { rest.trim_start_matches(['.', '…']) } else { word }
}

/// The glyph that a symbol or a `$` number stands for.
fn glyph(text: &str) -> Option<Nag> {
    Some(Nag(match text {
        "!" => 1,
        "?" => 2,
        "!!" | "‼" => 3,
        "??" | "⁇" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" | "inf" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" | "+–" | "+--" => 18,
        "-+" | "−+" | "–+" | "--+" => 19,
        "⨀" | "⊙" => 22,
        "⟳" => 32,
        "↑" => 36,
        "→" => 40,
        "=/∞" | "∞/=" | "~/=" | "©" => 44,
        "⇆" | "<=>" => 132,
        "⨁" | "⊕" => 138,
        "∆" | "Δ" => 140,
        "⌓" | ">=" => 142,
        "<=" => 143,
        "RR" => 145,
        "N" | "TN" => 146,
        "D" => 220,
        _ => text.strip_prefix('$')?.parse().ok()?,
    }))
}

/// The glyphs among the signs after a move: a verdict on the move, then one on the position.
pub(super) fn glyphs_in(signs: &str) -> impl Iterator<Item = Nag> {
    let signs = if glyph(signs).is_some() { signs } else { signs.trim_start_matches(['+', '#']) };
    let on_position = signs.trim_start_matches(['!', '?']);
    let on_move = &signs[..(signs.len() - on_position.len()).min(2)];
    [on_move, on_position].into_iter().filter_map(glyph)
}
