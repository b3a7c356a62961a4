//! Positions that several move orders reach, and in which they go on differently. A Polyglot book cannot
//! have any, as it knows only positions.

use std::fmt;

use rustc_hash::FxHashMap;

use super::{line_to, numbered};
use crate::book::{self, for_each_move, is_condemned};
use crate::chess::{Color, Game, Move};
use crate::notation::pgn::PgnGame;

/// Every move order that reaches one position.
pub struct Disagreement(pub Vec<MoveOrder>);

pub struct MoveOrder {
    pub game: Game,
    /// The player's moves from there.
    pub moves: Vec<Move>,
}

pub fn find(games: &[PgnGame], color: Color) -> Vec<Disagreement> {
    let (mut positions, mut by_key) = (Vec::<Vec<MoveOrder>>::new(), FxHashMap::default());
    for_each_move(games, |game, mv, ply| {
        // To deviate after a repetition is no contradiction.
        if game.position().side_to_move() != color || is_condemned(ply) || game.earlier_occurrences() > 0 {
            return;
        }
        let index = *by_key.entry(book::key(game.position())).or_insert(positions.len());
        positions.resize_with(by_key.len(), Vec::new);
        match positions[index].iter_mut().find(|order| order.game == *game) {
            Some(order) if order.moves.contains(&mv) => {}
            Some(order) => order.moves.push(mv),
            None => positions[index].push(MoveOrder { game: game.clone(), moves: vec![mv] }),
        }
    });
    let differ = |a: &MoveOrder, b: &MoveOrder| a.moves.iter().any(|mv| !b.moves.contains(mv));
    positions.retain(|orders| orders.iter().any(|a| orders.iter().any(|b| differ(a, b))));
    positions.into_iter().map(Disagreement).collect()
}

impl fmt::Display for MoveOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves: Vec<_> =
            self.moves.iter().map(|&mv| numbered(self.game.position(), mv).to_string()).collect();
        write!(f, "{} you play {}", line_to(&self.game, None), moves.join(" or "))
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let orders: Vec<_> = self.0.iter().map(MoveOrder::to_string).collect();
        write!(f, "After {}.", orders.join(",\n    but after "))
    }
}
