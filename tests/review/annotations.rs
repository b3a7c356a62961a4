//! What the annotated PGN says.

use bratec::internals::notation::pgn::{Nag, PgnGame, Ply};

use crate::{GAMES, parsed, reviewed_text};

fn reviewed(game: &str) -> PgnGame {
    parsed(&reviewed_text(game, "1")).remove(0)
}

fn last_ply(fen: &str, moves: &str) -> Ply {
    reviewed(&format!("[FEN \"{fen}\"]\n\n{moves} *")).main_line.plies.pop().unwrap()
}

#[test]
fn each_kind_of_error_gets_its_mark_its_reason_and_a_better_line() {
    for (fen, moves, nags, remark) in [
        (
            "",
            "e4 e5 Bc4 Nc6 Qh5 Nf6",
            &[Nag::BLUNDER][..],
            "Blunder. Allows mate in 1: 4.Qxf7#. Better is 3...",
        ),
        ("", "f3 e5 g4 a6", &[Nag::BLUNDER], "Blunder. Misses mate in 1: 2...Qh4#."),
        ("", "e4 e5 Nf3 Qh4", &[Nag::BLUNDER], "Blunder. Loses a queen to 3.Nxh4"),
        ("", "e4 e5 Nf3 Qh4 Nc3", &[Nag::BLUNDER], "Blunder. Misses 3.Nxh4"),
        (
            "r5k1/5ppp/8/8/8/7P/1B2RPP1/1N2R1K1 b - - 0 1",
            "Ra7",
            &[],
            "Allows mate in 1: 2.Re8#. Better is 1...",
        ),
        ("7k/8/8/8/8/8/5Q2/K7 w - - 0 1", "Qf7", &[Nag::BLUNDER], "Blunder. Allows a draw by stalemate."),
        ("7k/8/8/8/8/8/3r4/4K3 w - - 0 1", "Kf1", &[Nag::BLUNDER], "Blunder. Misses a draw by insufficient"),
        (
            "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1",
            "Qf7",
            &[Nag::BLUNDER],
            "Blunder. Allows a draw by stalemate. Misses mate",
        ),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf2", &[], "Misses mate in 1: 1.Qf8#."),
        (
            "7k/8/8/8/8/8/8/KR6 b - - 0 1",
            "Kh7 Rc1 Kh8 Rb1 Kh7 Rc1 Kh8 Rb1",
            &[Nag::BLUNDER],
            "Blunder. Allows a draw by repetition.",
        ),
    ] {
        let ply = last_ply(fen, moves);
        assert!(ply.comments.last().unwrap().starts_with(remark), "{moves}: {:?}", ply.comments);
        assert_eq!(ply.nags, nags, "{moves}");
        assert_ne!(ply.variations[0].plies[0].mv, ply.mv, "{moves}");
    }
}

#[test]
fn evaluations_are_for_white_and_summaries_for_each_side() {
    let game = reviewed("1. f3 e5 2. g4 Qh4# 0-1");
    let plies = &game.main_line.plies;
    assert_eq!([&plies[2].comments[0], &plies[3].comments[0]], ["[%eval #-1]", "[%eval #0]"]);
    assert!(plies[3].nags.is_empty() && plies[3].variations.is_empty());
    let [_, white, black] = &game.main_line.comments[..] else { panic!("{:?}", game.main_line.comments) };
    assert!(white.starts_with("White: accuracy") && white.ends_with("1 blunder."), "{white}");
    assert!(black.starts_with("Black: accuracy") && black.ends_with("0 blunders."), "{black}");
}

#[test]
fn a_forced_move_is_not_counted() {
    let game = reviewed("[FEN \"7k/8/6K1/8/8/8/8/R7 b - - 0 1\"]\n\n1... Kg8 2. Ra8# 1-0");
    let summary = "White: accuracy 100%, mean loss 0 cp, 0 inaccuracies, 0 mistakes, 0 blunders.";
    assert_eq!(game.main_line.comments[1..], [summary]);
}

#[test]
fn all_that_the_author_wrote_survives() {
    let (originals, reviews) = (parsed(GAMES), parsed(&reviewed_text(GAMES, "1")));
    assert_eq!(originals.len(), reviews.len());
    for (original, review) in originals.iter().zip(&reviews) {
        assert!(original.tags.iter().all(|(name, value)| review.tags.get(name) == Some(value)));
        assert_eq!((original.start, original.result), (review.start, review.result));
        assert!(review.main_line.comments.starts_with(&original.main_line.comments));
        assert_eq!(original.main_line.plies.len(), review.main_line.plies.len());
        for (old, new) in original.main_line.plies.iter().zip(&review.main_line.plies) {
            assert_eq!(old.mv, new.mv);
            assert!(new.comments[0].starts_with("[%eval ") && new.comments[1..].starts_with(&old.comments));
            assert!(new.nags.ends_with(&old.nags) && new.variations.starts_with(&old.variations));
        }
    }
}

#[test]
fn the_authors_sign_is_not_contradicted_by_a_second_one() {
    let ply = last_ply("", "f3 e5 g4!");
    assert_eq!(ply.nags, [Nag::GOOD]);
    assert!(ply.comments[1].starts_with("Blunder."));
}

#[test]
fn a_review_by_nodes_depends_neither_on_the_jobs_nor_on_an_earlier_review() {
    let first = reviewed_text(GAMES, "1");
    assert_eq!(reviewed_text(&first, "3"), first);
}
