//! Writing files so that a kill or a full disk never leaves half of one, and a slip never costs one.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Seek};
use std::path::{Component, Path, PathBuf, Prefix};

use same_file::Handle;
use tempfile::{Builder, TempPath};

use crate::stamp::Stamp;
use crate::terminal::printable;

/// Where a file's earlier contents are kept. It displays as the notice that the user is owed.
#[derive(Debug)]
#[must_use = "the user must be told"]
pub struct Backup {
    original: PathBuf,
    copy: PathBuf,
}

impl std::fmt::Display for Backup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [original, copy] = [&self.original, &self.copy].map(|path| printable(path.display()));
        write!(f, "the earlier {original} is kept as {copy}")
    }
}

/// Lets `write` fill a temporary file, which then replaces `path` in one step. The caller answers for
/// whatever was there.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    if is_stream(path) {
        let open = || File::options().write(true).open(path);
        let file = standard_stream(path).map_or_else(open, |it| it.as_file().try_clone());
        return fill(file?, write).map(drop);
    }
    let path = link_target(path);
    let draft = draft_for(&path, write)?;
    Ok(named(draft, &path)?.persist(&path)?)
}

/// Writes atomically to a path that the user has named. A file there is backed up first, unless it is
/// empty, has the same contents, or is an output of this `kind` that nobody has changed since.
pub fn write_output(
    path: &Path,
    kind: &str,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<Option<Backup>> {
    if is_stream(path) {
        return write_atomically(path, write).map(|()| None);
    }
    let path = link_target(path);
    let draft = draft_for(&path, write)?;
    let stamp = Stamp::of(&draft, kind)?;
    let is_known = || {
        let old = File::open(&path).and_then(|old| Stamp::of(&old, kind));
        old.is_ok_and(|old| old == stamp || Some(old) == Stamp::found_on(&path))
    };
    let needs_backup = fs::metadata(&path).is_ok_and(|old| old.len() > 0) && !is_known();
    let draft = named(draft, &path)?;
    // A second link needs no room, but not every file system has links.
    let link = |copy: &Path| fs::hard_link(&path, copy).or_else(|_| copy_to_new(&path, copy));
    let backup = needs_backup.then(|| under_free_name(&path, link)).transpose()?;
    draft.persist(&path)?;
    // Without a stamp the next run makes one backup too many, which does no harm.
    let _ = stamp.put_on(&path);
    Ok(backup)
}

/// Copies a file that is about to be changed in place.
pub fn back_up(path: &Path) -> io::Result<Backup> {
    under_free_name(path, |copy| copy_to_new(path, copy))
}

/// Tries `NAME.bak`, `NAME.2.bak` and so on, which patterns such as `*.pgn` do not match.
fn under_free_name(path: &Path, create: impl Fn(&Path) -> io::Result<()>) -> io::Result<Backup> {
    let (mut copy, mut number) = (path.with_added_extension("bak"), 1);
    loop {
        match create(&copy) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => {
                return Err(io::Error::new(error.kind(), format!("no backup can be made: {error}")));
            }
            Ok(()) => return Ok(Backup { original: path.into(), copy }),
        }
        copy = path.with_added_extension(format!("{number}.bak"));
    }
}

fn copy_to_new(path: &Path, copy: &Path) -> io::Result<()> {
    let reserved = File::create_new(copy)?;
    fs::copy(path, copy).and_then(|_| reserved.sync_all()).inspect_err(|_| drop(fs::remove_file(copy)))
}

fn fill(file: File, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<File> {
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    writer.into_inner().map_err(io::IntoInnerError::into_error)
}

/// A draft has no name, so nothing is left of it if the process is killed.
fn draft_for(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<File> {
    permissions_to_keep(path)?;
    fill(tempfile::tempfile_in(folder_of(path))?, write)
}

/// Gives a finished draft a name beside `path`, and the permissions of the file there.
fn named(mut draft: File, path: &Path) -> io::Result<TempPath> {
    let (mut builder, folder) = (Builder::new(), folder_of(path));
    let name = builder.make_in(folder, |name| link_open_file(&draft, name)).map(|it| it.into_temp_path());
    let name = name.or_else(|_| {
        let mut copy = builder.prefix(".bratec").make_in(folder, |name| File::create_new(name))?;
        draft.rewind()?;
        io::copy(&mut draft, copy.as_file_mut())?;
        copy.as_file().sync_all().map(|()| copy.into_temp_path())
    })?;
    // Some file systems have no permissions.
    let _ = permissions_to_keep(path)?.map(|permissions| fs::set_permissions(&name, permissions));
    Ok(name)
}

#[cfg(target_os = "linux")]
fn link_open_file(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    file.sync_all()?;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link_open_file(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Devices, pipes and the file behind standard output or error are written to, not replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|existing| !existing.is_file())
        || is_windows_device(path)
        || standard_stream(path).is_some()
}

/// Such as `NUL`, whose metadata does not tell.
fn is_windows_device(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| {
        matches!(path.components().next(), Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::DeviceNS(_)))
    })
}

/// Standard output or error, if it is redirected to this file. Opening the file anew would empty it.
fn standard_stream(path: &Path) -> Option<Handle> {
    let file = Handle::from_path(Some(path).filter(|path| path.is_file())?).ok()?;
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)
}

/// A link stays a link, also if its target is yet to be made.
fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// Tries what [`write_atomically`] will need, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    draft_for(path, |_| Ok(())).map(drop)
}

/// Makes a write past `ulimit -f` fail with an error, where it would kill the process without a word.
pub fn survive_size_limits() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// A rename would replace even a read-only file, so that is refused here.
fn permissions_to_keep(path: &Path) -> io::Result<Option<Permissions>> {
    let permissions = fs::metadata(path).ok().map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(permissions)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_permissions_and_a_read_only_one_its_contents() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        for (mode, text) in [(0o400, "old"), (0o600, "new")] {
            fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
            assert_eq!(write_atomically(&path, |file| file.write_all(b"new")).is_ok(), text == "new");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, mode);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link_whether_or_not_its_target_exists() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("target", &link).unwrap();
        for text in ["first", "second"] {
            write_atomically(&link, |file| file.write_all(text.as_bytes())).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(folder.path().join("target")).unwrap(), text);
        }
    }

    #[test]
    fn only_an_empty_file_or_an_untouched_output_of_the_same_kind_goes_without_a_backup() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let save = |kind: &str, text: &str| {
            let backup = write_output(&path, kind, |file| file.write_all(text.as_bytes())).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
            backup.map(|backup| fs::read_to_string(backup.copy).unwrap())
        };
        fs::write(&path, "").unwrap();
        assert_eq!(save("book", "first"), None);
        let has_stamps = Stamp::found_on(&path).is_some();
        assert_eq!(save("book", "second").is_none(), has_stamps);
        assert_eq!(save("suite", "third").unwrap(), "second");
        fs::write(&path, "edits").unwrap();
        assert_eq!(save("suite", "fourth").unwrap(), "edits");
        fs::write(&path, "same").unwrap();
        assert_eq!(save("suite", "same"), None);
        let first_backup = fs::read_to_string(folder.path().join("file.bak")).unwrap();
        assert_eq!(first_backup, if has_stamps { "second" } else { "first" });
    }

    #[cfg(unix)]
    #[test]
    fn a_file_in_the_making_has_no_name_and_ends_with_the_usual_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [path, usual] = ["file", "usual"].map(|name| folder.path().join(name));
        write_atomically(&path, |file| write!(file, "{}", fs::read_dir(&folder)?.count())).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "0");
        let usual = File::create(usual).unwrap().metadata().unwrap();
        assert_eq!(fs::metadata(path).unwrap().permissions(), usual.permissions());
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, |file| file.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |file| {
            file.write_all(b"new")?;
            Err(ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
