//! The match's folder: an SGF file for each game, and `match.json` with the terms and the results.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bratec_io::{encoding, storage, terminal};
use serde::{Deserialize, Serialize};

use super::Error;
use crate::rules::Rules;

const FORMAT: &str = "bratec-go match";
const VERSION: u32 = 1;
const RESULTS_FILE: &str = "match.json";

/// What must be the same for a match to be resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub programs: [String; 2],
    pub size: usize,
    pub komi: f32,
    pub rules: Rules,
    pub handicap: usize,
}

#[derive(Serialize, Deserialize)]
pub struct GameRecord {
    pub number: usize,
    /// The index of the program that had Black.
    pub black: usize,
    /// The index of the program that won; none for a draw.
    pub winner: Option<usize>,
    /// As in SGF: `B+3.5`, `W+R`, `B+F` or `0`.
    pub result: String,
    /// Why the game did not end by two passes or a resignation.
    pub incident: Option<String>,
    /// Whether a program's own count differs from the referee's.
    pub disputed: bool,
    pub programs: [Performance; 2],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Performance {
    pub name: String,
    pub moves: u32,
    /// Wall-clock time spent on those moves.
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_memory_kib: Option<u64>,
    pub final_score: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Results {
    format: String,
    version: u32,
    terms: Terms,
    games: Vec<GameRecord>,
}

pub struct MatchFolder {
    folder: PathBuf,
    results: Results,
    /// Keeps a second referee out of the folder.
    _lock: File,
}

impl MatchFolder {
    pub fn open(folder: &Path, terms: Terms) -> Result<Self, Error> {
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
        let lock = lock.map_err(|cause| fault(folder, cause))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(fault(folder, "another match is being played in this folder"));
        }
        let path = folder.join(RESULTS_FILE);
        let results = match fs::read(&path) {
            Ok(bytes) => {
                resume(&encoding::decode(&bytes, None).0, &terms).map_err(|cause| fault(&path, cause))?
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(fault(&path, cause)),
            Err(_) if holds_games(folder) => {
                return Err(fault(&path, "it is missing, and the games here would be overwritten"));
            }
            Err(_) => Results { format: FORMAT.into(), version: VERSION, terms, games: vec![] },
        };
        Ok(Self { folder: folder.into(), results, _lock: lock })
    }

    pub fn games(&self) -> &[GameRecord] {
        &self.results.games
    }

    pub fn add(&mut self, record: GameRecord, sgf: &str) -> Result<(), Error> {
        // Written first, so that a game without results beside it is never this referee's to overwrite.
        if self.results.games.is_empty() {
            self.store_results()?;
        }
        let path = self.folder.join(sgf_name(record.number));
        let backup = storage::write_output(&path, "Sgf", |file| file.write_all(sgf.as_bytes()));
        backup.map_err(|cause| fault(&path, cause))?.into_iter().for_each(terminal::warn);
        self.results.games.push(record);
        self.store_results()
    }

    fn store_results(&self) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(&self.results).map_err(io::Error::from)?;
        let path = self.folder.join(RESULTS_FILE);
        storage::write_atomically(&path, |file| writeln!(file, "{json}")).map_err(|cause| fault(&path, cause))
    }
}

fn resume(text: &str, terms: &Terms) -> Result<Results, String> {
    let damaged = |cause| format!("not the results of a match: {cause}");
    let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    if json["format"] != FORMAT || json["version"] != VERSION {
        return Err(format!("not version {VERSION} of the format {FORMAT:?}"));
    }
    let results: Results = serde_json::from_value(json).map_err(damaged)?;
    let is_sound = |(game, number): (&GameRecord, usize)| {
        game.number == number && game.black < 2 && game.winner.is_none_or(|winner| winner < 2)
    };
    if !results.games.iter().zip(1..).all(is_sound) {
        return Err("its games are not numbered from 1 without gaps, or name a third program".into());
    }
    if results.terms != *terms {
        let Terms { programs: [first, second], size, komi, rules, handicap } = results.terms;
        return Err(format!(
            "it holds another match ({first:?} {second:?} --size {size} --komi {komi} --rules {rules} \
             --handicap {handicap}); repeat those terms or choose another --out"
        ));
    }
    Ok(results)
}

fn holds_games(folder: &Path) -> bool {
    let is_game = |name: &str| {
        let number = name.strip_prefix("game-").and_then(|rest| rest.strip_suffix(".sgf")?.parse().ok());
        number.is_some_and(|number| sgf_name(number) == name)
    };
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| is_game(&entry.file_name().to_string_lossy().to_lowercase()))
}

fn sgf_name(number: usize) -> String {
    format!("game-{number:04}.sgf")
}

fn fault(path: &Path, cause: impl ToString) -> Error {
    Error::Folder { path: path.into(), cause: cause.to_string() }
}
