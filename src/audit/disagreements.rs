//! Positions that several move orders reach, and in which they go on differently. A Polyglot book cannot
//! have any, as it knows only positions.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Audit, MAX_PLIES};
use crate::book::{is_condemned, key};
use crate::chess::{Game, Move, Position};
use crate::notation::pgn::Variation;

/// More would make the point no better, and a database has hundreds.
const MAX_ORDERS: usize = 4;

/// Move orders that reach one position, each with other moves from there.
pub struct Disagreement(pub Vec<MoveOrder>);

pub struct MoveOrder {
    pub game: Game,
    /// The player's moves from there.
    pub moves: Vec<Move>,
}

/// The move orders to one position, in the order of the file.
#[derive(Default)]
struct Arrivals<'a> {
    orders: Vec<Arrival<'a>>,
    /// By the key of the start, and the line from there.
    indices: FxHashMap<(u64, Vec<Move>), usize>,
}

/// A [`MoveOrder`] in a fraction of its memory.
struct Arrival<'a> {
    start: &'a Position,
    line: Vec<Move>,
    moves: Vec<Move>,
}

impl<'a> Audit<'a> {
    /// Those among the audited positions, the earliest first.
    pub fn disagreements(&self) -> Vec<Disagreement> {
        let mut by_node = BTreeMap::new();
        for game in self.repertoire.games() {
            self.follow(&game.main_line, &game.start, Game::new(game.start), &mut by_node);
        }
        by_node.into_values().filter_map(Arrivals::disagreement).collect()
    }

    /// Notes the player's moves in a variation, until it leaves the tree. A null move ends it too.
    fn follow(
        &self,
        variation: &Variation,
        start: &'a Position,
        mut game: Game,
        by_node: &mut BTreeMap<usize, Arrivals<'a>>,
    ) {
        for ply in variation.plies.iter().take(MAX_PLIES - game.moves().len()) {
            let Some(node) = self.tree.find(game.position()) else { return };
            // To deviate after a repetition is no contradiction.
            let counts = game.position().side_to_move() == self.color && game.earlier_occurrences() == 0;
            if let Some(mv) = ply.mv.filter(|_| counts && !is_condemned(ply)) {
                by_node.entry(node).or_default().add(start, game.moves(), mv);
            }
            ply.variations.iter().for_each(|other| self.follow(other, start, game.clone(), by_node));
            let Some(mv) = ply.mv else { return };
            game.play(mv);
        }
    }
}

impl<'a> Arrivals<'a> {
    fn add(&mut self, start: &'a Position, line: &[Move], mv: Move) {
        let index = *self.indices.entry((key(start), line.into())).or_insert_with(|| {
            self.orders.push(Arrival { start, line: line.into(), moves: Vec::new() });
            self.orders.len() - 1
        });
        let moves = &mut self.orders[index].moves;
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }

    fn disagreement(self) -> Option<Disagreement> {
        let mut distinct = Vec::<MoveOrder>::new();
        for Arrival { start, line, moves } in self.orders {
            let agrees = |it: &MoveOrder| {
                it.moves.len() == moves.len() && moves.iter().all(|mv| it.moves.contains(mv))
            };
            if distinct.len() < MAX_ORDERS && !distinct.iter().any(agrees) {
                let mut game = Game::new(*start);
                line.into_iter().for_each(|mv| game.play(mv));
                distinct.push(MoveOrder { game, moves });
            }
        }
        (distinct.len() > 1).then_some(Disagreement(distinct))
    }
}
