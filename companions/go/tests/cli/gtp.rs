//! The protocol, as controllers use it.

use crate::Engine;

#[test]
fn ids_comments_and_control_characters_follow_the_specification() {
    let mut engine = Engine::ours("");
    assert_eq!(engine.try_ask("\u{feff}# hello\r\n\r\n12\tprotocol_\x01version # why\r"), "=12 2");
    assert_eq!(engine.try_ask("7 dance"), "?7 unknown command");
    assert_eq!(engine.try_ask("known_command dance"), "= false");
    assert_eq!(engine.try_ask("quit"), "=");
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn a_bad_command_changes_nothing() {
    let mut engine = Engine::ours("");
    for command in ["boardsize 5", "komi 2.5", "play B c3"] {
        engine.ask(command);
    }
    let state = |engine: &mut Engine| (engine.ask("showboard"), engine.ask("final_score"));
    let before = state(&mut engine);
    for (command, cause) in [
        ("boardsize 20", "unacceptable size"),
        ("boardsize 9 x", "syntax error"),
        ("komi nan", "syntax error"),
        ("play w c3", "illegal move"),
        ("play w f1", "syntax error"),
        ("play w a1 a2", "syntax error"),
        ("genmove green", "syntax error"),
        ("gogui-play_sequence w a1 b a2 w c3", "illegal move"),
        ("gogui-setup w a1 b a2 b b1", "the stone at A1 has no liberty"),
        ("gg-undo 2", "cannot undo"),
        ("set_free_handicap a1 b2", "board not empty"),
        ("set_free_handicap a1 a1", "bad vertex list"),
        ("place_free_handicap 25", "invalid number of stones"),
        ("time_settings 1 inf 1", "syntax error"),
        ("kgs-time_settings fischer 1 1", "syntax error"),
        ("kgs-rules house", "unknown rules"),
        ("loadsgf missing.sgf", "cannot load file"),
        ("lz-analyze soon", "syntax error"),
        (&format!("clear_board{}x", " ".repeat(70_000)), "line longer"),
    ] {
        let reply = engine.try_ask(command);
        assert!(reply.starts_with(&format!("? {cause}")), "{command:.30}: {reply}");
    }
    assert_eq!(state(&mut engine), before);
}

#[test]
fn a_handicap_game_runs_as_kgs_would_drive_it() {
    let mut engine = Engine::ours("--playouts 50");
    for command in
        ["boardsize 9", "clear_board", "kgs-rules chinese", "komi 0.5", "kgs-time_settings byoyomi 0 30 5"]
    {
        engine.ask(command);
    }
    let stones = engine.ask_sorted("place_free_handicap 11");
    assert_eq!((stones.len(), &stones), (11, &engine.ask_sorted("list_stones black")));
    assert_eq!(engine.ask("final_score"), "B+69.5");
    engine.ask("time_left w 30 5");
    assert_eq!(engine.ask("genmove w"), engine.ask("list_stones w"));
    engine.ask("undo");
    assert_eq!(engine.try_ask("undo"), "? cannot undo");
}

#[test]
fn a_move_comes_even_when_the_time_is_gone() {
    let mut engine = Engine::ours("--playouts 1000000000 --threads 2");
    for command in ["boardsize 9", "time_settings 60 0 0", "time_left b -1 0"] {
        engine.ask(command);
    }
    assert_eq!(engine.ask("genmove b"), engine.ask("list_stones b"));
}

#[test]
fn gogui_can_interrupt_a_search() {
    let mut engine = Engine::ours("--playouts 1000000000");
    assert_eq!(engine.ask("genmove b\n# interrupt"), engine.ask("list_stones b"));
}

#[test]
fn analysis_streams_until_the_next_command() {
    let mut engine = Engine::ours("--playouts 200");
    engine.ask("boardsize 7");
    engine.send("3 lz-analyze b 1");
    assert_eq!(engine.line(), "=3");
    let line = engine.line();
    assert!(line.starts_with("info move ") && line.contains(" order 0 pv "), "{line}");
    engine.send("protocol_version");
    assert!(engine.reply().lines().all(|line| line.starts_with("info move ")));
    assert_eq!(engine.reply(), "= 2");

    let reply = engine.ask("lz-genmove_analyze b interval 1");
    assert!(reply.ends_with(&format!("play {}", engine.ask("list_stones b"))), "{reply}");
}

#[test]
fn analysis_leaves_out_what_it_is_told_to() {
    let mut engine = Engine::ours("--playouts 300");
    engine.ask("boardsize 7");
    engine.send("lz-analyze b 1 minmoves 99 avoid b A1:G5,pass,A6 1 allow w d4,c3 2");
    let line = [engine.line(), engine.line()].concat();
    engine.try_ask("");
    let lines: Vec<Vec<_>> = line.split(" pv ").skip(1).map(|pv| pv.split(' ').collect()).collect();
    assert_eq!(lines.len(), 13, "{line}");
    for pv in lines {
        assert!(pv[0].ends_with(['6', '7']) && pv.get(1).is_none_or(|it| ["D4", "C3", "info"].contains(it)));
    }
    assert!(engine.ask("lz-genmove_analyze b allow b a1 1").ends_with("play A1"));
    assert!(engine.ask("lz-genmove_analyze w avoid w a1:g7,pass 1").ends_with("play pass"));
}

#[test]
fn a_repeated_position_is_refused_only_under_named_rules_that_forbid_it() {
    for (arguments, reply) in [("", "="), ("--rules japanese", "="), ("--rules chinese", "? illegal move")] {
        let mut engine = Engine::ours(arguments);
        engine.set_up("..... OOXX. .X.X.", 0.0);
        engine.ask("gogui-play_sequence b a1 w c1");
        assert!(!engine.ask("all_legal b").contains("B1") || arguments.contains("japanese"));
        assert_eq!(engine.try_ask("play b b1"), reply);
    }
}

#[test]
fn loadsgf_takes_a_path_with_blanks() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Engine::ours(""));
    for name in ["my  game.sgf", "game 2"] {
        let path = folder.path().join(name).display().to_string();
        std::fs::write(&path, "(;KM[7];B[aa];W[bb])").unwrap();
        for (command, turn) in
            [("loadsgf @", "black"), ("loadsgf @ 2", "white"), ("loadsgf \"@\" 2", "white")]
        {
            assert_eq!(engine.ask(&command.replace('@', &path)), turn);
        }
    }
}

#[test]
fn loadsgf_stops_before_the_given_move() {
    let mut engine = Engine::ours("");
    assert_eq!(engine.ask("loadsgf tests/data/seki.sgf 2"), "white");
    assert_eq!(engine.try_ask("gg-undo 2"), "? cannot undo");
    assert_eq!(engine.try_ask("undo"), "=");
}

#[test]
fn loadsgf_names_no_remedy_that_only_the_scorer_has() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.sgf"), "(;RU[house])").unwrap();
    assert!(crate::run(&folder, &["score", "a.sgf"]).errors.contains("choose with --rules"));
    #[cfg(unix)]
    {
        let reply = crate::run_in_shell(&folder, "echo loadsgf a.sgf | \"$@\"", &[]).output;
        assert!(reply.contains("unknown rules") && !reply.contains("--rules"), "{reply}");
    }
}
