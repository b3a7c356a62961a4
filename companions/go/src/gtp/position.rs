//! Commands that set up or change the game.

use std::collections::BTreeSet;

use bratec_io::terminal::{printable, warn};

use super::{Arguments, Reply, Session, done, joined};
use crate::player::Clock;
use crate::rules::{Color, Game, IllegalMove, Move, Point, Size, handicap, parse_komi};
use crate::sgf;

const BAD_HANDICAP: &str = "invalid number of stones";

pub fn boardsize(session: &mut Session, arguments: Arguments) -> Reply {
    let (width, height) = arguments.all(|words| Ok((words.number()?, words.optional())))?;
    let size = Size::new(width as usize, height.unwrap_or(width as usize));
    new_game(session, size.ok_or("unacceptable size")?)
}

pub fn clear_board(session: &mut Session, arguments: Arguments) -> Reply {
    arguments.none()?;
    new_game(session, session.game.size())
}

fn new_game(session: &mut Session, size: Size) -> Reply {
    session.game = Game::new(size, session.game.rules, session.game.komi);
    session.clocks = session.clocks.map(|clocks| clocks.map(Clock::restarted));
    done()
}

pub fn komi(session: &mut Session, arguments: Arguments) -> Reply {
    let komi = parse_komi(arguments.all(Arguments::word)?);
    session.game.komi = komi.map_err(|cause| format!("syntax error: {cause}"))?;
    done()
}

pub fn rules(session: &mut Session, arguments: Arguments) -> Reply {
    session.game.rules = arguments.all(Arguments::word)?.parse()?;
    session.are_rules_named = true;
    done()
}

pub fn play(session: &mut Session, arguments: Arguments) -> Reply {
    play_all(session, &[arguments.all(Arguments::colored_move)?])
}

pub fn play_sequence(session: &mut Session, arguments: Arguments) -> Reply {
    play_all(session, &arguments.list(Arguments::colored_move)?)
}

fn play_all(session: &mut Session, moves: &[(Color, Move)]) -> Reply {
    for (played, &(color, mv)) in moves.iter().enumerate() {
        let outcome = match session.game.play(color, mv) {
            // Most controllers never name the rules, and Japanese ones have no superko.
            Err(IllegalMove::Superko) if !session.are_rules_named => session.game.replay(color, mv),
            outcome => outcome,
        };
        if outcome.is_err() {
            session.game.undo(played);
            return Err("illegal move".into());
        }
    }
    done()
}

pub fn undo(session: &mut Session, arguments: Arguments) -> Reply {
    arguments.none()?;
    take_back(session, 1)
}

pub fn undo_several(session: &mut Session, arguments: Arguments) -> Reply {
    take_back(session, arguments.all(|words| Ok(words.optional().unwrap_or(1)))?)
}

fn take_back(session: &mut Session, count: usize) -> Reply {
    if session.game.undo(count) { done() } else { Err("cannot undo".into()) }
}

pub fn fixed_handicap(session: &mut Session, arguments: Arguments) -> Reply {
    let count = arguments.all(Arguments::number)? as usize;
    place_handicap(session, &handicap::fixed(session.game.size(), count).ok_or(BAD_HANDICAP)?)
}

pub fn place_free_handicap(session: &mut Session, arguments: Arguments) -> Reply {
    let (count, size) = (arguments.all(Arguments::number)? as usize, session.game.size());
    if !(2..size.area()).contains(&count) {
        return Err(BAD_HANDICAP.into());
    }
    place_handicap(session, &handicap::free(size, count))
}

pub fn set_free_handicap(session: &mut Session, arguments: Arguments) -> Reply {
    let stones = arguments.list(Arguments::point)?;
    if stones.len() < 2 || BTreeSet::from_iter(&stones).len() < stones.len() {
        return Err("bad vertex list".into());
    }
    place_handicap(session, &stones).and(done())
}

fn place_handicap(session: &mut Session, stones: &[Point]) -> Reply {
    if session.game.board().stone_count() > 0 {
        return Err("board not empty".into());
    }
    session.game.place_handicap(stones).map_err(|_| "bad vertex list")?;
    Ok(joined(stones, " "))
}

pub fn setup(session: &mut Session, arguments: Arguments) -> Reply {
    let stones = arguments.list(|words| Ok((words.color()?, words.point()?)))?;
    let board = session.game.board().edited(stones.into_iter().map(|(color, point)| (point, Some(color))));
    session.game.restart_from(board.map_err(|point| format!("the stone at {point} has no liberty"))?);
    done()
}

pub fn loadsgf(session: &mut Session, arguments: Arguments) -> Reply {
    let (file, before_move) = arguments.file_and_number()?;
    let max_moves = before_move.map_or(usize::MAX, |number| number.saturating_sub(1));
    let options = sgf::Options { rules: None, default_rules: session.game.rules, max_moves };
    let cannot_load = |error| format!("cannot load file: {}", printable(error));
    let (text, doubt) = sgf::load(file, session.encoding).map_err(cannot_load)?;
    let first_game = sgf::games(&text, options).next().unwrap_or(Err(sgf::Error::NoGame));
    let (game, warnings) = first_game.map_err(cannot_load)?;
    for warning in doubt.into_iter().chain(warnings.iter().map(ToString::to_string)) {
        warn(format_args!("{}: warning: {warning}", file.display()));
    }
    session.game = game;
    Ok(session.game.to_move().to_string().to_lowercase())
}
