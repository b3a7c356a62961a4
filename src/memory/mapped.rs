//! Mapped files that another program may shorten or overwrite while they are read.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::{Mmap, map_file};

/// Where a plain map would end the process with SIGBUS, this one reads as zeros. So nothing that was read
/// counts until [`Self::is_intact`] has said so.
pub struct MappedFile {
    map: Mmap,
    /// The last bytes. A cut within the last page raises no signal, but it turns these into zeros.
    end: Option<[u8; 8]>,
    has_faulted: Arc<AtomicBool>,
}

impl MappedFile {
    pub fn new(file: &File) -> io::Result<Self> {
        let mut mapped = Self { map: map_file(file)?, end: None, has_faulted: Arc::default() };
        // Windows lets nobody shorten a mapped file.
        #[cfg(unix)]
        sigbus::guard(&mapped.map, Arc::clone(&mapped.has_faulted));
        mapped.end = mapped.last_chunk().copied();
        Ok(mapped)
    }

    #[inline]
    pub fn is_intact(&self) -> bool {
        self.last_chunk() == self.end.as_ref() && !self.has_faulted.load(SeqCst)
    }

    /// A hint to the system: reading ahead wastes memory and time when single blocks are wanted.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn read_ahead(&self, wanted: bool) {
        #[cfg(unix)]
        let _ = self.map.advise(if wanted { memmap2::Advice::Sequential } else { memmap2::Advice::Random });
    }
}

impl Deref for MappedFile {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map
    }
}

#[cfg(unix)]
impl Drop for MappedFile {
    fn drop(&mut self) {
        sigbus::release(&self.map);
    }
}

#[cfg(unix)]
mod sigbus {
    use std::ffi::{c_int, c_void};
    use std::ops::Range;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
    use std::{mem, ptr};

    struct Guarded {
        addresses: Range<usize>,
        has_faulted: Arc<AtomicBool>,
    }

    static PREVIOUS_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

    /// The handler may take this lock: it runs on a thread that was reading a map, and no holder does that.
    fn guarded() -> MutexGuard<'static, Vec<Guarded>> {
        static GUARDED: Mutex<Vec<Guarded>> = Mutex::new(Vec::new());
        GUARDED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn guard(map: &[u8], has_faulted: Arc<AtomicBool>) {
        PREVIOUS_HANDLER.get_or_init(install_handler);
        let start = map.as_ptr().addr();
        guarded().push(Guarded { addresses: start..start + map.len(), has_faulted });
    }

    pub fn release(map: &[u8]) {
        guarded().retain(|it| it.addresses.start != map.as_ptr().addr());
    }

    fn install_handler() -> libc::sigaction {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that SA_SIGINFO asks for.
        unsafe {
            let (mut action, mut previous): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, &mut previous);
            previous
        }
    }

    /// The read is repeated on return: from zeros if the map is ours, and else under the previous handler.
    extern "C" fn handle(_signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
        // SAFETY: the kernel passes a valid `siginfo_t`, which for SIGBUS holds an address.
        let address = unsafe { (*info).si_addr() }.addr();
        if !guarded().iter().find(|it| it.addresses.contains(&address)).is_some_and(replace_by_zeros) {
            // SAFETY: this is what `sigaction` gave us.
            unsafe { libc::sigaction(libc::SIGBUS, PREVIOUS_HANDLER.wait(), ptr::null_mut()) };
        }
    }

    fn replace_by_zeros(map: &Guarded) -> bool {
        map.has_faulted.store(true, SeqCst);
        let start = ptr::without_provenance_mut(map.addresses.start);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
        // SAFETY: the range is exactly a live read-only map, whose owner unmaps whatever stands there.
        unsafe { libc::mmap(start, map.addresses.len(), libc::PROT_READ, flags, -1, 0) == start }
    }
}
