//! A player's report and puzzles.

use std::fs;

use serde_json::{Value, json};

use crate::{SEASON, parsed, review, stdout_of};

fn report() -> Value {
    serde_json::from_str(&stdout_of(review().args(["-", "--player", "paula pupil", "--json"]), SEASON))
        .unwrap()
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[field]).collect()
}

#[test]
fn the_report_counts_only_the_players_games_and_moves() {
    let report = report();
    assert_eq!(report["player"], "Pupil, Paula");
    assert_eq!(["games", "wins", "draws", "losses"].map(|field| &report["overall"][field]), [4, 0, 2, 2]);
    assert_eq!(column(&report["colors"], "games"), [3, 1]);
    assert_eq!(column(&report["openings"], "name"), ["Italian Game as White"]);
    assert_eq!(column(&report["phases"], "moves"), [7, 5]);
    assert_eq!(column(&report["periods"], "name"), ["2024.01.06", "2024.02.03", "2024.03.02", "2024.03.09"]);

    let (conversion, clocks) = (&report["conversion"], &report["time_trouble"]);
    assert_eq!([&conversion["won_positions"], &conversion["not_won"]], [1, 1]);
    assert_eq!(column(&conversion["positions"], "move"), ["61.Qf7??"]);
    assert_eq!(["short_of_time", "with_time"].map(|field| &clocks[field]["moves"]), [2, 5]);
    assert_eq!([&clocks["games_with_clocks"], &clocks["short_of_time"]["blunders"]], [1, 1]);

    let forks = json!({"theme": "fork", "name": "Forks", "allowed": 0, "missed": 2});
    assert!(report["motifs"].as_array().unwrap().contains(&forks), "{}", report["motifs"]);
    let first = &report["training"][0];
    assert_eq!(first["name"], "Forks that you miss");
    assert!(column(&first["positions"], "fen").contains(&&json!("4k3/5ppp/8/8/3n4/8/5PPP/Q3K3 b - - 0 30")));
    assert_eq!(column(&report["training"], "name").len(), 3);
}

#[test]
fn the_terminal_gets_the_report_in_place_of_the_games_and_no_control_character() {
    let games = SEASON.replace("Rolf", "\u{202e}Rolf");
    let text = stdout_of(review().args(["-", "--player", "Pupil, Paula"]), &games);
    for part in [
        "By colour",
        "By opening",
        "Over time",
        "By phase",
        "not won",
        "Time trouble",
        "1. Forks that you miss",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    assert!(!text.contains("[%eval") && !text.contains('\u{202e}'), "{text}");
}

#[test]
fn an_unknown_name_gets_the_nearest_ones_before_any_search() {
    let run = review().args(["-", "--player", "Thrid"]).write_stdin(SEASON).assert().code(2);
    let said = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
    assert!(said.contains("the nearest names are 'Third, Theo', ") && !said.contains("Game 1"), "{said}");
}

#[test]
fn each_error_with_a_reason_makes_a_puzzle_with_all_its_answers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzles.pgn");
    stdout_of(review().args(["-", "--player", "Pupil, Paula", "--puzzles"]).arg(&path), SEASON);
    let puzzles = parsed(&fs::read_to_string(path).unwrap());
    let solution = |fen: &str| {
        let puzzle = puzzles.iter().find(|puzzle| puzzle.tags.get("FEN").unwrap().starts_with(fen))?;
        Some(
            puzzle.walk().map(|(position, ply)| position.san(ply.mv.unwrap())).step_by(2).collect::<Vec<_>>(),
        )
    };
    assert_eq!(solution("4k3/5ppp/8/8/3n4").unwrap(), ["Nc2+", "Nxa1"]);
    assert_eq!(solution("8/2q1P1k1").unwrap(), ["e8=N+", "Nxc7"]);
    // Almost any move is better than to hang the queen, and all of those are right.
    let hung = puzzles.iter().find(|puzzle| puzzle.tags.get("FEN").unwrap().starts_with("r1bq1rk1")).unwrap();
    let [first] = &hung.main_line.plies[..] else { panic!("{hung}") };
    assert!((10..30).contains(&first.variations.len()), "{hung}");
}

#[test]
fn a_missed_repetition_makes_no_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzles.pgn");
    let game =
        "[FEN \"8/8/8/8/8/3K4/1b2r3/5k2 b - - 0 1\"]\n1... Rf2 2. Kc4 Re2 3. Kd3 Rf2 4. Kc4 Re2 5. Kb3 *";
    let annotated = stdout_of(review().args(["-", "--puzzles"]).arg(&path), game);
    assert!(annotated.contains("Misses a draw by repetition: 5.Kd3"), "{annotated}");
    assert_eq!(fs::read_to_string(path).unwrap(), "");
}

#[test]
fn time_trouble_is_found_however_the_clocks_are_written() {
    for (name, short) in [
        ("berserk", json!(0)),
        ("control-in-minutes", json!(2)),
        ("daily-game", Value::Null),
        ("elapsed-times", json!(2)),
        ("without-seconds", json!(0)),
        ("wrapped", json!(2)),
    ] {
        let path = format!("{}/tests/samples/faults/clock-{name}.pgn", env!("CARGO_MANIFEST_DIR"));
        let report: Value =
            serde_json::from_str(&stdout_of(review().args([&path, "--player", "Ash", "--json"]), ""))
                .unwrap();
        assert_eq!(report["time_trouble"]["short_of_time"]["moves"], short, "{name}");
    }
}
