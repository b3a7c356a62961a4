//! Cutting a line into operations, whether or not semicolons part them.

use crate::notation;

/// The opcodes of the standard, apart from the numbered `c0` to `c9` and `v0` to `v9`.
const OPCODES: [&str; 27] = [
    "acd",
    "acn",
    "acs",
    "am",
    "bm",
    "ce",
    "dm",
    "draw_accept",
    "draw_claim",
    "draw_offer",
    "draw_reject",
    "eco",
    "fmvn",
    "hmvc",
    "id",
    "nic",
    "noop",
    "pm",
    "pv",
    "rc",
    "refcom",
    "refreq",
    "resign",
    "sm",
    "tcgs",
    "tcri",
    "tcsi",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Semicolon,
}

impl<'a> Token<'a> {
    pub fn text(self) -> &'a str {
        match self {
            Self::Word(text) | Self::Quoted(text) => text,
            Self::Semicolon => ";",
        }
    }

    /// The opcode that this word spells, unless it is a numbered one, which could be a move.
    pub fn opcode(self) -> Option<&'static str> {
        let Self::Word(word) = self else { return None };
        OPCODES.into_iter().find(|opcode| opcode.eq_ignore_ascii_case(word.trim_end_matches(':')))
    }

    /// A comment, a variation's name, or a depth in a file of perft counts.
    fn is_numbered_opcode(self) -> bool {
        matches!(self, Self::Word(word) if matches!(word.as_bytes(), [b'c' | b'C' | b'v' | b'D', b'0'..=b'9']))
    }
}

pub(super) fn tokenize(line: &str) -> Vec<Token<'_>> {
    let is_blank = |c: char| c.is_whitespace() || c == ',';
    let is_quote = |c: char| matches!(c, '"' | '“' | '”' | '„');
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start_matches(is_blank));
    while !rest.is_empty() && !starts_remark(rest, tokens.last()) {
        if let Some((_, after)) = rest.strip_prefix('{').and_then(|comment| comment.split_once('}')) {
            rest = after.trim_start_matches(is_blank);
            continue;
        }
        let (token, after) = if let Some(after) = rest.strip_prefix(';') {
            (Token::Semicolon, after)
        } else if let Some(quoted) = rest.strip_prefix(is_quote) {
            let mut quotes = quoted.match_indices(is_quote).map(|(at, _)| at);
            let unescaped = quotes.find(|&at| !quoted[..at].ends_with('\\'));
            let end = unescaped.or_else(|| quoted.find(is_quote)).or_else(|| quoted.find(';'));
            let (text, after) = quoted.split_at(end.unwrap_or(quoted.len()));
            (Token::Quoted(text), after.strip_prefix(is_quote).unwrap_or(after))
        } else {
            let end = rest.find(|c| is_blank(c) || is_quote(c) || c == ';');
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            match glued_opcode(word) {
                Some(opcode) => (Token::Word(opcode), rest[opcode.len()..].trim_start_matches([':', '='])),
                None => (Token::Word(word), after),
            }
        };
        tokens.push(token);
        rest = after.trim_start_matches(is_blank);
    }
    tokens
}

/// The opcode of a goal that has no blank after it, as in `bm=Nf3`.
fn glued_opcode(word: &str) -> Option<&str> {
    let (opcode, operand) = word.split_at_checked(2)?;
    let is_goal = ["bm", "am", "dm"].iter().any(|goal| goal.eq_ignore_ascii_case(opcode));
    (is_goal && (operand.starts_with([':', '=']) || spells_move(operand))).then_some(opcode)
}

fn starts_remark(text: &str, previous: Option<&Token>) -> bool {
    let is_mate = |after: &str| after.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let after_operation = matches!(previous, Some(Token::Semicolon | Token::Quoted(_)));
    // Among moves, a lone `#` may also be a sign of mate that has come loose.
    let is_prose = |after: &str| {
        let word = after.split([' ', ';']).next().unwrap_or_default();
        word.starts_with(char::is_alphabetic)
            && !spells_move(word)
            && Token::Word(word).opcode().is_none()
            && !Token::Word(word).is_numbered_opcode()
    };
    text.starts_with("//")
        || ["# ", "% "].iter().filter_map(|mark| text.strip_prefix(mark)).any(is_prose)
        || (after_operation && text.strip_prefix('#').is_some_and(|after| !is_mate(after)))
}

/// An opcode, or whatever stands in its place, and its operands.
pub(super) struct Operation<'a> {
    pub head: Token<'a>,
    pub operands: &'a [Token<'a>],
}

impl<'a> Operation<'a> {
    pub fn has_opcode(&self) -> bool {
        // `c4` alone is a move that has lost its `bm`.
        self.head.opcode().is_some() || (self.head.is_numbered_opcode() && !self.operands.is_empty())
    }

    /// The words of the operands, inside quotes too.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let words = self.operands.iter().flat_map(|token| token.text().split([' ', ',']));
        words.filter(|word| !word.is_empty())
    }
}

pub(super) fn group<'a>(tokens: &'a [Token<'a>]) -> Vec<Operation<'a>> {
    let mut operations = Vec::new();
    for mut stretch in tokens.split(|&token| token == Token::Semicolon) {
        while let [head, rest @ ..] = stretch {
            let end = (0..rest.len()).find(|&at| starts_operation(*head, &rest[at..])).unwrap_or(rest.len());
            operations.push(Operation { head: *head, operands: &rest[..end] });
            stretch = &rest[end..];
        }
    }
    operations
}

/// Whether `tokens` start a new operation, though no semicolon has ended the one that `head` began.
pub(super) fn starts_operation(head: Token, tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return false };
    let is_free_text = head.opcode().is_none_or(|opcode| opcode == "id");
    match (first.opcode(), second) {
        (None, Token::Quoted(_)) => first.is_numbered_opcode(),
        (None, _) => first.text() == "c0" && !is_free_text,
        (Some("bm" | "am"), _) if is_free_text => {
            spells_move(second.text()) || second.text().starts_with('#')
        }
        (Some("dm"), _) if is_free_text => second.text().parse::<i32>().is_ok(),
        (Some(opcode), Token::Word(_)) if is_free_text => opcode == "id",
        (Some(_), _) => true,
    }
}

/// A move without the number before it and the glyph after it.
pub(super) fn bare_move(word: &str) -> &str {
    let word = word.split('$').next().unwrap_or_default().trim_matches('\'');
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let word =
        if unnumbered.starts_with(['.', '…']) { unnumbered.trim_start_matches(['.', '…']) } else { word };
    word.trim_end_matches(|c: char| !c.is_alphanumeric())
}

/// Whether a word is a move, legal or not, once its decoration is gone.
pub(super) fn spells_move(word: &str) -> bool {
    notation::spells_move(bare_move(word))
}

/// The `id`, or else a text without opcode that looks like a name.
pub(super) fn name(operations: &[Operation]) -> Option<String> {
    let by_opcode = operations.iter().find(|operation| operation.head.opcode() == Some("id")).map(|id| {
        let words: Vec<_> = id.operands.iter().map(|token| token.text().trim()).collect();
        words.join(" ").trim_matches('\'').replace("\\\"", "\"")
    });
    let looks_like_name = |head: &Token| match head {
        Token::Word(word) => word.starts_with(char::is_alphabetic) && word.ends_with(char::is_numeric),
        _ => true,
    };
    let bare = operations.iter().filter(|operation| operation.operands.is_empty() && !operation.has_opcode());
    let by_looks =
        || bare.map(|operation| operation.head).find(looks_like_name).map(|head| head.text().into());
    by_opcode.or_else(by_looks).filter(|name| !name.is_empty())
}
