//! Writing files so that a kill or a full disk never leaves half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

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
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let result =
        fill(&temporary).and_then(|file| file.sync_all()).and_then(|()| fs::rename(&temporary, &path));
    if result.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&temporary);
    }
    result
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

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
