//! The binary, as a client or a person at the prompt meets it.

use assert_cmd::Command;

/// Pipes the input in, and expects a clean exit at its end.
fn dialogue(input: impl Into<Vec<u8>>) -> Vec<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let assert =
        command.write_stdin(input).timeout(std::time::Duration::from_secs(120)).assert().success().stderr("");
    String::from_utf8(assert.get_output().stdout.clone()).unwrap().lines().map(String::from).collect()
}

fn starting<'a>(lines: &'a [String], prefix: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(prefix)).collect()
}

#[test]
fn nothing_is_said_before_the_greeting() {
    let lines = dialogue("xboard\nprotover 2\n\u{feff}uci\r\nisready\n");
    assert!(lines[0].starts_with("id name Bratec"));
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
}

#[test]
fn the_manual_has_every_option_with_its_default_and_range() {
    let manual = include_str!("../docs/uci.md");
    let table = manual.split("\n## ").find(|section| section.starts_with("Options")).unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `")).map(|row| row.replace(['`', ','], ""));
    let rows: Vec<Vec<String>> =
        rows.map(|row| row.split('|').skip(1).take(3).map(|cell| cell.trim().into()).collect()).collect();

    let greeting = dialogue("uci\n");
    // Two features add options for developers: `tune`, in lower case, and `simulation`.
    let offered = starting(&greeting, "option name ")
        .into_iter()
        .filter(|it| it.starts_with(char::is_uppercase) && !it.starts_with("Simulation "));
    let cells = |line: &str| {
        let (name, kind) = line.split_once(" type ").unwrap();
        let (default, range) = match kind.split(' ').collect::<Vec<_>>()[..] {
            ["spin", _, default, _, least, _, most] => (default, format!("{least} to {most}")),
            ["combo", _, default, _, ref choices @ ..] => (default, choices.join(" ").replace(" var", "")),
            ["check", _, default] => (default, String::new()),
            _ => ("", String::new()),
        };
        vec![name.into(), default.into(), range]
    };
    assert_eq!(rows, offered.map(cells).collect::<Vec<_>>());
}

#[test]
fn the_log_has_both_sides_of_the_dialogue_and_keeps_what_it_held() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my log.txt");
    std::fs::write(&path, "0 earlier\n").unwrap();
    let set = |path: &str| format!("setoption name Debug Log File value {path}\n");
    let input = [&set(path.to_str().unwrap()), "isready\n", &set("no/folder"), &set("<empty>"), "isready\n"];
    dialogue(input.concat());
    let log = std::fs::read_to_string(path).unwrap();
    let entries: Vec<_> = log.lines().map(|line| line.split_once(' ').unwrap().1).collect();
    assert_eq!((&entries[..3], entries.len()), (&["earlier", "> isready", "< readyok"][..], 6));
    assert!(entries[4].contains("cannot write no/folder"), "{log}");
}

#[test]
fn a_huge_line_is_ignored_and_old_code_pages_are_understood() {
    let huge = vec![b'x'; 17 << 20];
    let lines = dialogue([&huge[..], b"\nsetoption name EvalFile value Er\xf6ffnung\n"].concat());
    assert!(lines[0].contains("is ignored") && lines[1].contains("Eröffnung"), "{lines:?}");
}

#[test]
fn a_search_keeps_the_options_that_it_began_with() {
    let lines = dialogue(
        "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo infinite searchmoves e1g1\n\
         setoption name UCI_Chess960 value true\n",
    );
    assert!(starting(&lines, "bestmove ")[0].starts_with("e1g1"));
}

#[test]
fn a_drawn_game_has_no_chances() {
    let lines =
        dialogue("setoption name UCI_ShowWDL value true\nposition fen 8/8/4k3/8/8/4K3/8/8 w\ngo depth 1\n");
    assert!(lines[0].contains(" wdl 0 1000 0 "), "{lines:?}");
}

#[test]
fn openbench_gets_its_openings() {
    let openings = |seed: u64| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
        let output =
            command.args([&format!("genfens 3 seed {seed} book None extra"), "quit"]).unwrap().stdout;
        let lines: Vec<_> = String::from_utf8(output).unwrap().lines().map(String::from).collect();
        starting(&lines, "info string genfens ").into_iter().map(String::from).collect::<Vec<_>>()
    };
    let fens = openings(u64::MAX);
    assert!(fens.len() == 3 && fens == openings(u64::MAX) && fens != openings(1));
    assert!(fens.iter().all(|fen| fen.parse::<shakmaty::fen::Fen>().is_ok() && fen.split(' ').count() == 6));
}

#[test]
fn openings_follow_the_games_of_a_pgn_book() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("book.pgn"), "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qa5 4. d4 c6 *").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let output =
        command.current_dir(&folder).args(["genfens 3 seed 1 book book.pgn", "quit"]).unwrap().stdout;
    let fens = String::from_utf8(output).unwrap();
    assert_eq!(fens.lines().filter(|fen| fen.ends_with(" 6")).count(), 3, "{fens}");
}

#[test]
fn analysis_is_kept_for_a_gui_that_has_no_buttons_and_quits_at_every_stop() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("setoption name HashFile value {}\n", folder.path().join("my.hash").display());
    let autosave = "setoption name Autosave Hash value true\n";
    let first = dialogue(format!("{autosave}{file}go depth 8\nucinewgame\n"));
    assert!(first.last().unwrap().starts_with("info string saved"), "{first:?}");
    let again =
        dialogue(format!("{file}{autosave}setoption name Hash value 2\nucinewgame\ngo depth 8\nquit\n"));
    assert!(starting(&again, "info depth ")[0].starts_with("8 "), "{again:?}");
}

#[test]
fn piped_searches_finish_in_turn_and_an_endless_one_stops_at_the_end_of_input() {
    let lines = dialogue("go depth 9\nposition startpos moves e2e4\ngo depth 8\ngo infinite\n");
    let answers: Vec<_> = (0..lines.len()).filter(|&index| lines[index].starts_with("bestmove")).collect();
    assert_eq!(answers.len(), 3);
    assert!(lines[answers[0] - 1].starts_with("info depth 9 "));
    assert!(lines[answers[1] - 1].starts_with("info depth 8 "));
}

#[test]
fn bad_input_is_named_and_play_goes_on() {
    let mut input = b"\xff\xfe\0\n".to_vec();
    input.extend(
        b"position fen 8/8/8/8/8/8/8/8 w - - 0 1\nposition startpos moves e2e4 e2e4\nposition\n\
          setoption name Hash value -5\nsetoption name Hash value 1048576\nsetoption name Nonsense value 1\n\
          setoption name Parallel Search value both\nsetoption name EvalFile value Cargo.toml\nposition startpos\ngo depth deep\n",
    );
    let lines = dialogue(input);
    let causes = [
        "White has 0 kings",
        "'e2e4' is illegal",
        "position needs 'startpos'",
        "'-5' is not a whole number from 1 to 1048576",
        "keeping 16 MB",
        "no option 'Nonsense'",
        "'both' is not YBW or LazySMP",
        "Cargo.toml: it is not a Bratec network",
        "depth needs a number, not 'deep'",
    ];
    let notices = starting(&lines, "info string ");
    assert_eq!(notices.len(), causes.len(), "{notices:?}");
    for (notice, cause) in notices.iter().zip(causes) {
        assert!(notice.contains(cause), "{notice}");
    }
    assert_eq!(starting(&lines, "bestmove").len(), 1);
}

#[test]
fn after_a_refused_position_there_is_no_move_until_a_good_one() {
    for bad in [
        "fen 8/8/8/8/8/8/8/8 w - - 0 1",
        "startpos e2e4",
        "startpos moves e2e4 e7e4 g1f3",
        "startpos moves z9",
    ] {
        let good = "position fen 7k/8/6K1/8/8/8/8/R7 w\ngo depth 2\n";
        let lines = dialogue(format!("{good}position {bad}\ngo depth 2\nucinewgame\ngo wtime 9000\n{good}"));
        assert_eq!(starting(&lines, "bestmove "), ["a1a8", "0000", "0000", "a1a8"]);
    }
    for (go, signal) in [("go infinite", "stop"), ("go ponder wtime 9000", "ponderhit")] {
        let lines = dialogue(format!("position fen\n{go}\nisready\n{signal}\n"));
        assert_eq!(lines[lines.len() - 2..], ["readyok", "bestmove 0000"]);
    }
}

#[test]
fn a_book_move_comes_with_a_score_and_a_variation() {
    let lines = dialogue("setoption name OwnBook value true\ngo wtime 600000 btime 600000\n");
    let [notice, .., info, answer] = &lines[..] else { panic!("{lines:?}") };
    let best = answer.split(' ').nth(1).unwrap();
    assert_eq!(notice, "info string book move");
    assert!(info.contains(" score cp ") && info.contains(&format!(" pv {best}")), "{lines:?}");
}

#[test]
fn trivial_positions_do_not_flood() {
    for fen in ["7k/8/6K1/8/8/8/8/R7 w - - 0 1", "7k/8/8/8/8/8/8/K7 w - - 0 1"] {
        let lines = dialogue(format!("position fen {fen}\ngo depth 200\n"));
        assert!(lines.len() < 50, "{} lines", lines.len());
        assert!(lines[lines.len() - 2].starts_with("info depth 200 "));
    }
}

#[test]
fn perft_lists_every_move_and_the_total() {
    let lines = dialogue("go perft 3\n");
    assert_eq!((lines.len(), starting(&lines, "e2e4: ")), (22, vec!["600"]));
    assert_eq!(lines[21], "Nodes searched: 8902");

    let assert = Command::new(env!("CARGO_BIN_EXE_bratec")).args(["perft", "6"]).assert().success();
    assert!(assert.get_output().stdout.ends_with(b"Nodes searched: 119060324\n"));
}

#[test]
fn castling_is_written_in_the_style_that_the_client_chose() {
    let search = "position fen 2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1\ngo depth 3 searchmoves e1a1\n";
    assert_eq!(starting(&dialogue(search), "bestmove "), ["e1c1"]);
    let lines = dialogue(format!("setoption name UCI_Chess960 value true\n{search}d\n"));
    assert_eq!(starting(&lines, "bestmove "), ["e1a1"]);
    assert_eq!(starting(&lines, "Fen: "), ["2rkr3/2p1p3/8/8/8/8/8/R3K3 w A - 0 1"]);
}

#[test]
fn eval_names_its_source_and_chances_are_shown_on_request() {
    let lines = dialogue(
        "eval\nsetoption name Evaluation value Classical\neval\nsetoption name UCI_ShowWDL value true\n\
         position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\neval\ngo depth 2\n",
    );
    let sources: Vec<_> =
        starting(&lines, "Final evaluation").iter().filter_map(|it| it.split('(').nth(1)).collect();
    assert_eq!(sources, ["network)", "classical)", "known endgame)"]);
    assert!(lines[lines.len() - 2].contains("score mate 1 wdl 1000 0 0 nodes"));
}

#[test]
fn debug_mode_gives_each_queues_statistics() {
    let lines = dialogue("setoption name Threads value 12\ngo depth 9\ndebug on\ngo depth 9\n");
    let [first, _second] = starting(&lines, "info string queue ")[..] else { panic!("{lines:?}") };
    let numbers: Vec<u64> = first.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [nodes, _wasted, splits, ..] = numbers[..] else { panic!("{first}") };
    assert!(nodes > 0 && splits > 0, "{first}");
}

#[test]
fn analysis_is_at_full_strength() {
    let weak = "setoption name Skill Level value 0\nsetoption name UCI_AnalyseMode value true\n";
    let last_line = |options: &str| {
        let lines = dialogue(format!("{options}go depth 7\n"));
        starting(&lines, "info depth 7 ").pop().unwrap().split(" nps ").next().unwrap().to_owned()
    };
    assert_eq!(last_line(weak), last_line(""));
}

#[test]
fn an_ending_that_cannot_be_won_is_a_certain_draw() {
    for fen in ["8/8/8/3k4/8/8/8/KNN5 w", "k7/8/8/P7/8/8/8/K1B5 w"] {
        let lines =
            dialogue(format!("setoption name UCI_ShowWDL value true\nposition fen {fen}\ngo depth 6\n"));
        assert!(lines[lines.len() - 2].contains(" wdl 0 1000 0 "), "{lines:?}");
    }
}
