//! Commands that search.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Arguments, Output, Reply, Session, done, joined};
use crate::player::{Decision, Request};
use crate::rules::Color;
use crate::search::Node;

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
    let (color, commentary) = begin_analysis(session, arguments)?;
    Ok(format!("play {}", take_turn(session, color, false, Some(commentary))?))
}

pub fn analyze(session: &mut Session, arguments: Arguments) -> Reply {
    let (color, mut commentary) = begin_analysis(session, arguments)?;
    let Session { game, player, input, output, .. } = session;
    player.analyse(game, color, &mut |root| {
        commentary.update(root, output)?;
        if input.has_news() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    done()
}

fn take_turn(session: &mut Session, color: Color, cleanup: bool, commentary: Option<Commentary>) -> Reply {
    let started = Instant::now();
    let decision = decide(session, color, cleanup, commentary);
    if let Decision::Move(mv) = decision {
        session.game.play(color, mv).map_err(|error| error.to_string())?;
    }
    if let Some(clocks) = &mut session.clocks {
        clocks[color as usize].spend(started.elapsed());
    }
    Ok(decision.to_string())
}

fn decide(
    session: &mut Session,
    color: Color,
    cleanup: bool,
    mut commentary: Option<Commentary>,
) -> Decision {
    let Session { game, player, clocks, input, output, .. } = session;
    let time = clocks.map(|clocks| clocks[color as usize].allowance(game.board()));
    // A decision may take two searches, and one interrupt must end both.
    let mut is_interrupted = false;
    player.decide(Request { game, color, time, cleanup }, &mut |root| {
        if let Some(commentary) = &mut commentary {
            commentary.update(root, output)?;
        }
        is_interrupted |= input.is_interrupted();
        if is_interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

/// Reads `[COLOUR] [[interval] CENTISECONDS]`, and opens the reply.
fn begin_analysis(session: &mut Session, arguments: Arguments) -> Result<(Color, Commentary), String> {
    let (color, centiseconds) = arguments.all(|words| {
        let color = words.optional().unwrap_or(session.game.to_move());
        words.skip("interval");
        Ok((color, words.optional::<u32>().unwrap_or(100)))
    })?;
    session.output.stream("").map_err(|error| error.to_string())?;
    let interval = Duration::from_millis(10) * centiseconds.max(1);
    Ok((color, Commentary { interval, last: Instant::now() }))
}

/// A running account of a search, in Leela Zero's format.
struct Commentary {
    interval: Duration,
    last: Instant,
}

impl Commentary {
    /// Breaks when nobody is listening any more.
    fn update(&mut self, root: &Node, output: &mut Output) -> ControlFlow<()> {
        if self.last.elapsed() < self.interval {
            return ControlFlow::Continue(());
        }
        self.last = Instant::now();
        let visited = root.ranked_children().into_iter().take_while(|child| child.visits() > 0);
        let entries = visited.enumerate().map(|(order, child)| {
            let (mv, visits, win_rate) = (child.mv(), child.visits(), (10_000.0 * child.win_rate()) as u32);
            let line = joined(child.principal_variation(), " ");
            format!("info move {mv} visits {visits} winrate {win_rate} order {order} pv {line}")
        });
        output.stream(&(joined(entries, " ") + "\n")).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}
