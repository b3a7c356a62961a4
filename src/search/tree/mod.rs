//! The tree search: principal variation search, with its pruning, reductions and extensions.

mod alternatives;
mod contempt;
pub mod deepening;
mod extension;
mod move_loop;
mod move_pruning;
pub mod node;
pub mod progress;
mod pruning;
mod quiescence;
mod reduction;
pub mod stack;
mod tactical;
#[cfg(test)]
mod tests;
pub mod worker;
