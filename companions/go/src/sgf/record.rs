//! The meaning of a main line: terms, set-up and moves. The recorded result is never looked at.

use super::Error;
use super::syntax::{Node, Property};
use crate::rules::{Color, Counting, Game, Move, Point, Rules, Size, parse_komi};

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

pub fn replay(nodes: &[Node], options: Options) -> Result<Game, Error> {
    let mut game = terms(nodes, options)?;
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
            if number == options.max_moves {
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

fn terms(nodes: &[Node], options: Options) -> Result<Game, Error> {
    let value = |name: &str| {
        let is_given = |property: &&Property| property.is(name) && !property.value.is_empty();
        nodes.iter().flatten().find(is_given).map(|property| property.value)
    };
    if let Some(kind) = value("GM").filter(|&kind| kind != "1") {
        return Err(Error::NotGo(excerpt(kind)));
    }
    let size =
        value("SZ").map_or(Ok(Size::FULL), |text| size(text).ok_or_else(|| Error::Size(excerpt(text))))?;
    let rules = match (options.rules, value("RU")) {
        (Some(rules), _) => rules,
        (None, Some(name)) => excerpt(name).parse().map_err(Error::Rules)?,
        (None, None) => options.default_rules,
    };
    let is_from_fox = nodes.iter().flatten().any(|property| property.is("AP") && property.value == "foxwq");
    let komi = value("KM").map_or(Ok(0.0), |text| komi(text, rules, is_from_fox))?;
    let mut game = Game::new(size, rules, komi);
    if let Some(text) = value("HA") {
        let stones = text.parse().ok().filter(|&stones| stones < size.area());
        game.handicap = stones.ok_or_else(|| Error::Handicap(excerpt(text)))?;
    }
    Ok(game)
}

fn size(text: &str) -> Option<Size> {
    let (width, height) = text.split_once(':').unwrap_or((text, text));
    Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?)
}

fn komi(text: &str, rules: Rules, is_from_fox: bool) -> Result<f32, Error> {
    // The Fox server writes hundredths.
    let komi = match text.parse::<i16>() {
        Ok(hundredths) if is_from_fox && hundredths.unsigned_abs() >= 25 => f32::from(hundredths) / 100.0,
        _ => parse_komi(&excerpt(text)).map_err(Error::Komi)?,
    };
    // Chinese records may give komi in stones, each worth two points: 3.75 for 7.5.
    let is_in_stones = rules.counting() == Counting::Area && (2.0 * komi).fract().abs() == 0.5;
    Ok(if is_in_stones { 2.0 * komi } else { komi })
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
            .flat_map(|((from, to), stone)| rectangle(size, from, to).map(move |point| (point, stone)));
        game.restart_from(game.board().edited(edits).map_err(Error::Smothered)?);
    }
    Ok(())
}

fn rectangle(size: Size, from: Point, to: Point) -> impl Iterator<Item = Point> {
    let span = |one: usize, other: usize| one.min(other)..=one.max(other);
    span(from.row(), to.row()).flat_map(move |row| {
        span(from.column(), to.column()).filter_map(move |column| size.point(column, row))
    })
}

fn point(text: &str, size: Size) -> Option<Point> {
    let &[column @ b'a'..=b'z', row @ b'a'..=b'z'] = text.as_bytes() else { return None };
    size.point(usize::from(column - b'a'), size.height().checked_sub(usize::from(row - b'a') + 1)?)
}

fn off_board(name: impl ToString, value: &str) -> Error {
    Error::Point { name: name.to_string(), value: excerpt(value) }
}

/// As much of a value as belongs in a one-line message.
fn excerpt(value: &str) -> String {
    value.chars().filter(|symbol| !symbol.is_control()).take(40).collect()
}
