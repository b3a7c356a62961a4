//! The PGN file of a game in progress. The game stands at the file's end, where it is written anew after
//! every move; what was in the file before is never touched.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::notation::pgn::PgnGame;

/// None until the first move, unless the user has named a file.
pub struct Record(Option<Sheet>);

struct Sheet {
    path: PathBuf,
    file: File,
    /// Where this game starts, and where it ended when it was last written.
    start: u64,
    end: u64,
}

impl Record {
    /// A named file is opened at once, so that a bad path shows before the game and not after it.
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let open =
            |path: &Path| Sheet::extending(path).with_context(|| format!("cannot use {}", path.display()));
        path.map(open).transpose().map(Self)
    }

    pub fn is_begun(&self) -> bool {
        self.0.as_ref().is_some_and(|sheet| sheet.end > sheet.start)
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
                created => return Ok(Self { path, file: created?, start: 0, end: 0 }),
            }
        }
    }

    fn extending(path: &Path) -> anyhow::Result<Self> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if !file.metadata()?.is_file() {
            bail!("it is not a regular file");
        } else if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another game is being saved in it");
        }
        let mut head = Vec::new();
        (&file).take(256).read_to_end(&mut head)?;
        if head.contains(&0) {
            bail!("it is not text in UTF-8, so a game cannot be added to it");
        }
        let start = file.seek(SeekFrom::End(0))?;
        Ok(Self { path: path.into(), file, start, end: start })
    }

    fn write(&mut self, game: &PgnGame) -> io::Result<()> {
        // If another program has changed the file, its work stays, and the game follows it.
        let length = self.file.metadata()?.len();
        if length != self.end {
            self.start = length;
        }
        // The last game may lack its blank line, and even its line's end.
        let text = format!("{}{game}", if self.start > 0 { "\n\n" } else { "" });
        self.file.seek(SeekFrom::Start(self.start))?;
        let written = self.file.write_all(text.as_bytes());
        self.end = self.file.stream_position()?;
        written.and(self.file.set_len(self.end))
    }
}
