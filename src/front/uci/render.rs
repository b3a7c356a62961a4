//! Writes the engine's half of UCI.

use crate::chess::Move;
use crate::engine::{Engine, EngineOption, OptionKind};
use crate::eval::wdl;
use crate::search::{Bound, Event, Line};

pub fn greeting() -> String {
    let options: String = Engine::options().iter().map(|it| option(it) + "\n").collect();
    format!("id name {}\nid author the Bratec developers\n{options}uciok", Engine::NAME)
}

fn option(option: &EngineOption) -> String {
    let kind = match option.kind() {
        OptionKind::Check(default) => format!("check default {default}"),
        OptionKind::Spin(default, range) => {
            format!("spin default {default} min {} max {}", range.start(), range.end())
        }
        OptionKind::Combo(choices) => format!("combo default {} var {}", choices[0], choices.join(" var ")),
        OptionKind::Text => "string default <empty>".into(),
        OptionKind::Button => "button".into(),
    };
    format!("option name {} type {kind}", option.name())
}

/// Whatever the text holds, it stays one line.
pub fn notice(text: &str) -> String {
    format!("info string {}", text.replace(char::is_control, " "))
}

pub fn event(event: &Event, engine: &Engine) -> String {
    let spell = |mv: Move| mv.uci(engine.castling_style());
    match *event {
        Event::Line(ref line) => info(line, engine),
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

fn info(line: &Line, engine: &Engine) -> String {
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
    let [win, draw, loss] = wdl::per_mille(line.score.centipawns());
    let chances = if engine.shows_wdl() { format!(" wdl {win} {draw} {loss}") } else { String::new() };
    let (speed, time) = (line.nodes_per_second(), line.elapsed.as_millis());
    let mut text = format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound}{chances} \
         nodes {nodes} nps {speed} hashfull {hashfull} tbhits {table_hits} time {time}"
    );
    // Last, because some clients take every word after `pv` for a move.
    if !line.pv.is_empty() {
        text += " pv";
        text.extend(line.pv.iter().map(|mv| format!(" {}", mv.uci(engine.castling_style()))));
    }
    text
}
