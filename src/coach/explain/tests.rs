//! The coach's words for given lines, so that no test depends on what the search prefers.

use crate::chess::{Color, Game};
use crate::coach::evidence::{Branch, Findings};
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
    let game = Game::new(fen.parse().unwrap());
    let (first, sequel) = played.1.split_once(' ').unwrap_or((played.1, ""));
    let mv = game.position().parse_move(first).unwrap();
    let mut after = game.clone();
    after.play(mv);
    let (better, sequel) = (branch(&game, better.0, better.1), branch(&after, -played.0, sequel));
    let mut findings = Findings::new(better.evaluation, sequel.evaluation, Some(better.line.moves()[0]));
    (findings.lines.better, findings.lines.sequel) = (Some(better), Some(sequel));
    Verdict::of(&Turn::new(&game, mv), findings).text
}

#[test]
fn each_motif_is_named_with_its_pieces_and_what_it_wins() {
    for (fen, moves, words) in [
        ("4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1", "Rxd5 Ke7", "1.Rxd5 takes the hanging knight on d5."),
        (
            "r3k3/p7/8/3N4/8/8/P7/4K3 w - - 0 1",
            "Nc7+ Kd7 Nxa8 Kc6",
            "1.Nc7+ forks the king and the rook on a8. That wins a rook: 1...Kd7 2.Nxa8.",
        ),
        (
            "4k3/p7/2q5/8/P7/8/8/4KB2 w - - 0 1",
            "Bb5 Qxb5 axb5 Kd7",
            "1.Bb5 pins the queen on c6 to the king. That wins the queen for a bishop: 1...Qxb5 2.axb5.",
        ),
        (
            "4k3/8/3p4/4n3/8/8/5P2/4RK2 w - - 0 1",
            "f4 Kd7 fxe5 dxe5",
            "1.f4 attacks the knight on e5, pinned to the king. That wins a knight for a pawn: 1...Kd7 2.fxe5 dxe5.",
        ),
        (
            "6k1/5p1p/6p1/7r/8/8/K7/3Q2R1 w - - 0 1",
            "Qxh5 Kg7",
            "1.Qxh5 uses the pin of the pawn on g6 to the king. That wins a rook.",
        ),
        (
            "8/p7/8/r2k4/8/8/P7/4K2R w - - 0 1",
            "Rh5+ Kc4 Rxa5 a6",
            "1.Rh5+ skewers the king and the rook on a5. That wins a rook: 1...Kc4 2.Rxa5.",
        ),
        (
            "6k1/5ppp/8/3q4/8/3B4/5PPP/3R2K1 w - - 0 1",
            "Bxh7+ Kxh7 Rxd5 Kg6",
            "1.Bxh7+ opens a discovered attack by the rook on d1 on the queen on d5. \
             That wins the queen and a pawn for a bishop: 1...Kxh7 2.Rxd5.",
        ),
        (
            "4k3/8/8/7q/4N3/8/8/4RK2 w - - 0 1",
            "Nf6+ Kf7 Nxh5 Kg6",
            "1.Nf6+ gives a discovered double check and forks the king and the queen on h5. \
             That wins the queen: 1...Kf7 2.Nxh5.",
        ),
        (
            "6k1/5ppp/8/8/8/1P6/b1P2PPP/3R2K1 w - - 0 1",
            "Ra1 Bxb3 cxb3 h6",
            "1.Ra1 traps the bishop on a2. That wins a bishop for a pawn: 1...Bxb3 2.cxb3.",
        ),
        (
            "6k1/5ppp/5n2/3b2B1/8/7P/5PP1/3R2K1 w - - 0 1",
            "Bxf6 gxf6 Rxd5 Kg7",
            "1.Bxf6 removes the knight, the defender of the bishop on d5. That wins a piece: 1...gxf6 2.Rxd5.",
        ),
        (
            "6k1/5pp1/2p4p/1b1n4/8/2N4P/5PP1/3R2K1 w - - 0 1",
            "Nxb5 cxb5 Rxd5 b4",
            "1.Nxb5 overloads the pawn on c6, as it must also guard the knight on d5. \
             That wins a piece: 1...cxb5 2.Rxd5.",
        ),
        ("6k1/5ppp/8/8/8/8/8/3RK3 w - - 0 1", "Rd8#", "Forces a back-rank mate in 1: 1.Rd8#."),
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
fn a_fork_that_the_line_does_not_cash_is_not_named() {
    let words = hint("r3k3/p7/8/b2N4/8/8/P7/5K2 w - - 0 1", 0, "Nc7+ Bxc7 a4 Kd7");
    assert_eq!(words, "The line goes on 1.Nc7+ Bxc7 2.a4.");
}

#[test]
fn an_error_gets_the_reason_that_accounts_for_it() {
    const OPEN_GAME: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
    const FORKED: &str = "4k3/5ppp/8/8/8/8/2n2PPP/R3K3 w - - 0 1";
    const ISOLANI: &str = "r2qk2r/pp3ppp/4p3/2pn4/8/2N1P3/PP3PPP/R2QK2R w KQkq - 0 12";
    for (fen, better, played, words) in [
        (
            OPEN_GAME,
            (0, "Nc6 Bb5"),
            (-900, "Qh4 Nxh4 d6"),
            "Hangs the queen on h4: 3.Nxh4. Better is 2...Nc6.",
        ),
        // A pawn does not account for five.
        (
            OPEN_GAME,
            (0, "Nc6 Bb5"),
            (-500, "a6 Nxe5 d6 Nf3 h6"),
            "White can answer 3.Nxe5 d6 4.Nf3. Better is 2...Nc6.",
        ),
        // The rook is lost in both lines.
        (
            FORKED,
            (-100, "Kd2 Nxa1 Kc1"),
            (-280, "Kf1 Nxa1 Kg1"),
            "Black can answer 1...Nxa1 2.Kg1. Better is 1.Kd2.",
        ),
        (
            "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1",
            (4_000, "Ke4 Kd6"),
            (0, "Kd3 Kd5 Ke3 Ke5"),
            "Turns a win into a draw. Allows 1...Kd5, which takes the opposition. Better is 1.Ke4.",
        ),
        (
            "7k/8/8/8/8/8/5Q2/K7 w - - 0 1",
            (5_000, "Kb2 Kg7"),
            (0, "Qf7"),
            "Turns a win into a draw. Gives stalemate. Better is 1.Kb2.",
        ),
        (
            ISOLANI,
            (0, "O-O O-O a3"),
            (-90, "a3 Nxc3 bxc3 O-O O-O"),
            "Allows 12...Nxc3 13.bxc3, which leaves White with an isolated pawn on a3. Better is 12.O-O.",
        ),
    ] {
        assert_eq!(criticism(fen, better, played), words);
    }
}

#[test]
fn a_piece_that_both_moves_take_is_not_called_missed() {
    let fen = "r1b2rk1/3p3p/p5p1/3P1n2/8/R2q4/2PNBP1P/4K2R w K - 0 24";
    let words = criticism(fen, (0, "Rxd3 d6 O-O"), (-150, "cxd3 Nd4 Bd1 Bb7"));
    assert!(!words.contains("queen"), "{words}");
}

#[test]
fn a_capture_that_runs_into_a_fork_gives_the_piece_back() {
    let fen = "r5k1/5pp1/3p4/4n3/8/7q/3Q1PP1/1R4K1 w - - 0 22";
    assert_eq!(
        criticism(fen, (60, "Qe2 Qh5"), (-220, "gxh3 Nf3+ Kg2 Nxd2 Rd1")),
        "Allows 22...Nf3+, which forks the king and the queen on d2. \
         That costs the queen in return: 23.Kg2 Nxd2. Better is 22.Qe2."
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
