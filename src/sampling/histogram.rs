//! Counting outcomes on all cores, with results that do not depend on how many there are.

use std::ops::Range;

use crate::threads;

/// How many pieces a range is cut into: enough to keep many cores busy to the end.
const PIECES: u64 = 1024;

/// Fewer boards than this are not worth a piece of their own.
const SMALLEST_PIECE: u64 = 16;

/// How many of `numbers`, which is not empty, have each outcome.
pub(super) fn histogram(numbers: Range<u64>, outcome: &(impl Fn(u64) -> usize + Sync)) -> Vec<u64> {
    let piece = (numbers.end - numbers.start).div_ceil(PIECES).max(SMALLEST_PIECE);
    let count = |piece: Range<u64>| {
        let mut counts = Vec::new();
        for outcome in piece.map(outcome) {
            if outcome >= counts.len() {
                counts.resize(outcome + 1, 0);
            }
            counts[outcome] += 1;
        }
        counts
    };
    threads::map(pieces(numbers, piece), count).into_iter().fold(Vec::new(), added)
}

/// The sum of two histograms.
pub(super) fn added(mut sum: Vec<u64>, counts: Vec<u64>) -> Vec<u64> {
    sum.resize(sum.len().max(counts.len()), 0);
    for (sum, count) in sum.iter_mut().zip(counts) {
        *sum += count;
    }
    sum
}

/// Cuts a range into pieces of `length` numbers, and a last one of what is left.
pub(super) fn pieces(range: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    (0..(range.end - range.start).div_ceil(length)).map(move |piece| {
        let start = range.start + piece * length;
        start..start.saturating_add(length).min(range.end)
    })
}
