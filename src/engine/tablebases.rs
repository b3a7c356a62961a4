//! The options for tablebases. `docs/tablebases.md` explains each.

use super::option::{Applied, EngineOption};
use super::{Engine, hash_file};
use crate::search::{Event, Pool};
use crate::tablebase::Tablebases;

pub fn options() -> [EngineOption; 6] {
    let (max_men, depth) = (i64::from(Tablebases::MAX_MEN), Tablebases::DEFAULT_PROBE_DEPTH.into());
    [
        EngineOption::text("SyzygyPath", |engine, path| set_path(engine, path, Tablebases::set_syzygy_path)),
        EngineOption::spin("SyzygyProbeLimit", max_men, 0..=max_men, |engine, men| {
            tablebases(engine).set_syzygy_probe_limit(men as u32);
        }),
        EngineOption::spin("SyzygyProbeDepth", depth, 1..=100, |engine, depth| {
            tablebases(engine).set_syzygy_probe_depth(depth as i32);
        }),
        EngineOption::check("Syzygy50MoveRule", true, set_fifty_move_rule),
        EngineOption::text("GaviotaTbPath", |engine, path| {
            set_path(engine, path, Tablebases::set_gaviota_path)
        }),
        EngineOption::spin(
            "GaviotaTbCache",
            Tablebases::DEFAULT_CACHE_MEGABYTES as i64,
            1..=16_384,
            |engine, size| {
                tablebases(engine).set_gaviota_cache(size as usize);
            },
        ),
    ]
}

fn tablebases(engine: &mut Engine) -> &mut Tablebases {
    &mut engine.config.settings.tablebases
}

/// The transposition table holds scores that were given under the other rule.
fn set_fifty_move_rule(engine: &mut Engine, applies: bool) {
    if tablebases(engine).fifty_move_rule() != applies {
        tablebases(engine).set_fifty_move_rule(applies);
        hash_file::keeping_file(engine, Pool::clear);
    }
}

fn set_path(engine: &mut Engine, folders: &str, set: fn(&mut Tablebases, &str) -> Vec<String>) -> Applied {
    for line in set(tablebases(engine), folders) {
        // The engine holds the receiver.
        let _ = engine.event_sender.send(Event::Notice(line));
    }
    Ok(())
}
