//! The findings as comments in the repertoire.

use rustc_hash::FxHashMap;

use super::gaps::Gap;
use super::{Findings, numbered};
use crate::book::key;
use crate::chess::{Move, Position};
use crate::notation::pgn::{PgnGame, Variation};

/// Starts every comment of an audit, so that the next can replace them.
const PREFIX: &str = "Audit: ";

/// Comments by the key of a position: on a move from it, or else on arriving in it.
type Notes = FxHashMap<(u64, Option<Move>), Vec<String>>;

pub fn annotate(games: &mut [PgnGame], findings: &Findings) {
    let notes = notes(findings);
    for game in games {
        renew(&mut game.main_line.comments, notes.get(&(key(&game.start), None)));
        annotate_variation(&mut game.main_line, game.start, &notes);
    }
}

fn notes(findings: &Findings) -> Notes {
    let mut notes = Notes::default();
    let mut add = |position, mv, text| notes.entry((key(position), mv)).or_default().push(text);
    for refutation in &findings.refutations {
        add(refutation.game.position(), Some(refutation.mv), refutation.verdict.text.clone());
    }
    let mut unanswered = FxHashMap::<_, (_, Vec<_>)>::default();
    for Gap { game, reply, .. } in findings.gaps.iter().chain(&findings.ends) {
        let (position, replies) =
            unanswered.entry(key(game.position())).or_insert((game.position(), Vec::new()));
        replies.push(numbered(position, reply.mv).to_string());
    }
    for (position, replies) in unanswered.into_values() {
        add(position, None, format!("No answer to {}.", replies.join(", ")));
    }
    for disagreement in &findings.disagreements {
        let text = disagreement.to_string().replace("\n    ", " ");
        add(disagreement.0[0].game.position(), None, format!("Transposing lines disagree. {text}"));
    }
    notes
}

fn annotate_variation(variation: &mut Variation, mut position: Position, notes: &Notes) {
    for ply in &mut variation.plies {
        let next = ply.played_in(&position);
        let on_move = ply.mv.and_then(|mv| notes.get(&(key(&position), Some(mv))));
        renew(&mut ply.comments, on_move.into_iter().chain(notes.get(&(key(&next), None))));
        ply.variations.iter_mut().for_each(|alternative| annotate_variation(alternative, position, notes));
        position = next;
    }
}

fn renew<'a>(comments: &mut Vec<String>, notes: impl IntoIterator<Item = &'a Vec<String>>) {
    comments.retain(|comment| !comment.starts_with(PREFIX));
    let sentences: Vec<_> = notes.into_iter().flatten().map(String::as_str).collect();
    if !sentences.is_empty() {
        comments.push(format!("{PREFIX}{}", sentences.join(" ")));
    }
}
