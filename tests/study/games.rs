//! Adding games, the list and the report.

use serde_json::json;

use crate::{GAMES, SEASON, column, empty, ids, with_season};

#[test]
fn the_user_is_asked_who_they_are_once_and_only_new_games_are_added() {
    let (study, _folder) = empty();
    let added = study.send("add_games", SEASON).unwrap();
    assert_eq!(
        [&added["new"], &added["others"], &added["names"][0]],
        [&json!(0), &json!(5), &json!("Pupil, Paula")]
    );
    assert_eq!(study.send("add_games?others=true", SEASON).unwrap()["new"], 5);
    assert_eq!(ids(&study, json!({ "side": "white" })), json!([]));
    study.send("add_games?player=Pupil,%20Paula", SEASON).unwrap();
    assert_eq!(ids(&study, json!({ "side": "white" })), json!([5, 4, 1]));

    // Comments and line ends make no new game, but another day does.
    let again =
        SEASON.replace("1. e4", "{Hello} 1. e4").replace('\n', "\r\n").replace("2024.03.09", "2024.03.10");
    let added = study.send("add_games", again).unwrap();
    assert_eq!([&added["new"], &added["known"], &added["others"]], [1, 3, 1]);
    study.await_reviews();
    assert_eq!(study.ask("report", json!({}))["overall"]["games"], 5);
}

#[test]
fn a_wrong_name_is_forgotten_with_its_games_but_for_those_against_bratec() {
    let (study, _folder) = empty();
    let games = ["B", "Bratec"].map(|black| format!("[White \"A\"]\n[Black \"{black}\"]\n\n1. e4 1-0\n\n"));
    study.send("add_games?player=A", games.concat()).unwrap();
    study.ask("forget_player", json!("a"));
    assert_eq!(ids(&study, json!({})), json!([2]));
    assert_eq!(study.send("add_games?player=B", &games[0]).unwrap()["last"], 3);
    assert_eq!(ids(&study, json!({ "side": "black" })), json!([3]));
    assert_eq!(study.ask("library", json!(null))["players"], json!(["B"]));
}

#[test]
fn a_bad_game_gets_its_line_and_cause_and_costs_no_other() {
    let (study, _folder) = empty();
    let text = format!("[White \"A\"]\n\n1. e4 e5\n2. Ke3 *\n\n{GAMES}");
    let added = study.send("add_games?others=true", text).unwrap();
    assert_eq!(
        added["problems"],
        json!(["Line 4: 'Ke3' is illegal here", "Absent – Black: it has no moves"])
    );
    assert_eq!(added["new"], 5);
    assert_eq!(study.send("add_games", "").unwrap_err(), "there is no game in it");
    study.await_reviews();
}

#[test]
fn each_filter_narrows_both_the_list_and_the_report() {
    let (study, _folder) = with_season();
    for (filter, expected) in [
        (json!({}), json!([4, 3, 2, 1])),
        (json!({ "side": "black" }), json!([2])),
        (json!({ "half_points": 1 }), json!([3, 2])),
        (json!({ "speed": "bullet" }), json!([1])),
        (json!({ "opening": "Italian Game" }), json!([1])),
        (json!({ "opening": "' OR 1 --" }), json!([])),
        (json!({ "from": "2024-02-03", "to": "2024-03-02" }), json!([3, 2])),
        (json!({ "row": "Forks that you miss", "side": "white" }), json!([4])),
    ] {
        assert_eq!(ids(&study, filter.clone()), expected, "{filter}");
        assert_eq!(study.ask("report", filter)["overall"]["games"], expected.as_array().unwrap().len());
    }
}

#[test]
fn every_row_of_the_report_leads_to_its_games() {
    let (study, _folder) = with_season();
    let report = study.ask("report", json!({}));
    for table in ["colors", "openings", "periods", "phases", "motifs", "training"] {
        let rows = report[table].as_array().unwrap();
        assert!(!rows.is_empty(), "{table}");
        for row in rows {
            let games = study.games(json!({ "row": row["name"] })).len();
            assert!(games > 0 && row.get("games").is_none_or(|count| count == games), "{row}");
        }
    }
    assert_eq!(ids(&study, json!({ "row": "Short of time" })), json!([1]));
}

#[test]
fn all_won_positions_that_were_not_won_are_listed() {
    let (study, _folder) = empty();
    let game = |number: usize| {
        // A stalemate, or a loss on time.
        let moves = if number.is_multiple_of(2) {
            "59. Qf2 Kg8 60. Qf1 Kh8 61. Qf7 1/2-1/2"
        } else {
            "59. Qf2 Kg8 0-1"
        };
        format!(
            "[White \"P\"]\n[Black \"{number}\"]\n[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - - 0 59\"]\n\n{moves}\n\n"
        )
    };
    study.send("add_games?player=P", (0..30).map(game).collect::<String>()).unwrap();
    study.await_reviews();
    let conversion = &study.ask("report", json!({}))["conversion"];
    assert_eq!([&conversion["not_won"], &conversion["ended_while_winning"]], [30, 15]);
    let games = json!(study.games(json!({ "row": "Won positions not won" })));
    assert_eq!(column(&games, "/ply"), json!([1, 5].repeat(15)));
}
