//! `bratec book` and the engine's book options, as a user meets them.

mod common;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use bratec::internals::book::{Book, Entry};
use bratec::internals::notation::pgn;
use bratec::{CastlingStyle, Engine, Event, Game, Limits};
use tempfile::TempDir;

/// No engine would choose these moves by itself.
const GAMES: &str = "1.h4 a5 2.Rh3 1-0\n1.Na3 h5 1/2-1/2\n1.e5 *\n";

/// The exit status, and all that was printed, with single blanks.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let output = command.current_dir(folder).arg("book").args(arguments.split(' ')).output().unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    (output.status.code().unwrap(), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn folder_with_book() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), GAMES).unwrap();
    let made = run(folder.path(), "make games.pgn --output my.bin");
    assert_eq!(made, (1, "games.pgn:3: 'e5' is illegal here my.bin: 4 moves from 2 games; 1 skipped".into()));
    folder
}

#[test]
fn books_are_made_merged_and_shown() {
    let folder = folder_with_book();
    for (arguments, status, ending) in [
        (
            "make games.pgn --output my.bin --min-games 9",
            2,
            "no move passes the filters, so my.bin is not written",
        ),
        ("make games.pgn --output games.pgn", 2, "it is also an input"),
        ("merge my.bin --output games.pgn", 2, "it holds games"),
        ("make . --output my.bin", 2, ""),
        ("show my.bin", 0, "h4 h2h4 2 66.7% Na3 b1a3 1 33.3%"),
        ("merge my.bin my.bin --output twice.bin", 0, "4 moves from 2 books"),
        ("show twice.bin --moves 1.h4 a7a5", 0, "Rh3 h1h3 4 100.0%"),
        ("show my.bin --moves e5", 2, "bad --moves: 'e5' is illegal here"),
        ("show games.pgn", 2, "are not a multiple of 16"),
    ] {
        let outcome = run(folder.path(), arguments);
        assert!(outcome.0 == status && outcome.1.ends_with(ending), "{arguments}: {outcome:?}");
    }
}

#[test]
fn a_tree_is_shown_and_its_pgn_makes_the_same_book() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    fs::write(folder.path().join("lines.pgn"), "1.d4 (1.Nf3 d5 2.d4) d5 (1...f5 2.g3) 2.Nf3 c5 *").unwrap();
    assert!(run("make lines.pgn -o all.bin").1.starts_with("2 variations are left out; --variations"));
    assert!(run("make lines.pgn -o all.bin --variations --weights uniform").1.contains("all.bin: 9 moves"));
    let (_, tree) = run("show all.bin --depth 3");
    assert!(tree.contains("1...f5 50.0% 2.g3 100.0%") && tree.matches("(transposes)").count() == 1, "{tree}");
    assert!(!tree.contains("c5"));
    assert_eq!(run("show all.bin --pgn all.pgn").0, 0);
    run("make all.pgn -o again.bin --variations --weights uniform");
    let [all, again] = ["all.bin", "again.bin"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(all, again);

    run("make lines.pgn -o white.bin --variations --side white");
    assert!(run("show white.bin --moves d4 --depth 2").1.contains("1...f5 (not in the book) 2.g3 100.0%"));
    run("merge all.bin white.bin -o both.bin");
    assert!(!run("show both.bin --depth 9").1.contains("not in the book"));
    assert!(run("show white.bin --pgn").1.contains("2. g3"));
}

/// The text between a heading's last words and the next heading's first.
fn section<'a>(report: &'a str, start: &str, end: &str) -> &'a str {
    report
        .split_once(start)
        .and_then(|(_, rest)| rest.split(end).next())
        .unwrap_or_else(|| panic!("{report}"))
}

#[test]
fn an_audit_finds_refutations_gaps_and_disagreements_and_writes_them_back() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| run(folder.path(), arguments);
    let repertoire = "1.e4 {mine} e5 (1...Nc6 2.Nf3 e5 3.Bb5) 2.Nf3 Nc6 3.Bc4 Bc5 4.Ng5 Qxg5 5.d4 *";
    fs::write(folder.path().join("white.pgn"), repertoire).unwrap();
    let games = "1.e4 c6 *\n1.e4 c6 *\n1.e4 c6 *\n1.e4 h5 *\n1.e4 h5 *\n1.e4 e5 *\n1.d4 d5 *\n";
    fs::write(folder.path().join("games.pgn"), games).unwrap();

    let (status, report) = run("audit white.pgn --color white --nodes 3000 --games games.pgn -o audited.pgn");
    let refuted = section(&report, "refutes: ", "Replies");
    assert!(status == 0 && refuted.starts_with("1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.Ng5?"), "{report}");
    assert!(refuted.contains("4...Qxg5"), "{report}");
    let gaps = section(&report, "by the games:", "Transposing");
    assert!(
        section(gaps, "%", "%").starts_with(" 1.e4 c6 (games: 3 of 6)") && gaps.contains("1.e4 h5"),
        "{gaps}"
    );
    assert!(section(gaps, "ends of your lines:", "Transposing").contains("3.Bb5 "), "{gaps}");
    assert!(!gaps.contains("Ng5") && !gaps.contains("1.e4 e5 ("), "{gaps}");
    assert!(
        report.ends_with("2.Nf3 Nc6 you play 3.Bc4.") && report.contains("2.Nf3 e5 you play 3.Bb5"),
        "{report}"
    );

    run("audit audited.pgn --color white --nodes 3000 --games games.pgn -o twice.pgn");
    let [once, twice] =
        ["audited.pgn", "twice.pgn"].map(|it| fs::read_to_string(folder.path().join(it)).unwrap());
    assert!(
        once.contains("| mine}") && once.contains("{Audit: No answer to 1...c6, 1...h5") && once == twice,
        "{once}"
    );
    assert!(
        once.contains("Transposing lines disagree") && section(&once, "4. Ng5", "}").contains("Qxg5"),
        "{once}"
    );

    run("make white.pgn -o white.bin --variations --side white");
    let (_, report) = run("audit white.bin --color white --nodes 3000");
    assert!(
        report.contains("4.Ng5?") && section(&report, "estimate:", "Transposing").contains("1.e4 c5"),
        "{report}"
    );
    assert!(
        run("audit white.bin --color black").1.ends_with("has no move for Black that its start leads to")
    );
}

/// The report on a repertoire for White, with hardly any search.
fn audit(folder: &Path, repertoire: &str, flags: &str) -> String {
    fs::write(folder.join("white.pgn"), repertoire).unwrap();
    run(folder, format!("audit white.pgn --color white --nodes 1000 {flags}").trim_end()).1
}

#[test]
fn an_audit_counts_only_the_opponents_moves() {
    let folder = tempfile::tempdir().unwrap();
    let game = |white, black, reply| format!("[White \"{white}\"]\n[Black \"{black}\"]\n1.e4 {reply} *\n");
    let own = [game("Ash", "Bo", "c6"), game("Cy", "ash", "d5"), game("Bo", "Ash", "d5")].concat();
    fs::write(folder.path().join("own.pgn"), &own).unwrap();
    fs::write(folder.path().join("club.pgn"), own + &game("Cy", "Di", "e6")).unwrap();
    for (flags, expected) in [
        ("--games own.pgn", "1.e4 c6 (games: 1 of 1)"),
        ("--games club.pgn", "1.e4 d5 (games: 2 of 4)"),
        ("--games club.pgn --player ASH", "1.e4 c6 (games: 1 of 1)"),
        ("--games own.pgn --opponent Ash", "1.e4 d5 (games: 2 of 2)"),
        ("--games club.pgn --player Asch", "no game has the player 'Asch'; the nearest names are 'Ash'"),
    ] {
        let report = audit(folder.path(), "1.e4 e5 2.Nf3 *", flags);
        assert!(report.contains(expected), "{flags}: {report}");
    }
}

#[test]
fn the_order_of_chapters_changes_no_chance_and_an_unconnected_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let sample = include_str!("samples/faults/audit-chapter-from-fen.pgn");
    let (from_fen, overview) = sample.split_at(sample.rfind("[Event").unwrap());
    let reports =
        [[from_fen, overview], [overview, from_fen]].map(|it| audit(folder.path(), &it.concat(), ""));
    assert_eq!(reports[0], reports[1]);
    assert!(!reports[0].contains("unconnected") && !reports[0].contains("KQkq"), "{}", reports[0]);

    let report = audit(folder.path(), &format!("{from_fen}1.d4 d5 2.c4 *"), "");
    assert!(!section(&report, "estimate:", "Chapter").contains("KQkq"), "{report}");
    assert!(
        section(&report, "Chapter 1 (Study: Two Knights) is unconnected", "Transposing").contains("1.d3")
    );

    // The chapter that leads to the other is the only unconnected one, whatever their move numbers say.
    let before = "[FEN \"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3\"]\n3.Bc4 *\n";
    let report = audit(folder.path(), &[from_fen, before].concat(), "");
    assert!(report.contains("Chapter 2 is unconnected") && !report.contains("Chapter 1"), "{report}");
}

#[test]
fn an_audit_says_each_thing_once_and_keeps_to_its_positions() {
    let folder = tempfile::tempdir().unwrap();
    let lines = "1.e4 e5 2.Nf3 Nc6 3.Bc4 *\n1.e4 Nc6 2.Nf3 e5 3.Bb5 *\n".repeat(50);
    assert!(audit(folder.path(), &lines, "--positions 4").ends_with("disagree: none."));
    let annotated = format!("1.e4 {{Audit: Old. | mine}} {{Audit: Older.}} *\n{lines}");
    assert_eq!(audit(folder.path(), &annotated, "-o out.pgn").matches("you play").count(), 2);
    let out = fs::read_to_string(folder.path().join("out.pgn")).unwrap();
    assert_eq!(
        ["Transposing", "No answer to 1...", "| mine}", "Old"].map(|it| out.matches(it).count()),
        [1, 1, 1, 0]
    );
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn the_planted_faults_of_a_repertoire_are_found() {
    // 4.Nxe5 loses little more than the pawn from which a move counts, so a much shorter search may miss it.
    let (_, report) = run(&common::test_data("faults"), "audit repertoire.pgn --color white --nodes 100000");
    let refuted = section(&report, "refutes:", "Replies");
    assert!(["Nd4 4.Nxe5?", "Qg5 5.Nxf7?", "Bc5 4.Ng5?"].iter().all(|mv| refuted.contains(mv)), "{report}");
    assert!(section(&report, "estimate:", "Transposing").contains("1.e4 c6"), "{report}");
}

#[test]
fn analysis_makes_the_same_book_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let books = ["a", "b"].map(|name| {
        assert!(
            run(folder.path(), &format!("analyse --positions 5 --nodes 2000 -o {name}"))
                .1
                .ends_with("5 positions")
        );
        fs::read(folder.path().join(name)).unwrap()
    });
    assert_eq!(books[0], books[1]);
}

/// The engine's answer in SAN, if it came from the book.
fn book_answer(engine: &mut Engine, moves: &str, limits: &Limits) -> Option<String> {
    let mut game = Game::default();
    moves.split_whitespace().for_each(|text| game.play(game.position().parse_move(text).unwrap()));
    engine.go(&game, limits);
    engine.stop();
    let mut is_from_book = false;
    loop {
        match engine.events().recv().unwrap() {
            Event::Notice(text) => is_from_book |= text == "book move",
            Event::BestMove { best, .. } => return is_from_book.then(|| game.position().san(best.unwrap())),
            _ => {}
        }
    }
}

#[test]
fn the_options_decide_when_the_book_answers() {
    let (folder, mut engine, quick) = (folder_with_book(), Engine::new().unwrap(), Limits::depth(1));
    let path = |name| folder.path().join(name).display().to_string();
    engine.set_option("BookFile", &path("my.bin")).unwrap();
    assert_eq!(book_answer(&mut engine, "", &quick), None);
    engine.set_option("OwnBook", "true").unwrap();
    let answers: BTreeSet<_> = (0..100).map(|_| book_answer(&mut engine, "", &quick).unwrap()).collect();
    assert_eq!(Vec::from_iter(answers), ["Na3", "h4"]);
    engine.set_option("BookBestMove", "true").unwrap();
    assert!((0..30).all(|_| book_answer(&mut engine, "", &quick).unwrap() == "h4"));

    let mut limited = quick.clone();
    limited.search_moves = vec![Game::default().position().parse_move("Na3").unwrap()];
    assert_eq!(book_answer(&mut engine, "", &limited).unwrap(), "Na3");
    limited.infinite = true;
    assert_eq!(book_answer(&mut engine, "", &limited), None);
    for (option, value, answer) in
        [("BookDepth", "1", None), ("BookDepth", "2", Some("Rh3")), ("UCI_AnalyseMode", "true", None)]
    {
        engine.set_option(option, value).unwrap();
        assert_eq!(book_answer(&mut engine, "h4 a5", &quick).as_deref(), answer, "{option}");
    }
    let refusal = engine.set_option("BookFile", &path("games.pgn")).unwrap_err().to_string();
    assert!(refusal.contains("cannot use games.pgn"), "{refusal}");
}

#[test]
fn a_book_move_waits_for_the_ponder_hit() {
    let (folder, mut engine, mut limits) = (folder_with_book(), Engine::new().unwrap(), Limits::depth(1));
    let path = folder.path().join("my.bin").display().to_string();
    for (name, value) in [("BookFile", path.as_str()), ("OwnBook", "true"), ("BookBestMove", "true")] {
        engine.set_option(name, value).unwrap();
    }
    limits.ponder = true;
    engine.go(&Game::default(), &limits);
    let answer = |event| if let Event::BestMove { best, .. } = event { best } else { None };
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(engine.events().try_iter().find_map(answer), None);
    engine.ponder_hit();
    assert_eq!(engine.events().iter().find_map(answer).unwrap().uci(CastlingStyle::Standard), "h2h4");
}

#[test]
fn the_shipped_book_answers_the_main_first_moves() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("OwnBook", "true").unwrap();
    for moves in ["", "e4", "d4", "c4", "Nf3"] {
        assert!(book_answer(&mut engine, moves, &Limits::depth(1)).is_some(), "{moves}");
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA and python-chess"]
fn lookups_agree_with_python_chess() {
    const SCRIPT: &str = "import sys, chess.polyglot
book = chess.polyglot.open_reader(sys.argv[1])
for fen in sys.stdin:
    print(*sorted(f'{e.move}={e.weight}' for e in book.find_all(chess.Board(fen), minimum_weight=0)))";
    let (folder, games) = (tempfile::tempdir().unwrap(), common::test_data("pgn/grandmasters.pgn"));
    fs::copy(&games, folder.path().join("games.pgn")).unwrap();
    assert_eq!(run(folder.path(), "make games.pgn -o own.bin").0, 0);
    let trap = "1.d4 d5 2.c4 e5 3.dxe5 d4 4.e3 Bb4+ 5.Bd2 dxe3 6.Bxb4 exf2+ 7.Ke2 fxg1=N+ 8.Rxg1 Bg4+";
    let mut fens = BTreeSet::new();
    for game in pgn::read(File::open(games).unwrap()).step_by(40).chain(pgn::read(trap.as_bytes())) {
        fens.extend(game.unwrap().walk().take(24).map(|(position, _)| position.to_string()));
    }
    let questions = Vec::from_iter(fens).join("\n");
    let real = ["performance", "lasker-trap"].map(|name| common::test_data(&format!("polyglot/{name}.bin")));
    for path in real.into_iter().chain([folder.path().join("own.bin")]) {
        let mut python = assert_cmd::Command::new("python3");
        let answers = python.args(["-c", SCRIPT]).arg(&path).write_stdin(questions.clone()).unwrap().stdout;
        let (book, mut hits) = (Book::open(&path).unwrap(), 0);
        for (fen, theirs) in questions.lines().zip(String::from_utf8(answers).unwrap().lines()) {
            let moves = book.moves(&fen.parse().unwrap()).unwrap().into_iter();
            let ours: BTreeSet<_> = moves
                .map(|known| format!("{}={}", known.mv.uci(CastlingStyle::Standard), known.weight))
                .collect();
            hits += ours.len();
            assert_eq!(Vec::from_iter(ours).join(" "), theirs, "{fen}");
        }
        println!("{}: {} positions, {hits} moves", path.display(), questions.lines().count());
        assert!(hits >= 7);
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA and PolyGlot"]
fn a_made_book_is_the_one_that_polyglot_makes() {
    // So early no game repeats a move, which PolyGlot would count twice.
    const PLIES: &str = "8";
    let folder = tempfile::tempdir().unwrap();
    fs::copy(common::test_data("pgn/grandmasters.pgn"), folder.path().join("games.pgn")).unwrap();
    assert_eq!(run(folder.path(), &format!("make games.pgn -o own.bin --plies {PLIES} --min-games 3")).0, 0);
    let arguments = ["make-book", "-pgn", "games.pgn", "-bin", "theirs.bin", "-max-ply", PLIES];
    assert_cmd::Command::new("/usr/games/polyglot").current_dir(&folder).args(arguments).unwrap();
    let [ours, theirs] = ["own.bin", "theirs.bin"].map(|name| {
        let book = Book::open(folder.path().join(name)).unwrap();
        book.entries()
            .map(Result::unwrap)
            .filter(|entry| entry.key != 0)
            .map(Entry::to_bytes)
            .collect::<BTreeSet<_>>()
    });
    assert!(ours.len() > 1000);
    assert_eq!(ours.symmetric_difference(&theirs).count(), 0);
}
