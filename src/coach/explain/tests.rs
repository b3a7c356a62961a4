//! The coach's words for given lines, so that no test depends on what the search prefers.

use crate::chess::{Color, Game, Position};
use crate::coach::evidence::{Branch, Findings, Lines, passed};
use crate::coach::{Evaluation, Evidence, Line, Review, Turn, Verdict};
use crate::search::Score;

fn branch(game: &Game, centipawns: i32, moves: &str) -> Branch {
    let line = Line::parse(game, moves);
    let is_mate = line.end().is_checkmate();
    let score = if is_mate { Score::mate_in(line.moves().len()) } else { Score::estimate(centipawns) };
    let evaluation = Evaluation { score, turn: game.position().side_to_move() };
    Branch { evaluation, line, is_tablebase_draw: false }
}

fn hint(fen: &str, centipawns: i32, moves: &str) -> String {
    let game = Game::new(fen.parse().unwrap());
    let best = branch(&game, centipawns, moves);
    let mv = best.line.moves()[0];
    let mut findings = Findings::new(best.evaluation, best.evaluation.moved_by(-1), Some(mv));
    findings.lines.better = Some(best);
    Verdict::of(&Turn::new(&game, mv), findings).text
}

/// On the first move of `played`. Both scores are for the side that plays it.
fn criticism(fen: &str, better: (i32, &str), played: (i32, &str)) -> String {
    criticism_with(fen, better, played, |_, _| {})
}

/// `add` gets the lines, and the position before the move.
fn criticism_with(
    fen: &str,
    better: (i32, &str),
    played: (i32, &str),
    add: impl Fn(&mut Lines<Branch>, &Position),
) -> String {
    let game = Game::new(fen.parse().unwrap());
    let (first, sequel) = played.1.split_once(' ').unwrap_or((played.1, ""));
    let turn = Turn::new(&game, game.position().parse_move(first).unwrap());
    let (better, sequel) = (branch(&game, better.0, better.1), branch(&turn.game_after(), -played.0, sequel));
    let mut findings = Findings::new(better.evaluation, sequel.evaluation, Some(better.line.moves()[0]));
    (findings.lines.better, findings.lines.sequel) = (Some(better), Some(sequel));
    add(&mut findings.lines, game.position());
    Verdict::of(&turn, findings).text
}

fn threat(position: &Position, centipawns: i32, moves: &str) -> Option<Branch> {
    Some(branch(&passed(position)?, centipawns, moves))
}

#[test]
fn each_motif_is_named_with_its_pieces_and_what_it_wins() {
    for (fen, moves, words) in [
        ("4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1", "Rxd5 Ke7", "It takes the hanging knight on d5."),
        (
            "r3k3/p7/8/3N4/8/8/P7/4K3 w - - 0 1",
            "Nc7+ Kd7 Nxa8 Kc6",
            "It forks the king and the rook on a8. That wins a rook: 1...Kd7 2.Nxa8.",
        ),
        (
            "4k3/p7/2q5/8/P7/8/8/4KB2 w - - 0 1",
            "Bb5 Qxb5 axb5 Kd7",
            "It pins the queen on c6 to the king. That wins the queen for a bishop: 1...Qxb5 2.axb5.",
        ),
        (
            "4k3/8/3p4/4n3/8/8/5P2/4RK2 w - - 0 1",
            "f4 Kd7 fxe5 dxe5",
            "It attacks the knight on e5, pinned to the king. That wins a knight for a pawn: 1...Kd7 2.fxe5 dxe5.",
        ),
        (
            "6k1/5p1p/6p1/7r/8/8/K7/3Q2R1 w - - 0 1",
            "Qxh5 Kg7",
            "It uses the pin of the pawn on g6 to the king. That wins a rook.",
        ),
        (
            "8/p7/8/r2k4/8/8/P7/4K2R w - - 0 1",
            "Rh5+ Kc4 Rxa5 a6",
            "It skewers the king and the rook on a5. That wins a rook: 1...Kc4 2.Rxa5.",
        ),
        (
            "6k1/5ppp/8/3q4/8/3B4/5PPP/3R2K1 w - - 0 1",
            "Bxh7+ Kxh7 Rxd5 Kg6",
            "It opens a discovered attack by the rook on d1 on the queen on d5. \
             That wins the queen and a pawn for a bishop: 1...Kxh7 2.Rxd5.",
        ),
        (
            "4k3/8/8/7q/4N3/8/8/4RK2 w - - 0 1",
            "Nf6+ Kf7 Nxh5 Kg6",
            "It gives a discovered double check and forks the king and the queen on h5. \
             That wins the queen: 1...Kf7 2.Nxh5.",
        ),
        (
            "6k1/5ppp/8/8/8/1P6/b1P2PPP/3R2K1 w - - 0 1",
            "Ra1 Bxb3 cxb3 h6",
            "It traps the bishop on a2. That wins a bishop for a pawn: 1...Bxb3 2.cxb3.",
        ),
        (
            "6k1/5ppp/5n2/3b2B1/8/7P/5PP1/3R2K1 w - - 0 1",
            "Bxf6 gxf6 Rxd5 Kg7",
            "It removes the knight, the defender of the bishop on d5. That wins a piece: 1...gxf6 2.Rxd5.",
        ),
        (
            "6k1/5pp1/2p4p/1b1n4/8/2N4P/5PP1/3R2K1 w - - 0 1",
            "Nxb5 cxb5 Rxd5 b4",
            "It overloads the pawn on c6, as it must also guard the knight on d5. \
             That wins a piece: 1...cxb5 2.Rxd5.",
        ),
        ("6k1/5ppp/8/8/8/8/8/3RK3 w - - 0 1", "Rd8#", "It gives a back-rank mate."),
        ("7k/8/1P6/8/7p/7P/8/4K3 w - - 0 1", "b7 Kg7 b8=Q Kf6", "Forces a promotion: 1.b7 Kg7 2.b8=Q."),
    ] {
        assert_eq!(hint(fen, 500, moves), words);
    }
}

#[test]
fn checks_that_repeat_are_a_perpetual() {
    let words = hint("6k1/6p1/8/7Q/8/7K/qr6/8 w - - 0 1", 0, "Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7");
    assert_eq!(words, "Forces a draw by perpetual check: 1.Qe8+ Kh7 2.Qh5+ Kg8 3.Qe8+.");
}

#[test]
fn a_fork_that_the_line_does_not_win_by_is_not_named() {
    let words = hint("r3k3/p7/8/b2N4/8/8/P7/5K2 w - - 0 1", 0, "Nc7+ Bxc7 a4 Kd7");
    assert_eq!(words, "The line goes on 1.Nc7+ Bxc7 2.a4.");
}

#[test]
fn an_error_gets_the_reason_that_accounts_for_it() {
    const OPEN_GAME: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
    const ISOLANI: &str = "r2qk2r/pp3ppp/4p3/3n4/8/2N1P3/PP3PPP/R2QK2R w KQkq - 0 12";
    for (fen, better, played, words) in [
        (
            OPEN_GAME,
            (0, "Nc6 Bb5"),
            (-900, "Qh4 Nxh4 d6"),
            "Hangs the queen on h4: 3.Nxh4. Better is 2...Nc6, which develops the knight.",
        ),
        // A pawn that is simply taken is told, even if the score says that there is more to come.
        (
            OPEN_GAME,
            (0, "Nc6 Bb5"),
            (-500, "a6 Nxe5 d6 Nf3 h6"),
            "Leaves the pawn on e5 hanging: 3.Nxe5. Better is 2...Nc6, which guards e5.",
        ),
        (
            "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1",
            (4_000, "Ke4 Kd6"),
            (0, "Kd3 Kd5 Ke3 Ke5"),
            "Turns a win into a draw. Allows 1...Kd5, which takes the opposition. Better is 1.Ke4, which guards d5.",
        ),
        (
            "7k/8/8/8/8/8/5Q2/K7 w - - 0 1",
            (5_000, "Kb2 Kg7"),
            (0, "Qf7"),
            "Turns a win into a draw. Gives stalemate. Better is 1.Kb2.",
        ),
        (
            ISOLANI,
            (0, "Qd2 O-O O-O"),
            (-90, "a3 Nxc3 bxc3 O-O O-O"),
            "Allows 12...Nxc3 13.bxc3, which leaves White with an isolated pawn on a3. \
             Better is 12.Qd2, which guards the knight on c3.",
        ),
    ] {
        assert_eq!(criticism(fen, better, played), words);
    }
}

#[test]
fn what_the_better_line_has_too_is_no_reason() {
    let words = criticism(
        "r5k1/5r1p/p2NB3/nppP2q1/2P5/1P2N3/PQ5P/7K b - - 0 28",
        (-350, "Qg7 Bxf7+ Kh8 Qxg7+ Kxg7 Be6 Kf6 Ng4+ Kg5"),
        (-680, "Raa7 Bxf7+ Rxf7 Qh8+ Kxh8 Nxf7+ Kg7 Nxg5 bxc4 Nxc4"),
    );
    assert!(words.starts_with("Allows 29.Bxf7+ Rxf7 30.Qh8+, which deflects the king"), "{words}");
    assert!(words.ends_with("Better is 28...Qg7, which loses only a rook."), "{words}");

    let words = criticism(
        "rnbqkbnr/ppp2ppp/3p4/3Q4/2B1P3/2p5/PP3PPP/RNB1K1NR b KQkq - 1 5",
        (102, "Qe7 Nxc3 c6 Qd4 d5 Bb3 dxe4 Nge2 Nf6 O-O"),
        (19, "Qd7 Nxc3 Nf6 Qd1 Nc6 Nf3 Be7 O-O O-O"),
    );
    assert!(!words.contains("pawn"), "{words}");
    let forked = "4k3/5ppp/8/8/8/8/2n2PPP/R3K3 w - - 0 1";
    let words = criticism(forked, (-100, "Kd2 Nxa1 Kc1"), (-280, "Kf1 Nxa1 Kg1"));
    assert!(!words.contains("rook"), "{words}");
    // Either rook would skewer the two pieces.
    let words = criticism(
        "r4rk1/2Bnppbp/pp4p1/8/2NPn3/5N2/PP3PPP/R3K2R b KQ - 0 16",
        (380, "Rac8 Nxb6 Rxc7 Nd5 Rb7"),
        (100, "Rfc8 Nxb6 Nxb6 Bxb6 Rab8 Bc5"),
    );
    assert!(words.starts_with("Misses 16...Rac8 17.Nxb6 Rxc7, which wins a bishop for a pawn."), "{words}");
}

#[test]
fn an_old_threat_is_ignored_and_a_new_one_is_allowed() {
    let words = criticism_with(
        "r4rk1/1pp1qpp1/1p1p1n1p/8/3PP3/1P3Q1P/P4PP1/R1B2RK1 w - - 0 16",
        (30, "Re1 Rfe8 Bd2 Qd7 Rac1 d5"),
        (-185, "a4 Qxe4 Qxe4 Nxe4 Re1 d5"),
        |lines, position| lines.threat = threat(position, 170, "Qxe4 Qxe4 Nxe4 Re1"),
    );
    assert!(
        words.starts_with("Ignores Black's threat. Leaves the pawn on e4 with too few defenders"),
        "{words}"
    );
    assert!(words.ends_with("Better is 16.Re1, which guards e4."), "{words}");

    let words = criticism_with(
        "r2q1rk1/pp1nbppp/5n2/1P1p4/3Q4/2P5/1P1P1PPP/RNB1K1NR w KQ - 0 11",
        (-75, "b4 Re8 Ne2 Bd6 d3 Ne5"),
        (-259, "Nf3 Nc5 Ra3 Ne6 Qe5 Bd6 Qf5 Nf4"),
        |lines, _| {
            lines.reply_threat =
                threat(&lines.sequel.as_ref().unwrap().after_first(), 367, "Nb3 Qa4 Nxa1 Qxa1")
        },
    );
    assert_eq!(
        words,
        "Allows 11...Nc5, which threatens to win the exchange by a fork: 12...Nb3 13.Qa4 Nxa1 14.Qxa1. \
         Better is 11.b4, which guards c5."
    );
}

#[test]
fn a_loss_that_comes_later_is_told_by_what_the_board_shows() {
    for (fen, better, played, words) in [
        (
            "1r3rk1/p1q1ppbp/3p1np1/3Bn3/Q3P3/2P4P/PP1NKP2/R1BR4 w - - 0 18",
            (-244, "Nf3 Nxd5 Rxd5 Nc4 Qc2 Qc8 h4 e6 Rd1 d5"),
            (-519, "b3 Qxc3 Ba3 Qd3+ Ke1 Qxh3 Bc4 Qh1+ Bf1 Nfg4"),
            "Moves the defender and leaves the pawn on c3 hanging: 18...Qxc3.",
        ),
        (
            "7r/p1R2R1p/5p1k/6p1/6K1/7P/6r1/8 w - - 0 36",
            (-41, "Kf3 Ra2 Rxf6+ Kh5 Rff7 h6"),
            (-271, "Kf5 Rf2+ Kg4 Rf4+ Kg3 a5 h4 Rxh4 Rxf6+ Kh5"),
            "Allows 36...Rf2+ 37.Kg4 Rf4+, which chases White's king with checks.",
        ),
        (
            "rn1qkb1r/ppp2ppp/8/3pP2n/4P3/N1P2P1P/PP3P2/R1BQKB1R b KQkq - 0 8",
            (-131, "Bxa3 bxa3 dxe4 Qxd8+ Kxd8 fxe4 Nd7"),
            (-294, "f6 f4 g6 Be2 Bxa3 bxa3 Ng7"),
            "Allows 9.f4, which leaves the knight on h5 with no safe square.",
        ),
        (
            "6k1/1B3n1p/4ppp1/1pR5/1r6/6P1/5PKP/8 w - - 0 28",
            (-106, "Rc8+ Kg7 Rc6 Nd8 Rb6 Nxb7 Rxb7+ Kh6"),
            (-262, "Bc6 Rc4 Rxc4 bxc4 Bd7 c3 Ba4 Ne5"),
            "Allows 28...Rc4 29.Rxc4 bxc4 30.Bd7 c3, which gets a passed pawn to c3.",
        ),
        (
            "r1bq1rk1/pppnppbp/3p1np1/8/1PPP1B2/4PN2/P4PPP/RN1QKB1R w KQ - 0 7",
            (-55, "Nc3 e5 Bg3 exd4 exd4 d5 Nxd5 Nxd5 cxd5 Nf6"),
            (-212, "c5 e5 dxe5 dxe5 Bg3 a5 c6 bxc6 b5 cxb5"),
            "Neglects development, with two pieces still at home.",
        ),
        (
            "r1b1kbnr/6pp/p1n1pq2/1p1p4/2pP4/2P2N2/PPB2PPP/RNBQK2R w KQkq - 0 10",
            (75, "O-O Bd6 Bg5 Qf7 Bh4 Nf6"),
            (-78, "Kf1 h6 Kg1 Bd6 Be3 Nge7 Nbd2"),
            "Costs White the right to castle.",
        ),
        (
            "r3kbnr/pp1np1p1/1qp1Np1p/3p4/3P4/2N1P3/PPP2PPP/R1BQK2R w KQkq - 0 12",
            (297, "O-O Kf7 Re1 Rc8 Ne2 a6"),
            (118, "Nxf8 Nxf8 O-O e6 Ne2 Ne7"),
            "Gives up the active knight on e6 for the bishop on f8.",
        ),
        // Nothing on the board accounts for this one.
        (
            "8/pk3p2/1p2pp2/6rp/3P1b2/1P3P1q/P3Q2P/R4N1K b - - 0 34",
            (281, "Kc8 Rd1 Kd8 Rd3 Rd5 Rd1 Ke7"),
            (134, "e5 Rd1 Rg8 a4 Kc7 a5 h4"),
            "White can answer 35.Rd1 Rg8 36.a4. Better is 34...Kc8.",
        ),
    ] {
        let said = criticism(fen, better, played);
        assert!(said.starts_with(words), "{said}");
    }
}

#[test]
fn the_plainest_cause_is_told() {
    for (fen, better, played, words) in [
        // Black gets a pawn back later.
        (
            "r4rk1/pp1nq1bp/2p3p1/4pp2/2P5/4P1BP/PPB2PP1/R2Q1RK1 b - - 0 15",
            (21, "a5 Qe2 Nc5 Rad1 h5 b3 Kh7 Bh2"),
            (-170, "e4 Bd6 Qe8 Bxf8 Bxf8 c5 a5 a3 Nxc5"),
            "Allows 16.Bd6, which skewers the queen on e7 and the rook on f8. That costs the exchange",
        ),
        // The score has fallen by less than a rook, since the better line loses one too.
        (
            "r5k1/5r1p/p2NB3/nppP2q1/2P5/1P2N3/PQ5P/7K b - - 0 28",
            (-356, "Qg7 Bxf7+ Kh8 Qxg7+ Kxg7 Be6 Kf6 Ng4+ Kg5"),
            (-542, "Raa7 Bxf7+ Rxf7 Qh8+ Kxh8 Nxf7+ Kg7 Nxg5 bxc4 Nxc4"),
            "Allows 29.Bxf7+ Rxf7 30.Qh8+, which deflects the king",
        ),
        (
            "r1bqkbnr/pppp1ppp/2n5/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq - 0 3",
            (-12, "exd4 Nxd4 Nf6 Nxc6 bxc6 Bd3 d5"),
            (-156, "f6 Bc4 exd4 Nxd4 Nxd4 Qxd4 Ne7 Nc3"),
            "Weakens the kingside while the king is still in the centre.",
        ),
    ] {
        let said = criticism(fen, better, played);
        assert!(said.starts_with(words), "{said}");
    }
}

#[test]
fn the_better_move_gets_no_point_that_is_a_trifle_or_that_the_error_has_too() {
    for (fen, better, played, words) in [
        (
            "7B/p2k1p1p/4bQ1K/1r6/2r5/8/p5PP/8 w - - 0 42",
            (-232, "Qf2 Ra5 Qd2+ Rd5 Qf2 Rcc5"),
            (0, "Qa1 Rh4+ Kg7 Rg4+ Kh6 Rg6+ Kxh7 Rh5#"),
            "Better is 42.Qf2.",
        ),
        (
            "r4rk1/pp3p2/2p4q/3p3p/2nP2P1/P1Q2B2/5K2/6RR w - - 1 29",
            (150, "Rxh5 Qf6 Rgh1 Kg7"),
            (0, "gxh5+ Kh8 Qc1 Qxc1 Rxc1 Kh7"),
            "Better is 29.Rxh5",
        ),
    ] {
        let said = criticism(fen, better, played);
        assert!(said.contains(words) && !said.contains("which takes the pawn"), "{said}");
    }
}

#[test]
fn a_good_defence_names_the_threat() {
    let game = Game::new("rnb1r1k1/p1p2p1p/5p2/2pB4/8/3P1pPP/PPP2P2/2KR3R b - - 0 17".parse().unwrap());
    let best = branch(&game, 290, "c6 Bxf3 Rd8 Rhe1");
    let turn = Turn::new(&game, best.line.moves()[0]);
    let mut findings = Findings::new(best.evaluation, best.evaluation.moved_by(-1), turn.played);
    findings.lines.better = Some(best);
    findings.lines.threat = threat(game.position(), 300, "Bxa8 c6 Rhe1 Be6");
    assert_eq!(
        Verdict::of(&turn, findings).text,
        "It blocks the bishop's path to a8. That meets the threat of 18.Bxa8."
    );
}

#[test]
fn the_standing_counts_the_material_and_names_what_else_there_is() {
    for (fen, centipawns, moves, words) in [
        (
            "6k1/5ppp/8/3P4/8/8/5PPP/6K1 b - - 0 1",
            -300,
            "Kf8 Kf1",
            "White is winning (+3.00). White is up a pawn. White has a passed pawn on d5.",
        ),
        (
            "4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1",
            600,
            "Rxd5 Ke7",
            "White is winning (+6.00). After 1.Rxd5, White is up a rook. White has the open d-file.",
        ),
        (
            "rnbqkbnr/pppp1ppp/8/8/2B1P3/2N2N2/PP3PPP/R1BQK2R b KQkq - 0 6",
            0,
            "d6 O-O",
            "The position is about level (0.00). Black is up a pawn. But White has a lead in development",
        ),
    ] {
        let game = Game::new(fen.parse().unwrap());
        let said = super::standing(&game, &branch(&game, centipawns, moves)).text;
        assert!(said.starts_with(words), "{said}");
    }
}

#[test]
fn a_bishop_is_not_called_shut_in_if_the_better_move_blocks_it_too() {
    let fen = "rnbqk2r/ppp2ppp/5n2/2b5/4p3/2N5/PPPP1PPP/R1BQKBNR w KQkq - 2 7";
    let played = (-314, "Qe2 O-O d4 Bxd4 Bg5 Bxc3+ bxc3 h6");
    let words = criticism(fen, (-73, "h3 O-O a3 Nc6 b4 Bb6"), played);
    assert!(words.contains("Shuts in the bishop on f1"), "{words}");
    let words = criticism(fen, (-73, "d3 Nc6 dxe4 Qxd1+ Nxd1 Nxe4 Be3"), played);
    assert!(!words.contains("Shuts in"), "{words}");
}

#[test]
fn a_piece_that_both_moves_take_is_not_called_missed() {
    let fen = "r1b2rk1/3p3p/p5p1/3P1n2/8/R2q4/2PNBP1P/4K2R w K - 0 24";
    let words = criticism(fen, (0, "Rxd3 d6 O-O"), (-150, "cxd3 Nd4 Bd1 Bb7"));
    assert!(!words.contains("queen"), "{words}");
    let words = criticism(fen, (0, "Bxd3 d6 Ne4 Nd4 Nxd6"), (-90, "cxd3 Nd4 Bd1 Bb7"));
    assert_eq!(words, "Misses 24.Bxd3 d6 25.Ne4 Nd4 26.Nxd6, which wins a pawn.");
}

#[test]
fn a_capture_that_runs_into_a_fork_gives_the_piece_back() {
    let fen = "r5k1/5pp1/3p4/4n3/8/7q/3Q1PP1/1R4K1 w - - 0 22";
    assert_eq!(
        criticism(fen, (60, "Qe2 Qh5"), (-220, "gxh3 Nf3+ Kg2 Nxd2 Rd1")),
        "Allows 22...Nf3+, which forks the king and the queen on d2. \
         That costs the queen in return: 23.Kg2 Nxd2. Better is 22.Qe2, which takes the queen out of danger."
    );
}

#[test]
fn a_game_that_slides_from_level_to_lost_shows_where() {
    let mut game = Game::default();
    for text in "a3 e5 h3 d5 Ra2 Nf6 Rh2 Nc6 Ra1 Bd6 Rh1 O-O".split(' ') {
        game.play(game.position().parse_move(text).unwrap());
    }
    let slide = |losses: [i32; 6]| {
        let score = |ply: usize| -losses[..ply.div_ceil(2)].iter().sum::<i32>() * [1, -1][ply % 2];
        let at = |ply: usize| Evaluation { score: Score::estimate(score(ply)), turn: Color::ALL[ply % 2] };
        let evidence = (0..12).map(|ply| Evidence::new(&Findings::new(at(ply), at(ply + 1), None)));
        Review::new((&game).into(), &Vec::from_iter(evidence))
            .unwrap()
            .slide
            .map(|slide| (slide.side, slide.plies, slide.worst))
    };
    assert_eq!(slide([40, 50, 65, 50, 50, 50]), Some((Color::White, 2..=8, 4)));
    assert_eq!(slide([40, 50, 200, 0, 0, 0]), None);
}
