//! Writing files so that a kill or a full disk never leaves half of one.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Lets `write` fill a temporary file beside `path`, which then replaces `path` in one step.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)
    };
    if is_stream(path) {
        let file = standard_stream(path).map_or_else(|| File::create(path), |it| it.as_file().try_clone());
        return fill(file?).map(drop);
    }
    let path = link_target(path);
    let (temporary, permissions) = (temporary_for(&path), permissions_to_keep(&path)?);
    let result = File::create(&temporary).and_then(fill).and_then(|file| {
        // Some file systems have no permissions.
        let _ = permissions.map(|permissions| file.set_permissions(permissions));
        file.sync_all()
    });
    let result = result.and_then(|()| fs::rename(&temporary, &path));
    if result.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&temporary);
    }
    result
}

/// Devices, pipes and the file behind standard output or error are written to, not replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|existing| !existing.is_file()) || standard_stream(path).is_some()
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
    permissions_to_keep(path)?;
    File::create(temporary_for(path))?;
    fs::remove_file(temporary_for(path))
}

/// Makes a write past `ulimit -f` fail with an error, where it would kill the process without a word.
pub fn survive_size_limits() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

fn temporary_for(path: &Path) -> PathBuf {
    path.with_added_extension(format!("{}.tmp", std::process::id()))
}

/// A rename would replace even a read-only file, so that is refused here.
fn permissions_to_keep(path: &Path) -> io::Result<Option<Permissions>> {
    let permissions = fs::metadata(path).ok().map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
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
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, |file| file.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |file| {
            file.write_all(b"new")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
