//! Finding the player whom `--player` names.

use anyhow::anyhow;

use crate::chess::Color;
use crate::coach::tags;
use crate::notation::excerpt;
use crate::notation::pgn::{PgnGame, PlayerName};

const SUGGESTIONS: usize = 5;

pub struct Player {
    pub name: String,
    /// The names in the games that come nearest, each with its likeness, the best first.
    nearest: Vec<(f64, String)>,
}

impl Player {
    pub fn new(name: &str) -> Self {
        Self { name: name.trim().into(), nearest: Vec::new() }
    }

    pub fn side_in(&self, game: &PgnGame) -> Option<Color> {
        game.tags.side_of(&PlayerName::new(&self.name))
    }

    /// Notes the names in a game that is not the player's.
    pub fn pass_over(&mut self, game: &PgnGame) {
        for name in Color::ALL.map(|side| tags::player(game, side)) {
            if self.nearest.iter().all(|(_, known)| *known != name) {
                self.nearest.push((likeness(&self.name, &name), name));
            }
        }
        self.nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.nearest.truncate(SUGGESTIONS);
    }

    pub fn not_found(&self) -> anyhow::Error {
        let names: Vec<_> = self.nearest.iter().map(|(_, name)| format!("'{}'", excerpt(name))).collect();
        anyhow!(
            "no game has the player '{}'; the nearest names are {}",
            excerpt(&self.name),
            names.join(", ")
        )
    }
}

/// Each word counts by its best match, so that a surname alone finds the whole name.
fn likeness(wanted: &str, name: &str) -> f64 {
    let candidates = PlayerName::new(&excerpt(name));
    let best_match = |word: &String| {
        candidates.words().iter().map(|it| strsim::jaro_winkler(word, it)).fold(0.0, f64::max)
    };
    PlayerName::new(&excerpt(wanted)).words().iter().map(best_match).sum()
}
