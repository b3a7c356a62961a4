//! The teacher against Stockfish itself, and its refusals.

use std::collections::HashMap;
use std::fs;

use bratec::internals::chess::Setup;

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
    let header = b"\x20\x2f\xf3\x7a\xf2\x20\x10\x1c\0\0\0\0\0\0\0\0";
    for (bytes, cause) in [
        (Vec::new(), "it is cut short"),
        (fs::read("tests/formats/v1.nnue").unwrap(), "it is not a Stockfish network"),
        ([&header[..4], b"\x92\x3c\x10\x1c"].concat(), "it has another shape"),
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
    let program = std::env::var_os("BRATEC_STOCKFISH_17").expect("BRATEC_STOCKFISH_17 names Stockfish 17.1");
    let answer = assert_cmd::Command::new(program).write_stdin(commands).assert().success();
    String::from_utf8_lossy(&answer.get_output().stdout).into()
}

#[test]
#[ignore = "needs BRATEC_STOCKFISH_17"]
fn the_teacher_agrees_with_stockfish_17_on_ten_thousand_positions() {
    let folder = tempfile::tempdir().unwrap();
    let [large, small] = ["nn-1c0000000000.nnue", "small.nnue"].map(|name| folder.path().join(name));
    ask_stockfish(format!("export_net {} {}\n", large.display(), small.display()));
    let mut evaluator = Evaluator::new(Arc::new(Teacher::load(&large).unwrap()));

    let (mut rng, mut positions, mut values) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
    while positions.len() < 10_000 {
        let mut position = Setup::chess960(Setup::STANDARD_NUMBER).into_position().unwrap();
        for _ in 0..100 {
            position = position.after_random_moves(2, &mut rng);
            evaluator.prepare(&position);
            let children = [(); 3].map(|()| position.after_random_moves(1, &mut rng));
            for child in children.into_iter().filter(|child| !child.in_check()) {
                let sign = if child.side_to_move() == Color::White { 1 } else { -1 };
                positions.push(child);
                values.push(f64::from(sign * evaluator.value(&child)));
            }
        }
    }
    let answer = ask_stockfish(positions.iter().map(|it| format!("position fen {it}\neval\n")).collect());
    let printed = answer.lines().filter_map(|line| line.strip_prefix("NNUE evaluation  "));
    let pawns: Vec<f64> =
        printed.map(|rest| rest.split_whitespace().next().unwrap().parse().unwrap()).collect();
    assert_eq!(pawns.len(), positions.len());

    // Stockfish prints hundredths of a pawn, whose worth depends on the material alone. So for each amount
    // of material, one worth must explain every rounded score.
    let mut worths = HashMap::new();
    for ((position, value), pawns) in positions.iter().zip(values).zip(pawns) {
        let material: i32 = position.placement().map(|(_, piece)| [1, 3, 3, 5, 9, 0][piece.kind()]).sum();
        let (least, most) = worths.entry(material).or_insert((300.0_f64, 450.0_f64));
        *least = least.max(value.abs() / (pawns.abs() + 0.0051));
        *most = most.min(value.abs() / (pawns.abs() - 0.0051).max(0.0));
        assert!(least <= most && value * pawns >= 0.0, "{value} against {pawns} in {position}");
    }

    let mut damaged = fs::read(&large).unwrap();
    *damaged.last_mut().unwrap() ^= 1;
    assert!(refusal("nn-1c0000000000.nnue", &damaged).contains("it is damaged"));
}
