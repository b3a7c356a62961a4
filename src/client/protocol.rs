//! The client's half of UCI, as plain text functions.

use std::fmt::Write;
use std::time::Duration;

use crate::chess::{Game, Move, Position};
use crate::notation::{CastlingStyle, excerpt};
use crate::search::{Bound, Event, Limits, Line, Score};

/// The `position` and `go` lines that start a search.
pub fn search_commands(game: &Game, limits: &Limits, style: CastlingStyle) -> String {
    let list = |keyword: &str, moves: &[Move]| match moves {
        [] => String::new(),
        _ => moves.iter().fold(format!(" {keyword}"), |text, mv| text + " " + &mv.uci(style)),
    };
    let mut text = format!("position fen {}{}\ngo", game.start().fen(style), list("moves", game.moves()));
    let mut field = |prefix: &str, name: &str, value: Option<u128>| {
        if let Some(value) = value {
            // Many engines take zero for "no limit".
            let least = u128::from(name != "inc");
            write!(text, " {prefix}{name} {}", value.max(least)).expect("a string takes any text");
        }
    };
    let us = game.position().side_to_move();
    for (color, clock) in [(us, limits.clock), (!us, limits.opponent_clock.or(limits.clock))] {
        field(["w", "b"][color], "time", clock.map(|clock| clock.remaining.as_millis()));
        field(["w", "b"][color], "inc", clock.map(|clock| clock.increment.as_millis()));
    }
    field("", "movestogo", limits.clock.and_then(|clock| clock.moves_to_go).map(u128::from));
    field("", "movetime", limits.move_time.map(|time| time.as_millis()));
    field("", "depth", limits.depth.map(u128::from));
    field("", "nodes", limits.nodes.map(u128::from));
    field("", "mate", limits.mate.map(u128::from));
    if limits.ponder {
        text += " ponder";
    } else if !limits.is_bounded() {
        text += " infinite";
    }
    text + &list("searchmoves", &limits.search_moves)
}

/// What an engine has said so far in this search. Some spread one report over several lines.
#[derive(Default)]
pub struct SearchInfo {
    depth: u32,
    nodes: u64,
    score: Score,
}

/// Reads what follows `info`. Only a score or a variation is news; a variation ends where it turns illegal.
pub fn parse_info(text: &str, root: &Position, info: &mut SearchInfo) -> Option<Event> {
    let mut line = Line { rank: 1, depth: info.depth, nodes: info.nodes, ..Line::default() };
    let mut score = None;
    let mut words = text.split_ascii_whitespace().peekable();
    while let Some(word) = words.next() {
        match word {
            "string" => return Some(Event::Notice(excerpt(&words.collect::<Vec<_>>().join(" ")))),
            "multipv" => line.rank = words.next()?.parse().ok()?,
            "depth" => line.depth = words.next()?.parse().unwrap_or(0),
            "seldepth" => line.selective_depth = words.next()?.parse().unwrap_or(0),
            "nodes" => line.nodes = words.next()?.parse().unwrap_or(0),
            "time" => line.elapsed = Duration::from_millis(words.next()?.parse().unwrap_or(0)),
            "hashfull" => line.hashfull = words.next()?.parse().unwrap_or(0),
            "tbhits" => line.table_hits = words.next()?.parse().unwrap_or(0),
            "cp" => score = words.next()?.parse().ok().map(Score::estimate),
            "mate" => score = words.next()?.parse().ok().map(Score::from_mate_in_moves),
            "lowerbound" => line.bound = Bound::Lower,
            "upperbound" => line.bound = Bound::Upper,
            "pv" => {
                let mut position = *root;
                while let Some(mv) = words.peek().and_then(|text| position.parse_uci_move(text).ok()) {
                    line.pv.push(mv);
                    position.play(mv);
                    words.next();
                }
            }
            _ => {}
        }
    }
    *info = SearchInfo { depth: line.depth, nodes: line.nodes, score: score.unwrap_or(info.score) };
    (score.is_some() || !line.pv.is_empty()).then_some(Event::Line(Line { score: info.score, ..line }))
}

/// Reads what follows `bestmove`. An illegal move becomes `None`.
pub fn parse_best_move(text: &str, root: &Position) -> Event {
    let mut words = text.split_ascii_whitespace();
    let best = words.next().and_then(|text| root.parse_uci_move(text).ok());
    let ponder = best.zip(words.nth(1)).and_then(|(best, text)| root.after(best).parse_uci_move(text).ok());
    Event::BestMove { best, ponder }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Clock;

    #[test]
    fn a_search_is_sent_with_each_clock_under_its_colour() {
        let mut game = Game::default();
        game.play(game.position().parse_move("e4").unwrap());
        let mut limits = Limits::clock(Clock::new(Duration::ZERO, Duration::ZERO));
        limits.opponent_clock = Some(Clock::new(Duration::from_secs(9), Duration::from_secs(1)));
        let commands = search_commands(&game, &limits, CastlingStyle::Standard);
        assert!(commands.ends_with(" 0 1 moves e2e4\ngo btime 1 binc 0 wtime 9000 winc 1000"), "{commands}");
    }

    #[test]
    fn info_reads_in_any_order_and_keeps_only_the_legal_part_of_a_variation() {
        let text = "pv e2e4 e7e5 e4e5 depth 7 wdl 1 2 3 score mate -2 upperbound multipv 3";
        let Some(Event::Line(line)) = parse_info(text, &Position::default(), &mut SearchInfo::default())
        else {
            panic!("no line")
        };
        assert_eq!((line.pv.len(), line.depth, line.rank), (2, 7, 3));
        assert_eq!((line.score, line.bound), (Score::mated_in(4), Bound::Upper));
    }

    #[test]
    fn a_report_may_be_spread_over_several_lines() {
        let mut info = SearchInfo::default();
        let mut hear = |text| parse_info(text, &Position::default(), &mut info);
        assert_eq!(hear("depth 3 nodes 50 currmove e2e4"), None);
        hear("score cp 7");
        let Some(Event::Line(line)) = hear("pv e2e4") else { panic!("no line") };
        assert_eq!((line.depth, line.nodes, line.score.centipawns(), line.pv.len()), (3, 50, 7, 1));
    }

    #[test]
    fn an_illegal_answer_is_no_move() {
        for text in ["e2e5 ponder e7e5", "(none)", ""] {
            assert_eq!(
                parse_best_move(text, &Position::default()),
                Event::BestMove { best: None, ponder: None }
            );
        }
    }
}
