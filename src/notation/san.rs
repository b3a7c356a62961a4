//! Standard Algebraic Notation: written strictly, and read as people really spell it.

use super::{MoveError, excerpt, pasted};
use crate::chess::{Bitboard, Move, MoveKind, PieceKind, Position, Square};

impl Position {
    /// A legal move in SAN, with its check or mate sign.
    pub fn san(&self, mv: Move) -> String {
        let mut text = String::new();
        let (kind, captures) = (self.mover(mv).kind(), self.victim(mv).is_some());
        if mv.is_castling() {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            match kind {
                PieceKind::Pawn => text.extend(captures.then_some(mv.from().file_letter())),
                _ => {
                    text.push(kind.letter());
                    self.disambiguate(mv, &mut text);
                }
            }
            text.extend(captures.then_some('x'));
            text.extend([mv.to().file_letter(), mv.to().rank_digit()]);
            text.extend(mv.promotion().into_iter().flat_map(|kind| ['=', kind.letter()]));
        }
        let next = self.after(mv);
        if next.in_check() {
            text.push(if next.is_checkmate() { '#' } else { '+' });
        }
        text
    }

    fn disambiguate(&self, mv: Move, text: &mut String) {
        let from = mv.from();
        let arrivals = self.moves_to(mv.to().into()).into_iter().map(Move::from);
        let rivals: Bitboard =
            arrivals.filter(|&other| other != from && self.piece_on(other) == self.piece_on(from)).collect();
        let shares_file = (rivals & Bitboard::file(from.file())).any();
        let shares_rank = (rivals & Bitboard::rank(from.rank())).any();
        if rivals.any() && (shares_rank || !shares_file) {
            text.push(from.file_letter());
        }
        if shares_file {
            text.push(from.rank_digit());
        }
    }

    /// Reads a legal move in SAN, long algebraic or UCI notation.
    ///
    /// Capture, check and annotation signs are optional and not verified. Zeros may stand for the letter
    /// O, figurines for initials, and initials may be lower case; `bc4` is a pawn's move if it can be.
    /// A text that fits several moves is an error, never a guess.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_plain_san(text.as_bytes()).map_or_else(|| self.parse_any_spelling(text), Ok)
    }

    /// A short cut for the bulk of a game file: correct SAN without promotion or signs.
    fn parse_plain_san(&self, text: &[u8]) -> Option<Move> {
        if text == b"O-O" {
            let us = self.side_to_move();
            let rook =
                (self.castling_rooks() & self.by_color(us)).last().filter(|&rook| rook > self.king(us))?;
            return Some(Move::new(self.king(us), rook, MoveKind::Castling)).filter(|&mv| self.is_legal(mv));
        }
        let [prefix @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] = text else { return None };
        let to = Square::new(file - b'a', rank - b'1');
        let (kind, hint) = match prefix.strip_suffix(b"x").unwrap_or(prefix) {
            [initial @ b'A'..=b'Z', hint @ ..] => (PieceKind::from_letter((*initial).into())?, hint),
            [] => (PieceKind::Pawn, std::slice::from_ref(file)),
            hint => (PieceKind::Pawn, hint),
        };
        let origins = match hint {
            [] => Bitboard::ALL,
            [file @ b'a'..=b'h'] => Bitboard::file(file - b'a'),
            _ => return None,
        };
        let candidates =
            (origins & self.pieces(self.side_to_move(), kind)).into_iter().filter(|&from| from != to);
        let mut legal =
            candidates.map(|from| Move::new(from, to, MoveKind::Normal)).filter(|&mv| self.is_legal(mv));
        legal.next().filter(|_| legal.next().is_none())
    }

    fn parse_any_spelling(&self, text: &str) -> Result<Move, MoveError> {
        let symbols = significant_symbols(text);
        if has_foreign_initial(&symbols) {
            return Err(MoveError::ForeignPiece(excerpt(text)));
        }
        let mut readings = Pattern::readings(&symbols).peekable();
        if readings.peek().is_none() {
            return Err(MoveError::Malformed(excerpt(text)));
        }
        for pattern in readings {
            let mut fitting = self.moves_to(pattern.destinations(self));
            fitting.retain(|&mut mv| pattern.fits(self, mv));
            match fitting[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let names: Vec<_> = fitting.iter().map(|&mv| self.san(mv)).collect();
                    return Err(MoveError::Ambiguous(excerpt(text), names.join(" or ")));
                }
            }
        }
        // What is left is castling written as a move of the king: `e1g1`, `Ke1-g1`, `e1h1`.
        let squares = symbols.trim_start_matches('K').to_ascii_lowercase();
        let castling = self.parse_uci_move(&squares).ok().filter(|mv| mv.is_castling());
        castling.ok_or_else(|| MoveError::Illegal(excerpt(text)))
    }
}

/// The text without what does not help to identify the move.
fn significant_symbols(text: &str) -> String {
    let is_decoration = |c: char| c.is_whitespace() || "+#!?=/-†‡∞±∓⩲⩱□.".contains(c);
    let mut text = text.trim_start().trim_end_matches(is_decoration);
    for suffix in ["e.p", "ep", "mate", "ch"] {
        text = text.strip_suffix(suffix).unwrap_or(text).trim_end_matches(is_decoration);
    }
    let text = text.replacen(" (", "", 1);
    let plain = text
        .chars()
        .map(pasted::lookalike)
        .filter(|c| !matches!(c, 'x' | 'X' | '×' | ':' | '-' | '=' | '/' | '(' | ')'));
    plain
        .map(|symbol| match symbol {
            '♔' | '♚' => 'K',
            '♕' | '♛' => 'Q',
            '♖' | '♜' => 'R',
            '♗' | '♝' => 'B',
            '♘' | '♞' => 'N',
            '♙' | '♟' => 'P',
            '0' | 'o' => 'O',
            other => other,
        })
        .collect()
}

/// Whether a capital that names no piece stands before a square. `Dxe5` is a queen's move in German, and
/// must not be read as `dxe5`.
fn has_foreign_initial(symbols: &str) -> bool {
    let is_foreign = |initial: u8| PieceKind::from_letter(initial.into()).is_none();
    matches!(*symbols.as_bytes(), [initial @ b'A'..=b'Z', b'a'..=b'h', b'1'..=b'8'] if is_foreign(initial))
}

/// What a text says about a move.
enum Pattern {
    Castling { kingside: bool },
    Ordinary { kind: Option<PieceKind>, origins: Bitboard, to: Square, promotion: Option<PieceKind> },
}

impl Pattern {
    /// The ways to read the symbols, the likelier first: a leading `b` is a file or a bishop.
    fn readings(symbols: &str) -> impl Iterator<Item = Self> {
        let castling = matches!(symbols, "OO" | "OOO").then(|| Self::Castling { kingside: symbols == "OO" });
        let initial = symbols.chars().next().and_then(PieceKind::from_letter);
        let with_initial = initial.and_then(|kind| Self::ordinary(Some(kind), &symbols.as_bytes()[1..]));
        let without = (!symbols.starts_with('B') || with_initial.is_none())
            .then(|| Self::ordinary(None, symbols.as_bytes()))
            .flatten();
        [castling, without, with_initial].into_iter().flatten()
    }

    fn ordinary(kind: Option<PieceKind>, symbols: &[u8]) -> Option<Self> {
        let (symbols, promotion) = match symbols {
            [rest @ .., last] if !last.is_ascii_digit() => {
                (rest, Some(PieceKind::from_letter((*last).into())?))
            }
            _ => (symbols, None),
        };
        let file = |letter: u8| Some(letter.to_ascii_lowercase().wrapping_sub(b'a')).filter(|&file| file < 8);
        let rank = |digit: u8| Some(digit.wrapping_sub(b'1')).filter(|&rank| rank < 8);
        let [origin @ .., to_file, to_rank] = symbols else { return None };
        let to = Square::new(file(*to_file)?, rank(*to_rank)?);
        let kind_or_pawn = kind.or(Some(PieceKind::Pawn));
        let (kind, origins) = match *origin {
            [] if kind.is_none() => (kind_or_pawn, Bitboard::file(to.file())),
            [] => (kind, Bitboard::ALL),
            [hint] => (kind_or_pawn, file(hint).map(Bitboard::file).or(rank(hint).map(Bitboard::rank))?),
            [from_file, from_rank] => (kind, Square::new(file(from_file)?, rank(from_rank)?).into()),
            _ => return None,
        };
        Some(Self::Ordinary { kind, origins, to, promotion })
    }

    fn destinations(&self, position: &Position) -> Bitboard {
        match *self {
            Self::Castling { .. } => position.castling_rooks(),
            Self::Ordinary { to, .. } => to.into(),
        }
    }

    fn fits(&self, position: &Position, mv: Move) -> bool {
        match *self {
            Self::Castling { kingside } => mv.is_castling() && (mv.to() > mv.from()) == kingside,
            Self::Ordinary { kind, origins, promotion, .. } => {
                !mv.is_castling()
                    && origins.contains(mv.from())
                    && kind.is_none_or(|kind| kind == position.mover(mv).kind())
                    && (promotion.is_none() || promotion == mv.promotion())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position() -> Position {
        "r3k2r/1P6/8/3pP3/2p5/1P3N2/8/RN2KB1R w KQkq d6 0 1".parse().unwrap()
    }

    #[test]
    fn moves_read_in_the_spellings_that_people_use() {
        for (spellings, san) in [
            ("Ng5 Ng5!? Nf3-g5 f3g5 F3G5 ng5 ♘g5 Nfg5 N3g5 Ng5+-", "Ng5"),
            ("exd6 ed6 exd6e.p. e5xd6ep e:d6 Pxd6", "exd6"),
            ("bxc4 bc4 b3c4", "bxc4"),
            ("Bxc4 Bc4 Bf1xc4", "Bxc4"),
            ("Bd3 bd3", "Bd3"),
            ("bxa8=N bxa8N b7a8n bxa8(N) bxa8/N", "bxa8=N"),
            ("b8=Q+ b7-b8Q b8q", "b8=Q+"),
        ] {
            for text in spellings.split(' ') {
                assert_eq!(
                    position().parse_move(text).map(|mv| position().san(mv)).as_deref(),
                    Ok(san),
                    "{text}"
                );
            }
        }
        let black = position().after_null_move();
        for text in ["O-O", "0-0", "o-o!", "O–O", "e8g8", "e8h8", "Ke8-g8"] {
            assert_eq!(black.san(black.parse_move(text).unwrap()), "O-O", "{text}");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (text, message) in [
            ("Nd2", "'Nd2' is ambiguous: it could be Nbd2 or Nfd2"),
            ("b8", "'b8' is ambiguous: it could be b8=Q+ or b8=N or b8=R+ or b8=B"),
            ("O-O", "'O-O' is illegal here"),
            ("d6", "'d6' is illegal here"),
            ("Exd6", "'Exd6' does not start with an English piece letter (K, Q, R, B or N)"),
            ("Sg5+", "'Sg5+' does not start with an English piece letter (K, Q, R, B or N)"),
            ("é4", "'é4' is not a move (é is U+00E9)"),
            ("", "'' is not a move"),
        ] {
            assert_eq!(position().parse_move(text).unwrap_err().to_string(), message);
        }
    }
}
