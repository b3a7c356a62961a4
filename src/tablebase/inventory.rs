//! What a set of folders holds, lacks, and has in a damaged state.

use rayon::prelude::*;

use super::Material;
use super::folders::{Format, TableFile, find_tables};
use super::gaviota::GaviotaTable;
use super::registry::{EndgameTable, TableError};
use super::syzygy::SyzygyTable;

const KINDS: [(&str, &[Format]); 3] = [
    ("Syzygy WDL", &[Format::SyzygyWdl]),
    ("Syzygy DTZ", &[Format::SyzygyDtz]),
    ("Gaviota", &Format::GAVIOTA),
];

/// How thoroughly files are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckLevel {
    /// Lengths and headers.
    Quick,
    /// Every byte.
    Whole,
}

/// The tables of one kind and size.
pub struct Section {
    pub kind: &'static str,
    pub men: usize,
    pub sound: Vec<Material>,
    pub damaged: Vec<Material>,
    pub missing: Vec<Material>,
}

pub struct Inventory {
    /// Each size up to the largest that was found, in each format that was found.
    pub sections: Vec<Section>,
    /// A line for each folder or file that cannot be used.
    pub problems: Vec<String>,
}

impl Inventory {
    /// Examines the files in parallel, and tells `progress` of each with the number of all.
    pub fn take(folders: &str, level: CheckLevel, progress: impl Fn(usize) + Sync) -> Self {
        let mut problems = Vec::new();
        let files = find_tables(folders, &[Format::SYZYGY, Format::GAVIOTA].concat(), &mut problems);
        let examined = files.par_iter().map(|file| (file, find_damage(file, level)));
        let examined: Vec<_> = examined.inspect(|_| progress(files.len())).collect();
        problems.extend(examined.iter().filter_map(|(file, damage)| Some(file.warning(damage.as_ref()?))));

        let mut sections = Vec::new();
        for (kind, formats) in KINDS {
            let family = files.iter().filter(|file| file.format.is_syzygy() == formats[0].is_syzygy());
            for men in 3..=family.map(|file| file.material.men()).max().unwrap_or(0) {
                let mut section = Section { kind, men, sound: vec![], damaged: vec![], missing: vec![] };
                for ending in Material::all(men) {
                    let copies = examined
                        .iter()
                        .filter(|(file, _)| file.material == ending && formats.contains(&file.format));
                    match copies.map(|(_, damage)| damage.is_none()).max() {
                        Some(true) => section.sound.push(ending),
                        Some(false) => section.damaged.push(ending),
                        None => section.missing.push(ending),
                    }
                }
                sections.push(section);
            }
        }
        Self { sections, problems }
    }
}

fn find_damage(file: &TableFile, level: CheckLevel) -> Option<TableError> {
    fn examine<T: EndgameTable>(file: &TableFile, level: CheckLevel) -> Option<TableError> {
        if level == CheckLevel::Whole { T::open_verified(file) } else { T::open(file) }.err()
    }
    match file.format.is_syzygy() {
        true => examine::<SyzygyTable>(file, level),
        false => examine::<GaviotaTable>(file, level),
    }
}
