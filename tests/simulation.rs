//! Threads in virtual time, and staged faults. These need `--features simulation`.

mod common;

use bratec::internals::search::{Fault, Selectivity};
use bratec::{Event, Game, Limits, Position};
use common::search::{PATIENCE, best_line, engine};

#[test]
fn simulated_threads_give_the_serial_score_under_many_schedules() {
    let mut engine = engine(&[("Hash", "1"), ("Evaluation", "Classical")]);
    engine.settings_mut().selectivity = Selectivity::Off;
    let position = "8/1p6/k7/p7/P7/K7/1P6/8 w - -".parse().unwrap();
    let serial = best_line(&mut engine, position, &Limits::depth(6));
    let mut trees = std::collections::HashSet::new();
    for (threads, seed) in [3, 4, 5, 8, 13, 32, 64].into_iter().flat_map(|threads| [threads; 5]).zip(1..) {
        engine.set_option("Threads", &threads.to_string()).unwrap();
        engine.settings_mut().simulation = Some(seed);
        let line = best_line(&mut engine, position, &Limits::depth(6));
        assert_eq!(line.score, serial.score, "{threads} threads with seed {seed}");
        trees.insert(line.nodes);
    }
    assert!(trees.len() > 20, "the schedules hardly differ");
}

#[test]
fn a_simulation_repeats_exactly_and_its_threads_share_one_span_of_time() {
    for mode in ["YBW", "LazySMP"] {
        let mut engine = engine(&[("Threads", "6"), ("Parallel Search", mode), ("Simulation", "7")]);
        let mut run = || best_line(&mut engine, Position::default(), &Limits::nodes(10_000));
        let (first, second) = (run(), run());
        assert_eq!((first.nodes, first.score, &first.pv), (second.nodes, second.score, &second.pv));
        assert!((20_000..62_000).contains(&first.nodes), "{} nodes with {mode}", first.nodes);
    }
}

#[test]
fn a_panic_in_any_thread_ends_that_search_with_its_best_move_so_far() {
    let game = Game::new("rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPP2PPP/RNBQKBNR w KQkq -".parse().unwrap());
    for (mode, in_leader) in [("YBW", true), ("YBW", false), ("LazySMP", true), ("LazySMP", false)] {
        let mut engine = engine(&[("Threads", "4"), ("Parallel Search", mode)]);
        engine.settings_mut().fault = Some(Fault { in_leader, nodes: 40_000 });
        engine.go(&game, &Limits::depth(99));
        let mut is_reported = false;
        let best = loop {
            match engine.events().recv_timeout(PATIENCE).unwrap() {
                Event::BestMove { best, .. } => break best.unwrap(),
                event => is_reported |= matches!(event, Event::Notice(_)),
            }
        };
        assert!(is_reported && ["exd5", "Qxd5"].contains(&game.position().san(best).as_str()), "{mode}");
        engine.settings_mut().fault = None;
        assert_eq!(best_line(&mut engine, *game.position(), &Limits::depth(8)).depth, 8);
    }
}
