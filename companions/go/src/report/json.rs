//! A counted game as one line of training data.

use serde_json::{Value, json};

use super::Scored;
use crate::rules::{Color, Point};
use crate::scoring::Status;

const FORMAT_VERSION: u32 = 1;

pub fn line(scored: &Scored) -> Value {
    let Scored { file, number, game, count } = scored;
    let size = game.size();
    let plane = |color_at: &dyn Fn(Point) -> Option<Color>| -> Vec<Vec<i8>> {
        let value = |point| color_at(point).map_or(0, |color| color.sign() as i8);
        size.rows().map(|row| row.map(value).collect()).collect()
    };
    let vertices = |status: Status| -> Vec<String> {
        size.points()
            .filter(|&point| count.status[point] == Some(status))
            .map(|point| point.to_string())
            .collect()
    };
    json!({
        "version": FORMAT_VERSION,
        "file": file,
        "game": number,
        "width": size.width(),
        "height": size.height(),
        "rules": game.rules,
        "komi": game.komi,
        "handicap": game.handicap,
        "result": count.score.to_string(),
        "finished": scored.is_finished(),
        "prisoners": {
            "black": game.board().prisoners(Color::Black),
            "white": game.board().prisoners(Color::White),
        },
        "stones": plane(&|point| game.board()[point].stone()),
        "owner": plane(&|point| count.owner[point]),
        "dead": vertices(Status::Dead),
        "seki": vertices(Status::Seki),
    })
}
