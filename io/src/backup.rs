//! Copies of files that are about to be replaced: `NAME.bak`, `NAME.2.bak` and so on, which patterns such
//! as `*.pgn` do not match.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use crate::stamp::Stamp;
use crate::storage::folder_of;
use crate::terminal::printable;

/// Of the backups that one job has made of its own outputs, the first stays, and so many of the latest.
const LATEST_KEPT: usize = 2;

/// Where a file's earlier contents are kept. It displays as the notice that the user is owed.
#[derive(Debug)]
#[must_use = "the user must be told"]
pub struct Backup {
    original: PathBuf,
    pub(crate) copy: PathBuf,
}

impl std::fmt::Display for Backup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [original, copy] = [&self.original, &self.copy].map(|path| printable(path.display()));
        write!(f, "the earlier {original} is kept as {copy}")
    }
}

/// Copies a file that is about to be changed in place.
pub fn back_up(path: &Path) -> io::Result<Backup> {
    keep(path, |copy| copy_to_new(path, copy))
}

/// The same for a file that `job` has written piece by piece, and is about to start again.
pub fn back_up_output(path: &Path, job: &str) -> io::Result<Backup> {
    let backup = back_up(path)?;
    // Without a stamp a backup stays for good, which does no harm.
    let _ = File::open(&backup.copy).and_then(|copy| Stamp::of(&copy, job)?.put_on(&backup.copy));
    thin_out(path, job, &backup);
    Ok(backup)
}

/// Keeps a file whose name `job` is about to give to another.
pub(crate) fn set_aside(path: &Path, job: &str) -> io::Result<Backup> {
    // A second link needs no room, but not every file system has links.
    let backup = keep(path, |copy| {
        fs::hard_link(path, copy).or_else(|_| {
            copy_to_new(path, copy).inspect(|()| drop(Stamp::found_on(path).map(|stamp| stamp.put_on(copy))))
        })
    })?;
    thin_out(path, job, &backup);
    Ok(backup)
}

/// Whether `whole` starts with all that `part` holds.
pub(crate) fn starts_with(mut whole: &File, part: &Path) -> io::Result<bool> {
    whole.rewind()?;
    let (mut whole, mut part) = (BufReader::new(whole), BufReader::new(File::open(part)?));
    loop {
        let (ours, theirs) = (whole.fill_buf()?, part.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(theirs.is_empty());
        }
        whole.consume(length);
        part.consume(length);
    }
}

/// Finds a backup with the file's contents, or lets `create` make the next.
fn keep(path: &Path, create: impl Fn(&Path) -> io::Result<()>) -> io::Result<Backup> {
    let (earlier, length) = (backups_of(path), fs::metadata(path)?.len());
    let is_same = |copy: &Path| {
        // A link to the file itself would change with it.
        fs::metadata(copy).is_ok_and(|it| it.is_file() && it.len() == length)
            && same_file::is_same_file(copy, path).is_ok_and(|is_link| !is_link)
            && File::open(copy).and_then(|copy| starts_with(&copy, path)).unwrap_or(false)
    };
    if let Some((_, copy)) = earlier.iter().rfind(|(_, copy)| is_same(copy)) {
        return Ok(Backup { original: path.into(), copy: copy.clone() });
    }
    let mut number = earlier.last().map_or(0, |&(number, _)| u64::from(number));
    loop {
        number += 1;
        let copy = numbered(path, number);
        match create(&copy) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => {
                return Err(io::Error::new(error.kind(), format!("no backup can be made: {error}")));
            }
            Ok(()) => return Ok(Backup { original: path.into(), copy }),
        }
    }
}

/// A job that is run again and again must not fill the disk. What any other has made, or a person has
/// changed, is never removed.
fn thin_out(path: &Path, job: &str, latest: &Backup) {
    let mut own = backups_of(path);
    own.retain(|(_, copy)| Stamp::found_on(copy).is_some_and(|stamp| stamp.is_of(job)));
    for (_, copy) in own.iter().take(own.len().saturating_sub(LATEST_KEPT)).skip(1) {
        let stamp = File::open(copy).and_then(|file| Stamp::of(&file, job));
        if *copy != latest.copy && stamp.is_ok_and(|stamp| Some(stamp) == Stamp::found_on(copy)) {
            let _ = fs::remove_file(copy);
        }
    }
}

/// With their numbers, the oldest first.
fn backups_of(path: &Path) -> Vec<(u32, PathBuf)> {
    let backup = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let number =
            Path::new(Path::new(&name).file_stem()?).extension().and_then(|it| it.to_str()?.parse().ok());
        let mut readings =
            number.into_iter().chain([1]).map(|number: u32| (number, numbered(path, number.into())));
        readings.find(|(_, copy)| copy.file_name() == Some(&name))
    };
    let mut backups: Vec<_> =
        fs::read_dir(folder_of(path)).into_iter().flatten().flatten().filter_map(backup).collect();
    backups.sort();
    backups
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    path.with_added_extension(if number == 1 { "bak".into() } else { format!("{number}.bak") })
}

fn copy_to_new(path: &Path, copy: &Path) -> io::Result<()> {
    let reserved = File::create_new(copy)?;
    fs::copy(path, copy).and_then(|_| reserved.sync_all()).inspect_err(|_| drop(fs::remove_file(copy)))
}
