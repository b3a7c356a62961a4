//! The repertoires: their holes, and where games left them.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Path;
use crate::audit::{Audit, Opponents, Refutation, Tally};
use crate::chess::{Color, Game, Move};
use crate::coach::{Analyst, Effort};
use crate::front::page::Step;
use crate::front::study::app::Call;
use crate::notation::{CastlingStyle, excerpt};
use crate::study::{Added, Day, Deck, Departure, Filter, Id, Leaver, Outcomes, StoredRepertoire, Training};

const AUDIT_EFFORT: Effort = Effort::Nodes(30_000);
const AUDITED_POSITIONS: usize = 5_000;
/// So many of the user's latest games show which replies are likely.
const COUNTED_GAMES: usize = 2_000;
const MOST_HOLES: usize = 10;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Shelved {
    id: Id,
    name: String,
    side: Color,
    chapters: Vec<(Id, String)>,
    training: Training,
}

/// Moves from a position.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct OpeningLine {
    fen: String,
    moves: Vec<Step>,
}

/// A [`Departure`].
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exit {
    name: String,
    /// Its last move is the one that leaves.
    line: OpeningLine,
    leaver: Leaver,
    expected: Vec<Step>,
    record: Outcomes,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Label {
    name: String,
    side: Color,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Findings {
    /// The user's moves that lose something, each with the better one.
    refuted: Vec<Hole>,
    /// Replies without an answer, the likeliest first.
    unanswered: Vec<Hole>,
    /// Whether only a part of the repertoire was audited.
    is_cut: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Hole {
    line: OpeningLine,
    /// At its end.
    fen: String,
    /// The move to add there.
    answer: Step,
    /// The move that the answer should replace.
    refuted: Option<Step>,
    text: String,
    /// Of meeting it in a game, in percent.
    likelihood: Option<f64>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Extension {
    repertoire: Id,
    path: Path,
    /// A move in place of the path's last, which is to be marked as bad.
    refuted: Option<String>,
}

pub fn repertoires(call: &Call, day: Day) -> Result<Vec<Shelved>> {
    let shelved = call.store.repertoires()?.into_iter().map(|it| {
        let chapters = it.chapters.iter().zip(1..).map(|((id, game), number)| {
            let name = StoredRepertoire::title_of(game);
            (*id, name.map_or(format!("Chapter {number}"), String::from))
        });
        let training = call.store.training(&Deck { theme: None, repertoire: Some(it.id) }, day)?;
        Ok(Shelved { id: it.id, chapters: chapters.collect(), name: it.name, side: it.side, training })
    });
    shelved.collect()
}

pub fn departures(call: &Call, id: Id) -> Result<Vec<Exit>> {
    Ok(call.store.departures(&call.store.repertoire(id)?)?.into_iter().map(Exit::new).collect())
}

pub fn add_repertoire(call: &Call, Label { name, side }: Label, file: &[u8]) -> Result<(Id, Added)> {
    call.store.add_repertoire(&excerpt(name.trim()), side, file)
}

pub fn remove_repertoire(call: &Call, id: Id) -> Result<()> {
    call.store.remove_repertoire(id)
}

pub fn extend(call: &Call, Extension { repertoire, path, refuted }: Extension) -> Result<()> {
    let (before, _) = path.last_move()?.context("there is no move to add")?;
    let refuted = refuted.map(|mv| before.position().parse_uci_move(&mv)).transpose()?;
    call.store.add_to_repertoire(repertoire, &path.game()?, refuted)
}

pub fn audit(call: &Call, id: Id) -> Result<Findings> {
    let (repertoire, task) = (call.store.repertoire(id)?, call.task());
    let book = repertoire.book();
    let audit = Audit::new(&book, repertoire.side, AUDITED_POSITIONS)?;
    let mut tally = Tally::default();
    let own = Filter { side: Some(repertoire.side.to_string().to_lowercase()), ..Filter::default() };
    for listing in call.store.games(&own, COUNTED_GAMES)?.games {
        audit.count(&mut tally, &call.store.game(listing.id)?.game);
    }
    let opponents = Opponents { elo: call.store.suggested_level()?.0, tally: Some(&tally) };
    let mut analyst = call.engines.new_analyst(AUDIT_EFFORT)?;
    analyst.heed(call.interrupt.clone());
    call.reviewer.give_way(|| {
        let (mut checked, all) = (0, audit.own_move_count());
        let refutations = audit.refutations(&mut analyst, || {
            checked += 1;
            task.say(format!("Checked {checked} of {all} moves"));
        })?;
        task.say("Looking for replies".into());
        let gaps = audit.gaps(&opponents, &refutations, &call.interrupt)?;
        let is_drilled = |it: &&Refutation| repertoire.moves_in(it.game.position()).contains(&it.mv);
        let refuted = refutations.iter().filter(is_drilled).map(|it| Hole {
            line: OpeningLine::new(&it.game, None),
            fen: it.game.position().fen(CastlingStyle::Standard),
            answer: Step::new(it.game.position(), it.verdict.best),
            refuted: Some(Step::new(it.game.position(), Some(it.mv))),
            text: it.verdict.text.clone(),
            likelihood: None,
        });
        let unanswered =
            gaps.iter().take(MOST_HOLES).map(|it| answer_to(&mut analyst, &it.game, it.reply, it.likelihood));
        let unanswered = unanswered.filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(Findings { refuted: refuted.collect(), unanswered, is_cut: audit.tree().is_cut })
    })
}

fn answer_to(analyst: &mut Analyst, game: &Game, reply: Move, likelihood: f64) -> Result<Option<Hole>> {
    let mut after = game.clone();
    after.play(reply);
    Ok(analyst.assess(&after)?.best.map(|best| Hole {
        line: OpeningLine::new(&after, None),
        fen: after.position().fen(CastlingStyle::Standard),
        answer: Step::new(after.position(), best.played),
        refuted: None,
        text: best.text,
        likelihood: Some(100.0 * likelihood),
    }))
}

impl OpeningLine {
    fn new(game: &Game, next: Option<Move>) -> Self {
        let moves = [game.moves(), next.as_slice()].concat();
        Self { fen: game.start().fen(CastlingStyle::Standard), moves: Step::line(game.start(), &moves) }
    }
}

impl Exit {
    pub(super) fn new(Departure { name, game, mv, leaver, expected, record, .. }: Departure) -> Self {
        let expected = expected.into_iter().map(|mv| Step::new(game.position(), Some(mv))).collect();
        Self { name, line: OpeningLine::new(&game, Some(mv)), leaver, expected, record }
    }
}
