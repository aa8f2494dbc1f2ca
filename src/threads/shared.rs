//! Values that are computed on demand, and that threads can share without deadlock.
//!
//! A rayon thread that waits for the jobs it forked runs other jobs of its pool meanwhile. If it did
//! so while filling a cell, one of those could ask for the same cell, and wait for ever. So whatever
//! is forked during a fill goes to a private pool, and the filling thread sleeps until that is done.
//! The private pool's threads never wait for a cell, so it always makes progress.
#![expect(clippy::disallowed_types, reason = "this is the one wrapper of `OnceLock`")]

use std::cell::Cell;
use std::sync::{Mutex, OnceLock, PoisonError};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Caller,
    Filling,
    PrivateWorker,
}

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Caller) };
}

/// Like `OnceLock`, for a value whose computation may use threads.
#[derive(Debug)]
pub(crate) struct Shared<T> {
    value: OnceLock<T>,
    filling: Mutex<()>,
}

impl<T> Shared<T> {
    pub(crate) const fn new() -> Self {
        Self { value: OnceLock::new(), filling: Mutex::new(()) }
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        self.value.get()
    }

    #[inline]
    pub(crate) fn get_or_init(&self, fill: impl FnOnce() -> T) -> &T {
        self.get().unwrap_or_else(|| self.fill(fill))
    }

    #[cold]
    fn fill(&self, fill: impl FnOnce() -> T) -> &T {
        let _turn = (ROLE.get() != Role::PrivateWorker).then(|| {
            let lock = self.filling.lock().unwrap_or_else(PoisonError::into_inner);
            (lock, RestoreRole(ROLE.replace(Role::Filling)))
        });
        self.get().unwrap_or_else(|| {
            let value = fill();
            self.value.get_or_init(|| value)
        })
    }
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), ..Self::new() }
    }
}

/// Like `Mutex`, for results that grow as they are asked for, and whose computation may use threads.
#[derive(Debug, Default)]
pub(crate) struct Cache<T>(Mutex<T>);

impl<T: Default> Cache<T> {
    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        if ROLE.get() == Role::PrivateWorker {
            return work(&mut T::default());
        }
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let _role = RestoreRole(ROLE.replace(Role::Filling));
        work(&mut known)
    }
}

struct RestoreRole(Role);

impl Drop for RestoreRole {
    fn drop(&mut self) {
        ROLE.set(self.0);
    }
}

/// Runs `work`, which forks, on a pool where this thread can safely wait for it.
#[cfg(feature = "parallel")]
pub(super) fn on_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    static PRIVATE_POOL: OnceLock<rayon::ThreadPool> = OnceLock::new();
    if ROLE.get() != Role::Filling {
        return rayon::scope(|_| work());
    }
    let pool = PRIVATE_POOL.get_or_init(|| {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(super::count());
        let builder = builder.start_handler(|_| ROLE.set(Role::PrivateWorker));
        builder.build().expect("rayon has started threads before")
    });
    if rayon::current_thread_index().is_none() {
        return pool.install(work);
    }
    // A thread of another pool would take that pool's jobs during `install`, but not during `join`.
    let done = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
