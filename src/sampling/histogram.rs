//! A record of values, of bounded size, that does not depend on the order in which they came.
//!
//! Each distinct value has a bin. When there are too many, values that differ only in their last
//! bits share one, and as few bits are ignored as will do. That number depends on the values alone,
//! and a bin holds only integers, so histograms merge exactly.

use std::ops::RangeInclusive;

const MAX_BINS: usize = 1 << 16;

const SIGN: u64 = 1 << 63;

/// A float's place among all floats. Within one sign and exponent, it is linear in the value.
#[inline]
fn ordinal(value: f64) -> u64 {
    // Adding 0 turns -0 into 0.
    let bits = (value + 0.0).to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

fn from_ordinal(ordinal: u64) -> f64 {
    f64::from_bits(if ordinal & SIGN == 0 { !ordinal } else { ordinal ^ SIGN })
}

/// At least one value. All have one sign and exponent, of which there are fewer than [`MAX_BINS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bin {
    least: u64,
    greatest: u64,
    pub(super) count: u64,
    /// How far the ordinals lie above `least`, in all.
    pub(super) excess: u128,
}

impl Bin {
    /// One value, seen `count` times.
    pub(super) fn new(value: f64, count: u64) -> Self {
        Self { least: ordinal(value), greatest: ordinal(value), count, excess: 0 }
    }

    /// A saved bin, if some values could have given it.
    #[cfg(feature = "serde")]
    pub(super) fn checked(least: f64, greatest: f64, count: u64, excess: u128) -> Option<Self> {
        let bin = Self { least: ordinal(least), greatest: ordinal(greatest), count, excess };
        let width = u128::from(bin.greatest.checked_sub(bin.least)?);
        let is_possible = least <= greatest
            && bin.differing_bits() < f64::MANTISSA_DIGITS
            && (width..=width * u128::from(count.checked_sub(1)?)).contains(&excess);
        is_possible.then_some(bin)
    }

    /// From the least value to the greatest.
    pub(super) fn range(&self) -> RangeInclusive<f64> {
        from_ordinal(self.least)..=from_ordinal(self.greatest)
    }

    pub(super) fn mean(&self) -> f64 {
        let count = u128::from(self.count);
        from_ordinal(self.least + ((self.excess + count / 2) / count) as u64)
    }

    fn differing_bits(&self) -> u32 {
        u64::BITS - (self.least ^ self.greatest).leading_zeros()
    }

    /// Takes in a bin that begins no lower.
    fn absorb(&mut self, other: &Self) {
        self.greatest = self.greatest.max(other.greatest);
        self.count += other.count;
        self.excess +=
            other.excess + u128::from(other.least - self.least) * u128::from(other.count);
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Histogram {
    /// In order of value.
    pub(super) bins: Vec<Bin>,
    /// How many boards had no value.
    pub(super) missing: u64,
}

impl Histogram {
    pub(super) fn merge(&mut self, other: &Self) {
        self.missing += other.missing;
        self.extend(other.bins.iter().copied());
    }

    pub(super) fn extend(&mut self, bins: impl IntoIterator<Item = Bin>) {
        self.bins.extend(bins);
        // The stable sort merges sorted runs in linear time.
        self.bins.sort_by_key(|bin| bin.least);
        for ignored_bits in self.bins.iter().map(Bin::differing_bits).max().unwrap_or(0).. {
            self.bins.dedup_by(|bin, kept| {
                let is_shared = bin.least >> ignored_bits == kept.least >> ignored_bits;
                if is_shared {
                    kept.absorb(bin);
                }
                is_shared
            });
            if self.bins.len() <= MAX_BINS {
                break;
            }
        }
    }
}

/// Builds a histogram from one value at a time.
pub(super) struct Recorder {
    histogram: Histogram,
    /// The counts of small whole numbers, such as lengths, which need no sorting.
    small: [u64; 64],
    /// The ordinals of other values, which go to the histogram in batches.
    pending: Vec<u64>,
}

impl Recorder {
    pub(super) fn new() -> Self {
        Self { histogram: Histogram::default(), small: [0; 64], pending: Vec::new() }
    }

    /// The value is not NaN.
    #[inline(always)]
    pub(super) fn record(&mut self, value: Option<f64>) {
        let Some(value) = value else { return self.histogram.missing += 1 };
        let whole = value as u8;
        match self.small.get_mut(usize::from(whole)) {
            Some(count) if f64::from(whole) == value => *count += 1,
            _ => {
                self.pending.push(ordinal(value));
                if self.pending.len() == MAX_BINS {
                    self.flush();
                }
            }
        }
    }

    pub(super) fn finish(mut self) -> Histogram {
        self.flush();
        let seen = (0u8..).zip(self.small).filter(|&(_, count)| count > 0);
        self.histogram.extend(seen.map(|(value, count)| Bin::new(value.into(), count)));
        self.histogram
    }

    fn flush(&mut self) {
        self.pending.sort_unstable();
        let runs = self.pending.chunk_by(u64::eq);
        self.histogram.extend(runs.map(|run| Bin::new(from_ordinal(run[0]), run.len() as u64)));
        self.pending.clear();
    }
}
