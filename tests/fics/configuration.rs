//! The configuration file and the command line.

use std::fs;

use assert_cmd::Command;
use bratec::internals::front::fics::config::Config;

#[test]
fn the_manuals_sample_reads_as_editors_save_it() {
    let manual = include_str!("../../docs/fics.md");
    let sample = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bot.toml");
    let windows = format!("\u{FEFF}{}", sample.lines().collect::<Vec<_>>().join("\r\n"));
    for bytes in
        [sample.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()]
    {
        fs::write(&path, bytes).unwrap();
        let config = Config::load(&path, Default::default()).unwrap();
        assert_eq!(config.pgn, Some(folder.path().join("games.pgn")));
        assert_eq!(
            (config.seeks[1].terms.to_string(), &*config.options["Hash"].0),
            ("3 2 rated".into(), "256")
        );
    }
}

#[test]
fn the_manuals_sparring_bot_has_options_that_the_engine_takes() {
    let sample =
        include_str!("../../docs/fics.md").split("```toml").nth(2).unwrap().split("```").next().unwrap();
    let (config, mut engine) = (sample.parse::<Config>().unwrap(), bratec::Engine::new().unwrap());
    assert_eq!(config.options["UCI_Elo"].0, "1400");
    config.options.iter().for_each(|(name, value)| engine.set_option(name, &value.0).unwrap());
}

#[test]
fn a_greeting_cannot_hold_a_second_command() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    let refused = command
        .args(["fics", "--host", "127.0.0.1", "--port", "0", "--greeting", "hi\nresign"])
        .assert()
        .code(2);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("the greeting must be one line"));
}

#[test]
fn a_file_of_version_1_keeps_its_meaning() {
    let config: Config = include_str!("version-1.toml").parse().unwrap();
    assert_eq!((config.port, config.seeks.len(), config.play.margin_ms), (5001, 2, 900));
    assert!(config.challenges.rating.contains(2000) && !config.challenges.rating.contains(2001));
}

#[test]
fn mistakes_in_the_file_are_named_and_a_password_is_not_quoted() {
    for (text, cause) in [
        ("port = 1\npassword = \"sesame\"", "line 2: unknown field `password`"),
        ("[challenges]\nminutes = [9, 3]", "line 2: expected [least, greatest]"),
        ("seeks = [\"5 0 crazyhouse\"]", "'crazyhouse' is not"),
        ("port =\u{a0}1", "no-break space"),
        ("user = “Bot”", "must be straight"),
        (r#"pgn = "C:\Users\games.pgn""#, "single quotes"),
        ("[options]\nSyzygyPath = \"D:\\tb\"", "single quotes"),
        ("version = 2", "version 2 is unknown"),
        ("[play]\nresign_below = 900", "must be negative"),
    ] {
        let error = text.parse::<Config>().unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("sesame"), "{error}");
    }
}

#[test]
fn bad_arguments_end_the_command_before_it_connects() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    for (arguments, cause) in [
        ("", "give --host"),
        ("--host 127.0.0.1:1", "the port goes in --port"),
        ("--host 127.0.0.1 --user bot42", "user: 'bot42' is not"),
        ("--host 127.0.0.1 --seek 5;quit", "is not a number"),
        ("--host 127.0.0.1 --option Hsah=1", "Hsah"),
        ("--host 127.0.0.1 --pgn no/such/folder/games.pgn", "cannot write to"),
        ("--host 127.0.0.1 --via no/such/timeseal", "cannot start no/such/timeseal"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
        command
            .args(["fics", "--port", &port])
            .args(arguments.split_whitespace())
            .timeout(std::time::Duration::from_secs(30));
        let log = String::from_utf8_lossy(&command.assert().code(2).get_output().stderr).into_owned();
        assert!(log.contains(cause), "{log}");
    }
}
