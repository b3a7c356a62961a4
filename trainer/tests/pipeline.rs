//! The trainer's commands, end to end, with Bratec as the labeller.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use bratec::internals::cpu::Level;
use bratec::internals::eval::nnue::Network;

fn trainer(folder: &Path, arguments: &str) -> assert_cmd::assert::Assert {
    Command::new(env!("CARGO_BIN_EXE_bratec-trainer")).current_dir(folder).args(arguments.split(' ')).assert()
}

fn printed(folder: &Path, arguments: &str) -> String {
    String::from_utf8(trainer(folder, arguments).success().get_output().stdout.clone()).unwrap()
}

fn held_out_losses(report: &str) -> Vec<f64> {
    report
        .split(", held-out loss ")
        .skip(1)
        .map(|rest| rest.split(',').next().unwrap().parse().unwrap())
        .collect()
}

fn starting_loss(report: &str) -> f64 {
    report
        .lines()
        .find_map(|line| line.strip_prefix("the held-out loss starts at "))
        .unwrap()
        .parse()
        .unwrap()
}

fn assert_knows_a_queens_worth(network: &Path) {
    let network = Network::load(network).unwrap();
    let evaluate = |fen: &str| network.evaluate_afresh(Level::best(), &fen.parse().unwrap(), None);
    assert!(evaluate("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w") > 150);
    assert!(evaluate("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b") < -150);
}

#[test]
fn a_tiny_run_learns_and_the_engine_plays_with_its_network() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    printed(
        folder,
        "generate --output data --positions 30000 --depth 1 --lines 8 --jobs 1 --option Evaluation=Classical",
    );
    let train =
        "train data --output net --width 32 --output-buckets 1 --batch 128 --rate 0.01 --checkpoints 3";
    let report = printed(folder, &format!("{train} --positions 90000"));
    assert!(fs::read_to_string(folder.join("net.svg")).unwrap().contains("<polyline"));
    let before = starting_loss(&report);
    assert!(held_out_losses(&report)[2] < before / 2.0, "{before}, then {report}");

    assert_knows_a_queens_worth(&folder.join("net"));
    printed(folder, "generate --output own --positions 50 --depth 2 --jobs 1 --option EvalFile=net");

    let resumed = printed(folder, &format!("{train} --positions 100000 --resume"));
    assert_eq!(held_out_losses(&resumed).len(), 1, "{resumed}");
}

#[test]
fn a_killed_run_goes_on_and_shards_play_different_games() {
    let folder = tempfile::tempdir().unwrap();
    let generate = |file: &str, more: &str| {
        let stderr = trainer(
            folder.path(),
            &format!("generate --output {file} --depth 1 --jobs 1 --positions {more}"),
        );
        (fs::read(folder.path().join(file)).unwrap(), stderr.success().get_output().stderr.clone())
    };
    let (first_game, _) = generate("first", "1");
    let (whole, _) = generate("whole", "300");

    let torn = &whole[..first_game.len() + 40];
    fs::write(folder.path().join("killed"), torn).unwrap();
    let (resumed, warning) = generate("killed", "300");
    assert_eq!(resumed, [torn, &whole[first_game.len()..]].concat());
    assert!(String::from_utf8(warning).unwrap().contains(&format!("at offset {}", first_game.len())));

    let shards = [generate("one", "1 --shard 1/2").0, generate("two", "1 --shard 2/2").0].concat();
    assert!(shards.len() > first_game.len() && whole.starts_with(&shards));
}

#[test]
fn a_survey_teaches_a_network_and_is_the_same_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let survey = "generate --survey 2 --depth 1 --lines 8 --jobs 1";
    printed(folder, &format!("{survey} --output data --positions 30000"));
    printed(folder, &format!("{survey} --output again --positions 500"));
    assert!(fs::read(folder.join("data")).unwrap().starts_with(&fs::read(folder.join("again")).unwrap()));

    printed(
        folder,
        "train data --output net --width 32 --output-buckets 1 --batch 128 --rate 0.004 --positions 150000",
    );
    assert_knows_a_queens_worth(&folder.join("net"));
}

#[test]
fn a_foreign_file_is_not_appended_to() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "my notes").unwrap();
    trainer(folder.path(), "generate --output notes --positions 1").failure();
    assert_eq!(fs::read(folder.path().join("notes")).unwrap(), b"my notes");
}

#[test]
fn data_is_never_replaced_and_a_warm_start_keeps_its_width() {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in [("v1.data", "data"), ("v1.data", "more"), ("v1.nnue", "old")] {
        fs::copy(Path::new("tests/formats").join(from), folder.path().join(to)).unwrap();
    }
    for command in ["train --positions 1", "tune"] {
        for (output, cause) in [("data", "it is also an input"), ("more", "it holds training data")] {
            let refusal = trainer(folder.path(), &format!("{command} data --output {output}")).code(2);
            assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains(cause));
        }
    }
    printed(folder.path(), "train data --output new --from old --positions 1");
    assert_eq!(Network::load(&folder.path().join("new")).unwrap().shape().width, 32);
}

#[test]
fn files_of_format_version_1_still_open() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["v1.data", "v1.nnue", "v1.nnue.checkpoint"] {
        fs::copy(Path::new("tests/formats").join(name), folder.path().join(name)).unwrap();
    }
    let network = Network::load(&folder.path().join("v1.nnue")).unwrap();
    assert_eq!(network.evaluate_afresh(Level::best(), &bratec::Position::default(), None), 18);

    let resume = "train v1.data --output v1.nnue --width 32 --output-buckets 1 --positions 1001 --resume";
    let assert = trainer(folder.path(), resume).success();
    // The run goes on in the present format, so the old files are kept.
    assert_eq!(
        fs::read(folder.path().join("v1.nnue.bak")).unwrap(),
        fs::read("tests/formats/v1.nnue").unwrap()
    );
    let report = String::from_utf8_lossy(&assert.get_output().stdout);
    assert!(report.starts_with("125 positions from 2 games to learn from, "), "{report}");
    assert_eq!(held_out_losses(&report).len(), 1, "the checkpoint has 1,000 positions behind it: {report}");
}

/// A file of the teacher's shape that counts material, through the plain sums by piece and square.
fn write_materialist_teacher(path: &Path) {
    const FEATURES: usize = 32 * 11 * 64;
    let list =
        |bytes: Vec<u8>| [&b"COMPRESSED_LEB128"[..], &(bytes.len() as u32).to_le_bytes(), &bytes].concat();
    let piece_squares = (0..FEATURES * 8).flat_map(|index| {
        let plane = index / (8 * 64) % 11;
        let weight: i32 = [1, 3, 3, 5, 9, 0][plane / 2] * if plane % 2 == 0 { 4000 } else { -4000 };
        [weight as u8 | 0x80, (weight >> 7) as u8 | 0x80, (weight >> 14) as u8 & 0x7f]
    });
    let parts = [
        b"\xfa\x8a\x44\x6a\x05\x22\x5b\xa8\0\0\0\0\0\0\0\0".to_vec(),
        list(vec![0; 1024]),
        [59_808, 4560].map(|pairs| [vec![0; pairs * 1024], list(vec![0; pairs * 8])].concat()).concat(),
        list(vec![0; FEATURES * 1024]),
        list(piece_squares.collect()),
        vec![0; 8 * (4 + 32 * (4 + 1024) + 32 * (4 + 64) + 4 + 128)],
    ];
    fs::write(path, parts.concat()).unwrap();
}

#[test]
fn a_stream_teaches_a_network_and_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_materialist_teacher(&folder.join("teacher"));
    let train = "train --teacher teacher --output net --width 32 --output-buckets 1 --batch 128 --rate 0.01 \
                 --threats --buffer 30000 --checkpoints 2 --pardon 0 --resume";
    assert_eq!(held_out_losses(&printed(folder, &format!("{train} --positions 120000"))).len(), 2);
    let network = Network::load(&folder.join("net")).unwrap();
    let [ahead, behind] = ["w", "b"].map(|side| {
        let position = format!("6k1/5ppp/8/8/8/2N5/5PPP/3R2K1 {side}").parse().unwrap();
        network.evaluate_afresh(Level::best(), &position, None)
    });
    assert!(ahead > 40 && behind < -40, "{ahead} and {behind}");
    assert_eq!(held_out_losses(&printed(folder, &format!("{train} --positions 124000"))).len(), 1);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 4, "the run replaces its own files without backups");
}

#[test]
fn networks_and_checkpoints_from_format_2_on_still_open() {
    for (network, checkpoint, score) in [(2, 2, -57), (2, 3, -57), (3, 4, 68)] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy("tests/formats/v1.data", folder.path().join("data")).unwrap();
        // Even the smallest are large, but they are mostly zeros.
        for (sample, name) in [
            (format!("v{network}.nnue"), "net"),
            (format!("v{checkpoint}.nnue.checkpoint"), "net.checkpoint"),
        ] {
            let packed = fs::read(format!("tests/formats/{sample}.lzma")).unwrap();
            let mut reader = lzma_rust2::LzmaReader::new_mem_limit(&packed[..], u32::MAX, None).unwrap();
            std::io::copy(&mut reader, &mut fs::File::create(folder.path().join(name)).unwrap()).unwrap();
        }
        let evaluate = || {
            let network = Network::load(&folder.path().join("net")).unwrap();
            network.evaluate_afresh(Level::best(), &bratec::Position::default(), None)
        };
        assert_eq!(evaluate(), score);
        let resume =
            "train data --output net --output-buckets 1 --positions 100 --rate 0 --final-rate 0 --resume";
        assert_eq!(held_out_losses(&printed(folder.path(), resume)).len(), 1);
        assert_eq!(evaluate(), score);
    }
}

#[test]
fn a_timed_run_is_judged_on_labelled_games_and_remembers_its_time() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_materialist_teacher(&folder.join("teacher"));
    let moves = "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qxg2 4. Bxg2 Nf6 5. d4 e6 6. Nf3 Be7 7. O-O O-O *\n\n";
    fs::write(folder.join("games.pgn"), moves.repeat(10)).unwrap();
    let labelled = printed(folder, "label games.pgn --teacher teacher --output frozen");
    let count = labelled.split(' ').nth(2).unwrap();

    let train =
        "train frozen --validation frozen --output net --width 32 --batch 64 --checkpoints 1 --resume";
    let report = printed(folder, &format!("{train} --seconds 1"));
    assert!(report.starts_with(&format!("{count} positions from 10 games to learn from, {count} held out")));
    let end = held_out_losses(&report)[0];
    assert!(end < starting_loss(&report) / 2.0, "{report}");

    let again = printed(folder, &format!("{train} --seconds 1"));
    assert!(held_out_losses(&again).is_empty() && (starting_loss(&again) - end).abs() < 1e-9, "{again}");

    fs::write(folder.join("empty"), "").unwrap();
    for (files, cause) in [
        ("frozen --validation empty --output net", "empty holds no positions"),
        ("empty --validation frozen --output net", "the data holds no positions"),
        ("empty --validation frozen --output frozen", "it is also an input"),
    ] {
        let refusal = trainer(folder, &format!("train {files} --seconds 1")).failure();
        assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains(cause), "{files}");
    }
}
