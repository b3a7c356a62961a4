//! Limited strength, and contempt.

use std::collections::HashSet;
use std::time::Duration;

use bratec::internals::client::{Analysis, Searcher};
use bratec::{Clock, Color, Engine, Game, Limits, Outcome};

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine
}

fn rated(elo: u32, seed: u32) -> Engine {
    engine(&[("UCI_LimitStrength", "true"), ("UCI_Elo", &elo.to_string()), ("Seed", &seed.to_string())])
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

#[test]
fn a_seed_repeats_a_game_on_any_clock_and_threads_and_other_games_vary() {
    let game = |seed, threads, limits| {
        let mut players = [rated(1400, seed), rated(1400, seed)];
        players[0].set_option("Threads", threads).unwrap();
        play(Game::default(), players, &limits, 16)
    };
    assert_eq!(game(7, "1", minutes(10)), game(7, "3", minutes(120)));
    let games: HashSet<_> = [0, 0, 1, 2].map(|seed| game(seed, "1", minutes(10)).moves().to_vec()).into();
    assert_eq!(games.len(), 4);
}

#[test]
fn a_higher_rating_wins() {
    for seed in 1..=3 {
        let game = play(Game::default(), [rated(700, seed), rated(1700, seed)], &minutes(10), 400);
        assert_eq!(game.outcome(), Some(Outcome::Checkmate(Color::Black)));
    }
}

#[test]
fn skill_level_limits_the_search_unless_a_rating_is_set() {
    let nodes = |options| think(&mut engine(options), &Game::default(), &Limits::depth(9)).lines[0].nodes;
    let (weakest, overruled) =
        ([("Skill Level", "0")], [("Skill Level", "0"), ("UCI_LimitStrength", "true"), ("UCI_Elo", "1800")]);
    assert!(nodes(&weakest) < nodes(&overruled) && nodes(&overruled) < nodes(&[]));
}

#[test]
fn from_1200_up_a_capture_is_answered() {
    for moves in [
        "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6",
        "e4 d5 exd5 Qxd5 Qf3 Qxf3",
        "e4 e6 d4 d5 exd5",
        "d4 Nf6 c4 e6 Nc3 Bb4 a3 Bxc3+",
    ] {
        let mut game = Game::default();
        moves.split(' ').for_each(|text| game.play(game.position().parse_move(text).unwrap()));
        let mut engine = rated(1200, 0);
        for seed in 1..=40 {
            engine.set_option("Seed", &seed.to_string()).unwrap();
            let answer = think(&mut engine, &game, &minutes(10)).best.unwrap();
            assert_eq!(answer.to(), game.moves().last().unwrap().to(), "{moves}, seed {seed}");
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
