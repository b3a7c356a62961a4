//! Memory from the operating system: mapped files, and large zeroed slices.

#![allow(unsafe_code)]

mod mapped;

use std::fs::{self, File};
use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use bytemuck::Zeroable;
pub use mapped::MappedFile;
pub use memmap2::Mmap;
use memmap2::{MmapMut, MmapRaw};

/// Maps a file for reading, so that even a huge one opens at once.
pub fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: sound as long as nobody rewrites the file in place meanwhile. Our own writers rename a
    // new file over the old one; files that others write are read through `MappedFile`.
    unsafe { Mmap::map(file) }
}

/// The memory that this process could still use, less a margin, where the system says so.
pub fn free_megabytes() -> Option<usize> {
    const MARGIN: u64 = 32 << 20;
    let number_after = |path: &Path, label: &str| -> Option<u64> {
        fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let in_system = number_after("/proc/meminfo".as_ref(), "MemAvailable:")? << 10;
    let in_use = number_after("/proc/self/status".as_ref(), "RssAnon:")? << 10;
    let limits = group_limit_files().into_iter().filter_map(|path| number_after(&path, ""));
    let bytes = limits.map(|limit| limit.saturating_sub(in_use)).fold(in_system, u64::min);
    (bytes.saturating_sub(MARGIN) >> 20).try_into().ok()
}

/// Where containers and services state their limits: in the process's control group and those above it.
fn group_limit_files() -> Vec<PathBuf> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let files = Path::new(own).ancestors().map(|group| group.join("memory.max"));
    let files = files.chain(["memory/memory.limit_in_bytes".into()]);
    files.map(|file| Path::new("/sys/fs/cgroup").join(file)).collect()
}

/// Fails unless so much could be mapped now. An ordinary allocation that fails ends the program, so
/// whoever is about to make many asks first.
pub fn check_room(bytes: usize) -> io::Result<()> {
    MmapMut::map_anon(bytes).map(drop)
}

const HUGE_PAGE: usize = 2 << 20;

/// A slice that starts out as zeros, on huge pages where the system offers them. Unlike a `Vec`, it
/// reports a lack of memory instead of aborting.
pub struct HugeSlice<T> {
    map: MmapRaw,
    /// Where the first huge page starts in the map.
    offset: usize,
    len: usize,
    elements: PhantomData<T>,
}

impl<T: Zeroable> HugeSlice<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        let bytes = len.checked_mul(size_of::<T>()).and_then(|bytes| bytes.checked_add(HUGE_PAGE));
        let map = MmapRaw::from(MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?);
        // Only a hint: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { map, offset, len, elements: PhantomData })
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is ours alone and outlives the slice. Past `offset` it is aligned and has room
        // for `len` elements, which began as zeros: a valid `T`, as `zeroed` demands.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().add(self.offset).cast(), self.len) }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow of `self` is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.offset).cast(), self.len) }
    }
}
