//! Limited strength, and contempt.

use std::collections::HashSet;
use std::time::Duration;

use bratec::internals::client::{Analysis, Searcher};
use bratec::internals::search::handicap;
use bratec::{Clock, Color, Engine, Event, Game, Limits, Outcome};

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine
}

fn rated(elo: u32, seed: u32) -> Engine {
    let [elo, seed] = [elo, seed].map(|number| number.to_string());
    engine(&[("UCI_LimitStrength", "true"), ("UCI_Elo", &elo), ("Seed", &seed), ("Human Pace", "false")])
}

fn think(engine: &mut Engine, game: &Game, limits: &Limits) -> Analysis {
    engine.analyse(game, limits, Duration::MAX).unwrap()
}

fn minutes(minutes: u64) -> Limits {
    Limits::clock(Clock::new(Duration::from_secs(60 * minutes), Duration::ZERO))
}

fn play(mut game: Game, mut players: [Engine; 2], limits: &Limits, plies: usize) -> Game {
    while game.outcome().is_none() && game.moves().len() < plies {
        let mv = think(&mut players[game.position().side_to_move() as usize], &game, limits).best;
        game.play(mv.unwrap());
    }
    game
}

/// Quicker than engines, which also search for the score of each move.
fn level_game(levels: [u32; 2], seed: u64, plies: usize) -> Game {
    let mut game = Game::default();
    while game.outcome().is_none() && game.moves().len() < plies {
        game.play(handicap::choose(&game, levels[game.position().side_to_move() as usize], seed).unwrap());
    }
    game
}

#[test]
fn a_seed_repeats_a_game_on_any_clock_and_threads_and_other_games_vary() {
    let game = |seed, threads, limits| {
        let mut players = [rated(1400, seed), rated(1400, seed)];
        players[0].set_option("Threads", threads).unwrap();
        play(Game::default(), players, &limits, 10)
    };
    assert_eq!(game(7, "3", minutes(120)), level_game([1400; 2], 7, 10));
    let games: HashSet<_> =
        [0, 0, 1, 2].map(|seed| game(seed, "1", Limits::nodes(2000)).moves().to_vec()).into();
    assert_eq!(games.len(), 4);
}

#[test]
fn a_higher_rating_wins() {
    for seed in 1..=3 {
        let game = level_game([700, 2100], seed, 400);
        assert_eq!(game.outcome(), Some(Outcome::Checkmate(Color::Black)));
    }
}

fn game_after(moves: &str) -> Game {
    let mut game = Game::default();
    moves.split_whitespace().for_each(|text| game.play(game.position().parse_move(text).unwrap()));
    game
}

/// In what percentage of games the level plays one of these moves.
fn frequency(elo: u32, game: &Game, sans: &[&str]) -> f64 {
    const GAMES: u64 = 500;
    let answers = (1..=GAMES).map(|seed| game.position().san(handicap::choose(game, elo, seed).unwrap()));
    100.0 * answers.filter(|san| sans.contains(&san.as_str())).count() as f64 / GAMES as f64
}

#[test]
fn levels_open_as_people_do() {
    // The percentages of lichess players within 100 points of the rating.
    for (elo, first, replies) in [
        (1000, "e4", [("e5", 55.5), ("d5", 11.5)]),
        (1200, "d4", [("d5", 56.4), ("Nf6", 12.1)]),
        (1500, "e4", [("e5", 51.7), ("c5", 16.2)]),
        (1800, "d4", [("d5", 44.7), ("Nf6", 26.2)]),
    ] {
        for (reply, real) in replies {
            let share = frequency(elo, &game_after(first), &[reply]);
            assert!((share - real).abs() < real / 3.0, "{elo}: 1.{first} {reply} in {share}%");
        }
    }
}

#[test]
fn multipv_gives_every_line_at_one_depth_and_leaves_the_move_alone() {
    let game = game_after("e4 e5 Nf3 Nc6 Bc4 Nf6 d3 Bc5 O-O d6 c3");
    for (elo, limits) in
        [(600, minutes(10)), (1600, minutes(10)), (2200, minutes(10)), (2800, Limits::nodes(1))]
    {
        let mut engine = rated(elo, 3);
        let alone = think(&mut engine, &game, &limits).best;
        for (asked, expected) in [(3, 3), (256, game.position().legal_moves().len())] {
            engine.set_option("MultiPV", &asked.to_string()).unwrap();
            let Analysis { best, lines } = think(&mut engine, &game, &limits);
            assert_eq!((best, Some(lines[0].pv[0])), (alone, alone));
            assert_eq!(lines.iter().map(|line| line.pv[0]).collect::<HashSet<_>>().len(), expected);
            assert!((1..).zip(&lines).all(|(rank, line)| line.rank == rank && line.depth == lines[0].depth));
            assert!(lines[1..].is_sorted_by(|a, b| a.score >= b.score));
        }
    }
}

#[test]
fn from_1200_up_a_mate_in_one_is_played() {
    let game = Game::new("6k1/5ppp/8/8/7n/5N2/5PPP/R5K1 w - - 0 30".parse().unwrap());
    assert_eq!(frequency(1200, &game, &["Ra8#"]), 100.0);
}

#[test]
fn a_level_is_announced_once_and_a_rating_overrules_the_skill_level() {
    let mut engine = engine(&[("Skill Level", "1")]);
    let mut notices = |option, value| {
        engine.set_option(option, value).unwrap();
        engine.go(&Game::default(), &Limits::nodes(1));
        let events = engine.events().iter().take_while(|event| !matches!(event, Event::BestMove { .. }));
        events
            .filter_map(|event| if let Event::Notice(text) = event { Some(text) } else { None })
            .collect::<String>()
    };
    assert!(notices("UCI_Elo", "1800").contains("at 710 Elo"));
    assert_eq!(notices("Hash", "1"), "");
    assert!(notices("UCI_LimitStrength", "true").contains("at 1800 Elo"));
}

#[test]
fn a_weak_move_comes_with_its_true_score() {
    // It takes a pawn, and loses the knight to a check.
    let game = game_after("e4 c5 Nf3 d6 c3 Nf6 Be2");
    let mut limits = Limits::depth(1);
    limits.search_moves.push(game.position().parse_move("Nxe4").unwrap());
    let line = think(&mut rated(600, 1), &game, &limits).lines.remove(0);
    assert!(line.score.centipawns() < -150, "{line:?}");
    assert_eq!(game.position().after(line.pv[0]).san(line.pv[1]), "Qa4+");
}

#[test]
fn on_a_clock_a_level_takes_its_time_until_it_is_stopped() {
    let mut engine = rated(1400, 1);
    engine.set_option("Human Pace", "true").unwrap();
    let game =
        Game::new("r1bq1rk1/bpp2pp1/p1np1n1p/4p3/4P3/1BPP1N1P/PP1N1PP1/R1BQR1K1 b - - 1 25".parse().unwrap());
    engine.go(&game, &minutes(30));
    engine.events().iter().find(|event| matches!(event, Event::Line(_)));
    assert!(engine.events().recv_timeout(Duration::from_millis(300)).is_err());
    engine.stop();
    assert!(matches!(
        engine.events().recv_timeout(Duration::from_secs(5)),
        Ok(Event::BestMove { best: Some(_), .. })
    ));
}

#[test]
fn a_plain_capture_is_answered() {
    for (moves, answers) in [
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", ["dxc6", "bxc6"]),
        ("e4 d5 exd5 Qxd5 Qf3 Qxf3", ["Nxf3", "gxf3"]),
        ("d4 Nf6 c4 e6 Nc3 Bb4 Nf3 O-O Qc2 d5 a3 Bxc3+", ["Qxc3", "bxc3"]),
    ] {
        for elo in [1000, 1600] {
            assert!(frequency(elo, &game_after(moves), &answers) >= 95.0, "{elo}: {moves}");
        }
    }
}

#[test]
fn from_1200_up_a_bare_king_is_mated() {
    for fen in ["8/8/8/4k3/8/8/8/KQ6", "8/8/8/4k3/8/8/8/KR6", "7K/8/8/8/3k4/8/8/7R", "R7/8/2k5/8/8/8/8/6K1"] {
        let start = Game::new(format!("{fen} w - - 0 1").parse().unwrap());
        let game = play(start, [rated(1200, 1), engine(&[])], &Limits::nodes(10_000), 200);
        assert_eq!(game.outcome(), Some(Outcome::Checkmate(Color::White)), "{fen}");
    }
}

#[test]
fn no_time_at_all_still_gives_a_sensible_move() {
    let game = Game::new("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1".parse().unwrap());
    for limits in [Limits::nodes(0), Limits::depth(0), minutes(0)] {
        assert_eq!(think(&mut rated(2800, 1), &game, &limits).best, game.position().parse_move("exd5").ok());
    }
}

#[test]
fn contempt_colours_play_but_never_analysis() {
    // Every move draws by the fifty-move rule.
    let drawn = Game::new("r3k3/8/8/8/8/8/8/1R2K1N1 w - - 99 90".parse().unwrap());
    let mut proud = engine(&[("Contempt", "40")]);
    let score = |engine: &mut Engine| think(engine, &drawn, &Limits::depth(4)).lines[0].score.centipawns();
    assert_eq!(score(&mut proud), -40);
    proud.set_option("UCI_AnalyseMode", "true").unwrap();
    assert_eq!(score(&mut proud), 0);
}
