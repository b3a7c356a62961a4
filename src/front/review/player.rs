//! Finding the player whom `--player` names.

use anyhow::anyhow;

use crate::chess::Color;
use crate::coach::tags;
use crate::notation::excerpt;
use crate::notation::pgn::PgnGame;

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
        Color::ALL.into_iter().find(|&side| words(&tags::player(game, side)) == words(&self.name))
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

/// A name without regard to letter case, commas and order, so that `Carlsen, Magnus` is `magnus carlsen`.
fn words(name: &str) -> Vec<String> {
    let words =
        name.split(|symbol: char| symbol == ',' || symbol.is_whitespace()).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_lowercase).collect();
    words.sort();
    words
}

/// Each word counts by its best match, so that a surname alone finds the whole name.
fn likeness(wanted: &str, name: &str) -> f64 {
    let candidates = words(&excerpt(name));
    let best_match =
        |word: &String| candidates.iter().map(|it| strsim::jaro_winkler(word, it)).fold(0.0, f64::max);
    words(&excerpt(wanted)).iter().map(best_match).sum()
}
