//! Our readers against shakmaty-syzygy and python-chess.

use std::io::Write;
use std::process::{Command, Stdio};

use bratec::internals::tablebase::{Dtm, Material, Wdl, gaviota, syzygy};
use bratec::{CastlingStyle, Color, Piece, PieceKind, Position};
use fastrand::Rng;
use shakmaty::Chess;

use crate::endings::{for_shakmaty, random_position, sample, up_to_four_men};
use crate::{common, folder};

const POSITIONS: usize = 100_000;

fn fen(position: &Position) -> String {
    position.fen(CastlingStyle::Standard)
}

/// Puts each question to `oracle.py`, which must give the answer that comes with it.
fn assert_python_agrees(arguments: &[&str], cases: &[(String, String)]) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tablebase/oracle.py");
    let mut python = Command::new("python3");
    let mut python =
        python.arg(script).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let questions: String = cases.iter().map(|(question, _)| format!("{question}\n")).collect();
    python.stdin.take().unwrap().write_all(questions.as_bytes()).unwrap();
    let answers = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answers.lines().count(), cases.len());
    for ((question, ours), theirs) in cases.iter().zip(answers.lines()) {
        assert_eq!(ours, theirs, "{question}");
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn syzygy_agrees_with_shakmaty() {
    let ours = crate::syzygy();
    let mut theirs = shakmaty_syzygy::Tablebase::<Chess>::new();
    theirs.add_directory(common::test_data("syzygy")).unwrap();
    theirs.add_directory(common::test_data("syzygy-5man")).unwrap();

    let mut positions = sample(&up_to_four_men(), POSITIONS, 1);
    assert!(positions.iter().filter(|position| position.en_passant().is_some()).count() > 1000);
    positions.extend(sample(&[Material::from_name("KBNvKN", 5).unwrap()], 20_000, 2));
    for position in positions {
        let board = for_shakmaty(&position);
        let wdl = ours.wdl(&position).map(|wdl| wdl as i32 - Wdl::Draw as i32);
        assert_eq!(wdl, Some(theirs.probe_wdl_after_zeroing(&board).unwrap() as i32), "{position:?}");
        if Material::of(&position).men() < 5 {
            let dtz = theirs.probe_dtz(&board).unwrap().ignore_rounding().0.unsigned_abs();
            assert_eq!(ours.dtz(&position).map(u32::from), Some(dtz), "{position:?}");
        }
    }
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA and python-chess"]
fn gaviota_agrees_with_python_chess() {
    let tablebases = crate::gaviota();
    let mut positions = sample(&up_to_four_men(), POSITIONS, 1);
    // Neighbours then share a block, which spares both readers most of the unpacking.
    positions.sort_by_cached_key(|position| {
        let material = Material::of(position);
        let white = if material == material.normalized() { Color::White } else { Color::Black };
        (material.normalized(), gaviota::Indexer::new(material.normalized()).index(position, white))
    });
    let signed_plies = |position| match tablebases.dtm(position).unwrap() {
        Dtm::MateIn(plies) => i32::from(plies),
        Dtm::Draw => 0,
        Dtm::MatedIn(plies) => -i32::from(plies),
    };
    let cases: Vec<_> =
        positions.iter().map(|position| (fen(position), signed_plies(position).to_string())).collect();
    assert_python_agrees(&["gaviota-dtm", &folder("gaviota")], &cases);
}

#[test]
#[ignore = "needs python-chess"]
fn gaviota_numbers_five_men_as_python_chess_does() {
    let mut rng = Rng::with_seed(3);
    let mut cases = Vec::new();
    for material in (3..=5).flat_map(Material::all) {
        let (indexer, name) =
            (gaviota::Indexer::new(material), material.to_string().replace('v', "").to_lowercase());
        for _ in 0..if name.matches('p').count() == 3 { 3000 } else { 150 } {
            let position = random_position(material, Color::White, &mut rng);
            let answer = format!("{} {}", indexer.index(&position, Color::White), indexer.positions());
            cases.push((format!("{name} {}", fen(&position)), answer));
        }
    }
    assert_python_agrees(&["gaviota-index"], &cases);
}

/// Mates of more than 63 moves, which have codes of their own, occur only with five men.
#[test]
#[ignore = "needs python-chess"]
fn gaviota_decodes_every_byte_as_python_chess_does() {
    let case = |mover: Color, byte| {
        let (winner, plies) = match gaviota::decode(byte, mover) {
            Some(Dtm::Draw) => (0, 0),
            Some(Dtm::MateIn(plies)) => (1 + mover as u8, plies),
            Some(Dtm::MatedIn(plies)) => (1 + !mover as u8, plies),
            None => (3, 0),
        };
        (format!("{} {byte}", mover as u8), format!("{winner} {plies}"))
    };
    let cases: Vec<_> = (0..=255).flat_map(|byte| Color::ALL.map(|mover| case(mover, byte))).collect();
    assert_python_agrees(&["gaviota-entry"], &cases);
}

/// An order of the men that a file could have, and how many groups they form.
fn random_order(material: Material, rng: &mut Rng) -> (Vec<Piece>, usize) {
    let pieces: Vec<_> = material.pieces().collect();
    let mut groups: Vec<_> = pieces.chunk_by(Piece::eq).collect();
    rng.shuffle(&mut groups);
    let has_pawns = pieces.iter().any(|piece| piece.kind() == PieceKind::Pawn);
    let leaders = if has_pawns {
        groups.sort_by_key(|like| {
            if like[0].kind() == PieceKind::Pawn {
                (like.len(), Some(like[0].color() as u8))
            } else {
                (usize::MAX, None)
            }
        });
        1
    } else {
        groups.sort_by_key(|like| like.len() > 1);
        groups.iter().filter(|like| like.len() == 1).count().min(3)
    };
    (groups.concat(), groups.len() + 1 - leaders)
}

#[test]
#[ignore = "needs python-chess"]
fn syzygy_numbers_seven_men_as_python_chess_does() {
    let mut rng = Rng::with_seed(4);
    let mut cases = Vec::new();
    for material in (5..=7).flat_map(Material::all).flat_map(|material| [material; 12]) {
        let (pieces, groups) = random_order(material, &mut rng);
        let mut digits: Vec<_> = (0..groups).collect();
        rng.shuffle(&mut digits);
        digits.truncate(
            Color::ALL.into_iter().filter(|&side| material.count(side, PieceKind::Pawn) > 0).count().max(1),
        );

        let position = random_position(material, Color::White, &mut rng);
        let indexer = |file| syzygy::Indexer::new(pieces.iter().copied().collect(), &digits, file).unwrap();
        let indexer = indexer(indexer(0).leading_file(&position, Color::White) as u8);
        let men: String = pieces.iter().map(|piece| piece.letter()).collect();
        let digits: String = digits.iter().map(usize::to_string).collect();
        let answer = format!("{} {}", indexer.index(&position, Color::White), indexer.positions());
        cases.push((format!("{material} {men} {digits} {}", fen(&position)), answer));
    }
    assert_python_agrees(&["syzygy-index"], &cases);
}
