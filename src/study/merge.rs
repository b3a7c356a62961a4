//! Adding a game or a chapter again: the stored one gains the moves, signs and comments that it lacks.

use anyhow::Result;
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};

use super::games::{self, Id, Kind, StoredGame};
use super::store::Queries;
use super::{export, variations};
use crate::book::is_condemned;
use crate::chess::Move;
use crate::notation::pgn::{Nag, Ply, Variation};

/// The commands for arrows and coloured squares.
const DRAWINGS: [&str; 2] = ["cal", "csl"];

/// The signs and comments at the end of each path, wherever it is spelt.
#[derive(Default)]
struct Annotations {
    by_path: FxHashMap<Vec<Option<Move>>, Ply>,
    /// Each line comes before its variations.
    order: Vec<Vec<Option<Move>>>,
}

/// Tells whether the stored game has changed. What its export has is not new, so that the user's notes and the
/// coach's words do not come back as comments.
pub(super) fn merge(db: &Connection, id: Id, pgn: &str) -> Result<bool> {
    if db.value::<bool>("SELECT pgn = ? FROM texts WHERE game = ?", (pgn, id))? == Some(true) {
        return Ok(false);
    }
    let StoredGame { kind, mut game, .. } = games::load(db, id)?;
    let known = Annotations::of(&export::annotated(db, id)?.to_string())?;
    let (given, before, nothing) = (Annotations::of(pgn)?, game.clone(), Ply::default());
    for path in &given.order {
        let (given, known) = (&given.by_path[path], known.by_path.get(path));
        let news = news(given, known.unwrap_or(&nothing));
        if known.is_some() && news == nothing {
            continue;
        }
        variations::add(&mut game.main_line, path, kind == Kind::Game);
        news.comments.iter().for_each(|text| variations::comment(&mut game.main_line, path, text));
        variations::each_end(&mut game.main_line, path, &mut |ply| add_signs(ply, &news));
    }
    if game != before {
        games::save(db, id, &game)?;
    }
    Ok(game != before)
}

impl Annotations {
    fn of(pgn: &str) -> Result<Self> {
        let (mut all, line) = (Self::default(), games::parse(pgn)?.main_line);
        all.gather(&line, Vec::new(), 0);
        Ok(all)
    }

    /// The comments before the line's first move go so many plies into it.
    fn gather(&mut self, line: &Variation, mut path: Vec<Option<Move>>, lead: usize) {
        let depth = path.len();
        path.extend(line.plies.iter().map(|ply| ply.mv));
        self.at(&path[..path.len().min(depth + lead)]).comments.extend_from_slice(&line.comments);
        for (at, ply) in line.plies.iter().enumerate() {
            let end = self.at(&path[..=depth + at]);
            end.nags.extend_from_slice(&ply.nags);
            end.comments.extend_from_slice(&ply.comments);
        }
        for (at, ply) in line.plies.iter().enumerate() {
            ply.variations.iter().for_each(|it| self.gather(it, path[..depth + at].to_vec(), 1));
        }
    }

    fn at(&mut self, path: &[Option<Move>]) -> &mut Ply {
        self.by_path.entry(path.to_vec()).or_insert_with_key(|path| {
            self.order.push(path.clone());
            Ply::default()
        })
    }
}

/// The signs and comments that `given` has beyond `known`.
fn news(given: &Ply, known: &Ply) -> Ply {
    // A move has one sign such as `!` or `?` at most.
    let signs = given.nags.iter().filter(|nag| is_sign(nag));
    let sign = signs.min_by_key(|nag| ![Nag::MISTAKE, Nag::BLUNDER].contains(nag));
    let nags = sign.into_iter().chain(given.nags.iter().filter(|nag| !is_sign(nag)));
    let nags = nags.filter(|nag| !known.nags.contains(nag)).copied().collect();

    let drawings = DRAWINGS.into_iter().filter(|name| known.command(name).is_none());
    let mut comments: Vec<_> =
        drawings.filter_map(|name| Some(format!("[%{name} {}]", given.command(name)?))).collect();
    let [text, old] =
        [given, known].map(|ply| ply.prose().join(" ").split_whitespace().collect::<Vec<_>>().join(" "));
    let old_words: FxHashSet<_> = old.split_whitespace().collect();
    if text.split_whitespace().any(|word| !old_words.contains(word)) {
        // A comment that has grown brings only its new part.
        comments.push(format!(" {text} ").replacen(&format!(" {old} "), " ", 1).trim().into());
    }
    Ply { nags, comments, ..Ply::default() }
}

/// A `?` stays, or a move that the user has replaced would be a right answer again.
fn add_signs(ply: &mut Ply, news: &Ply) {
    for &nag in &news.nags {
        if is_sign(&nag) && !is_condemned(ply) {
            ply.nags.retain(|old| !is_sign(old));
            ply.nags.insert(0, nag);
        } else if !is_sign(&nag) && !ply.nags.contains(&nag) {
            ply.nags.push(nag);
        }
    }
}

fn is_sign(nag: &Nag) -> bool {
    (Nag::GOOD.0..=Nag::DUBIOUS.0).contains(&nag.0)
}
