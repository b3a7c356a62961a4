//! The findings as comments in the repertoire. Each is written once, at the first place that it fits.

use rustc_hash::FxHashMap;

use super::Findings;
use super::report::{self, numbered};
use crate::audit::Gap;
use crate::book::key;
use crate::chess::{Move, Position};
use crate::notation::pgn::{PgnGame, Variation};

/// These enclose an audit's words, so that the next audit can replace them and leave the user's.
const START: &str = "Audit: ";
const END: char = '|';

/// Sentences by the key of a position: on a move from it, or else on arriving in it.
type Notes = FxHashMap<(u64, Option<Move>), Vec<String>>;

pub fn annotate(games: &mut [PgnGame], findings: &Findings) {
    let mut notes = notes(findings);
    for game in games {
        renew(&mut game.main_line.comments, notes.remove(&(key(&game.start), None)).unwrap_or_default());
        annotate_variation(&mut game.main_line, game.start, &mut notes);
    }
}

fn notes(findings: &Findings) -> Notes {
    let mut notes = Notes::default();
    let mut add = |position, mv, text| notes.entry((key(position), mv)).or_default().push(text);
    for refutation in &findings.refutations {
        add(refutation.game.position(), Some(refutation.mv), refutation.verdict.text.clone());
    }
    let mut unanswered = FxHashMap::<_, (_, Vec<_>)>::default();
    for Gap { game, reply, .. } in &findings.gaps {
        let (position, replies) =
            unanswered.entry(key(game.position())).or_insert((game.position(), Vec::new()));
        replies.push(numbered(position, *reply));
    }
    for (position, replies) in unanswered.into_values() {
        add(position, None, format!("No answer to {}.", replies.join(", ")));
    }
    for disagreement in &findings.disagreements {
        let text = report::disagreement(disagreement).replace("\n    ", " ");
        add(disagreement.0[0].game.position(), None, format!("Transposing lines disagree. {text}"));
    }
    notes
}

fn annotate_variation(variation: &mut Variation, mut position: Position, notes: &mut Notes) {
    for ply in &mut variation.plies {
        let next = ply.played_in(&position);
        let on_move = ply.mv.and_then(|mv| notes.remove(&(key(&position), Some(mv))));
        let sentences = on_move.into_iter().chain(notes.remove(&(key(&next), None))).flatten();
        renew(&mut ply.comments, sentences.collect());
        ply.variations.iter_mut().for_each(|alternative| annotate_variation(alternative, position, notes));
        position = next;
    }
}

/// A move gets one comment, since some programs show only its last.
fn renew(comments: &mut Vec<String>, sentences: Vec<String>) {
    comments.retain_mut(|comment| {
        let Some((before, rest)) = comment.split_once(START) else { return true };
        match rest.split_once(END) {
            Some((_, after)) => *comment = [before, after.trim_start()].concat().trim_end().into(),
            None => return !before.is_empty(),
        }
        !comment.is_empty()
    });
    if !sentences.is_empty() {
        comments.insert(0, format!("{START}{} {END}", sentences.join(" ")));
        *comments = vec![comments.join(" ")];
    }
}
