//! Text as it is pasted from web pages, addresses and word processors.

use once_cell::sync::Lazy;
use regex_lite::Regex;

pub fn is_dash(symbol: char) -> bool {
    matches!(symbol, '-' | '\u{2010}'..='\u{2015}' | '−' | '－')
}

/// The ASCII character that this one looks like in a move, or else itself.
pub fn lookalike(symbol: char) -> char {
    match symbol {
        _ if symbol.is_ascii() => symbol,
        _ if is_dash(symbol) => '-',
        // Cyrillic and Greek. Capitals that could be another language's piece letters stay.
        '\u{430}' => 'a',
        '\u{441}' => 'c',
        '\u{435}' => 'e',
        '\u{445}' => 'x',
        '\u{41e}' | '\u{39f}' => 'O',
        // The full-width forms.
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(symbol) - 0xfee0) as u8),
        _ => symbol,
    }
}

/// Splits off the FEN that a text starts with. It may stand in quotes, in a PGN tag, after the word FEN or in a
/// web address. It need not be sound.
pub fn split_fen(text: &str) -> Option<(String, &str)> {
    static FEN: Lazy<Regex> = Lazy::new(|| {
        let wrapping = r#"^\s*(?:\[?\s*(?i:fen)\s*[:=]?\s*|[\w:]*(?://)?[\w.]+\.\w+/\S*?[/=])?["“']?"#;
        let gap = r"(?:\s+|_|\+|%20)";
        let board = r"(?:[1-8pnbrqkPNBRQK]+(?:/|%2[fF])){7}[1-8pnbrqkPNBRQK]+/?";
        let rights = format!(r"(?:{gap}(?:[KQkqA-Ha-h]+|[-–—‑−]){gap}(?:[a-h][36]|[-–—‑−]))?");
        let counters = format!(r"(?:{gap}\d+{gap}\d+)?");
        let end = r#"(?:["”']\s*\]?|[?&#]\S*|\s|$)"#;
        Regex::new(&format!("{wrapping}({board}{gap}[wbWB]{rights}{counters}){end}")).expect("it is valid")
    });
    // Few lines have a board's seven strokes, and the others should cost next to nothing.
    let head = &text[..text.floor_char_boundary(400)];
    memchr::memchr2_iter(b'/', b'%', head.as_bytes()).nth(6)?;
    let found = FEN.captures(head)?;
    let fen = found[1].replace("%20", " ").replace("%2F", "/").replace("%2f", "/").replace(['_', '+'], " ");
    Some((fen.replace(is_dash, "-"), &text[found[0].len()..]))
}

/// The text with its FEN taken out of any wrapping that [`split_fen`] knows.
pub fn with_plain_fen(text: &str) -> Option<String> {
    let first_word = text.split_whitespace().next()?;
    let is_plain = first_word.bytes().all(|byte| b"12345678pnbrqkPNBRQK/".contains(&byte));
    let (fen, rest) = (!is_plain).then(|| split_fen(text))??;
    Some(format!("{fen} {rest}"))
}
