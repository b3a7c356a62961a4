//! WDL probes a second, beside shakmaty-syzygy on the same positions and mapped files.
//!
//! `BRATEC_TEST_DATA=... cargo bench --bench tablebase`

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/tablebase/endings.rs"]
mod endings;

use std::hint::black_box;
use std::time::{Duration, Instant};

use bratec::internals::tablebase::{Material, Tablebases};
use shakmaty::Chess;

const POSITIONS: usize = 100_000;
const ROUNDS: usize = 5;
/// Short enough to fit between interruptions, so that the fastest round of each batch shows its true cost.
const BATCH: usize = 500;

fn probes_per_second<P>(positions: &[P], probe: impl Fn(&P) -> i32) -> f64 {
    let mut fastest = vec![Duration::MAX; positions.len().div_ceil(BATCH)];
    for _ in 0..ROUNDS {
        for (batch, fastest) in positions.chunks(BATCH).zip(&mut fastest) {
            let start = Instant::now();
            black_box(batch.iter().map(&probe).sum::<i32>());
            *fastest = start.elapsed().min(*fastest);
        }
    }
    positions.len() as f64 / fastest.iter().sum::<Duration>().as_secs_f64()
}

fn main() {
    let folders = ["syzygy", "syzygy-5man"].map(common::test_data);
    let mut ours = Tablebases::default();
    ours.set_syzygy_path(&format!("{};{}", folders[0].display(), folders[1].display()));
    #[expect(unsafe_code)]
    // SAFETY: nobody writes to the test data.
    let mut theirs = unsafe { shakmaty_syzygy::Tablebase::<Chess>::with_mmap_filesystem() };
    for folder in folders {
        theirs.add_directory(folder).unwrap();
    }

    let five_men = vec![Material::from_name("KBNvKN", 5).unwrap()];
    for (name, materials) in [("3 and 4 men", endings::up_to_four_men()), ("KBNvKN", five_men)] {
        let positions = endings::sample(&materials, POSITIONS, 1);
        let boards: Vec<_> = positions.iter().map(endings::for_shakmaty).collect();
        let bratec = probes_per_second(&positions, |position| ours.wdl(position).unwrap() as i32);
        let peer = probes_per_second(&boards, |board| theirs.probe_wdl_after_zeroing(board).unwrap() as i32);
        println!("{name}: Bratec {bratec:.0}/s, shakmaty-syzygy {peer:.0}/s, ratio {:.2}", bratec / peer);
    }
}
