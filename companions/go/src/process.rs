//! How the process meets signals, and a standard error that cannot be written.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes a write past `ulimit -f` fail with an error, where it would kill the process without a word.
pub fn survive_size_limits() {
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

/// Turns the first Ctrl-C or `kill` into a request that [`is_asked_to_stop`] reports. A second one kills.
pub fn catch_stop_requests() {
    for signal in [consts::SIGINT, consts::SIGTERM] {
        let _ = flag::register_conditional_default(signal, STOP.clone());
        let _ = flag::register(signal, STOP.clone());
    }
}

pub fn is_asked_to_stop() -> bool {
    STOP.load(Relaxed)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is full or closed.
pub fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
