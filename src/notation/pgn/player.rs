//! Finding a player in a game's tags.

use super::Tags;
use crate::chess::Color;

/// A name without regard to letter case, commas and word order, so that `Carlsen, Magnus` is `magnus carlsen`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlayerName(Vec<String>);

impl PlayerName {
    /// From a name as somebody has written it.
    pub fn new(name: &str) -> Self {
        let words = name.split(|symbol: char| symbol == ',' || symbol.is_whitespace());
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        words.sort();
        Self(words)
    }

    /// In lower case and alphabetical order.
    pub fn words(&self) -> &[String] {
        &self.0
    }
}

impl Tags {
    /// A tag's value, unless it is a placeholder such as `????.??.??`.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !value.chars().all(|symbol| "?.-* ".contains(symbol)))
    }

    /// The side that a player has. One whose name is not known goes by the colour, as `White`.
    pub fn side_of(&self, player: &PlayerName) -> Option<Color> {
        Color::ALL.into_iter().find(|side| {
            let color = side.to_string();
            PlayerName::new(self.known(&color).unwrap_or(&color)) == *player
        })
    }
}
