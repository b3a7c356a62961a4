//! The options that save and load the transposition table. `docs/saved-analysis.md` explains them.

use std::path::{Path, PathBuf};

use super::Engine;
use super::option::{Applied, EngineOption};
use crate::search::{Event, HashFileError, Origin, Pool, TranspositionTable};

pub fn options() -> [EngineOption; 3] {
    [
        EngineOption::text("HashFile", |engine, path| {
            engine.config.hash_file = (!path.is_empty()).then(|| PathBuf::from(path));
            Ok(())
        }),
        EngineOption::button("Save Hash", |engine| {
            transfer(engine, ["save", "saved", "to"], TranspositionTable::save)
        }),
        EngineOption::button("Load Hash", |engine| {
            engine.config.loaded_hash_file = engine.config.hash_file.clone();
            transfer(engine, ["load", "loaded", "from"], TranspositionTable::load)
        }),
    ]
}

/// Clears the transposition table and the histories, unless a hash file has just been loaded: GUIs announce a new game before any analysis.
pub fn start_new_game(pool: &mut Pool) {
    if pool.tt().origin() != Origin::FreshFile {
        pool.clear();
    }
}

/// Makes a change that empties the transposition table. A file that was loaded but not yet taken up is loaded again,
/// since GUIs set their options in any order.
pub fn keeping_file(engine: &Engine, change: impl FnOnce(&mut Pool) + Send + 'static) {
    let (path, events) = (engine.config.loaded_hash_file.clone(), engine.event_sender.clone());
    engine.enqueue(move |pool| {
        let was_fresh = pool.tt().origin() == Origin::FreshFile;
        change(pool);
        if was_fresh && path.is_none_or(|path| pool.tt().load(&path).is_err()) {
            let _ = events.send(Event::Notice("the loaded hash is dropped; press Load Hash again".into()));
        }
    });
}

/// The work waits for any running search, so its outcome comes as a notice.
fn transfer(
    engine: &Engine,
    [verb, done, direction]: [&'static str; 3],
    action: fn(&TranspositionTable, &Path) -> Result<usize, HashFileError>,
) -> Applied {
    let (path, events) = (engine.config.hash_file.clone(), engine.event_sender.clone());
    engine.enqueue(move |pool| {
        let text = match path.map(|path| (action(pool.tt(), &path), path.display().to_string())) {
            None => format!("cannot {verb} the hash: set HashFile first"),
            Some((Ok(entries), path)) => format!("{done} {entries} hash entries {direction} {path}"),
            Some((Err(error), path)) => format!("cannot {verb} the hash {direction} {path}: {error}"),
        };
        let _ = events.send(Event::Notice(text));
    });
    Ok(())
}
