//! Interrupts: Ctrl-C, `kill` and a closed terminal.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::thread;
use std::time::Duration;

use once_cell::sync::OnceCell;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::child;

/// What shells report for a command that Ctrl-C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;
/// Windows has no way to wait for a signal.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

static RECEIVED: AtomicU32 = AtomicU32::new(0);
static TO_CATCH: AtomicU32 = AtomicU32::new(0);

/// Lets the first `count` interrupts only show in [`interrupts`]. The next one ends the process.
pub fn catch_interrupts(count: u32) -> io::Result<()> {
    TO_CATCH.store(count, Relaxed);
    watch()
}

/// How many interrupts have been caught.
pub fn interrupts() -> u32 {
    RECEIVED.load(Relaxed)
}

/// From now on, an interrupt that ends the process kills its children first.
pub(super) fn watch() -> io::Result<()> {
    static WATCHER: OnceCell<thread::JoinHandle<()>> = OnceCell::new();
    let start = || {
        let pending = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
            signal_hook::flag::register_usize(signal, Arc::clone(&pending), signal as usize)?;
        }
        thread::Builder::new().name("signals".into()).spawn(move || {
            loop {
                match pending.swap(0, Relaxed) {
                    0 => thread::sleep(POLL_INTERVAL),
                    signal => receive(signal as c_int),
                }
            }
        })
    };
    WATCHER.get_or_try_init(start).map(drop)
}

/// A handler would undo `nohup`, which is known by its taking both outputs off the terminal.
fn hang_up() -> Option<c_int> {
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stdout()) || io::IsTerminal::is_terminal(&io::stderr()) {
        return Some(signal_hook::consts::SIGHUP);
    }
    None
}

fn receive(signal: c_int) {
    let earlier = RECEIVED.fetch_add(1, Relaxed);
    if earlier < TO_CATCH.load(Relaxed) {
        return;
    }
    child::kill_all();
    if earlier == 0 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(INTERRUPTED_STATUS.into());
}
