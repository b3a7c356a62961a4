//! One server for one store: the first start holds a lock, and later ones find its address.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::front::messages::warn;
use crate::study::Store;

/// How often, and how many times, to look for the address of a server that is just starting.
const PAUSE: Duration = Duration::from_millis(50);
const TRIES: usize = 200;
/// What stands around the address in the page that leads to it.
const AROUND: [&str; 2] = ["<!doctype html><meta http-equiv=refresh content=\"0;url=", "\">\n"];

pub struct Instance {
    lock: File,
    /// A page that only this user can read, and that leads to the address. On a browser's command line, the
    /// address itself would be seen by all users of the machine.
    page: PathBuf,
}

impl Instance {
    pub fn new(folder: &Path) -> Result<Self> {
        let path = folder.join("study.lock");
        let lock = Store::private_file().create(true).open(&path);
        let lock = lock.with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { lock, page: std::path::absolute(folder.join("open.html"))? })
    }

    /// The address of the server that has the lock. If there is none, this process has it from now on.
    pub fn running_already(&self) -> Result<Option<String>> {
        for _ in 0..TRIES {
            match self.lock.try_lock() {
                Ok(()) => {
                    // It is of an earlier run, if it is there.
                    let _ = fs::remove_file(&self.page);
                    return Ok(None);
                }
                Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => return Err(error).context("cannot lock the study"),
            }
            let page = fs::read_to_string(&self.page).unwrap_or_default();
            if let Some(address) = page.strip_prefix(AROUND[0]).and_then(|it| it.strip_suffix(AROUND[1])) {
                return Ok(Some(address.into()));
            }
        }
        bail!("another bratec study has this folder, and does not tell its address")
    }

    /// On a full disk the study can still be read, at the address that is printed.
    pub fn publish(&self, address: &str) {
        let file = Store::private_file().create_new(true).open(&self.page);
        if let Err(error) = file.and_then(|mut file| file.write_all(AROUND.join(address).as_bytes())) {
            warn(format_args!("bratec: cannot write {}: {error}", self.page.display()));
        }
    }

    pub fn open_browser(&self) {
        if let Err(error) = open::that_detached(&self.page) {
            warn(format_args!("No browser could be started ({error}). Open the address in one."));
        }
    }
}
