//! How long the user of `bratec study` waits, with 20,000 games stored and more being reviewed.
//!
//! `cargo bench --bench study` makes its own games. `cargo bench --bench study -- GAMES.pgn` takes them from a file.

#[path = "../tests/study/client.rs"]
mod client;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use bratec::coach::{Analyst, Effort, Evidence, Turn};
use bratec::internals::client::Searcher;
use bratec::internals::study::{Import, Store};
use bratec::pgn::{self, PgnGame};
use bratec::{CastlingStyle, Engine, Game, Limits};
use client::{START, Study, command};
use serde_json::json;

const STORED: usize = 20_000;
/// The stored games repeat so many different ones, with other names and dates.
const DIFFERENT: usize = 40;
const WAITING: usize = 1_000;
const MOVES: usize = 60;
const RUNS: usize = 9;

fn main() {
    let games = match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(path) => pgn::read(File::open(path).unwrap()).map(Result::unwrap).take(DIFFERENT).collect(),
        None => own_games(),
    };
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path(), &games);
    println!("{:<44}{:>9}{:>9}{:>7}", "In milliseconds", "median", "longest", "bar");
    report("Start to uciok", 10, (0..RUNS).map(|_| timed(uciok)));
    let page = |study: &Study| {
        study.ask("preferences", json!(null));
        study.ask("library", json!(null));
        study.ask("games", json!({ "filter": {}, "most": 50 }));
    };
    let first_screen = || {
        let study = Study::start(&mut command(folder.path()));
        study.get("");
        page(&study);
        study
    };
    report("Start to the first screen's data", 1000, (0..RUNS).map(|_| timed(first_screen)));

    let study = first_screen();
    report("The list", 500, (0..RUNS).map(|_| timed(|| page(&study))));
    for (name, question, value) in [
        ("The list, for a row of the report", "games", json!({ "filter": { "row": "Forks" }, "most": 50 })),
        ("The report", "report", json!({})),
        ("One game", "game", json!({ "id": STORED })),
        ("What is due", "decks", json!({ "midnight": 0 })),
    ] {
        report(name, 500, (0..RUNS).map(|_| timed(|| study.ask(question, value.clone()))));
    }
    for (name, has_looked) in [("a move", true), ("a jump", false)] {
        let waits: Vec<_> =
            (0..MOVES).map(|number| wait_after_move(&study, &games, number, has_looked)).collect();
        report(&format!("First evaluation after {name}"), 100, waits.iter().map(|it| it.0));
        report(&format!("Verdict after {name}"), 400, waits.iter().map(|it| it.1));
    }
    assert!(Store::open(folder.path()).unwrap().waiting_count().unwrap() > 0, "the reviews ended too soon");
    #[cfg(target_os = "linux")]
    for line in study.proc_file("status").lines().filter_map(|line| line.strip_prefix("VmHWM:")) {
        println!("Peak memory, with the hash tables: {}", line.trim());
    }
}

/// Between two players of club strength.
fn own_games() -> Vec<PgnGame> {
    let mut engine = Engine::new().unwrap();
    engine.set_option("Skill Level", "5").unwrap();
    let game = |seed: usize| {
        let mut game = Game::default();
        engine.set_option("Seed", &seed.to_string()).unwrap();
        while game.outcome().is_none() && game.moves().len() < 80 {
            game.play(engine.analyse(&game, &Limits::nodes(2_000), Duration::MAX).unwrap().best.unwrap());
        }
        PgnGame::from(&game)
    };
    (1..=DIFFERENT).map(game).collect()
}

fn fill(folder: &Path, games: &[PgnGame]) {
    let (store, effort) = (Store::open(folder).unwrap(), Effort::Nodes(500));
    let mut analyst = Analyst::new(effort, &[]).unwrap();
    let reviews: Vec<Vec<Evidence>> =
        games.iter().map(|game| analyst.examine(&Turn::all(game).collect::<Vec<_>>()).unwrap()).collect();
    let mut import = Import::new(&store, Some("Pupil")).unwrap();
    let adding = timed(|| {
        for (number, mut game) in games.iter().cloned().cycle().take(STORED + WAITING).enumerate() {
            let (day, [own, other]) =
                (number / 8, if number % 3 == 0 { ["Black", "White"] } else { ["White", "Black"] });
            game.tags
                .set("Date", format!("{}.{:02}.{:02}", 2018 + day / 336, 1 + day / 28 % 12, 1 + day % 28));
            game.tags.set(own, "Pupil");
            game.tags.set(other, format!("Opponent {number}"));
            import.add(&game).unwrap();
        }
        import.finish().unwrap()
    });
    // From here on the games repeat, and so do the pupil's sides in them.
    let period = 3 * games.len();
    store.save_reviews((1..=period).zip(reviews.iter().map(Vec::as_slice).cycle()), effort).unwrap();
    let copies =
        format!("ON game = (games.id - 1) % {period} + 1 WHERE games.id BETWEEN {period} + 1 AND {STORED}");
    let sql = format!(
        "INSERT INTO reviews SELECT id, version, effort, evidence FROM games JOIN reviews {copies};
         INSERT INTO summaries SELECT id, accuracy, json_set(summary, '$.date', date) FROM games JOIN summaries {copies};
         INSERT INTO cards (key, game, ply, theme) SELECT random(), games.id, ply, theme FROM games JOIN cards {copies};
         UPDATE games SET is_waiting = id > {STORED}"
    );
    rusqlite::Connection::open(folder.join(Store::FILE)).unwrap().execute_batch(&sql).unwrap();
    let megabytes = folder.join(Store::FILE).metadata().unwrap().len() >> 20;
    println!(
        "{} games were added in {adding:.1?}. With {STORED} reviews they take {megabytes} MB.",
        STORED + WAITING
    );
}

fn uciok() -> std::process::Child {
    let mut engine = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let mut engine = engine.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(engine.stdin.as_ref().unwrap(), "uci").unwrap();
    BufReader::new(engine.stdout.as_mut().unwrap()).lines().find(|line| line.as_ref().unwrap() == "uciok");
    engine
}

/// For the first lines and for the verdict, on a move of one of the games. A user who makes a move has
/// looked at the position before it; one who jumps there has not.
fn wait_after_move(
    study: &Study,
    games: &[PgnGame],
    number: usize,
    has_looked: bool,
) -> (Duration, Duration) {
    let plies = &games[number % games.len()].main_line.plies;
    let moves = plies.iter().take(1 + (7 * number + usize::from(has_looked)) % (plies.len() - 1));
    let moves: Vec<_> = moves.map(|ply| ply.mv.unwrap().uci(CastlingStyle::Chess960)).collect();
    let moves: Vec<_> = moves.iter().map(String::as_str).collect();
    let before = has_looked.then(|| {
        let mut events = study.look(START, &moves[..moves.len() - 1]);
        events.find(|event| event["kind"] == "records");
        events
    });
    // The reviews get going again.
    std::thread::sleep(Duration::from_millis(100));
    drop(before);
    let (start, mut lines, mut verdict) = (Instant::now(), None, None);
    for event in study.look(START, &moves) {
        lines = lines.or((event["kind"] == "lines").then(|| start.elapsed()));
        verdict = verdict.or((event["kind"] == "verdict").then(|| start.elapsed()));
        if let Some(both) = lines.zip(verdict) {
            return both;
        }
    }
    panic!("no lines or no verdict came after {moves:?}")
}

/// What the work returns is dropped only after its time is taken.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _kept = work();
    start.elapsed()
}

fn report(name: &str, bar: u32, times: impl Iterator<Item = Duration>) {
    let mut times: Vec<_> = times.map(|time| 1e3 * time.as_secs_f64()).collect();
    times.sort_by(f64::total_cmp);
    println!("{name:<44}{:>9.1}{:>9.1}{bar:>7}", times[times.len() / 2], times[times.len() - 1]);
}
