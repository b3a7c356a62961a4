//! Calling an analyst off from another thread.

use std::sync::Arc;

use crossbeam::channel::{self, Receiver, Sender};
use parking_lot::Mutex;

/// Ends the work of each analyst that [heeds](super::Analyst::heed) it or a clone of it. It stays raised, so
/// it cannot come too early, and each question that may be called off gets a new one.
#[derive(Clone, Debug)]
pub struct Interrupt {
    /// Nothing is ever sent: it is dropped, which wakes all who wait.
    sender: Arc<Mutex<Option<Sender<()>>>>,
    pub(super) raised: Receiver<()>,
}

impl Interrupt {
    pub fn raise(&self) {
        *self.sender.lock() = None;
    }

    pub fn is_raised(&self) -> bool {
        self.sender.lock().is_none()
    }
}

impl Default for Interrupt {
    fn default() -> Self {
        let (sender, raised) = channel::bounded(0);
        Self { sender: Arc::new(Some(sender).into()), raised }
    }
}
