//! Writes the engine's half of UCI.

use crate::chess::{Game, Move};
use crate::engine::{Engine, OptionKind};
use crate::eval::{endgames, wdl};
use crate::front::messages::printable;
use crate::notation::CastlingStyle;
use crate::search::{Bound, Event, Line, Score};

pub const LOG_OPTION: &str = "Debug Log File";

/// How one search's news is written. It is fixed at `go`, since options apply from the next search.
#[derive(Clone, Copy, Default)]
pub struct OutputOptions {
    style: CastlingStyle,
    shows_wdl: bool,
    /// By the rules, or as an ending that is known to be.
    is_drawn: bool,
    material: u32,
}

impl OutputOptions {
    pub fn of(engine: &Engine, game: &Game) -> Self {
        let is_drawn = game.outcome().is_some_and(|outcome| outcome.winner().is_none())
            || endgames::evaluate(game.position()) == Some(0);
        let material = wdl::material(game.position());
        Self { style: engine.castling_style(), shows_wdl: engine.shows_wdl(), is_drawn, material }
    }
}

pub fn identification() -> String {
    let options: String = Engine::options()
        .iter()
        .map(|it| (it.name(), it.kind()))
        .chain([(LOG_OPTION, &OptionKind::Text)])
        .map(|(name, kind)| option(name, kind) + "\n")
        .collect();
    format!("id name {}\nid author the Bratec developers\n{options}uciok", Engine::NAME)
}

fn option(name: &str, kind: &OptionKind) -> String {
    let kind = match kind {
        OptionKind::Check(default) => format!("check default {default}"),
        OptionKind::Spin(default, range) => {
            format!("spin default {default} min {} max {}", range.start(), range.end())
        }
        OptionKind::Combo(choices) => format!("combo default {} var {}", choices[0], choices.join(" var ")),
        OptionKind::Text => "string default <empty>".into(),
        OptionKind::Button => "button".into(),
    };
    format!("option name {name} type {kind}")
}

/// Whatever the text holds, it stays one line.
pub fn notice(text: &str) -> String {
    format!("info string {}", printable(text.replace(char::is_control, " ")))
}

pub fn event(event: &Event, options: OutputOptions) -> String {
    let spell = |mv: Move| mv.uci(options.style);
    match *event {
        Event::Line(ref line) => info(line, options),
        Event::CurrentMove { depth, mv, number } => {
            format!("info depth {depth} currmove {} currmovenumber {number}", spell(mv))
        }
        Event::Notice(ref text) => notice(text),
        Event::BestMove { best: Some(best), ponder: Some(reply) } => {
            format!("bestmove {} ponder {}", spell(best), spell(reply))
        }
        Event::BestMove { best, .. } => format!("bestmove {}", best.map_or("0000".into(), spell)),
    }
}

fn info(line: &Line, options: OutputOptions) -> String {
    let Line { depth, selective_depth, rank, nodes, hashfull, table_hits, .. } = *line;
    let score = match line.score.mate_in_moves() {
        Some(moves) => format!("mate {moves}"),
        None => format!("cp {}", line.score.centipawns()),
    };
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let is_certain_draw = line.is_table_draw || (options.is_drawn && line.score == Score::DRAW);
    let [win, draw, loss] = if is_certain_draw {
        [0, 1000, 0]
    } else {
        wdl::per_mille(line.score.centipawns(), options.material)
    };
    let chances = if options.shows_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
    let (speed, time) = (line.nodes_per_second(), line.elapsed.as_millis());
    let mut text = format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound}{chances} \
         nodes {nodes} nps {speed} hashfull {hashfull} tbhits {table_hits} time {time}"
    );
    // Last, because some clients take every word after `pv` for a move.
    if !line.pv.is_empty() {
        text += " pv";
        text.extend(line.pv.iter().map(|mv| format!(" {}", mv.uci(options.style))));
    }
    text
}
