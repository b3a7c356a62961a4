//! Counted games as one picture, each under the one before.

use super::Scored;
use crate::rules::{Color, Point};
use crate::scoring::Status;

/// The distance between lines, in pixels.
const PITCH: usize = 30;
/// Leaves room for the caption over a small board.
const MIN_WIDTH: usize = 10 * PITCH;
const STYLE: &str = ".wood{fill:#dfb86b}path{stroke:#000}circle{stroke:#222}.B{fill:#111}.W{fill:#fff}\
                     .dead{opacity:.45}text{font:14px sans-serif}";

#[derive(Default)]
pub struct Picture {
    elements: Vec<String>,
    width: usize,
    height: usize,
}

impl Picture {
    pub fn add(&mut self, Scored { file, game, count, .. }: &Scored) {
        let size = game.size();
        let (top, width, height) = (self.height, (size.width() + 1) * PITCH, (size.height() + 2) * PITCH);
        (self.width, self.height) = (self.width.max(width), top + height);
        let place = |point: Point| ((point.column() + 1) * PITCH, top + height - (point.row() + 1) * PITCH);
        let mut draw = |element| self.elements.push(element);

        draw(format!(r#"<rect class="wood" y="{top}" width="100%" height="{height}"/>"#));
        let caption =
            format!("{} {file}", count.score).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        draw(format!(r#"<text x="{}" y="{}">{caption}</text>"#, PITCH / 2, top + PITCH));
        for point in size.points() {
            let (x, y) = place(point);
            if point.column() == 0 {
                draw(format!(r#"<path d="M{x} {y}h{}"/>"#, (size.width() - 1) * PITCH));
            }
            if point.row() == 0 {
                draw(format!(r#"<path d="M{x} {y}v-{}"/>"#, (size.height() - 1) * PITCH));
            }
        }
        for point in size.points() {
            let (x, y) = place(point);
            let stone = game.board()[point].stone();
            if let Some(class) = stone.map(Color::letter) {
                let dead = if count.status[point] == Some(Status::Dead) { " dead" } else { "" };
                draw(format!(r#"<circle class="{class}{dead}" cx="{x}" cy="{y}" r="14"/>"#));
            }
            if let Some(class) = count.owner[point].filter(|&owner| Some(owner) != stone).map(Color::letter) {
                draw(format!(
                    r#"<rect class="{class}" x="{}" y="{}" width="10" height="10"/>"#,
                    x - 5,
                    y - 5
                ));
            }
        }
    }

    pub fn finish(self) -> String {
        let (width, height, body) = (self.width.max(MIN_WIDTH), self.height, self.elements.join("\n"));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<style>{STYLE}</style>\n{body}\n</svg>\n"
        )
    }
}
