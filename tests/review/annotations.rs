//! What the annotated PGN says.

use bratec::internals::notation::pgn::{Eval, Nag, PgnGame, Ply};

use crate::{GAMES, parsed, review, reviewed_text, stdout_of};

macro_rules! fault {
    ($name:literal) => {
        include_str!(concat!("../samples/faults/review-", $name, ".pgn"))
    };
}

fn reviewed(game: &str) -> PgnGame {
    parsed(&reviewed_text(game, "1")).remove(0)
}

fn last_ply(fen: &str, moves: &str) -> Ply {
    reviewed(&format!("[FEN \"{fen}\"]\n\n{moves} *")).main_line.plies.pop().unwrap()
}

#[test]
fn each_kind_of_error_gets_its_mark_its_reason_and_a_better_line() {
    for (fen, moves, remark) in [
        (
            "",
            "e4 e5 Bc4 Nc6 Qh5 Nf6",
            "Blunder. Does not meet White's threat. Allows mate in 1: 4.Qxf7#. Better is 3...",
        ),
        ("", "f3 e5 g4 a6", "Blunder. Misses mate in 1: 2...Qh4#."),
        ("", "e4 e5 Nf3 Qh4", "Blunder. Hangs the queen on h4: 3.Nxh4."),
        ("", "e4 e5 Nf3 Qh4 Nc3", "Blunder. Misses 3.Nxh4, which takes the hanging queen on h4."),
        ("r5k1/5ppp/8/8/8/7P/5PPB/1NNBR1K1 b - - 0 1", "Ra7", "Allows a back-rank mate in 1: 2."),
        ("7k/8/8/8/8/8/5Q2/K7 w - - 0 1", "Qf7", "Blunder. Turns a win into a draw. Gives stalemate."),
        ("7k/8/8/8/8/8/3r4/4K3 w - - 0 1", "Kf1", "Blunder. Turns a draw into a loss. Misses "),
        ("8/8/4k3/8/8/4K3/4P3/8 w - - 0 1", "Kd3", "Blunder. Turns a win into a draw. "),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf2", "Misses mate in 1: 1.Qf8#."),
        (
            "7k/8/8/8/8/8/8/KR6 b - - 0 1",
            "Kh7 Rc1 Kh8 Rb1 Kh7 Rc1 Kh8 Rb1",
            "Blunder. Turns a win into a draw. Allows a draw by repetition.",
        ),
    ] {
        let ply = last_ply(fen, moves);
        assert!(ply.comments.last().unwrap().contains(remark), "{moves}: {:?}", ply.comments);
        assert_eq!(ply.nags == [Nag::BLUNDER], remark.starts_with("Blunder"), "{moves}");
        assert_ne!(ply.variations[0].plies[0].mv, ply.mv, "{moves}");
    }
}

#[test]
fn a_comment_shows_the_refutation_and_misses_no_piece_that_was_taken() {
    let comment = |fen, mv| last_ply(fen, mv).comments.concat();
    let text = comment("r3kb1r/1pB1pp1p/2n5/p2b2p1/7N/2P5/PP3PPP/3RKB1R b Kkq - 1 14", "gxh4");
    assert!(text.contains("15.Rxd5") || !text.contains("Better"), "{text}");
    let text = comment("r1b2rk1/3p3p/p5p1/3P1n2/8/R2q4/2PNBP1P/4K2R w K - 0 24", "cxd3");
    assert!(!text.contains("queen"), "{text}");
}

#[test]
fn only_moves_and_sound_sacrifices_are_praised_but_not_a_plain_capture() {
    for (fen, mv, praise) in [
        ("q3k3/5ppp/8/1N6/8/8/5PPP/4K3 w - - 0 1", "Nc7+", Some("The only good move. It forks")),
        (
            "5r1k/6pp/7N/3Q4/8/q7/r5PP/7K w - - 0 1",
            "Qg8+",
            Some("A sound sacrifice of the queen. Forces a smothered"),
        ),
        ("4k3/5ppp/1q6/3N4/8/8/5PPP/4K3 w - - 0 1", "Nxb6", None),
    ] {
        let ply = last_ply(fen, mv);
        assert_eq!(ply.nags == [Nag::GOOD], praise.is_some(), "{mv}");
        assert!(praise.is_none_or(|words| ply.prose()[0].starts_with(words)), "{:?}", ply.comments);
    }
}

#[test]
fn to_lose_early_or_play_on_when_lost_earns_no_accuracy() {
    let accuracy = |moves: &str| {
        let game = reviewed(&format!("e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6 O-O d6 Qd2 O-O Qh6 gxh6 {moves} 0-1"));
        assert!(game.tags.get("Opening").unwrap().starts_with("Italian Game"));
        let (_, percent) = game.main_line.comments[0].split_once("accuracy ").unwrap();
        percent.split_once('%').unwrap().0.parse::<u32>().unwrap()
    };
    let (resigned, played_on) = (accuracy(""), accuracy("Bxh6 Re8 Nc3 Be6 Bxe6 Rxe6 h3 Nd4 Nxd4 Bxd4"));
    assert!(resigned < 60 && played_on <= resigned + 3, "{resigned} {played_on}");
}

#[test]
fn evaluations_are_for_white_and_summaries_for_each_side() {
    let game = reviewed("1. f3 e5 2. g4 Qh4# 0-1");
    let plies = &game.main_line.plies;
    assert_eq!([plies[2].command("eval"), plies[3].command("eval")], [Some("#-1"), Some("#0")]);
    assert!(plies[3].nags.is_empty() && plies[3].variations.is_empty());
    let (white, black) = game.main_line.comments[0].split_once(" Black: accuracy").unwrap();
    assert!(white.contains("White: accuracy") && white.ends_with("1 blunder."), "{white}");
    assert!(black.ends_with("0 blunders."), "{black}");
}

#[test]
fn a_forced_move_is_not_counted() {
    let game = reviewed("[FEN \"7k/8/6K1/8/8/8/8/R7 b - - 0 1\"]\n\n1... Kg8 2. Ra8# 1-0");
    let summary = "White: no move with anything at stake, 0 inaccuracies, 0 mistakes, 0 blunders.";
    assert!(game.main_line.comments[0].ends_with(&format!("a position. {summary}")), "{game}");
}

#[test]
fn all_that_the_author_wrote_survives() {
    let (originals, reviews) = (parsed(GAMES), parsed(&reviewed_text(GAMES, "1")));
    assert_eq!(originals.len(), reviews.len());
    for (original, review) in originals.iter().zip(&reviews) {
        assert!(original.tags.iter().all(|(name, value)| review.tags.get(name) == Some(value)));
        assert_eq!((original.start, original.result), (review.start, review.result));
        assert!(review.main_line.comments[0].starts_with(&original.main_line.comments.join(" ")));
        assert_eq!(original.main_line.plies.len(), review.main_line.plies.len());
        for (old, new) in original.main_line.plies.iter().zip(&review.main_line.plies) {
            assert_eq!(old.mv, new.mv);
            let [comment] = &new.comments[..] else { panic!("{:?}", new.comments) };
            assert!(new.eval().is_some() && comment.contains(&old.comments.join(" ")), "{comment}");
            assert!(new.nags.ends_with(&old.nags) && new.variations.len() >= old.variations.len());
            for (old, new) in old.variations.iter().zip(&new.variations) {
                assert_eq!((&old.comments, &old.plies[1..]), (&new.comments, &new.plies[1..]));
                assert!(new.plies[0].prose()[0].starts_with(&old.plies[0].prose().join(" ")));
            }
        }
    }
}

#[test]
fn the_authors_sign_is_not_contradicted_by_a_second_one() {
    let ply = last_ply("", "f3 e5 g4!");
    assert_eq!(ply.nags, [Nag::GOOD]);
    assert!(ply.prose()[0].starts_with("Blunder."));
}

#[test]
fn a_review_by_nodes_depends_neither_on_the_jobs_nor_on_an_earlier_review() {
    let first = reviewed_text(GAMES, "1");
    assert_eq!(reviewed_text(&first, "3"), first);
}

#[test]
fn a_move_has_one_comment_with_one_evaluation_or_none_if_asked() {
    let game =
        "1. f3 {[%eval 0.1] [%clk 0:03:00]} {Mine.} e5 (1... d5 {[%eval 0.0]}) 2. g4 {[%eval 9]} {Oops.} *";
    let plies = reviewed(game).main_line.plies;
    assert!(
        plies.iter().all(|ply| ply.comments.len() == 1 && ply.comments[0].matches("[%eval").count() == 1)
    );
    assert!(plies[0].comments[0].contains("] [%clk 0:03:00] Mine."), "{:?}", plies[0]);
    assert!(plies[2].comments[0].starts_with("[%eval #-1] Oops. Blunder. "), "{:?}", plies[2]);

    let bare = stdout_of(review().args(["-", "--no-evals"]), game);
    assert!(
        !bare.contains("%eval")
            && bare.contains("{[%clk 0:03:00] Mine.")
            && bare.contains("{Oops. Blunder. ")
    );
}

#[test]
fn the_first_move_of_a_variation_gets_its_verdict() {
    let game = reviewed("1. e4 e5 2. Nf3 Nc6 (2... Qh4 {Bold.} 3. Nc3) (2... Nf6) *");
    let [bad, good] = [0, 1].map(|index| &game.main_line.plies[3].variations[index].plies[0]);
    assert!(bad.prose()[0].starts_with("Bold. Blunder. Hangs the queen on h4"), "{bad:?}");
    assert_eq!((&bad.nags[..], &good.nags[..]), (&[Nag::BLUNDER][..], &[][..]));
    assert!(good.eval().is_some() && good.prose()[0].contains(" move. "), "{good:?}");
}

#[test]
fn there_is_no_accuracy_where_nothing_was_at_stake() {
    for game in [fault!("abandoned-game"), fault!("accuracy-of-nothing")] {
        let review = reviewed(game).main_line.comments.concat();
        assert!(!review.contains("White: accuracy"), "{review}");
        let report = stdout_of(crate::review().args(["-", "--player", "Ash", "--json"]), game);
        assert!(report.contains("\"accuracy\":null") && !report.contains("\"accuracy\":100"), "{report}");
    }
}

#[test]
fn a_placeholder_gives_way_to_the_openings_name() {
    let tags = reviewed(fault!("placeholder-opening")).tags;
    assert_eq!(
        [tags.get("ECO"), tags.get("Opening")],
        [Some("B12"), Some("Caro-Kann Defense: Advance Variation")]
    );
}

#[test]
fn marks_words_and_scores_agree_after_a_repetition_that_nobody_claims() {
    let plies = reviewed(fault!("unclaimed-repetition")).main_line.plies;
    let draws = Vec::from_iter(plies.iter().filter(|ply| {
        ["Forces a draw", "Allows a draw"].iter().any(|words| ply.prose().concat().contains(words))
    }));
    assert!(!draws.is_empty() && draws.iter().all(|ply| ply.command("eval") == Some("0.00")), "{draws:?}");
    assert!(matches!(plies.last().unwrap().eval(), Some(Eval::Centipawns(400..))));
}
