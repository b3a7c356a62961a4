//! The game against Bratec.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::chess::{Color, Game, Move};
use crate::front::page::{Legal, Step};
use crate::front::study::app::Call;
use crate::notation::CastlingStyle;
use crate::search::{Clock, ELO_RANGE};
use crate::study::{Challenge, Id, Sparring};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lobby {
    /// The game that is going on, or else the last one.
    table: Option<Table>,
    /// With its reason.
    suggested_level: (u32, String),
    levels: [u32; 2],
    repertoires: Vec<(Id, String, Color)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    challenge: Challenge,
    fen: String,
    moves: Vec<Step>,
    /// The user's moves, if it is their turn.
    legal: Legal,
    /// In milliseconds, White's first.
    clocks: [Option<u64>; 2],
    /// How the user's last move stands with the repertoire.
    aside: Option<String>,
    ending: Option<String>,
    result: String,
    game: Option<Id>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Act {
    /// Those that the page has seen.
    plies: usize,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Action {
    /// The page keeps the user's time, since the clock stops while they look at another screen.
    Move {
        uci: String,
        milliseconds: u64,
    },
    Reply,
    TakeBack,
    Resign,
    Flag,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    step: Step,
    text: String,
}

pub fn lobby(call: &Call, (): ()) -> Result<Lobby> {
    Ok(Lobby {
        table: call.store.sparring()?.map(|it| table(call, it)),
        suggested_level: call.store.suggested_level()?,
        levels: [*ELO_RANGE.start(), *ELO_RANGE.end()],
        repertoires: call.store.repertoires()?.into_iter().map(|it| (it.id, it.name, it.side)).collect(),
    })
}

pub fn challenge(call: &Call, challenge: Challenge) -> Result<Table> {
    let sparring = call.store.start_sparring(challenge)?;
    call.reviewer.wake();
    Ok(table(call, sparring))
}

pub fn spar(call: &Call, Act { plies, action }: Act) -> Result<Table> {
    let sparring = match action {
        Action::Move { uci, milliseconds } => call.store.spar(plies, |sparring| {
            let position = *sparring.game().position();
            ensure!(position.side_to_move() == sparring.challenge.side, "it is not your move");
            sparring.play(position.parse_uci_move(&uci)?, Duration::from_millis(milliseconds))
        }),
        Action::Reply => {
            let (asked, start) = (current(call)?, Instant::now());
            let mv = reply(call, &asked)?;
            call.store.spar(plies, |sparring| {
                ensure!(sparring.game() == asked.game(), "the game has moved on in another page");
                sparring.play(mv, start.elapsed())
            })
        }
        Action::TakeBack => call.store.spar(plies, Sparring::take_back),
        Action::Resign => call.store.spar(plies, Sparring::resign),
        Action::Flag => call.store.spar(plies, Sparring::lose_on_time),
    }?;
    if sparring.game.is_some() {
        call.reviewer.wake();
    }
    Ok(table(call, sparring))
}

pub fn hint(call: &Call, (): ()) -> Result<Hint> {
    let sparring = current(call)?;
    let game = sparring.game();
    let best = call.ask(|analyst| analyst.assess(&game))?.best.context("there is no move")?;
    call.store.spar(game.moves().len(), |sparring| {
        sparring.is_aided = true;
        Ok(())
    })?;
    Ok(Hint { step: Step::new(&best.position, best.played), text: best.text })
}

fn current(call: &Call) -> Result<Sparring> {
    call.store.sparring()?.filter(|it| it.ending.is_none()).context("no game is going on")
}

fn reply(call: &Call, sparring: &Sparring) -> Result<Move> {
    let (game, Challenge { side, level, .. }) = (sparring.game(), &sparring.challenge);
    ensure!(game.position().side_to_move() != *side, "it is your move");
    if let Some(mv) = fastrand::choice(prepared(call, sparring, &game)) {
        return Ok(mv);
    }
    let clock = sparring.time_left(!*side).zip(sparring.control());
    let clock = clock.map(|(left, control)| Clock::new(left, control.increment));
    call.reviewer.give_way(|| call.engines.reply(&game, *level, clock))
}

/// The repertoire's moves at the end of a game. The user may have removed it since.
fn prepared(call: &Call, sparring: &Sparring, game: &Game) -> Vec<Move> {
    let repertoire = sparring.challenge.repertoire.and_then(|id| call.store.repertoire(id).ok());
    repertoire.map_or(Vec::new(), |it| it.moves_in(game.position()))
}

fn table(call: &Call, sparring: Sparring) -> Table {
    let (game, side) = (sparring.game(), sparring.challenge.side);
    let is_own_turn = game.position().side_to_move() == side && sparring.ending.is_none();
    let mut before = game.clone();
    let own = std::iter::from_fn(|| Some((before.undo()?, before.position().side_to_move())))
        .find(|it| it.1 == side);
    let known = prepared(call, &sparring, &before);
    let aside = own.filter(|(mv, _)| !known.is_empty() && !known.contains(mv)).map(|(mv, _)| {
        let known: Vec<_> = known.iter().map(|&mv| before.position().san(mv)).collect();
        format!("{} leaves your repertoire, which has {}.", before.position().san(mv), known.join(" or "))
    });
    Table {
        fen: game.start().fen(CastlingStyle::Standard),
        moves: Step::line(game.start(), game.moves()),
        legal: if is_own_turn { Legal::of(game.position()) } else { Legal::default() },
        clocks: Color::ALL.map(|side| sparring.time_left(side).map(|left| left.as_millis() as u64)),
        aside,
        result: sparring.pgn.result.to_string(),
        game: sparring.game,
        ending: sparring.ending,
        challenge: sparring.challenge,
    }
}
