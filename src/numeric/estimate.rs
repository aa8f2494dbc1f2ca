//! Estimates and their confidence intervals.
//!
//! Only arithmetic and square roots are used, which are the same on every platform. A survey that
//! runs to a precision therefore stops at the same board everywhere.

use std::fmt;

use super::compensated_sum;

/// The chance that an interval misses on one given side.
const TAIL: f64 = 0.025;

/// The point that a standard normal variable exceeds with chance [`TAIL`].
const Z: f64 = 1.959_963_984_540_054;

/// From this many hits and misses on, the normal approximation is as good as the binomial sum.
const MANY: u64 = 2_000;

/// Fewer values than this say too little of their spread to bound a mean.
const FEWEST: u64 = 10;

/// Cochran's rule: a mean is near enough to normal if its own skewness is below this, which takes
/// 25 times the square of the values' skewness in samples.
const MOST_SKEW: f64 = 0.2;

/// A measured value with its 95% confidence interval. It prints as `value [low, high]`.
///
/// A share has the exact interval of Clopper and Pearson, which covers the truth at least 95% of
/// the time even for counts of 0. From 2,000 hits and misses on, Wilson's continuity-corrected
/// interval stands in. A quantile lies between two of the values, whose ranks come from the same
/// binomial law.
///
/// A mean has the normal interval, with each end pushed out by two imagined boards of an extreme
/// value, so that a handful of equal values does not pass for certainty. Its coverage is
/// approximate: it was checked by simulation, not proved. The
/// [guide](crate::guide::sampling#how-far-to-trust-an-interval) says where it fails.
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
    /// The share, the mean or the quantile in the sample.
    pub value: f64,
    /// The lower end of the interval: minus infinity, if the sample sets none.
    pub low: f64,
    /// The upper end of the interval: infinity, if the sample sets none.
    pub high: f64,
    /// How many boards, or games, the estimate rests on.
    pub samples: u64,
}

impl Estimate {
    /// Whether the interval holds `value`.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The distance from the value to the farther end of the interval.
    pub fn margin(&self) -> f64 {
        self.gaps().fold(0.0, f64::max)
    }

    /// The distances from the value to the ends that differ from it.
    fn gaps(&self) -> impl Iterator<Item = f64> {
        let ends = [self.low, self.high].into_iter().filter(|&end| end != self.value);
        ends.map(|end| (end - self.value).abs())
    }

    /// The share of `hits` among at least one sample.
    pub(crate) fn of_share(hits: u64, samples: u64) -> Self {
        // The rarer outcome is bounded directly, which keeps the digits of tiny shares.
        let rare = hits.min(samples - hits);
        let (low, high) =
            if rare < MANY { clopper_pearson(rare, samples) } else { wilson(rare, samples) };
        let (low, high) = if rare == hits { (low, high) } else { (1.0 - high, 1.0 - low) };
        Self { value: hits as f64 / samples as f64, low, high, samples }
    }

    /// The mean of finite values with their counts, least first, if there are any.
    pub(crate) fn of_mean(values: &[(f64, u64)]) -> Option<Self> {
        let (least, greatest) = (values.first()?.0, values.last()?.0);
        let samples = values.iter().map(|(_, count)| count).sum();
        // In units of a power of two, which rounds nothing, cubes neither overflow nor vanish.
        let largest = if least == 0.0 && greatest == 0.0 { 1.0 } else { greatest.max(-least) };
        let exponent = largest.to_bits() & f64::INFINITY.to_bits();
        let unit = f64::from_bits(exponent).max(f64::MIN_POSITIVE);
        let scaled = values.iter().map(|&(value, count)| (value / unit, count));
        let Moments { mean, skew, .. } = Moments::of(weighted(scaled.clone()));
        // Twice as far from the mean as the extremes seen, or one unit away if all are equal.
        let imagined = if least < greatest {
            [least, greatest].map(|extreme| 2.0 * (extreme / unit) - mean)
        } else {
            [mean - 1.0, mean + 1.0]
        };
        let Self { low, high, .. } = Self::normal(scaled, imagined);
        let is_open = |skew: f64| samples < FEWEST || (least < greatest && skew > MOST_SKEW);
        Some(Self {
            value: (mean * unit).clamp(least, greatest),
            low: if is_open(-skew) { f64::NEG_INFINITY } else { low * unit },
            high: if is_open(skew) { f64::INFINITY } else { high * unit },
            samples,
        })
    }

    /// The normal interval for the mean of some values, with each end pushed out by boards of an
    /// `imagined` low or high value.
    pub(crate) fn normal(
        values: impl Iterator<Item = (f64, u64)> + Clone,
        imagined: [f64; 2],
    ) -> Self {
        let samples = values.clone().map(|(_, count)| count).sum();
        let seen = weighted(values);
        let [below, above] =
            imagined.map(|value| Moments::of(seen.clone().chain([(value, Z * Z / 2.0)])));
        let (low, high) = (below.mean - Z * below.error, above.mean + Z * above.error);
        Self { value: Moments::of(seen).mean, low, high, samples }
    }
}

impl fmt::Display for Estimate {
    /// Shows two digits of the margin, unless a precision is given.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, low, high, .. } = *self;
        let margin = self.gaps().filter(|gap| gap.is_finite()).fold(0.0, f64::max);
        let fitting = (1e-16..1e16).contains(&margin).then(|| 1.0 - margin.log10().floor());
        match f.precision().or(fitting.map(|digits| digits as usize)) {
            Some(digits) => write!(f, "{value:.digits$} [{low:.digits$}, {high:.digits$}]"),
            None => write!(f, "{value:?} [{low:?}, {high:?}]"),
        }
    }
}

/// Among sorted values, from rank 1, the ranks of a quantile's low end, value and high end. An end
/// that the samples do not set has the rank of no value.
pub(crate) fn quantile_ranks(level: f64, samples: u64) -> [u64; 3] {
    let first_count = |is_past: &dyn Fn(u64) -> bool| {
        let (mut low, mut high) = (0, samples);
        while low < high {
            let middle = low + (high - low) / 2;
            if is_past(middle) { high = middle } else { low = middle + 1 }
        }
        low
    };
    // The number of values below the true quantile is binomial.
    let expected = level * samples as f64;
    let count_at = |chance: f64, z: f64| {
        if expected.min(samples as f64 - expected) < MANY as f64 {
            first_count(&|count| binomial_cdf(count, samples, level) >= chance)
        } else {
            (expected + z * (expected * (1.0 - level)).sqrt() - 0.5).ceil() as u64
        }
    };
    let middle = first_count(&|count| count as f64 / samples as f64 >= level);
    [count_at(TAIL, -Z), middle.max(1), count_at(1.0 - TAIL, Z) + 1]
}

fn weighted(
    values: impl Iterator<Item = (f64, u64)> + Clone,
) -> impl Iterator<Item = (f64, f64)> + Clone {
    values.map(|(value, count)| (value, count as f64))
}

/// A sample's mean, with the standard error and the skewness of that mean.
struct Moments {
    mean: f64,
    error: f64,
    skew: f64,
}

impl Moments {
    fn of(values: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let total: f64 = values.clone().map(|(_, weight)| weight).sum();
        let mean = compensated_sum(values.clone().map(|(value, weight)| value * weight)) / total;
        let gaps = values.map(|(value, weight)| (value - mean, weight));
        let squares: f64 = gaps.clone().map(|(gap, weight)| gap * gap * weight).sum();
        let cubes: f64 = gaps.map(|(gap, weight)| gap * gap * gap * weight).sum();
        Self { mean, error: squares.sqrt() / total, skew: cubes / squares / squares.sqrt() }
    }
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
