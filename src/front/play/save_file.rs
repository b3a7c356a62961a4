//! The PGN file of a game in progress. The game stands at the file's end, where it is written anew after
//! every move; what was in the file before is never touched.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use bratec_io::encoding::{self, Encoding, UTF_8};
use same_file::Handle;

use crate::front::files::{self, Appending, Content};
use crate::front::messages::warn;
use crate::notation::pgn::PgnGame;

/// The game before may lack its blank line, and even its line's end.
const GAP: &str = "\n\n";

/// None until the first move, unless the user has named a file.
pub struct SaveFile(Option<Sheet>);

struct Sheet {
    path: PathBuf,
    file: File,
    encoding: &'static Encoding,
    /// Where this game starts, and what was last written there.
    start: u64,
    text: Vec<u8>,
}

impl SaveFile {
    /// A named file is opened at once, so that a bad path shows before the game and not after it. A resumed
    /// game stays in its file if it ends that file as Bratec wrote it.
    pub fn open(
        path: Option<&Path>,
        resumed: Option<(&Path, &PgnGame)>,
        encoding: Option<&'static Encoding>,
    ) -> anyhow::Result<Self> {
        let is_named =
            |source: &Path| path.is_none_or(|path| same_file::is_same_file(path, source).unwrap_or(false));
        let in_place = resumed
            .filter(|(source, _)| is_named(source))
            .and_then(|(source, game)| Sheet::ending_in(source, game, encoding));
        let open = |path: &Path| {
            Sheet::extending(path, encoding).with_context(|| format!("cannot use {}", path.display()))
        };
        in_place.map(Ok).or_else(|| path.map(open)).transpose().map(Self)
    }

    pub fn is_begun(&self) -> bool {
        self.0.as_ref().is_some_and(|sheet| !sheet.text.is_empty())
    }

    pub fn write(&mut self, game: &PgnGame) -> anyhow::Result<&Path> {
        let sheet = match &mut self.0 {
            Some(sheet) => sheet,
            none => none.insert(Sheet::fresh().context("cannot create a file in this folder")?),
        };
        sheet.write(game).with_context(|| format!("cannot write {}", sheet.path.display()))?;
        Ok(&sheet.path)
    }
}

impl Sheet {
    fn fresh() -> io::Result<Self> {
        let mut number = 1;
        loop {
            let path = PathBuf::from(format!("bratec-game-{number}.pgn"));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                created => {
                    return Ok(Self { path, file: created?, encoding: UTF_8, start: 0, text: Vec::new() });
                }
            }
        }
    }

    fn extending(path: &Path, named: Option<&'static Encoding>) -> anyhow::Result<Self> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if !file.metadata()?.is_file() {
            bail!("it is not a regular file");
        }
        let Appending { backup, encoding } = files::prepare_append(path, Content::Games)?;
        backup.into_iter().for_each(warn);
        let encoding = named.filter(|_| encoding != UTF_8).map_or(encoding, Encoding::output_encoding);
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another game is being saved in it");
        }
        let start = file.seek(SeekFrom::End(0))?;
        Ok(Self { path: path.into(), file, encoding, start, text: Vec::new() })
    }

    fn ending_in(path: &Path, game: &PgnGame, named: Option<&'static Encoding>) -> Option<Self> {
        let whole = path.is_file().then(|| std::fs::read(path).ok())??;
        let encoding = encoding::Choice::new(&whole, named).encoding;
        let text = [format!("{GAP}{game}"), game.to_string()]
            .into_iter()
            .map(|text| encoding.encode(&text).0.into_owned())
            .find(|text| whole.ends_with(text))?;
        Some(Self { start: (whole.len() - text.len()) as u64, text, ..Self::extending(path, named).ok()? })
    }

    fn write(&mut self, game: &PgnGame) -> anyhow::Result<()> {
        // Editors save by putting a new file in the old one's place.
        if Handle::from_path(&self.path).ok() != Some(Handle::from_file(self.file.try_clone()?)?) {
            *self = Self::extending(&self.path, Some(self.encoding).filter(|&it| it != UTF_8))?;
        }
        // If another program has changed the file, its work stays, and the game follows it.
        let length = self.file.metadata()?.len();
        if length != self.start + self.text.len() as u64 {
            (self.start, self.text) = (length, Vec::new());
        }
        let text = self.encoded(&format!("{}{game}", if self.start > 0 { GAP } else { "" }));
        // On a full disk, the game as it last fitted is better than a part of it.
        self.replace_tail(&text).inspect_err(|_| drop(self.replace_tail(&self.text)))?;
        self.text = text;
        Ok(())
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(text).0.into_owned()
    }

    fn replace_tail(&self, text: &[u8]) -> io::Result<()> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.start))?;
        file.write_all(text)?;
        file.set_len(self.start + text.len() as u64)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::notation::pgn;

    #[test]
    fn the_game_follows_a_file_that_an_editor_has_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("games.pgn"), folder.path().join("draft"));
        let game = pgn::read(&b"1. e4 e5 *"[..]).next().unwrap().unwrap();
        let mut file = SaveFile::open(Some(&path), None, None).unwrap();
        file.write(&game).unwrap();
        std::fs::write(&draft, "1. d4 *").unwrap();
        std::fs::rename(&draft, &path).unwrap();
        file.write(&game).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("1. d4 *\n\n{game}"));
    }
}
