//! What happens to the user's files, good and bad.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{GAMES, parsed, review, stdout_of};

const SHORT_GAME: &str = "[White \"Good\"]\n\n1. e4 e5 *\n\n";

pub fn folder_with(games: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), games).unwrap();
    folder
}

/// Reviews `games.pgn`, and returns what was said on standard error.
fn messages(folder: &Path, arguments: &[&str], status: i32) -> String {
    let run = review().current_dir(folder).args(["games.pgn", "--jobs", "1"]).args(arguments).assert();
    String::from_utf8(run.code(status).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_bad_game_is_reported_and_the_rest_are_reviewed() {
    let folder = folder_with(&format!("{SHORT_GAME}[White \"Bad\"]\n\n1. e5 *\n\n{SHORT_GAME}"));
    let said = messages(folder.path(), &["--output", "out.pgn"], 1);
    assert!(said.contains("games.pgn:7: 'e5' is illegal here") && said.contains("Game 2 of 2"), "{said}");
    assert_eq!(parsed(&fs::read_to_string(folder.path().join("out.pgn")).unwrap()).len(), 2);
}

#[test]
fn bad_destinations_are_refused_before_any_work() {
    let folder = folder_with(SHORT_GAME);
    for (arguments, cause) in [
        (&["--output", "games.pgn"][..], "it is also an input"),
        (&["--html", "./games.pgn"], "it is also an input"),
        (&["--output", "out", "--html", "./out"], "another output has the same name"),
        (&["--html", "missing/page.html"], "cannot write missing/page.html"),
        (&["--html", "missing/"], "cannot write missing/"),
        (&["--output", "."], "cannot write ."),
    ] {
        let said = messages(folder.path(), arguments, 2);
        assert!(said.contains(cause) && !said.contains("Game 1"), "{said}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("games.pgn")).unwrap(), SHORT_GAME);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn the_games_are_not_overwritten_through_a_link() {
    let folder = folder_with(SHORT_GAME);
    let games = folder.path().join("games.pgn");
    std::os::unix::fs::symlink(&games, folder.path().join("soft")).unwrap();
    fs::hard_link(&games, folder.path().join("hard")).unwrap();
    messages(folder.path(), &["--output", "soft"], 2);
    messages(folder.path(), &["--output", "hard"], 0);
    assert_eq!(fs::read_to_string(games).unwrap(), SHORT_GAME);
}

#[test]
fn a_file_without_games_leaves_the_last_review_alone() {
    let folder = folder_with("");
    fs::write(folder.path().join("out.pgn"), "old").unwrap();
    assert!(messages(folder.path(), &["--output", "out.pgn"], 2).contains("has no game to review"));
    assert_eq!(fs::read_to_string(folder.path().join("out.pgn")).unwrap(), "old");
}

#[test]
fn a_forgotten_output_name_costs_no_file() {
    for (flag, name) in [("--output", "a.pgn"), ("--puzzles", "a.pgn"), ("--html", "book.bin")] {
        let folder = folder_with(SHORT_GAME);
        fs::write(folder.path().join(name), "mine").unwrap();
        assert!(messages(folder.path(), &[flag, name], 0).contains(&format!("is kept as {name}.bak")));
        assert_eq!(fs::read_to_string(folder.path().join(format!("{name}.bak"))).unwrap(), "mine");
    }
}

#[test]
fn a_game_past_the_limit_is_refused_at_once() {
    let folder = folder_with(&format!("{} *\n\n{SHORT_GAME}", "Nf3 Nf6 Ng1 Ng8 ".repeat(5_001)));
    let said = messages(folder.path(), &[], 1);
    assert!(said.contains("game 1 has 20004 plies, more than the limit of 20000"), "{said}");
}

#[test]
fn the_page_holds_the_users_text_as_data() {
    let folder = folder_with(GAMES);
    messages(folder.path(), &["--html", "page.html"], 0);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    let (_, data) = page.split_once(r#"data-kind="game" type="application/json">"#).unwrap();
    let game: serde_json::Value = serde_json::from_str(data.split_once('<').unwrap().0).unwrap();
    let tags = &parsed(GAMES)[0].tags;
    assert_eq!(game["heading"]["players"][0], tags.get("White").unwrap());
    assert_eq!(game["heading"]["players"][1], tags.get("Black").unwrap());
    assert_eq!(game["line"]["plies"][0]["comments"][0], "<b>Best by test</b>");
}

#[test]
fn last_and_since_choose_games_by_their_dates_in_any_order() {
    let game = |(name, tags): (&str, &str)| format!("[White \"{name}\"]\n{tags}\n\n*\n\n");
    let games = [
        ("a", "[Date \"2024.03.09\"]\n[UTCTime \"09:00:00\"]"),
        ("b", "[Date \"2024.03.09\"]\n[UTCTime \"18:00:00\"]"),
        ("c", "[Date \"????.??.??\"]"),
        ("d", "[Date \"2024.02.??\"]"),
        ("e", "[Date \"2023-12-31\"]"),
        ("f", "[Date \"2023.12.31\"]"),
    ];
    let games = games.map(game).concat();
    for (flags, names) in [
        ("--last 1", "b"),
        ("--last 4", "abde"),
        ("--last 9", "abcdef"),
        ("--since 2024", "abd"),
        ("--since 2024-02-15", "abd"),
        ("--since 2024.03.09 --last 3", "ab"),
    ] {
        let reviewed = parsed(&stdout_of(review().arg("-").args(flags.split(' ')), &games));
        assert_eq!(String::from_iter(reviewed.iter().flat_map(|it| it.tags.get("White"))), names, "{flags}");
    }
    let folder = folder_with(&games);
    assert!(messages(folder.path(), &["--since", "2025"], 2).contains("no game is as recent"));
    assert!(messages(folder.path(), &["--since", "10.09.2024"], 2).contains("expected a date such as"));
}
