//! What single nodes claim, which a game's result would take thousands of games to show.

use super::node::{NonPv, Pv, Root, Window};
use super::worker::Worker;
use crate::chess::Position;
use crate::search::threads::VirtualClock;
use crate::search::threads::job::Job;
use crate::search::tt::Entry;
use crate::search::{Limits, Score, Settings, parameters as p};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
const OPEN: Window = Window { alpha: Score::mated_in(0), beta: Score::INFINITE };

/// Runs `test` at the root of a new search.
fn at_root<T>(fen: &str, test: impl FnOnce(&mut Worker, &Position) -> T) -> T {
    let (job, _events) = Job::for_test(fen, Limits::depth(1), Settings::default(), 1);
    let mut stacks = Vec::new();
    let mut worker = Worker::new(&job, 0, &mut stacks, VirtualClock::default());
    worker.stack.start_at_root(&job.request.game);
    test(&mut worker, job.request.game.position())
}

#[test]
fn the_upper_bound_of_quiescence_allows_for_a_capture_that_it_skips() {
    let quiesce = |window| {
        at_root("r3k2r/ppp2ppp/8/3n4/4P3/8/PPP2PPP/R3K2R w - -", |worker, position| {
            worker.quiesce::<Pv>(position, window, true).unwrap()
        })
    };
    let exact = quiesce(OPEN);
    let bound = quiesce(Window::reaching(exact + 800));
    assert!(exact - 100 < bound && bound < exact + 800, "at most {bound}, of {exact}");
}

#[test]
fn the_upper_bound_of_a_node_allows_for_its_futile_moves() {
    at_root(START, |worker, position| {
        let entry = Entry { mv: position.parse_move("f3").ok(), ..Entry::default() };
        let node =
            worker.open_node::<NonPv>(position, Window::reaching(Score::estimate(900)), 1, false, entry);
        let bound = worker.expand::<NonPv>(position, &node).unwrap();
        assert!(bound >= node.eval.unwrap().evaluation + p::futility_base(), "{bound}");
    });
}

#[test]
fn an_evaluation_of_zero_is_corrected_unless_it_is_a_known_draw() {
    let correction = |fen| {
        at_root(fen, |worker, position| {
            worker.learn_error(position, 200, 10);
            worker
                .static_eval(position, &Entry { evaluation: Some(Score::DRAW), ..Entry::default() })
                .correction
        })
    };
    assert!(correction(START) > 0);
    assert_eq!(correction("8/8/3kr3/8/8/3KR3/8/8 w - -"), 0);
}

#[test]
fn the_root_has_nothing_to_improve_on() {
    at_root(START, |worker, position| {
        assert!(!worker.open_node::<Root>(position, OPEN, 1, false, Entry::default()).improving);
    });
}

#[test]
fn a_reduction_is_revised_once() {
    at_root(START, |worker, position| {
        let node =
            worker.open_node::<NonPv>(position, Window::reaching(Score::DRAW), 5, true, Entry::default());
        let parent = worker.stack.parent_mut();
        (parent.evaluation, parent.reduction) = (Some(Score::estimate(500)), 1);
        assert_eq!([worker.hindsight(&node), worker.hindsight(&node)], [-1, 0]);
    });
}

#[test]
fn quiescence_sees_a_stalemate() {
    at_root("7k/5Q2/p7/P7/8/8/8/K7 b - -", |worker, position| {
        assert_eq!(worker.quiesce::<Pv>(position, OPEN, true).unwrap(), Score::DRAW);
    });
}
