//! Whole uses of the served page, and of the file that `review --html` writes.

use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

const BRATEC: &str = env!("CARGO_BIN_EXE_bratec");

fn use_in(browser: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/study/browser/main.js");
    let folder = tempfile::tempdir().unwrap();
    Command::new("node").args([script, browser, BRATEC]).arg(folder.path()).assert().success();
}

#[test]
#[ignore = "needs Chromium, and puppeteer-core on the NODE_PATH"]
fn the_pages_work_in_chromium() {
    use_in("chromium");
}

#[test]
#[ignore = "needs Firefox, and puppeteer-core on the NODE_PATH"]
fn the_pages_work_in_firefox() {
    use_in("firefox");
}
