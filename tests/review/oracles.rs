//! Reviews checked by outside programs: python-chess for the reasons, and Chromium for the page.

use std::fs;
use std::path::Path;
use std::process::Command;

use bratec::internals::notation::pgn::PgnGame;

use crate::common::{random_game, test_data};
use crate::{GAMES, review, reviewed_text};

fn run_script(name: &str, file: &Path) {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/review").join(name);
    assert!(Command::new("python3").arg(script).arg(file).status().unwrap().success());
}

#[test]
#[ignore = "needs python-chess and outside data"]
fn python_chess_confirms_every_reason() {
    // Random games are full of errors of every kind.
    let mut games: String = (0..6).map(|seed| PgnGame::from(&random_game(seed, 100)).to_string()).collect();
    games += &fs::read_to_string(test_data("pgn/kasparov-deep-blue-1997.pgn")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, reviewed_text(&games, "2")).unwrap();
    run_script("reasons.py", file.path());
}

#[test]
#[ignore = "needs Chromium and Playwright for Python"]
fn the_page_works_in_chromium() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("review.html");
    review().args(["-", "--html"]).arg(&page).write_stdin(GAMES).assert().success();
    run_script("browser.py", &page);
}
