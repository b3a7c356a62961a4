//! The result of a count, and komi.

use std::fmt;
use std::str::FromStr;

use super::{Color, Size};

/// Black's lead in points, komi included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score(pub f32);

impl Score {
    pub fn lead_of(self, color: Color) -> f32 {
        self.0 * color.sign()
    }

    pub fn winner(self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.lead_of(color) > 0.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.winner() {
            // Rounding hides the binary residue of a komi such as 6.4.
            Some(winner) => write!(f, "{}+{}", winner.letter(), (self.0.abs() * 100.0).round() / 100.0),
            None => f.write_str("0"),
        }
    }
}

impl FromStr for Score {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let Some((winner, margin)) = text.split_once('+') else {
            let is_draw = text.parse() == Ok(0.0) || text.eq_ignore_ascii_case("draw");
            return if is_draw { Ok(Self(0.0)) } else { Err(()) };
        };
        let winner: Color = winner.parse().map_err(drop)?;
        margin.parse().map(|margin: f32| Self(margin * winner.sign())).map_err(drop)
    }
}

/// Reads a komi, with a decimal point or comma.
pub fn parse_komi(text: &str) -> Result<f32, String> {
    let limit = Size::MAX_AREA as f32;
    let komi = text.trim().replace(',', ".").parse().ok().filter(|komi: &f32| komi.abs() <= limit);
    komi.ok_or_else(|| format!("komi {text:?} is not a number from -{limit} to {limit}"))
}
