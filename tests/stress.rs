//! Random interleavings of all that a client may do. It is one test in a program of its own, because it
//! measures the whole process. `BRATEC_STRESS_ROUNDS` makes the run longer.

mod common;

use std::thread::sleep;
use std::time::Duration;

use bratec::{Engine, Event, Game, Limits, Move};
use fastrand::Rng;

#[test]
fn every_search_gets_one_legal_answer_in_flat_memory_and_rest_costs_nothing() {
    let rounds = std::env::var("BRATEC_STRESS_ROUNDS").map_or(600, |text| text.parse().unwrap());
    let games: Vec<_> = (0..200).map(|seed| common::random_game(seed, seed as usize)).collect();
    let (mut engine, mut rng) = (Engine::new().unwrap(), Rng::with_seed(1));
    let mut megabytes = Vec::new();
    for _ in 0..2 {
        engine.set_option("Hash", "1").unwrap();
        for _ in 0..rounds / 2 {
            search_amid_commands(&mut engine, &games[rng.usize(..games.len())], &mut rng);
        }
        engine.set_option("Threads", "16").unwrap();
        engine.wait_until_ready();
        assert!(engine.events().is_empty());
        megabytes.extend(statistic(RESIDENT_PAGES).map(|pages| pages / 256));
    }
    println!("resident megabytes after each half: {megabytes:?}");
    assert!(megabytes.windows(2).all(|pair| pair[1] < pair[0] + 48));

    // A finished ponder search waits for its hit with all its threads asleep.
    engine.go(&games[0], &{
        let mut limits = Limits::depth(1);
        limits.ponder = true;
        limits
    });
    engine.events().recv().unwrap();
    let before = statistic(USER_TICKS);
    sleep(Duration::from_secs(1));
    assert!(statistic(USER_TICKS).zip(before).is_none_or(|(after, before)| after - before < 20));
}

fn search_amid_commands(engine: &mut Engine, game: &Game, rng: &mut Rng) {
    let choices = [Limits::default(), Limits::depth(rng.u32(..9)), Limits::nodes(rng.u64(..9_000))];
    let mut limits = rng.choice(choices).unwrap();
    limits.ponder = rng.bool();
    engine.go(game, &limits);
    for _ in 0..rng.u32(..4) {
        sleep(Duration::from_micros(1 << rng.u32(..13)));
        match rng.u32(..8) {
            0 => engine.new_game(),
            1 => engine.set_option("Threads", &rng.u32(1..=16).to_string()).unwrap(),
            2 => engine.set_option("Hash", &rng.u32(1..=3).to_string()).unwrap(),
            3 => engine.set_option("MultiPV", &rng.u32(1..=3).to_string()).unwrap(),
            4 => engine.set_option("Parallel Search", ["YBW", "YBW", "LazySMP"][rng.usize(..3)]).unwrap(),
            5 => engine.wait_until_ready(),
            _ => engine.ponder_hit(),
        }
    }
    engine.stop();
    let legal = game.position().legal_moves();
    assert!(answer(engine).map_or(legal.is_empty(), |mv| legal.contains(&mv)), "{}", game.position());
}

fn answer(engine: &Engine) -> Option<Move> {
    loop {
        match engine.events().recv_timeout(Duration::from_secs(120)).unwrap() {
            Event::BestMove { best, .. } => return best,
            Event::Notice(text) => panic!("{text}"),
            _ => {}
        }
    }
}

const USER_TICKS: usize = 13;
const RESIDENT_PAGES: usize = 23;

/// A field of this process's statistics, on Linux.
fn statistic(field: usize) -> Option<u64> {
    std::fs::read_to_string("/proc/self/stat").ok()?.split(' ').nth(field)?.parse().ok()
}
