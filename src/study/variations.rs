//! A game's moves as a tree, in which a path is the moves from the start. PGN may spell one path in several
//! places, as when a variation repeats the move that it replaces.

use anyhow::{Result, ensure};

use crate::chess::{Game, Move, Position};
use crate::coach::MAX_PLIES;
use crate::notation::pgn::{Ply, Variation};

/// None is the null move.
pub(super) type Path = [Option<Move>];

/// Reads moves in UCI notation, where a null move is empty. Returns them, and the game since the last pass.
pub(super) fn parse_path(start: &Position, moves: &[String]) -> Result<(Vec<Option<Move>>, Game)> {
    ensure!(moves.len() <= MAX_PLIES, "the line is longer than the limit of {MAX_PLIES} plies");
    let (mut path, mut game) = (Vec::new(), Game::new(*start));
    for text in moves {
        let mv = (!text.is_empty()).then(|| game.position().parse_uci_move(text)).transpose()?;
        match mv {
            Some(mv) => game.play(mv),
            None => {
                ensure!(!game.position().in_check(), "a side in check cannot pass");
                game = Game::new(game.position().after_null_move());
            }
        }
        path.push(mv);
    }
    Ok((path, game))
}

/// The game that some moves in UCI notation make. The rules know no passing, so it starts after the last pass.
pub fn game_after(start: &Position, moves: &[String]) -> Result<Game> {
    Ok(parse_path(start, moves)?.1)
}

/// How many moves of a path a line has, in itself or in its variations.
pub(super) fn depth_of(line: &Variation, path: &Path) -> usize {
    locate(line, path).depth
}

/// Where the longest known start of a path ends.
#[derive(Default)]
struct Place {
    /// The ply and the variation of each turning on the way, the last first.
    turnings: Vec<(usize, usize)>,
    /// The plies of the last variation that belong to the path.
    plies: usize,
    depth: usize,
}

fn locate(line: &Variation, path: &Path) -> Place {
    let plies = line.plies.iter().zip(path).take_while(|(ply, mv)| ply.mv == **mv).count();
    let mut best = Place { turnings: Vec::new(), plies, depth: plies };
    for (at, ply) in line.plies.iter().enumerate().take(plies + 1) {
        for (index, variation) in ply.variations.iter().enumerate() {
            let mut place = locate(variation, &path[at..]);
            place.depth += at;
            // Of two places that are as deep, one in a variation can be carried on.
            let is_at_end = best.turnings.is_empty() && plies == line.plies.len() && place.plies > 0;
            if place.depth > best.depth || place.depth == best.depth && is_at_end {
                place.turnings.push((at, index));
                best = place;
            }
        }
    }
    best
}

impl Place {
    fn line<'a>(&self, root: &'a mut Variation) -> &'a mut Variation {
        self.turnings.iter().rev().fold(root, |line, &(ply, index)| &mut line.plies[ply].variations[index])
    }
}

/// Adds as much of a path as is missing. A main line that `is_fixed` does not grow.
pub(super) fn add(root: &mut Variation, path: &Path, is_fixed: bool) {
    let place = locate(root, path);
    if place.depth == path.len() {
        return;
    }
    let from = |depth: usize| path[depth..].iter().map(|&mv| Ply { mv, ..Ply::default() });
    let variation = |depth| Variation { comments: Vec::new(), plies: from(depth).collect() };
    let line = place.line(root);
    if let Some(ply) = line.plies.get_mut(place.plies) {
        ply.variations.push(variation(place.depth));
    } else if let Some(last) = line.plies.last_mut().filter(|_| is_fixed && place.turnings.is_empty()) {
        last.variations.push(variation(place.depth - 1));
    } else {
        line.plies.extend(from(place.depth));
    }
}

/// Takes out the last move of a path with all that follows it, wherever it is spelt.
pub(super) fn remove(line: &mut Variation, path: &Path) {
    let shared = line.plies.iter().zip(path).take_while(|(ply, mv)| ply.mv == **mv).count();
    for (at, ply) in line.plies.iter_mut().enumerate().take(path.len().min(shared + 1)) {
        ply.variations.iter_mut().for_each(|variation| remove(variation, &path[at..]));
        ply.variations.retain(|variation| !variation.plies.is_empty());
    }
    if shared == path.len() && shared > 0 {
        // The first of the alternatives takes the move's place.
        let mut others = line.plies.split_off(shared - 1).swap_remove(0).variations.into_iter();
        if let Some(mut next) = others.next() {
            next.plies[0].variations.extend(others);
            next.plies[0].comments.splice(..0, next.comments);
            line.plies.extend(next.plies);
        }
    }
}

/// Visits the last move of a path, wherever it is spelt.
pub(super) fn each_end(line: &mut Variation, path: &Path, visit: &mut impl FnMut(&mut Ply)) {
    for (at, (ply, mv)) in line.plies.iter_mut().zip(path).enumerate() {
        ply.variations.iter_mut().for_each(|variation| each_end(variation, &path[at..], visit));
        if ply.mv != *mv {
            break;
        } else if at + 1 == path.len() {
            visit(ply);
        }
    }
}

/// Adds words to the comment at the end of a path that the tree has.
pub(super) fn comment(root: &mut Variation, path: &Path, text: &str) {
    // The main line comes first, even where a variation repeats its last move.
    let is_main =
        path.len() <= root.plies.len() && root.plies.iter().zip(path).all(|(ply, mv)| ply.mv == *mv);
    let place = if is_main { Place { plies: path.len(), ..Place::default() } } else { locate(root, path) };
    let line = place.line(root);
    match place.plies.checked_sub(1) {
        Some(last) => line.plies[last].add_comment(text),
        None => line.add_comment(text),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::notation::pgn::PgnGame;

    fn paths(line: &Variation, mut path: Vec<u16>, all: &mut BTreeSet<Vec<u16>>) {
        for ply in &line.plies {
            ply.variations.iter().for_each(|variation| paths(variation, path.clone(), all));
            path.push(ply.mv.unwrap().bits());
            all.insert(path.clone());
        }
    }

    #[test]
    fn random_edits_leave_the_paths_that_a_set_would_have() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random_path = |longest: usize| {
            let mut game = Game::default();
            (0..rng.usize(1..=longest))
                .for_each(|_| game.play(game.position().legal_moves()[rng.usize(..2)]));
            game
        };
        for is_fixed in [false, true].repeat(20) {
            let mut game = PgnGame::from(&random_path(3));
            let main_line: Vec<_> = game.main_line.plies.iter().map(|ply| ply.mv).collect();
            let mut expected = BTreeSet::new();
            paths(&game.main_line, Vec::new(), &mut expected);
            for edit in 0..40 {
                let path: Vec<_> = random_path(5).moves().iter().copied().map(Some).collect();
                let bits: Vec<_> = path.iter().flatten().map(|mv| mv.bits()).collect();
                if edit % 3 > 0 {
                    add(&mut game.main_line, &path, is_fixed);
                    expected.extend((1..=bits.len()).map(|length| bits[..length].to_vec()));
                } else if !is_fixed || !main_line.starts_with(&path) {
                    remove(&mut game.main_line, &path);
                    expected.retain(|known| !known.starts_with(&bits));
                }
                game = crate::study::games::parse(&game.to_string()).unwrap();
                let mut found = BTreeSet::new();
                paths(&game.main_line, Vec::new(), &mut found);
                assert_eq!(found, expected, "{game}");
                assert!(!is_fixed || game.main_line.plies.iter().map(|ply| ply.mv).eq(main_line.clone()));
            }
        }
    }
}
