//! Fetching, from a mock of each site on loopback.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use crate::client::Study;
use crate::empty;

/// Answers each path with a status and a body. Returns the heads of the requests, in lower case.
fn mock(study: &Study, mut answer: impl FnMut(&str) -> (u16, String) + Send + 'static) -> Receiver<String> {
    study.ask("pause", json!(true));
    let (listener, (sender, heads)) = (study.sites.try_clone().unwrap(), mpsc::channel());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let head = lines.collect::<Vec<_>>().join("\n");
            let (status, body) = answer(head.split(' ').nth(1).unwrap());
            sender.send(head.to_lowercase()).unwrap();
            let fields = format!("Retry-After: 0\r\nConnection: close\r\nContent-Length: {}", body.len());
            write!(stream, "HTTP/1.1 {status} Mock\r\n{fields}\r\n\r\n{body}").unwrap();
        }
    });
    heads
}

fn pgn(number: u64) -> String {
    format!("[White \"Paula_P\"]\n[Black \"Žiga {number}\"]\n\n1. e4 e5 1-0\n")
}

fn order(site: &str, name: &str, most: usize) -> Value {
    json!({ "account": { "site": site, "name": name }, "token": "let-me-in", "most": most })
}

#[test]
fn lichess_is_read_page_by_page_with_a_pause_when_it_asks() {
    let (study, _folder) = empty();
    let mut requests = 0;
    let heads = mock(&study, move |path| {
        let number = |name| path.split(['?', '&']).find_map(|it| it.strip_prefix(name)?.parse::<u64>().ok());
        let times = (1..=450).rev().filter(|&time| time <= number("until=").unwrap_or(u64::MAX));
        let games =
            times.take(number("max=").unwrap() as usize).map(|it| json!({ "createdAt": it, "pgn": pgn(it) }));
        requests += 1;
        if requests == 2 { (429, String::new()) } else { (200, games.map(|it| format!("{it}\n")).collect()) }
    });
    assert!(heads.try_recv().is_err(), "nothing is fetched unasked");
    assert_eq!(study.ask("fetch", order("lichess", "paula_p", 250))["new"], 250);
    let heads: Vec<_> = heads.try_iter().collect();
    assert!(heads.len() == 3 && heads[1] == heads[2] && heads[2].contains("&until=250 "), "{heads:?}");
    for part in
        ["get /api/games/user/paula_p?", "user-agent: bratec/", "authorization: bearer let-me-in", "x-ndjson"]
    {
        assert!(heads[0].contains(part), "{part}");
    }
    assert_eq!(study.games(json!({ "side": "white" }))[0]["heading"]["players"][1], "Žiga 201");
}

#[test]
fn chess_com_is_read_from_the_latest_month_back_and_again_adds_only_what_is_new() {
    let (study, _folder) = empty();
    let heads = mock(&study, |path| {
        let game = |number, rules| json!({ "pgn": pgn(number), "rules": rules });
        let body = match path.strip_prefix("/pub/player/paula_p/games/").unwrap() {
            "archives" => json!({ "archives": ["/pub/player/paula_p/games/2023/12", "/games/2024/01"] }),
            "2023/12" => json!({ "games": [game(1, "chess"), game(2, "chess")] }),
            _ => json!({ "games": [game(3, "chess"), game(4, "bughouse")] }),
        };
        (200, body.to_string())
    });
    assert_eq!(study.ask("fetch", order("chess.com", "Paula_P", 1))["new"], 1);
    assert_eq!(heads.try_iter().filter(|head| !head.contains("authorization")).count(), 2);
    let added = study.ask("fetch", order("chess.com", "Paula_P", 100));
    assert_eq!([&added["new"], &added["known"]], [2, 1]);
    assert_eq!(study.ask("library", Value::Null)["account"]["name"], "Paula_P");
}

#[test]
fn each_failure_names_its_cause() {
    let (study, _folder) = empty();
    let _heads =
        mock(&study, |path| (path["/api/games/user/".len()..][..3].parse().unwrap(), "<html>".into()));
    for (name, cause) in [
        ("404", "lichess has no player '404'"),
        ("401", "lichess does not accept the token"),
        ("429", "lichess has had too many requests"),
        ("503", "lichess answers with the status 503"),
        ("200", "cannot read the answer of lichess"),
        ("../x", "a name there has only letters"),
    ] {
        assert!(study.refusal("fetch", order("lichess", name, 10)).starts_with(cause), "{cause}");
    }
}
