//! Writing files so that a kill or a full disk never leaves half of one.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

/// Lets `write` fill a temporary file beside `path`, which then replaces `path` in one step.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    // A link stays a link, and a device or pipe must not be renamed over.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let fill = |path: &Path| {
        let mut writer = BufWriter::new(File::create(path)?);
        write(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)
    };
    if fs::metadata(&path).is_ok_and(|existing| !existing.is_file()) {
        return fill(&path).map(drop);
    }
    let (temporary, permissions) = (temporary_for(&path), permissions_to_keep(&path)?);
    let result = fill(&temporary).and_then(|file| {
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
