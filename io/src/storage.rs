//! Writing files so that a kill or a full disk never leaves half of one, and a slip never costs one.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Seek};
use std::path::{Component, Path, PathBuf, Prefix};

use same_file::Handle;
use tempfile::{Builder, TempPath};

use crate::backup;
pub use crate::backup::{Backup, back_up, back_up_output};
use crate::stamp::Stamp;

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

/// Writes atomically to a path that the user has named. A file there is backed up first, unless the new
/// one starts with all that it holds. `job` is a text that is the same whenever the same command is repeated.
pub fn write_output(
    path: &Path,
    job: &str,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<Option<Backup>> {
    if is_stream(path) {
        return write_atomically(path, write).map(|()| None);
    }
    let path = link_target(path);
    let draft = draft_for(&path, write)?;
    let stamp = Stamp::of(&draft, job)?;
    let needs_backup = path.exists() && !backup::starts_with(&draft, &path).unwrap_or(false);
    let draft = named(draft, &path)?;
    let backup = needs_backup.then(|| backup::set_aside(&path, job)).transpose()?;
    draft.persist(&path)?;
    // Without a stamp the file's backup will stay for good, which does no harm.
    let _ = stamp.put_on(&path);
    Ok(backup)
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

pub(crate) fn folder_of(path: &Path) -> &Path {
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
#[cfg(feature = "program")]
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

    /// What the backup holds, if one is made.
    fn save(path: &Path, job: &str, text: &str) -> Option<String> {
        let backup = write_output(path, job, |file| file.write_all(text.as_bytes())).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), text);
        backup.map(|backup| fs::read_to_string(backup.copy).unwrap())
    }

    #[test]
    fn a_file_goes_without_a_backup_only_if_nothing_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file.2");
        fs::write(&path, "").unwrap();
        for text in ["one", "one", "one two"] {
            assert_eq!(save(&path, "make", text), None);
        }
        for _ in 0..3 {
            assert_eq!(save(&path, "make", "one").unwrap(), "one two");
            assert_eq!(save(&path, "make", "one two"), None);
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_repeated_job_thins_out_only_its_own_untouched_backups() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        save(&path, "make", "made");
        let has_stamps = Stamp::found_on(&path).is_some();
        for run in 1..=9 {
            save(&path, "merge", &format!("run {run}")).unwrap();
            if run == 3 {
                fs::write(&path, "edited").unwrap();
            }
        }
        let files = fs::read_dir(&folder).unwrap().map(|it| fs::read_to_string(it.unwrap().path()).unwrap());
        let mut kept: Vec<_> = files.collect();
        kept.sort();
        if has_stamps {
            assert_eq!(kept, ["edited", "made", "run 1", "run 7", "run 8", "run 9"]);
        } else {
            assert_eq!(kept.len(), 10);
        }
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
