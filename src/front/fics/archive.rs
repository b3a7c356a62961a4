//! The PGN file, to which each game is appended as it ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::log;
use crate::front::files::{self, Appending, Content};
use crate::notation::pgn::PgnGame;
use crate::notation::text::Encoding;

pub struct Archive {
    path: PathBuf,
    encoding: &'static Encoding,
}

impl Archive {
    /// Fails now, rather than after the first game, if the file cannot be written.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let context = || format!("cannot write to {}", path.display());
        let Appending { backup, encoding } =
            files::prepare_append(path, Content::Games).with_context(context)?;
        backup.into_iter().for_each(log);
        let archive = Self { path: path.into(), encoding };
        archive.file().with_context(context)?;
        Ok(archive)
    }

    /// A game that cannot be written goes to the log, so that it is not lost.
    pub fn save(&self, game: &PgnGame) {
        let text = game.to_string();
        if let Err(error) = self.append(&text) {
            log(format_args!("Cannot write to {} ({error}). The game was:\n{text}", self.path.display()));
        }
    }

    /// Opened anew for each game, so that the user may move the file away.
    fn file(&self) -> io::Result<File> {
        File::options().read(true).append(true).create(true).open(&self.path)
    }

    fn append(&self, text: &str) -> io::Result<()> {
        let mut file = self.file()?;
        let mut end = Vec::new();
        if file.seek(SeekFrom::End(-2)).is_ok() {
            (&file).take(2).read_to_end(&mut end)?;
        }
        let gap = if end.iter().all(|&byte| byte == b'\n') { "" } else { "\n\n" };
        file.write_all(&self.encoding.encode(&format!("{gap}{text}")).0)
    }
}
