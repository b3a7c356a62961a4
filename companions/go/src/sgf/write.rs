//! Writes a game as SGF.

use crate::rules::{Color, Game, Point};

const MOVES_PER_LINE: usize = 12;

/// `information` holds further root properties, as names and plain text.
pub fn write(game: &Game, information: &[(&str, &str)]) -> String {
    let size = game.size();
    let coordinates = |point: Point| {
        String::from_iter(
            [point.column(), size.height() - 1 - point.row()].map(|at| char::from(b'a' + at as u8)),
        )
    };
    let mut text =
        format!("(;GM[1]FF[4]CA[UTF-8]AP[bratec-go:{}]SZ[{}", env!("CARGO_PKG_VERSION"), size.width());
    if size.width() != size.height() {
        text += &format!(":{}", size.height());
    }
    text += &format!("]RU[{}]KM[{}]", game.rules, game.komi);
    if game.handicap > 0 {
        text += &format!("HA[{}]", game.handicap);
    }
    for (name, value) in information {
        text += &format!("\n{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
    }
    for color in Color::BOTH {
        let stones: Vec<String> = game.start().stones_of(color).map(coordinates).collect();
        if !stones.is_empty() {
            text += &format!("\nA{}[{}]", color.letter(), stones.join("]["));
        }
    }
    for line in game.moves().chunks(MOVES_PER_LINE) {
        text.push('\n');
        for (color, mv) in line {
            text += &format!(";{}[{}]", color.letter(), mv.point().map(coordinates).unwrap_or_default());
        }
    }
    text + ")\n"
}
