//! The three ways to use the engine. They do not use each other.

mod input;
pub mod play;
pub mod protocol;
mod puzzles;
pub mod solve;

/// Writes the items with a space between them.
fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
