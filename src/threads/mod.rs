//! The one place that knows whether there are threads.

mod shared;

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

pub(crate) use shared::{Cache, Shared};

/// How many pieces of work can run at once.
pub(crate) fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// `work` of each item, in order. A single item stays on this thread, and starts no other.
pub(crate) fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    let items: Vec<T> = items.into_iter().collect();
    #[cfg(feature = "parallel")]
    if items.len() > 1 && count() > 1 {
        return shared::on_pool(|| items.into_par_iter().map(work).collect());
    }
    items.into_iter().map(work).collect()
}

/// Both results, worked out side by side if that `pays`.
pub(crate) fn join<A: Send, B: Send>(
    pays: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match pays {
        #[cfg(feature = "parallel")]
        true if count() > 1 => shared::on_pool(|| rayon::join(a, b)),
        _ => (a(), b()),
    }
}

/// Passes each item that `produce` sends on to `consume`, in order, and on another thread if that `pays`.
/// Once one fails, sending says so.
pub(crate) fn pipeline<T: Send, E: Send>(
    pays: bool,
    produce: impl FnOnce(&mut dyn FnMut(T) -> Result<(), ()>) + Send,
    mut consume: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    if pays && count() > 1 {
        let (sender, receiver) = std::sync::mpsc::channel();
        let produce = move || produce(&mut |item| sender.send(item).map_err(drop));
        return join(true, produce, move || receiver.into_iter().try_for_each(consume)).1;
    }
    let mut result = Ok(());
    produce(&mut |item| consume(item).map_err(|error| result = Err(error)));
    result
}

/// Like [`map`], but begins no further item once one has failed.
pub(crate) fn try_map<T: Send, U: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U, E> + Send + Sync,
) -> Result<Vec<U>, E> {
    let has_failed = AtomicBool::new(false);
    let results = map(items, |item| {
        let result = (!has_failed.load(Relaxed)).then(|| work(item))?;
        has_failed.fetch_or(result.is_err(), Relaxed);
        Some(result)
    });
    results.into_iter().flatten().collect()
}

/// How many pieces to cut a job into: one for each thread, if each gets `least` of its `size`.
pub(crate) fn pieces(size: usize, least: usize) -> usize {
    if size < 2 * least { 1 } else { count().min(size / least) }
}

/// `range` in parts of `length`, and a last one of what is left.
#[inline(always)]
pub(crate) fn cut(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(length.max(1)).map(move |start| start..range.end.min(start + length))
}

/// Runs `work` on one of the threads if it `forks` often: from there, forking wakes no sleeper.
pub(crate) fn within_pool<R: Send>(forks: bool, work: impl FnOnce() -> R + Send) -> R {
    match forks {
        #[cfg(feature = "parallel")]
        true if count() > 1 => shared::on_pool(work),
        _ => work(),
    }
}
