//! The meaning of a main line: set-up and moves. The recorded result is never looked at.

use super::Error;
use super::syntax::{Node, Property};
use crate::rules::{Color, Game, Move, Point, Rules, Size};

#[derive(Clone, Copy)]
pub struct Options {
    /// Overrules the record.
    pub rules: Option<Rules>,
    /// For a record that names none.
    pub default_rules: Rules,
    pub max_moves: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { rules: None, default_rules: Rules::Japanese, max_moves: usize::MAX }
    }
}

pub fn replay(mut game: Game, nodes: &[Node], max_moves: usize) -> Result<Game, Error> {
    let mut number = 0;
    for node in nodes {
        set_up(&mut game, node)?;
        for property in node {
            let Some(color) = [("B", Color::Black), ("W", Color::White)]
                .into_iter()
                .find_map(|(name, color)| property.is(name).then_some(color))
            else {
                continue;
            };
            if number == max_moves {
                game.give_turn_to(color);
                return Ok(game);
            }
            number += 1;
            let mv = match property.value {
                "" | "tt" => Move::Pass,
                value => {
                    Move::Play(point(value, game.size()).ok_or_else(|| off_board(color.letter(), value))?)
                }
            };
            game.replay(color, mv).map_err(|cause| Error::Illegal {
                number,
                point: mv.to_string(),
                cause,
            })?;
        }
        if let Some(color) = node.iter().find(|property| property.is("PL")).and_then(player) {
            game.give_turn_to(color);
        }
    }
    Ok(game)
}

/// Old files number the players.
fn player(property: &Property) -> Option<Color> {
    match property.value {
        "1" => Some(Color::Black),
        "2" => Some(Color::White),
        name => name.parse().ok(),
    }
}

fn set_up(game: &mut Game, node: &Node) -> Result<(), Error> {
    let size = game.size();
    let mut rectangles = vec![];
    for (name, stone) in [("AE", None), ("AB", Some(Color::Black)), ("AW", Some(Color::White))] {
        for property in node.iter().filter(|property| property.is(name) && !property.value.is_empty()) {
            let (from, to) = property.value.split_once(':').unwrap_or((property.value, property.value));
            let corners = point(from, size).zip(point(to, size));
            rectangles.push((corners.ok_or_else(|| off_board(name, property.value))?, stone));
        }
    }
    if !rectangles.is_empty() {
        let edits = rectangles
            .into_iter()
            .flat_map(|((from, to), stone)| size.rectangle(from, to).map(move |point| (point, stone)));
        game.restart_from(game.board().edited(edits).map_err(Error::Smothered)?);
    }
    Ok(())
}

fn point(text: &str, size: Size) -> Option<Point> {
    let &[column @ b'a'..=b'z', row @ b'a'..=b'z'] = text.as_bytes() else { return None };
    size.point(usize::from(column - b'a'), size.height().checked_sub(usize::from(row - b'a') + 1)?)
}

fn off_board(name: impl ToString, value: &str) -> Error {
    Error::Point { name: name.to_string(), value: excerpt(value) }
}

/// As much of a value as belongs in a one-line message.
pub fn excerpt(value: &str) -> String {
    value.chars().filter(|symbol| !symbol.is_control()).take(40).collect()
}
