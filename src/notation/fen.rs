//! Forsyth-Edwards Notation, with the X-FEN and Shredder-FEN forms of castling rights.

use std::fmt;
use std::str::FromStr;

use super::{CastlingStyle, excerpt, pasted};
use crate::chess::{Bitboard, Color, Piece, PieceKind, Position, Setup, SetupError, Square};

/// Why a text is not the FEN of a playable position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The named field is absent.
    #[error("the {0} is missing")]
    Missing(&'static str),
    /// The board has this many ranks.
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    /// This rank, counted from 1, is too long or too short.
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    /// The text is not a valid value for the named field.
    #[error("'{1}' is not a valid {0}")]
    Invalid(&'static str, String),
    /// The FEN reads, but its position is impossible.
    #[error(transparent)]
    Impossible(#[from] SetupError),
}

impl FromStr for Position {
    type Err = FenError;

    /// Reads a FEN. The fields after the side to move may be left out, and stale rights are dropped. It may
    /// be pasted with its PGN tag or its web address.
    fn from_str(text: &str) -> Result<Self, FenError> {
        let plain = pasted::with_plain_fen(text);
        let mut fields = plain.as_deref().unwrap_or(text).split_whitespace();
        let board = parse_board(fields.next().ok_or(FenError::Missing("board"))?)?;
        let side_to_move = match fields.next().ok_or(FenError::Missing("side to move"))? {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(invalid("side to move", other)),
        };
        let mut next_field = || fields.next().filter(|field| !field.chars().all(pasted::is_dash));
        let setup = Setup {
            board,
            side_to_move,
            castling_rooks: parse_castling(next_field().unwrap_or_default(), &board)?,
            en_passant: next_field().map(parse_en_passant).transpose()?,
            halfmove_clock: parse_counter(next_field(), "halfmove clock")?.try_into().unwrap_or(u16::MAX),
            fullmove_number: parse_counter(next_field(), "move number")?,
        };
        match fields.next() {
            Some(extra) => Err(invalid("ending for a FEN", extra)),
            None => Ok(setup.into_position()?),
        }
    }
}

fn invalid(field: &'static str, text: &str) -> FenError {
    FenError::Invalid(field, excerpt(text))
}

fn parse_board(text: &str) -> Result<[Option<Piece>; 64], FenError> {
    let rows = text.trim_end_matches('/').rsplit('/');
    match rows.clone().count() {
        8 => {}
        count => return Err(FenError::RankCount(count)),
    }
    let mut board = [None; 64];
    for (rank, row) in (0..).zip(rows) {
        let mut file = 0;
        for symbol in row.chars() {
            if file >= 8 {
                return Err(FenError::RankLength(rank + 1));
            } else if let '1'..='8' = symbol {
                file += symbol as u8 - b'0';
            } else {
                let piece =
                    Piece::from_letter(symbol).ok_or_else(|| invalid("piece", &symbol.to_string()))?;
                board[Square::new(file, rank)] = Some(piece);
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(board)
}

fn parse_castling(text: &str, board: &[Option<Piece>; 64]) -> Result<Bitboard, FenError> {
    let mut rooks = Bitboard::EMPTY;
    for symbol in text.chars().filter(|&symbol| symbol != '-') {
        let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
        let home = |file| Square::new(file, 0).relative_to(color);
        let holds = |square: &Square, kind| board[*square] == Some(Piece::new(color, kind));
        let outermost_rook = |files: [u8; 8]| {
            let mut wing = files.map(home).into_iter().take_while(|square| !holds(square, PieceKind::King));
            wing.find(|square| holds(square, PieceKind::Rook))
        };
        let rook = match symbol.to_ascii_lowercase() {
            'k' => outermost_rook([7, 6, 5, 4, 3, 2, 1, 0]),
            'q' => outermost_rook([0, 1, 2, 3, 4, 5, 6, 7]),
            file @ 'a'..='h' => Some(home(file as u8 - b'a')),
            _ => return Err(invalid("set of castling rights", text)),
        };
        rooks |= rook.map_or(Bitboard::EMPTY, Bitboard::of);
    }
    Ok(rooks)
}

fn parse_en_passant(text: &str) -> Result<Square, FenError> {
    Square::from_name(&text.to_ascii_lowercase()).ok_or_else(|| invalid("en passant square", text))
}

/// An absent counter is 0, and one too large saturates.
fn parse_counter(text: Option<&str>, field: &'static str) -> Result<u32, FenError> {
    match text {
        None => Ok(0),
        Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Ok(digits.parse().unwrap_or(u32::MAX))
        }
        Some(other) => Err(invalid(field, other)),
    }
}

/// Reads a FEN that is meant as standard chess, where a right is stale unless king and rook are at home.
/// Rights that name a file show that Chess960 is meant after all.
pub fn parse_standard(text: &str) -> Result<Position, FenError> {
    let plain = pasted::with_plain_fen(text);
    let text = plain.as_deref().unwrap_or(text);
    let position: Position = text.parse()?;
    let rights = text.split_whitespace().nth(2).unwrap_or_default();
    if rights.chars().any(|symbol| !"KQkq".contains(symbol) && !pasted::is_dash(symbol)) {
        return Ok(position);
    }
    let castling_rooks = position.standard_castling_rooks();
    Ok(Setup { castling_rooks, ..Setup::from(&position) }.into_position()?)
}

impl Position {
    /// The FEN, with all six fields. It names an en passant square only if the capture is legal.
    pub fn fen(&self, style: CastlingStyle) -> String {
        let mut text = String::with_capacity(90);
        for rank in (0..8).rev() {
            self.write_rank(rank, &mut text);
            text.push(if rank == 0 { ' ' } else { '/' });
        }
        text += ["w ", "b "][self.side_to_move()];
        self.write_castling(style, &mut text);
        let en_passant = self.en_passant().map_or("-".into(), |square| square.to_string());
        format!("{text} {en_passant} {} {}", self.halfmove_clock(), self.fullmove_number())
    }

    /// The style that the castling rights need: `Chess960` if standard chess could not have them.
    #[doc(hidden)]
    pub fn castling_style(&self) -> CastlingStyle {
        if self.standard_castling_rooks() == self.castling_rooks() {
            CastlingStyle::Standard
        } else {
            CastlingStyle::Chess960
        }
    }

    fn standard_castling_rooks(&self) -> Bitboard {
        let kings_at_home = Color::ALL.into_iter().filter(|&color| self.king(color).file() == 4);
        let corners = kings_at_home.flat_map(|color| [Square::A1, Square::H1].map(|a| a.relative_to(color)));
        self.castling_rooks() & corners.collect::<Bitboard>()
    }

    fn write_rank(&self, rank: u8, text: &mut String) {
        let mut gap = 0;
        for file in 0..8 {
            let piece = self.piece_on(Square::new(file, rank));
            gap += u8::from(piece.is_none());
            if gap > 0 && (piece.is_some() || file == 7) {
                text.push(char::from(b'0' + std::mem::take(&mut gap)));
            }
            text.extend(piece.map(Piece::letter));
        }
    }

    fn write_castling(&self, style: CastlingStyle, text: &mut String) {
        for color in Color::ALL {
            let king = self.king(color);
            let rooks = self.pieces(color, PieceKind::Rook) & Bitboard::relative_rank(color, 0);
            let rights = rooks & self.castling_rooks();
            let wings = [
                (rights.last().filter(|&rook| rook > king), rooks.last(), 'k'),
                (rights.first().filter(|&rook| rook < king), rooks.first(), 'q'),
            ];
            for (rook, outermost, wing) in wings {
                let Some(rook) = rook else { continue };
                let by_wing = style == CastlingStyle::Standard && Some(rook) == outermost;
                let letter = if by_wing { wing } else { rook.file_letter() };
                text.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
        if self.castling_rooks().is_empty() {
            text.push('-');
        }
    }
}

impl fmt::Display for Position {
    /// The FEN in the standard style.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fen(CastlingStyle::Standard))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_the_cause() {
        for (fen, message) in [
            ("", "the board is missing"),
            ("junk", "the board has 1 ranks, not 8"),
            ("4k3/8/8/8/8/8/8/4K3", "the side to move is missing"),
            ("4k4/8/8/8/8/8/8/4K3 w", "rank 8 does not have 8 squares"),
            ("4k3/8/8/8/8/8/8/4K2 w", "rank 1 does not have 8 squares"),
            ("4k3/8/8/8/8/8/8/4K2♞ w", "'♞' is not a valid piece"),
            ("4k3/8/8/8/8/8/8/4K3 w X", "'X' is not a valid set of castling rights"),
            ("4k3/8/8/8/8/8/8/4K3 w - e9", "'e9' is not a valid en passant square"),
            ("4k3/8/8/8/8/8/8/4K3 w - - x 1", "'x' is not a valid halfmove clock"),
            ("8/8/8/8/8/8/8/4K3 w - - 0 1", "Black has 0 kings"),
            ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "there is a pawn on a8"),
            ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "Black is in check but not to move"),
            ("4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 w", "White has 17 men, more than 16"),
        ] {
            assert_eq!(fen.parse::<Position>().unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn stale_rights_are_dropped_and_counters_saturate() {
        for (fen, cleaned) in [
            ("4k3/8/8/3NP3/8/8/8/R3K3 w KQkq d6", "4k3/8/8/3NP3/8/8/8/R3K3 w Q - 0 1"),
            ("r2k3r/8/8/8/8/8/8/1R2K2R b KQkq -", "r2k3r/8/8/8/8/8/8/1R2K2R b K - 0 1"),
            ("r2k3r/8/8/8/8/8/8/1R2K2R b Bh -", "r2k3r/8/8/8/8/8/8/1R2K2R b Qk - 0 1"),
            ("8/8/8/K2pP2r/8/8/8/7k w - d6 0 0", "8/8/8/K2pP2r/8/8/8/7k w - - 0 1"),
            ("k7/8/8/8/8/8/8/K7 w - - 70000 99999999999", "k7/8/8/8/8/8/8/K7 w - - 65535 4294967295"),
        ] {
            assert_eq!(parse_standard(fen).unwrap().to_string(), cleaned);
        }
    }
}
