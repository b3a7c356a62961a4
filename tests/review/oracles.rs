//! Reviews checked by python-chess.

use std::fs;
use std::path::Path;
use std::process::Command;

use bratec::internals::notation::pgn::PgnGame;

use crate::common::{random_game, test_data};
use crate::{SEASON, parsed, review, stdout_of};

fn run_script(program: &str, name: &str, files: [&Path; 2]) {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/review").join(name);
    assert!(
        Command::new(program)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .arg(script)
            .args(files)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[ignore = "needs python-chess and outside data"]
fn python_chess_confirms_every_reason() {
    let amateurs = parsed(&fs::read_to_string(test_data("seasons/season-1000.pgn")).unwrap());
    // Random games are full of errors of every kind.
    let random = (0..2).map(|seed| PgnGame::from(&random_game(seed, 100)));
    let games: String = amateurs.into_iter().take(8).chain(random).map(|game| game.to_string()).collect();
    let (folder, tables) = (tempfile::tempdir().unwrap(), test_data("syzygy"));
    let mut review = review();
    review.args(["-", "--option", &format!("SyzygyPath={}", tables.display())]);
    let records = folder.path().join("records.jsonl");
    stdout_of(review.arg("--records").arg(&records), &(games + SEASON));
    run_script("python3", "reasons.py", [&records, &tables]);
}
