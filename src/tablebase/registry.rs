//! A set of table files that open on first use, and drop out once they prove damaged.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crossbeam::queue::SegQueue;
use rustc_hash::FxHashMap;

use super::Material;
use super::folders::TableFile;
use crate::memory::MappedFile;

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a file")]
    NotAFile,
    #[error("it is empty")]
    Empty,
    #[error("it is cut short or has the wrong length")]
    WrongLength,
    #[error("it is not the table that its name says")]
    WrongTable,
    #[error("its header is damaged")]
    Header,
    #[error("its data is damaged")]
    Data,
    #[error("it is damaged (the checksum is wrong)")]
    Checksum,
    #[error("it was shortened or overwritten while in use")]
    Changed,
}

/// An open file of either format.
pub trait EndgameTable: Sized {
    /// Checks the header and the length.
    fn open(file: &TableFile) -> Result<Self, TableError>;

    fn file(&self) -> &MappedFile;

    /// Reads the whole file in search of damage.
    fn verify(&self) -> Result<(), TableError>;

    fn open_verified(file: &TableFile) -> Result<Self, TableError> {
        let table = Self::open(file)?;
        table.read(Self::verify)?;
        Ok(table)
    }

    /// What `read` finds, unless the file has changed under it.
    #[inline]
    fn read<R>(&self, read: impl FnOnce(&Self) -> Result<R, TableError>) -> Result<R, TableError> {
        let found = read(self);
        if self.file().is_intact() { found } else { Err(TableError::Changed) }
    }
}

struct Slot<T> {
    file: TableFile,
    table: OnceLock<Option<T>>,
    damaged: AtomicBool,
}

/// At most one table for each ending. Reading an open table writes nothing, so threads do not contend.
pub struct Registry<T> {
    slots: FxHashMap<Material, Slot<T>>,
    warnings: SegQueue<String>,
}

impl<T: EndgameTable> Registry<T> {
    /// Takes the first file of each ending that passes `inspect`, which may open it or leave that for later.
    pub fn new(
        files: impl IntoIterator<Item = TableFile>,
        mut inspect: impl FnMut(&TableFile) -> Result<Option<T>, TableError>,
    ) -> Self {
        let mut registry = Self { slots: FxHashMap::default(), warnings: SegQueue::new() };
        for file in files {
            if registry.slots.contains_key(&file.material) {
                continue;
            }
            match inspect(&file) {
                Ok(opened) => {
                    let table = opened.map_or_else(OnceLock::new, |table| Some(table).into());
                    registry.slots.insert(file.material, Slot { file, table, damaged: false.into() });
                }
                Err(damage) => registry.warnings.push(file.warning(&damage)),
            }
        }
        registry
    }

    /// Lets `read` look into the table for this material, with either side as White, if there is a sound one.
    #[inline]
    pub fn read<R>(&self, material: Material, read: impl FnOnce(&T) -> Result<R, TableError>) -> Option<R> {
        let slot = self.slots.get(&material.normalized()).filter(|slot| !slot.damaged.load(Relaxed))?;
        let discard = |damage| self.discard(slot, &damage);
        let table = slot.table.get_or_init(|| T::open(&slot.file).map_err(discard).ok());
        table.as_ref()?.read(read).map_err(discard).ok()
    }

    #[cold]
    fn discard(&self, slot: &Slot<T>, damage: &TableError) {
        if !slot.damaged.swap(true, Relaxed) {
            self.warnings.push(slot.file.warning(damage));
        }
    }

    pub fn has(&self, material: Material) -> bool {
        self.read(material, |_| Ok(())).is_some()
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// The men in the largest table; 0 without tables.
    pub fn max_men(&self) -> u32 {
        self.slots.keys().map(|material| material.men() as u32).max().unwrap_or(0)
    }

    /// A line for each file that has dropped out since the last call.
    pub fn take_warnings(&self) -> impl Iterator<Item = String> {
        std::iter::from_fn(|| self.warnings.pop())
    }
}
