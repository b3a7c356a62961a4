//! Commands that search.

use std::ops::ControlFlow;
use std::time::Instant;

use super::analysis::Analysis;
use super::{Arguments, Reply, Session, done};
use crate::player::{Decision, Request};
use crate::rules::Color;

pub fn genmove(session: &mut Session, arguments: Arguments) -> Reply {
    take_turn(session, arguments.all(Arguments::color)?, false, None)
}

pub fn genmove_cleanup(session: &mut Session, arguments: Arguments) -> Reply {
    take_turn(session, arguments.all(Arguments::color)?, true, None)
}

pub fn reg_genmove(session: &mut Session, arguments: Arguments) -> Reply {
    Ok(decide(session, arguments.all(Arguments::color)?, false, None).to_string())
}

pub fn genmove_analyze(session: &mut Session, arguments: Arguments) -> Reply {
    let analysis = Analysis::begin(session, arguments)?;
    Ok(format!("play {}", take_turn(session, analysis.color, false, Some(analysis))?))
}

pub fn analyze(session: &mut Session, arguments: Arguments) -> Reply {
    let Analysis { color, restrictions, mut info } = Analysis::begin(session, arguments)?;
    let Session { game, player, input, output, .. } = session;
    player.analyse(game, color, &restrictions, &mut |root| {
        info.update(root, output)?;
        if input.has_news() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    done()
}

fn take_turn(session: &mut Session, color: Color, cleanup: bool, analysis: Option<Analysis>) -> Reply {
    let started = Instant::now();
    let decision = decide(session, color, cleanup, analysis);
    if let Decision::Move(mv) = decision {
        session.game.play(color, mv).map_err(|error| error.to_string())?;
    }
    if let Some(clocks) = &mut session.clocks {
        clocks[color as usize].spend(started.elapsed());
    }
    Ok(decision.to_string())
}

fn decide(session: &mut Session, color: Color, cleanup: bool, analysis: Option<Analysis>) -> Decision {
    let Session { game, player, clocks, input, output, .. } = session;
    let time = clocks.map(|clocks| clocks[color as usize].allowance(game.board()));
    let (restrictions, mut info) =
        analysis.map_or_else(Default::default, |it| (it.restrictions, Some(it.info)));
    // A decision may take two searches, and one interrupt must end both.
    let mut is_interrupted = false;
    player.decide(Request { game, color, time, cleanup, restrictions: &restrictions }, &mut |root| {
        if let Some(info) = &mut info {
            info.update(root, output)?;
        }
        is_interrupted |= input.is_interrupted();
        if is_interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}
