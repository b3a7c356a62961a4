//! Reads what the player types, and says what is wrong with it.

use crate::chess::{Move, PieceKind, Position, Square, attacks};
use crate::front::arguments::unnumbered;
use crate::notation::{MoveError, excerpt};

pub const SUMMARY: &str = "Type a move (Nf3 or g1f3), or hint, why, undo, draw, resign, help or quit.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Move(Move),
    Hint,
    /// Of the player's last move, if none is named.
    Why(Option<Move>),
    Threat,
    Undo,
    Moves,
    Board,
    Flip,
    Fen,
    Draw,
    Resign,
    Review,
    Help,
    Quit,
    Nothing,
}

/// Each command with its names, the usual one first.
const COMMANDS: [(Input, &[&str], &str); 13] = [
    (Input::Hint, &["hint"], "suggest a move, and say why"),
    (Input::Why(None), &["why", "why?"], "judge your last move, or any that you could play: why Nf3"),
    (Input::Threat, &["threat", "threats"], "say what Bratec threatens"),
    (Input::Undo, &["undo", "takeback", "back"], "take your last move back"),
    (Input::Moves, &["moves"], "list the legal moves"),
    (Input::Board, &["board"], "show the board again"),
    (Input::Flip, &["flip"], "turn the board round"),
    (Input::Fen, &["fen"], "print the position, for --fen"),
    (Input::Draw, &["draw", "offer draw", "accept"], "offer a draw, or accept one"),
    (Input::Resign, &["resign"], "give the game up"),
    (Input::Review, &["review", "yes", "y"], "after the game, go through your moves"),
    (Input::Help, &["help", "?"], "show this list"),
    (Input::Quit, &["quit", "exit", "q"], "leave the game unfinished, for --resume"),
];

pub fn help() -> String {
    let commands = COMMANDS.map(|(_, names, purpose)| format!("  {:<7} {purpose}", names[0]));
    format!("Moves look like e4, Nf3, exd5, O-O and e8=Q, or like g1f3 and e7e8q.\n{}", commands.join("\n"))
}

/// The moves in SAN, in alphabetical order.
pub fn list(position: &Position, moves: impl IntoIterator<Item = Move>) -> String {
    let mut names: Vec<_> = moves.into_iter().map(|mv| position.san(mv)).collect();
    names.sort();
    names.join(" ")
}

impl Input {
    /// What the line asks for, or else advice.
    pub fn read(line: &str, position: &Position) -> Result<Self, String> {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let word = line.to_lowercase();
        if let Some(&(command, ..)) = COMMANDS.iter().find(|(_, names, _)| names.contains(&word.as_str())) {
            return Ok(command);
        } else if line.is_empty() {
            return Ok(Self::Nothing);
        }
        let is_asked =
            |start: &&str| line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        match ["why not ", "why "].into_iter().find(is_asked) {
            Some(start) => Self::read_move(line[start.len()..].trim(), position).map(Some).map(Self::Why),
            None => Self::read_move(line, position).map(Self::Move),
        }
    }

    fn read_move(line: &str, position: &Position) -> Result<Move, String> {
        // People put a blank between the squares.
        let text = unnumbered(line).replace(' ', "");
        position.parse_move(&text).map_err(|error| match error {
            MoveError::Illegal(_) => format!("{error}: {}", explain(&text, position)),
            MoveError::Ambiguous(..) => format!("{error}."),
            _ => format!("'{}' is neither a move nor a command. {}", excerpt(line), suggest(line, position)),
        })
    }
}

/// Why a well-formed move cannot be played, and what can be played instead.
fn explain(text: &str, position: &Position) -> String {
    let (us, moves) = (position.side_to_move(), position.legal_moves());
    if position.in_check() {
        return format!("you are in check. You can play {}.", list(position, moves));
    }
    let lower = text.to_ascii_lowercase().replace(['x', '-'], "");
    let squares: Vec<_> =
        (0..lower.len()).filter_map(|at| Square::from_name(lower.get(at..at + 2)?)).collect();
    let (kind, origins, to) = match squares[..] {
        [from, to, ..] => match position.piece_on(from).filter(|piece| piece.color() == us) {
            Some(piece) => (piece.kind(), from.into(), to),
            None => return format!("you have no piece on {from}."),
        },
        [to] => {
            let initial =
                text.chars().next().filter(|initial| !('a'..='h').contains(initial) && lower.len() > 2);
            let kind = initial.and_then(PieceKind::from_letter).unwrap_or(PieceKind::Pawn);
            (kind, position.pieces(us, kind), to)
        }
        [] => {
            return "castling needs an unmoved king and rook, nothing between them, and no attack on the \
                    king's path."
                .into();
        }
    };

    let name = kind.to_string();
    let reaches = |from| {
        let piece =
            position.piece_on(from).filter(|_| kind != PieceKind::Pawn || position.piece_on(to).is_some());
        piece.is_some_and(|piece| attacks::of(piece, from, position.occupied()).contains(to))
    };
    let others: Vec<_> = moves.into_iter().filter(|mv| origins.contains(mv.from())).collect();
    let cause = if origins.is_empty() {
        return format!("you have no {name}.");
    } else if position.by_color(us).contains(to) {
        format!("your own piece stands on {to}")
    } else if others.iter().any(|mv| mv.to() == to) {
        format!("that is not how a {name} gets to {to}")
    } else if origins.into_iter().any(reaches) {
        "your king would be in check".into()
    } else if let [from, _, ..] = squares[..] {
        format!("the {name} on {from} cannot reach {to}")
    } else {
        format!("no {name} of yours can reach {to}")
    };
    if others.is_empty() {
        format!("{cause}.")
    } else {
        format!("{cause}. Legal {name} moves: {}.", list(position, others))
    }
}

/// The commands and moves that are one slip of the finger away.
fn suggest(text: &str, position: &Position) -> String {
    const LONGEST_SLIP: usize = 16;
    let commands = COMMANDS.iter().map(|(_, names, _)| names[0].to_owned());
    let moves = position.legal_moves().into_iter().map(|mv| position.san(mv));
    let is_near = |known: &String| {
        let known = known.trim_end_matches(['+', '#']).to_lowercase();
        text.len() <= LONGEST_SLIP && strsim::osa_distance(&known, &text.to_lowercase()) <= 1
    };
    let near: Vec<_> = commands.chain(moves).filter(is_near).collect();
    if near.is_empty() { SUMMARY.into() } else { format!("Did you mean {}?", near.join(" or ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_move_is_answered_with_its_cause() {
        let position: Position = "4k3/4r3/8/8/8/8/P3N3/R3KB1R w KQ - 0 1".parse().unwrap();
        for (text, advice) in [
            ("Nc3", "your king would be in check."),
            ("a5", "no pawn of yours can reach a5. Legal pawn moves: a3 a4."),
            ("f1b5", "the bishop on f1 cannot reach b5. Legal bishop moves: Bg2 Bh3."),
            ("d2d4", "you have no piece on d2."),
            ("Qd1", "you have no queen."),
            ("Ra2", "your own piece stands on a2."),
            ("O-O", "castling needs"),
            ("hnit", "Did you mean hint?"),
            ("Bg9", "Did you mean Bg2?"),
            ("\x1b[A", SUMMARY),
        ] {
            let answer = Input::read(text, &position).unwrap_err();
            assert!(answer.contains(advice) && !answer.contains('\x1b'), "{text}: {answer}");
        }
        for text in ["a4", "1. a4", "a2 a4\r", "A2-A4"] {
            assert_eq!(Input::read(text, &position), Ok(Input::Move(position.parse_move("a4").unwrap())));
        }
    }
}
