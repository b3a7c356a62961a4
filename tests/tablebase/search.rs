//! The engine with tables: its options, scores, lines and moves.

use std::fs;

use assert_cmd::Command;
use bratec::{Engine, Event, Game, Limits, Line, Position};

use crate::{common, folder, solved};

#[derive(Default)]
struct Answer {
    /// The last line of each rank.
    lines: Vec<Line>,
    notices: Vec<String>,
    san: String,
}

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    for (name, value) in options {
        engine.set_option(name, value).unwrap();
    }
    engine
}

fn solved_engine() -> Engine {
    engine(&[("GaviotaTbPath", solved::FOLDER.to_str().unwrap())])
}

fn search(engine: &mut Engine, fen: &str, limits: &Limits) -> Answer {
    let position: Position = fen.parse().unwrap();
    engine.go(&Game::new(position), limits);
    let mut answer = Answer::default();
    for event in engine.events() {
        match event {
            Event::Line(line) => {
                answer.lines.truncate(line.rank - 1);
                answer.lines.push(line);
            }
            Event::Notice(text) => answer.notices.push(text),
            Event::BestMove { best, .. } => return Answer { san: position.san(best.unwrap()), ..answer },
            _ => {}
        }
    }
    unreachable!("every search ends with a move")
}

fn ends_in_mate(fen: &str, line: &Line) -> bool {
    line.pv.iter().fold(fen.parse::<Position>().unwrap(), |position, &mv| position.after(mv)).is_checkmate()
}

#[test]
fn a_known_mate_is_scored_and_spelled_out_at_the_first_ply() {
    // The longest mate of this ending.
    let fen = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";
    let answer = search(&mut solved_engine(), fen, &Limits::depth(1));
    let line = &answer.lines[0];
    assert_eq!(answer.notices, ["found 1 Gaviota tables, of up to 3 men"]);
    assert_eq!((line.score.mate_in_moves(), line.pv.len()), (Some(16), 31));
    assert!(line.table_hits > 0 && ends_in_mate(fen, line));
}

#[test]
fn a_capture_into_the_tables_is_scored_as_mate_by_any_number_of_threads() {
    let fen = "8/8/8/4k3/8/8/8/K1R4n w - - 0 1";
    for threads in ["1", "3"] {
        let mut engine = solved_engine();
        engine.set_option("Threads", threads).unwrap();
        let answer = search(&mut engine, fen, &Limits::depth(7));
        let line = &answer.lines[0];
        assert_eq!(answer.san, "Rxh1");
        assert_eq!(line.score.mate_plies(), Some(line.pv.len() as i32));
        assert!(line.table_hits > 0 && ends_in_mate(fen, line));
    }
}

#[test]
fn worse_moves_are_still_shown_and_searched_on_request() {
    let (fen, mut engine) = ("8/8/8/8/8/2k5/1R6/K7 w - - 0 1", solved_engine());
    let position: Position = fen.parse().unwrap();
    engine.set_option("MultiPV", "99").unwrap();
    let lines = search(&mut engine, fen, &Limits::depth(3)).lines;
    assert_eq!(lines.len(), position.legal_moves().len());
    assert!(lines.is_sorted_by_key(|line| -line.score));
    assert_eq!(lines.last().unwrap().score.centipawns(), 0);

    let mut limits = Limits::depth(3);
    limits.search_moves = vec![position.parse_move("Rb3").unwrap()];
    let answer = search(&mut engine, fen, &limits);
    assert_eq!((answer.san.as_str(), answer.lines[0].score.centipawns()), ("Rb3+", 0));
}

#[test]
fn a_table_draw_shows_no_chances_of_a_win() {
    let dialogue = format!(
        "setoption name GaviotaTbPath value {}\nsetoption name UCI_ShowWDL value true\n\
         setoption name MultiPV value 2\nposition fen 8/8/8/8/8/2k5/1R6/K7 w\ngo depth 1 searchmoves b2b3 b2b8\n",
        solved::FOLDER.display()
    );
    let output = Command::new(env!("CARGO_BIN_EXE_bratec")).write_stdin(dialogue).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    let chances: Vec<_> =
        output.lines().filter_map(|line| Some(line.split_once(" wdl ")?.1.split_once(" nodes")?.0)).collect();
    assert_eq!(chances, ["1000 0 0", "0 1000 0"]);
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_queen_is_not_given_up_to_reset_the_clock_or_to_reach_a_table() {
    let mut engine = engine(&[("SyzygyPath", &folder("syzygy"))]);
    for fen in [
        "8/8/8/4k3/8/8/8/KQR5 w - - 0 1",
        "8/8/3n4/4k3/8/8/8/KQR5 w - - 0 1",
        "8/8/3r4/4k3/8/8/8/KQR5 w - - 0 1",
    ] {
        let line = search(&mut engine, fen, &Limits::depth(9)).lines.remove(0);
        let next = fen.parse::<Position>().unwrap().after(line.pv[0]);
        assert!(
            next.legal_moves().iter().all(|&mv| next.victim(mv) != Some(bratec::PieceKind::Queen)),
            "{fen}"
        );
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn a_table_win_scores_higher_with_more_material() {
    let mut engine = engine(&[("SyzygyPath", &folder("syzygy"))]);
    let [with_queen, with_knight] = ["8/8/8/4k3/8/8/Q7/K1R4n w - - 0 1", "8/8/8/4k3/8/8/N7/K1R4n w - - 0 1"]
        .map(|fen| search(&mut engine, fen, &Limits::depth(2)).lines[0].score);
    assert!(with_knight.is_win() && with_queen > with_knight + 50, "{with_queen} and {with_knight}");
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn a_mate_behind_a_table_win_is_found() {
    let mut engine = engine(&[("SyzygyPath", &folder("syzygy"))]);
    let answer = search(&mut engine, "k7/8/1K6/8/8/8/P2r4/3R4 w - - 0 1", &Limits::depth(8));
    assert_eq!((answer.san.as_str(), answer.lines[0].score.mate_in_moves()), ("Rxd2", Some(2)));
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_syzygy_options_take_effect() {
    let mut engine = engine(&[("SyzygyPath", &folder("syzygy"))]);
    let mut line_after = |name, value, fen| {
        engine.set_option(name, value).unwrap();
        engine.new_game();
        search(&mut engine, fen, &Limits::depth(5)).lines.remove(0)
    };
    let slow = "8/8/8/4k3/8/8/8/KBN5 w - - 80 90";
    assert_eq!(line_after("Syzygy50MoveRule", "true", slow).score.centipawns(), 1);
    assert!(line_after("Syzygy50MoveRule", "false", slow).score.is_win());
    let five_men = "k7/8/1K6/8/8/8/P2r4/3R4 w - - 0 1";
    assert!(line_after("SyzygyProbeLimit", "4", five_men).table_hits > 0);
    assert_eq!(line_after("SyzygyProbeLimit", "0", five_men).table_hits, 0);
    assert!(line_after("SyzygyProbeLimit", "7", five_men).table_hits > 0);
    assert_eq!(line_after("SyzygyPath", "<empty>", five_men).table_hits, 0);
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn damage_that_a_search_meets_is_named_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(common::test_data("gaviota/kqk.gtb.cp4")).unwrap();
    bytes[100..].iter_mut().step_by(50).for_each(|byte| *byte ^= 1);
    fs::write(folder.path().join("kqk.gtb.cp4"), bytes).unwrap();
    let mut engine = engine(&[("GaviotaTbPath", folder.path().to_str().unwrap())]);
    let named = [(); 2].map(|()| {
        let answer = search(&mut engine, "k7/8/1K6/8/8/8/8/6Q1 w - - 0 1", &Limits::depth(4));
        assert_eq!(answer.san, "Qg8#");
        answer.notices.iter().filter(|line| line.contains("kqk.gtb.cp4 is left out")).count()
    });
    assert_eq!(named, [1, 0]);
}
