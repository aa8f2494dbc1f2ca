//! Estimates and their confidence intervals.
//!
//! Only arithmetic and square roots are used, which are the same on every platform. A survey that
//! runs to a precision therefore stops at the same board everywhere.

use std::fmt;

/// The chance that an interval misses on one given side.
const TAIL: f64 = 0.025;

/// The point that a standard normal variable exceeds with chance [`TAIL`].
const Z: f64 = 1.959_963_984_540_054;

/// From this many hits and misses on, the normal approximation is as good as the binomial sum.
const MANY: u64 = 2_000;

/// A measured value with its 95% confidence interval. It prints as `value [low, high]`.
///
/// A share has the Clopper-Pearson interval, which covers the truth at least 95% of the time even
/// for counts of 0. From 2,000 hits and misses on, Wilson's continuity-corrected interval stands in.
///
/// A mean has the normal interval, with each end pushed out by two imagined boards of an extreme
/// length, so that a handful of equal lengths does not pass for certainty. Its coverage is
/// approximate: it was checked by simulation against the census, not proved.
///
/// ```
/// use boardmath::prelude::*;
///
/// let unseen = survey::<ArrowBoard>(101, 1_000, 42)?.share(50);
/// assert_eq!(format!("{unseen:.4}"), "0.0000 [0.0000, 0.0037]");
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The share or the mean in the sample.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// How many boards the estimate rests on.
    pub samples: u64,
}

impl Estimate {
    /// Whether the interval holds `value`.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The distance from the value to the farther end of the interval.
    pub fn margin(&self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// The share of `hits` among at least one sample.
    pub(super) fn of_share(hits: u64, samples: u64) -> Self {
        // The rarer outcome is bounded directly, which keeps the digits of tiny shares.
        let rare = hits.min(samples - hits);
        let (low, high) =
            if rare < MANY { clopper_pearson(rare, samples) } else { wilson(rare, samples) };
        let (low, high) = if rare == hits { (low, high) } else { (1.0 - high, 1.0 - low) };
        Self { value: hits as f64 / samples as f64, low, high, samples }
    }

    /// The mean of the lengths in a histogram, if it holds any.
    pub(super) fn of_mean(histogram: impl Iterator<Item = (usize, u64)> + Clone) -> Option<Self> {
        let longest = histogram.clone().map(|(length, _)| length).max()?;
        let samples = histogram.clone().map(|(_, count)| count).sum();
        let seen = histogram.map(|(length, count)| (length as f64, count as f64));
        let with_imagined = |length| mean_and_error(seen.clone().chain([(length, Z * Z / 2.0)]));
        let (below, below_error) = with_imagined(1.0);
        // Large boards of every kind have lengths up to 3, even if none was seen yet.
        let (above, above_error) = with_imagined(2.0 * longest.max(3) as f64);
        let (low, high) = ((below - Z * below_error).max(1.0), above + Z * above_error);
        Some(Self { value: mean_and_error(seen).0, low, high, samples })
    }
}

impl fmt::Display for Estimate {
    /// Shows two digits of the margin, unless a precision is given.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits =
            f.precision().unwrap_or((1.0 - self.margin().log10().floor()).min(17.0) as usize);
        write!(f, "{:.digits$} [{:.digits$}, {:.digits$}]", self.value, self.low, self.high)
    }
}

/// The mean of weighted values, and its standard error.
fn mean_and_error(values: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let total: f64 = values.clone().map(|(_, weight)| weight).sum();
    let mean = values.clone().map(|(value, weight)| value * weight).sum::<f64>() / total;
    let squares: f64 = values.map(|(value, weight)| (value - mean) * (value - mean) * weight).sum();
    (mean, squares.sqrt() / total)
}

fn wilson(hits: u64, samples: u64) -> (f64, f64) {
    let samples = samples as f64;
    let end = |hits: f64, z: f64| {
        let spread = (hits * (1.0 - hits / samples) + z * z / 4.0).sqrt();
        (hits + z * z / 2.0 + z * spread) / (samples + z * z)
    };
    (end(hits as f64 - 0.5, -Z), end(hits as f64 + 0.5, Z))
}

/// For at most half of the samples.
fn clopper_pearson(hits: u64, samples: u64) -> (f64, f64) {
    let share = hits as f64 / samples as f64;
    let low = match hits {
        0 => 0.0,
        _ => bisect(0.0, share, |chance| binomial_cdf(hits - 1, samples, chance) < 1.0 - TAIL),
    };
    let beyond = ((2.0 * hits as f64 + 8.0) / samples as f64).min(1.0);
    (low, bisect(share, beyond, |chance| binomial_cdf(hits, samples, chance) < TAIL))
}

/// The point between `low` and `high` at which `is_past` turns true.
fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        if is_past(middle) { high = middle } else { low = middle }
    }
    (low + high) / 2.0
}

/// The chance of at most `hits` successes. Terms are summed outward from the mode, as multiples of
/// it, so that none overflows.
fn binomial_cdf(hits: u64, samples: u64, chance: f64) -> f64 {
    const NEGLIGIBLE: f64 = 1e-18;
    let odds = chance / (1.0 - chance);
    let next_over = |count: u64| (samples - count) as f64 / (count + 1) as f64 * odds;
    let mode = ((chance * samples as f64) as u64).min(samples);
    let upward = (mode..samples).scan(1.0, |term, count| {
        *term *= next_over(count);
        (*term > NEGLIGIBLE).then_some((count + 1, *term))
    });
    let downward = (0..mode).rev().scan(1.0, |term, count| {
        *term /= next_over(count);
        (*term > NEGLIGIBLE).then_some((count, *term))
    });
    let (mut within, mut total) = (0.0, 0.0);
    for (count, term) in upward.chain(downward).chain([(mode, 1.0)]) {
        total += term;
        if count <= hits {
            within += term;
        }
    }
    within / total
}
