//! Finds table files in a list of folders, as users type it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Material, TableError, gaviota, syzygy};
use crate::memory::MappedFile;
use crate::notation::excerpt;

/// The kinds of file that hold tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    SyzygyWdl,
    SyzygyDtz,
    GaviotaPlain,
    GaviotaCompressed,
}

impl Format {
    pub const SYZYGY: [Self; 2] = [Self::SyzygyWdl, Self::SyzygyDtz];
    pub const GAVIOTA: [Self; 2] = [Self::GaviotaPlain, Self::GaviotaCompressed];

    pub fn extension(self) -> &'static str {
        match self {
            Self::SyzygyWdl => "rtbw",
            Self::SyzygyDtz => "rtbz",
            Self::GaviotaPlain => "gtb",
            Self::GaviotaCompressed => "gtb.cp4",
        }
    }

    pub fn is_syzygy(self) -> bool {
        Self::SYZYGY.contains(&self)
    }

    fn max_men(self) -> usize {
        if self.is_syzygy() { syzygy::MAX_MEN } else { gaviota::MAX_MEN }
    }
}

/// A file that is named like a table.
#[derive(Clone, Debug)]
pub struct TableFile {
    pub path: PathBuf,
    pub format: Format,
    pub material: Material,
}

impl TableFile {
    /// The length in bytes, which is not zero.
    pub fn size(&self) -> Result<u64, TableError> {
        let metadata = fs::metadata(&self.path)?;
        match metadata.len() {
            // Opening a pipe would hang.
            _ if !metadata.is_file() => Err(TableError::NotAFile),
            0 => Err(TableError::Empty),
            size => Ok(size),
        }
    }

    pub fn map(&self) -> Result<MappedFile, TableError> {
        self.size()?;
        Ok(MappedFile::new(&File::open(&self.path)?)?)
    }

    /// The line that tells the user that this file is not used.
    pub fn warning(&self, damage: &TableError) -> String {
        format!("{} is left out: {damage}", self.path.display())
    }
}

/// The files of these formats, smallest endings first. What cannot be used is named in `warnings`.
pub fn find_tables(folders: &str, formats: &[Format], warnings: &mut Vec<String>) -> Vec<TableFile> {
    let mut files = Vec::new();
    let mut seen = HashSet::new();
    for folder in split(folders).into_iter().map(Path::new) {
        if !seen.insert(fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())) {
            continue;
        }
        match file_names(folder) {
            Ok(names) => files.extend(recognise(folder, &names, formats, warnings)),
            Err(error) => warnings.push(format!("cannot read the folder {}: {error}", folder.display())),
        }
    }
    files.sort_by_key(|file| (file.material.men(), file.format));
    files
}

fn file_names(folder: &Path) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(folder)?.flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

fn recognise(
    folder: &Path,
    names: &[String],
    formats: &[Format],
    warnings: &mut Vec<String>,
) -> Vec<TableFile> {
    let mut files = Vec::new();
    let mut has_other_compression = false;
    for name in names {
        let Some((stem, extension)) = name.split_once('.') else { continue };
        let extension = extension.to_ascii_lowercase();
        let Some(&format) = formats.iter().find(|format| format.extension() == extension) else {
            has_other_compression |= ["gtb.cp1", "gtb.cp2", "gtb.cp3"].contains(&extension.as_str());
            continue;
        };
        match Material::from_name(stem, format.max_men()) {
            Some(material) => files.push(TableFile { path: folder.join(name), format, material }),
            None => {
                let path = folder.join(excerpt(name));
                warnings.push(format!("{} is left out: no table has this name", path.display()));
            }
        }
    }
    if has_other_compression && formats.contains(&Format::GaviotaCompressed) {
        let folder = folder.display();
        warnings.push(format!("the .cp1, .cp2 and .cp3 files in {folder} are left out: only .cp4 is read"));
    }
    files
}

/// The folders of a list. Both `;` and `:` separate them, on every system, unless the colon follows a
/// drive letter or is part of the name of a folder that exists.
pub fn split(list: &str) -> Vec<&str> {
    let mut folders = Vec::new();
    for mut rest in list.split(';').map(unquote) {
        while !rest.is_empty() {
            let ends = || rest.match_indices(':').map(|(at, _)| at).chain([rest.len()]);
            let existing = ends().rfind(|&end| Path::new(unquote(&rest[..end])).is_dir());
            let end = existing.or_else(|| ends().find(|&end| !ends_drive_letter(rest, end)));
            let (folder, others) = rest.split_at(end.unwrap_or(rest.len()));
            folders.push(unquote(folder));
            rest = others.strip_prefix(':').unwrap_or(others).trim_start();
        }
    }
    // Interfaces send `<empty>` for a text option that is not set.
    folders.retain(|&folder| !folder.is_empty() && folder != "<empty>");
    folders
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches('"')
}

fn ends_drive_letter(text: &str, colon: usize) -> bool {
    let (before, after) = text.split_at(colon);
    matches!(unquote(before).as_bytes(), [letter] if letter.is_ascii_alphabetic())
        && (after.starts_with(":\\") || after.starts_with(":/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_split_as_their_authors_mean_them() {
        let cases: [(&str, &[&str]); 7] = [
            ("", &[]),
            ("<empty>", &[]),
            (" ;:; ", &[]),
            ("/my tables/wdl::/dtz:", &["/my tables/wdl", "/dtz"]),
            (r"C:\Chess Tables\345; d:/six;", &[r"C:\Chess Tables\345", "d:/six"]),
            (r#""C:\one":"D:\two""#, &[r"C:\one", r"D:\two"]),
            ("/é:ü", &["/é", "ü"]),
        ];
        for (list, folders) in cases {
            assert_eq!(split(list), folders, "{list}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_folder_that_exists_may_have_a_colon_in_its_name() {
        let parent = tempfile::tempdir().unwrap();
        let folder = format!("{}/tables:345", parent.path().display());
        fs::create_dir(&folder).unwrap();
        assert_eq!(split(&format!("/gone:{folder}:/lost")), ["/gone", &folder, "/lost"]);
    }
}
