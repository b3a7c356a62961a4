//! Who is let in, and what survives.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::client::{Study, command};
use crate::empty;

/// The status of the answer to a request's head, in which `{host}` and `{secret}` are filled in.
fn status(study: &Study, head: &str) -> String {
    let (host, secret) =
        study.address.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    write!(
        stream,
        "{}\r\n\r\n",
        head.replace("{host}", host).replace("{secret}", secret).replace('\n', "\r\n")
    )
    .unwrap();
    BufReader::new(stream).lines().next().unwrap().unwrap().split(' ').nth(1).unwrap().into()
}

#[test]
fn only_its_own_page_is_answered() {
    let (study, _folder) = empty();
    assert!(study.address.starts_with("http://127.0.0.1:"));
    for (head, expected) in [
        ("GET /{secret}/ HTTP/1.1\nHost: {host}", "200"),
        ("GET /{secret}/api/export HTTP/1.1\nHost: {host}\nOrigin: http://{host}", "200"),
        ("GET / HTTP/1.1\nHost: {host}", "403"),
        ("GET /api/export HTTP/1.1\nHost: {host}", "403"),
        ("GET /00000000000000000000000000000000/ HTTP/1.1\nHost: {host}", "403"),
        ("GET /{secret}/ HTTP/1.1\nHost: other.invalid", "403"),
        ("GET /{secret}/ HTTP/1.0", "403"),
        ("GET /{secret}/api/export HTTP/1.1\nHost: {host}\nOrigin: http://other.invalid", "403"),
        ("GET /{secret}/api/export HTTP/1.1\nHost: {host}\nOrigin: null", "403"),
        // The refusal comes before any of the file is sent.
        ("POST /{secret}/api/add_games HTTP/1.1\nHost: {host}\nContent-Length: 67108865", "413"),
    ] {
        assert_eq!(status(&study, head), expected, "{head}");
    }
}

#[test]
fn a_second_start_finds_the_first_and_a_later_one_has_a_new_secret() {
    let (study, folder) = empty();
    let address = study.address.clone();
    command(folder.path()).arg("--no-open").assert().success().stdout(format!("{address}\n"));
    #[cfg(unix)]
    for file in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
    drop(study);
    assert_ne!(Study::quick(folder.path()).address.rsplit('/').nth(1), address.rsplit('/').nth(1));
}

#[test]
fn a_later_store_and_a_foreign_file_are_left_untouched() {
    let mut later = include_bytes!("v1.sqlite").to_vec();
    // The last byte of the header's user version.
    later[63] = 99;
    for (bytes, cause) in
        [(later, "it is from a later Bratec (version 99"), (b"1. e4 *\n".repeat(99), "not a database")]
    {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("study.sqlite"), &bytes).unwrap();
        let output = command(folder.path()).arg("--no-open").output().unwrap();
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause));
        assert!(fs::read(folder.path().join("study.sqlite")).unwrap() == bytes);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_loses_nothing_that_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        r#"ulimit -f 600; exec "$@""#,
        "sh",
        env!("CARGO_BIN_EXE_bratec"),
        "study",
        "--data",
    ]);
    let study = Study::start(limited.arg(folder.path()));
    let path = json!({ "fen": crate::client::START, "moves": ["e2e4"] });
    let boards = (0..100).map_while(|_| {
        let id = study.send("edit", json!({ "path": path, "edit": "add" }).to_string()).ok()?;
        study
            .send(
                "edit",
                json!({ "id": id, "path": path, "edit": { "note": "!".repeat(19_000) } }).to_string(),
            )
            .ok()
    });
    let saved: Vec<_> = boards.collect();
    assert!((1..100).contains(&saved.len()));
    let has_all =
        |study: &Study| saved.iter().all(|id| study.ask("game", json!({ "id": id }))["notes"][0].is_object());
    assert!(has_all(&study));
    drop(study);
    assert!(has_all(&Study::quick(folder.path())));
}
