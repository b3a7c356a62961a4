//! The options that save and load the transposition table. `docs/saved-analysis.md` explains them.

use std::path::{Path, PathBuf};

use super::Engine;
use super::option::{Applied, EngineOption};
use crate::search::{Event, HashFileError, Origin, Pool, TranspositionTable};
use crate::storage::{self, Backup};

/// A verb, its past tense and its preposition, for the notice of how it went.
type Words = [&'static str; 3];
const SAVE: Words = ["save", "saved", "to"];
const LOAD: Words = ["load", "loaded", "from"];

/// The entries in the file, and where a file that was replaced is kept.
type Transferred = Result<(usize, Option<Backup>), HashFileError>;

#[derive(Default)]
pub struct HashFile {
    path: Option<PathBuf>,
    /// The file that `Load Hash` was last pressed for.
    loaded: Option<PathBuf>,
    autosaves: bool,
    /// Whether a search has run since the last autosave.
    pub has_news: bool,
}

impl HashFile {
    fn autosaved(&self) -> Option<&Path> {
        self.path.as_deref().filter(|_| self.autosaves)
    }
}

pub fn options() -> [EngineOption; 4] {
    [
        EngineOption::text("HashFile", set_path),
        EngineOption::check("Autosave Hash", false, |engine, on| {
            if std::mem::replace(&mut engine.hash_file.autosaves, on) != on {
                autoload(engine);
            }
        }),
        EngineOption::button("Save Hash", |engine| {
            transfer(engine, SAVE, TranspositionTable::save);
            Ok(())
        }),
        EngineOption::button("Load Hash", |engine| {
            engine.hash_file.loaded = engine.hash_file.path.clone();
            transfer(engine, LOAD, |tt, path| Ok((tt.load(path)?, None)));
            Ok(())
        }),
    ]
}

/// GUIs send all their options again when one changes, so the same path changes nothing.
fn set_path(engine: &mut Engine, path: &str) -> Applied {
    let path = (!path.is_empty()).then(|| PathBuf::from(path));
    if path != engine.hash_file.path {
        if engine.hash_file.autosaved().is_some() {
            engine.autosave();
            engine.enqueue(Pool::clear);
        }
        engine.hash_file.path = path;
        autoload(engine);
    }
    Ok(())
}

impl Engine {
    /// Does what `Autosave Hash` asks for, if anything was searched. Dropping the engine does it too.
    #[doc(hidden)]
    pub fn autosave(&mut self) {
        if self.hash_file.autosaved().is_some() && std::mem::take(&mut self.hash_file.has_news) {
            // Nobody chose this moment, so the file must not lose what the table has forgotten or never had.
            transfer(self, SAVE, |tt, path| {
                path.exists().then(|| tt.merge(path)).transpose()?;
                tt.save(path)
            });
        }
    }
}

/// A file that cannot be written is named now, since nobody may listen at the end.
fn autoload(engine: &Engine) {
    let Some(path) = engine.hash_file.autosaved() else { return };
    if let Err(error) = storage::check_writable(path) {
        let _ = engine.event_sender.send(notice(SAVE, path, Err(error.into())));
    }
    if path.exists() {
        transfer(engine, LOAD, |tt, path| Ok((tt.merge(path)?, None)));
    }
}

/// Clears the transposition table and the histories, unless the table is to be saved or has just been loaded:
/// GUIs announce a new game before any analysis.
pub fn start_new_game(engine: &Engine) {
    if engine.hash_file.autosaved().is_none() {
        engine.enqueue(|pool| {
            if pool.tt().origin() != Origin::FreshFile {
                pool.clear();
            }
        });
    }
}

/// Makes a change that empties the transposition table. A file that is autosaved, or was loaded but not yet
/// taken up, is loaded again, since GUIs set their options in any order.
pub fn keeping_file(engine: &mut Engine, change: impl FnOnce(&mut Pool) + Send + 'static) {
    if engine.hash_file.autosaved().is_some() {
        engine.autosave();
        engine.enqueue(change);
        return autoload(engine);
    }
    let (path, events) = (engine.hash_file.loaded.clone(), engine.event_sender.clone());
    engine.enqueue(move |pool| {
        let was_fresh = pool.tt().origin() == Origin::FreshFile;
        change(pool);
        if was_fresh && path.is_none_or(|path| pool.tt().load(&path).is_err()) {
            let _ = events.send(Event::Notice("the loaded hash is dropped; press Load Hash again".into()));
        }
    });
}

/// The work waits for any running search, so its outcome comes as a notice.
fn transfer(engine: &Engine, words: Words, action: fn(&TranspositionTable, &Path) -> Transferred) {
    let (path, events) = (engine.hash_file.path.clone(), engine.event_sender.clone());
    engine.enqueue(move |pool| {
        let _ = events.send(match path {
            Some(path) => notice(words, &path, action(pool.tt(), &path)),
            None => Event::Notice(format!("cannot {} the hash: set HashFile first", words[0])),
        });
    });
}

fn notice([verb, done, direction]: Words, path: &Path, outcome: Transferred) -> Event {
    Event::Notice(match outcome {
        Ok((entries, backup)) => {
            let backup = backup.map_or(String::new(), |backup| format!("; {backup}"));
            format!("{done} {entries} hash entries {direction} {}{backup}", path.display())
        }
        Err(error) => format!("cannot {verb} the hash {direction} {}: {error}", path.display()),
    })
}
