//! The position at the head of a line, in anything from two to six fields.

use super::EpdError;
use super::operations::{Operation, Token, starts_operation};
use crate::chess::Position;
use crate::notation::{fen, pasted};

/// The six fields of a FEN.
type Fields<'a> = [&'a str; 6];

/// The position's fields and what follows them, or `None` for a title.
pub(super) fn split_fields<'a>(
    tokens: &'a [Token<'a>],
) -> Result<Option<(Fields<'a>, &'a [Token<'a>])>, EpdError> {
    let is_label = |token: &Token| {
        let word = token.text().trim_end_matches(['.', ')', ':']);
        token.text().ends_with(':')
            || word.eq_ignore_ascii_case("fen")
            || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut rest = &tokens[tokens.iter().take_while(|token| is_label(token)).count()..];
    // One more word is a name such as `WAC.001`.
    if let [name, board, ..] = rest
        && !is_meant_as_board(name.text())
        && is_meant_as_board(board.text())
    {
        rest = &rest[1..];
    }
    if !rest.first().is_some_and(|token| is_meant_as_board(token.text())) {
        return if is_title(tokens) { Ok(None) } else { Err(EpdError::NoPosition) };
    }
    let is_dash = |word: &str| word.chars().all(pasted::is_dash);
    let mut take = |fits: &dyn Fn(&str) -> bool| match rest {
        [token @ Token::Word(word), after @ ..] if fits(word) && token.opcode().is_none() => {
            rest = after;
            Some(if is_dash(word) { "-" } else { *word })
        }
        _ => None,
    };
    let mut fields = ["", "", "-", "-", "0", "1"];
    for field in &mut fields[..4] {
        *field = take(&|_| true).unwrap_or(field);
    }
    while take(&is_dash).is_some() {}
    for field in &mut fields[4..] {
        *field = take(&is_number).unwrap_or(field);
    }
    Ok(Some((fields, rest)))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// True for a damaged board too, but not for a date or an address.
pub(super) fn is_meant_as_board(word: &str) -> bool {
    let is_piece_row =
        |row: &&str| !row.is_empty() && row.chars().all(|c| "12345678pnbrqkPNBRQK".contains(c));
    word.split('/').filter(is_piece_row).count() >= 4
}

/// Text is a title unless something in it shows that a test position was meant.
fn is_title(tokens: &[Token]) -> bool {
    let has_board = tokens.iter().flat_map(|token| token.text().split(' ')).any(is_meant_as_board);
    let has_rights =
        tokens.windows(3).any(|three| matches!(three, [Token::Word("w" | "b"), _, Token::Word("-")]));
    let has_goal = (0..tokens.len()).any(|at| {
        matches!(tokens[at].opcode(), Some("bm" | "am" | "dm"))
            && starts_operation(Token::Word(""), &tokens[at..])
    });
    !(has_board || has_rights || has_goal)
}

/// The position, with the counters that `hmvc` and `fmvn` give.
pub(super) fn assemble<'a>(
    mut fields: Fields<'a>,
    operations: &[Operation<'a>],
) -> Result<Position, EpdError> {
    for operation in operations {
        match (operation.head.opcode(), operation.words().next()) {
            (Some("hmvc"), Some(clock)) => fields[4] = clock,
            (Some("fmvn"), Some(number)) => fields[5] = number,
            _ => {}
        }
    }
    let given = if fields[1].is_empty() { &fields[..1] } else { &fields };
    let position = fen::parse_standard(&given.join(" "))?;
    if position.count_legal_moves() == 0 { Err(EpdError::GameOver) } else { Ok(position) }
}
