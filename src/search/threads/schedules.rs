//! The real search under shuttle's seeded schedules, which also fails on any deadlock. Shuttle reorders
//! threads, not memory accesses. `BRATEC_SCHEDULES` makes the run longer.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::{Config, MaxSteps, PortfolioRunner, thread};

use super::VirtualClock;
use super::pool::work;
use crate::search::threads::job::Job;
use crate::search::{Event, Limits, Score, Selectivity, Settings};

/// The last score of a search, and its nodes.
fn search(helpers: usize, limits: Limits) -> (Score, u64) {
    let settings = Settings { selectivity: Selectivity::Off, ..Settings::default() };
    let (job, news) = Job::for_test("8/1p6/k7/p7/P7/K7/1P6/8 w - -", limits, settings, helpers + 1);
    let job = Arc::new(job);
    let start = |number| {
        let job = Arc::clone(&job);
        thread::spawn(move || assert!(work(&job, number, &mut Vec::new(), VirtualClock::default()).is_some()))
    };
    let threads: Vec<_> = (1..=helpers).map(start).collect();
    assert!(work(&job, 0, &mut Vec::new(), VirtualClock::default()).is_some());
    job.halt();
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    let scores = news
        .try_iter()
        .filter_map(|event| if let Event::Line(line) = event { Some(line.score) } else { None });
    (scores.last().unwrap(), job.nodes.load(Relaxed))
}

fn under_many_schedules(test: impl Fn() + Send + Sync + 'static) {
    let schedules = std::env::var("BRATEC_SCHEDULES").map_or(30, |text| text.parse().unwrap());
    let mut config = Config::new();
    (config.stack_size, config.max_steps, config.silence_warnings) = (4 << 20, MaxSteps::None, true);
    let mut runner = PortfolioRunner::new(true, config);
    runner.add(RandomScheduler::new_from_seed(1, schedules));
    runner.add(PctScheduler::new_from_seed(1, 12, schedules));
    runner.run(test);
}

#[test]
fn every_schedule_gives_the_serial_score() {
    static OTHER_TREES: AtomicU64 = AtomicU64::new(0);
    let (score, nodes) = search(0, Limits::depth(7));
    under_many_schedules(move || {
        let parallel = search(3, Limits::depth(7));
        assert_eq!(parallel.0, score);
        OTHER_TREES.fetch_add(u64::from(parallel.1 != nodes), Relaxed);
    });
    assert!(OTHER_TREES.load(Relaxed) > 0, "no helper ever took part");
}

#[test]
fn a_halt_in_mid_search_frees_every_thread() {
    under_many_schedules(|| assert!(search(3, Limits::nodes(3_000)).1 >= 3_000));
}
