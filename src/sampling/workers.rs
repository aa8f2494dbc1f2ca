//! Measuring boards on all cores, with results that do not depend on how many there are.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::SamplingError;
use super::histogram::{Histogram, Recorder};
use crate::threads;

/// Pieces are small enough that the workers end together, and soon after a failure.
const PIECES_PER_WORKER: u64 = 64;
const LARGEST_PIECE: u64 = 1024;

/// The values of the boards with these numbers, or the error of the first that fails. Fewer than
/// `grain` boards are not worth a thread.
pub(super) fn histogram(
    numbers: Range<u64>,
    grain: usize,
    value_of: &(impl Fn(u64) -> Result<Option<f64>, SamplingError> + Sync),
) -> Result<Histogram, SamplingError> {
    let samples = numbers.end - numbers.start;
    let workers = threads::pieces(samples.try_into().unwrap_or(usize::MAX), grain);
    let length = (samples / PIECES_PER_WORKER / workers as u64).clamp(grain as u64, LARGEST_PIECE);
    let handed_out = AtomicU64::new(0);
    let parts = threads::map(0..workers, |_| {
        let mut recorder = Recorder::new();
        for piece in (Pieces { numbers: numbers.clone(), length, handed_out: &handed_out }) {
            for number in piece {
                recorder.record(value_of(number).map_err(|error| (number, error))?);
            }
        }
        Ok(recorder.finish())
    });

    // Pieces go out in order and are finished, so no failure before the least one was skipped.
    let failures = parts.iter().filter_map(|part| part.as_ref().err());
    if let Some((_, error)) = failures.min_by_key(|failure: &&(u64, SamplingError)| failure.0) {
        return Err(error.clone());
    }
    let mut parts = parts.into_iter().flatten();
    let mut whole = parts.next().unwrap_or_default();
    parts.for_each(|part| whole.merge(&part));
    Ok(whole)
}

/// One worker's pieces of a range that all workers share.
struct Pieces<'a> {
    numbers: Range<u64>,
    length: u64,
    handed_out: &'a AtomicU64,
}

impl Iterator for Pieces<'_> {
    type Item = Range<u64>;

    fn next(&mut self) -> Option<Range<u64>> {
        let Range { start, end } = self.numbers;
        let first = start.saturating_add(self.handed_out.fetch_add(self.length, Relaxed));
        (first < end).then(|| first..first.saturating_add(self.length).min(end))
    }
}

impl Drop for Pieces<'_> {
    /// A worker that leaves early, by an error or a panic, stops the others.
    fn drop(&mut self) {
        self.handed_out.store(self.numbers.end - self.numbers.start, Relaxed);
    }
}
