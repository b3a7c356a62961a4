//! The teacher against Stockfish itself, and its refusals.

use std::fs;

use super::*;

fn refusal(name: &str, bytes: &[u8]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let message = format!("{:#}", Teacher::load(&folder.path().join(name)).err().unwrap());
    assert!(message.contains(name), "{message}");
    message
}

#[test]
fn other_files_are_refused_by_name_and_cause() {
    let header = b"\xfa\x8a\x44\x6a\x05\x22\x5b\xa8\0\0\0\0\0\0\0\0";
    for (bytes, cause) in [
        (Vec::new(), "it is cut short"),
        (fs::read("tests/formats/v1.nnue").unwrap(), "it is not a Stockfish network"),
        ([&header[..4], b"\x92\x3c\x10\x1c"].concat(), "it has another shape"),
        (b"\x20\x2f\xf3\x7a\xf2\x20\x10\x1c".to_vec(), "such as 17.1; use Stockfish 19's network"),
        (header.to_vec(), "it is cut short"),
        (
            [&header[..], b"COMPRESSED_LEB128\x02\0\0\0\x01\x02"].concat(),
            "a list of weights has the wrong length",
        ),
    ] {
        assert!(refusal("teacher.nnue", &bytes).contains(cause), "{cause}");
    }
}

fn ask_stockfish(commands: String) -> String {
    let program = std::env::var_os("BRATEC_STOCKFISH_19").expect("BRATEC_STOCKFISH_19 names Stockfish 19");
    let answer = assert_cmd::Command::new(program).write_stdin(commands).assert().success();
    String::from_utf8_lossy(&answer.get_output().stdout).into()
}

#[test]
#[ignore = "needs BRATEC_STOCKFISH_19"]
fn the_teacher_agrees_with_stockfish_19_on_ten_thousand_positions() {
    const NAME: &str = "nn-1a298aa575a0.nnue";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(NAME);
    ask_stockfish(format!("export_net {}\n", path.display()));
    let mut evaluator = Evaluator::new(Arc::new(Teacher::load(&path).unwrap()));

    let (mut rng, mut positions, mut values) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
    while positions.len() < 10_000 {
        let mut position = Position::default();
        for _ in 0..60 {
            position = position.after_random_moves(rng.u32(1..8), &mut rng);
            evaluator.prepare(&position);
            let near = [0, 1, 1, 3, 20].map(|plies| position.after_random_moves(plies, &mut rng));
            for position in near.into_iter().filter(|it| !it.in_check()) {
                positions.push(position);
                values.push(evaluator.value(&position));
            }
        }
    }
    let answer = ask_stockfish(positions.iter().map(|it| format!("position fen {it}\neval\n")).collect());
    let printed = answer.lines().filter_map(|line| line.strip_suffix(" (side to move, internal units)"));
    let expected: Vec<i32> = printed.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    assert_eq!(expected.len(), positions.len());
    for ((position, value), expected) in positions.iter().zip(values).zip(expected) {
        assert_eq!(value, expected, "{position}");
    }

    let mut damaged = fs::read(&path).unwrap();
    *damaged.last_mut().unwrap() ^= 1;
    assert!(refusal(NAME, &damaged).contains("it is damaged"));
}
