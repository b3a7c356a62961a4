//! Writing a game. Whatever its tags and comments hold stays text, and never turns into PGN.

use std::fmt;

use super::{GameResult, PgnGame, Tags, Variation};
use crate::chess::{Color, Position};
use crate::notation::CastlingStyle;

/// Lines break before this width, but never inside a comment.
const LINE_WIDTH: usize = 80;

impl fmt::Display for PgnGame {
    /// The whole game, with the blank line that parts it from the next.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.complete_tags().iter() {
            let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut movetext = Movetext::default();
        movetext.variation(&self.main_line, self.start);
        movetext.words.push(self.result.to_string());
        let mut column = LINE_WIDTH;
        for word in &movetext.words {
            let fits = column + 1 + word.lines().next().map_or(0, str::len) < LINE_WIDTH;
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
            column = match word.rsplit_once('\n') {
                Some((_, last_line)) => last_line.len(),
                None if fits => column + 1 + word.len(),
                None => word.len(),
            };
        }
        f.write_str("\n\n")
    }
}

impl PgnGame {
    fn complete_tags(&self) -> Tags {
        let mut tags = self.tags.clone();
        // Tournament programs have signs of their own for forfeits, such as `+/-`.
        let is_foreign = |text: &str| !text.trim().is_empty() && GameResult::from_text(text).is_none();
        if self.result != GameResult::Unknown || !tags.get("Result").is_some_and(is_foreign) {
            tags.set("Result", self.result);
        }
        if self.start.castling_style() == CastlingStyle::Chess960 && tags.get("Variant").is_none() {
            tags.set("Variant", "Chess960");
        }
        let tagged_start = tags.get("FEN").map_or(Ok(Position::default()), str::parse);
        if tagged_start != Ok(self.start) {
            tags.set("SetUp", "1");
            tags.set("FEN", self.start.fen(CastlingStyle::Standard));
        }
        tags
    }
}

/// The pieces of text between which a line may break.
#[derive(Default)]
struct Movetext {
    words: Vec<String>,
}

impl Movetext {
    fn variation(&mut self, variation: &Variation, start: Position) {
        self.comments(&variation.comments);
        let mut is_interrupted = true;
        for (position, ply) in variation.walk(start) {
            let san = ply.mv.map_or("--".into(), |mv| position.san(mv));
            let number = position.fullmove_number();
            self.words.push(match position.side_to_move() {
                Color::White => format!("{number}. {san}"),
                Color::Black if is_interrupted => format!("{number}... {san}"),
                Color::Black => san,
            });
            self.words.extend(ply.nags.iter().map(|nag| format!("${}", nag.0)));
            self.comments(&ply.comments);
            for alternative in &ply.variations {
                self.in_parentheses(alternative, position);
            }
            is_interrupted = !ply.comments.is_empty() || !ply.variations.is_empty();
        }
    }

    fn in_parentheses(&mut self, variation: &Variation, start: Position) {
        let first = self.words.len();
        self.variation(variation, start);
        if let Some(word) = self.words.get_mut(first) {
            word.insert(0, '(');
            let last = self.words.len() - 1;
            self.words[last].push(')');
        }
    }

    fn comments(&mut self, comments: &[String]) {
        for comment in comments {
            // Most programs end a comment at its first closing brace.
            let text = comment
                .replace('{', "(")
                .replace('}', ")")
                .replace(|c: char| c.is_control() && c != '\n', " ");
            // At the start of a line, these would read as a tag and as an escape.
            let text = text.replace("\n[", "\n [").replace("\n%", "\n %");
            self.words.push(format!("{{{text}}}"));
        }
    }
}
