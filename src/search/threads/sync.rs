//! The locks and atomics of the split-point protocol. Unit tests get those of shuttle, which decides at
//! every use of them which thread runs next.

#[cfg(test)]
pub use modelled::*;
#[cfg(not(test))]
pub use real::*;

#[cfg(not(test))]
mod real {
    pub use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
    use std::time::{Duration, Instant};

    use crossbeam::utils::Backoff;
    pub use parking_lot::{Condvar, Mutex};

    /// Work usually comes within microseconds, far sooner than a sleeping thread can wake.
    pub fn spin_briefly_while(condition: impl Fn() -> bool) {
        const ALERT_TIME: Duration = Duration::from_micros(500);
        let (backoff, since) = (Backoff::new(), Instant::now());
        while condition() && since.elapsed() < ALERT_TIME {
            backoff.snooze();
        }
    }
}

#[cfg(test)]
mod modelled {
    use std::ops::{Deref, DerefMut};

    use shuttle::sync;
    pub use shuttle::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

    pub fn spin_briefly_while(condition: impl Fn() -> bool) {
        condition();
    }

    #[derive(Default)]
    pub struct Mutex<T>(sync::Mutex<T>);

    /// Empty only while its thread waits.
    pub struct Guard<'a, T>(Option<sync::MutexGuard<'a, T>>);

    #[derive(Default)]
    pub struct Condvar(sync::Condvar);

    impl<T> Mutex<T> {
        pub fn new(value: T) -> Self {
            Self(sync::Mutex::new(value))
        }

        pub fn lock(&self) -> Guard<'_, T> {
            Guard(self.0.lock().ok())
        }
    }

    impl<T> Deref for Guard<'_, T> {
        type Target = T;

        fn deref(&self) -> &T {
            self.0.as_ref().unwrap()
        }
    }

    impl<T> DerefMut for Guard<'_, T> {
        fn deref_mut(&mut self) -> &mut T {
            self.0.as_mut().unwrap()
        }
    }

    impl Condvar {
        pub fn notify_all(&self) {
            self.0.notify_all();
        }

        pub fn wait_while<T>(&self, guard: &mut Guard<T>, condition: impl FnMut(&mut T) -> bool) {
            guard.0 = self.0.wait_while(guard.0.take().unwrap(), condition).ok();
        }
    }
}
