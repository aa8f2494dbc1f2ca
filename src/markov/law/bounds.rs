//! How games stand at one moment, and how well that is known.

use std::ops::{Add, Mul, Sub};

use crate::markov::evolve::{CERTAIN, unscaled};
use crate::numeric::{PROMISED_ERROR, PROMISED_FLOOR, ROUNDOFF};

/// A scaled probability, and how far it may be off.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) error: f64,
}

impl Estimate {
    #[inline]
    pub(super) fn within(value: f64, relative_error: f64) -> Self {
        Self { value, error: value.abs() * relative_error }
    }

    pub(super) fn between(low: f64, high: f64) -> Self {
        Self { value: low.midpoint(high), error: (high - low).abs() / 2.0 }
    }

    #[inline]
    pub(super) fn give_or_take(self, error: f64) -> Self {
        Self { error: self.error + error, ..self }
    }

    #[inline]
    pub(crate) fn high(self) -> f64 {
        self.value + self.error
    }

    #[inline]
    pub(super) fn low(self) -> f64 {
        self.value - self.error
    }

    /// Whether its relative error is within this share of the promise.
    #[inline]
    pub(super) fn is_within(self, share: f64) -> bool {
        self.error <= 0.95 * share * PROMISED_ERROR * self.value
    }

    /// The same, unless it is too small for any promise.
    #[inline]
    pub(crate) fn keeps(self, share: f64) -> bool {
        self.is_within(share) || self.high() <= PROMISED_FLOOR * CERTAIN
    }

    pub(crate) fn is_off_by_at_most(self, probability: f64) -> bool {
        self.error <= probability * CERTAIN
    }

    /// Whether this `power` of it is right to this share of the promise.
    pub(crate) fn keeps_power(self, power: usize, share: f64) -> bool {
        self.keeps(share / power as f64)
            || unscaled(self.high()).powi(power as i32) <= PROMISED_FLOOR
    }

    #[inline]
    pub(crate) fn probability(self) -> f64 {
        unscaled(self.value).max(0.0)
    }

    /// The one with the smaller error. An error that is NaN never is.
    #[inline]
    fn or(self, other: Self) -> Self {
        if other.error < self.error || self.error.is_nan() { other } else { self }
    }

    #[inline]
    fn complement(self) -> Self {
        Self { value: CERTAIN - self.value, error: self.error + ROUNDOFF * CERTAIN }
    }
}

impl Add for Estimate {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, error: self.error + other.error }
    }
}

impl Sub for Estimate {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, error: self.error + other.error }
    }
}

impl Mul<f64> for Estimate {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { value: self.value * factor, error: self.error * factor }
    }
}

/// How games stand at one moment, as scaled probabilities.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally<T = f64> {
    /// Not over, and can still be won.
    pub(crate) playing: T,
    /// Won in this very step. In continuous time, it is the density.
    pub(crate) just_won: T,
    /// At this moment or before.
    pub(crate) won: T,
    pub(crate) lost: T,
}

pub(crate) type Bounds = Tally<Estimate>;

impl<T: Copy> Tally<T> {
    #[inline]
    pub(super) fn zip<U: Copy, V>(self, other: Tally<U>, join: impl Fn(T, U) -> V) -> Tally<V> {
        Tally {
            playing: join(self.playing, other.playing),
            just_won: join(self.just_won, other.just_won),
            won: join(self.won, other.won),
            lost: join(self.lost, other.lost),
        }
    }

    #[inline]
    pub(super) fn map<U>(self, change: impl Fn(T) -> U) -> Tally<U> {
        self.zip(self, |part, _| change(part))
    }
}

impl Tally {
    #[inline]
    pub(super) fn within(self, relative_error: f64) -> Bounds {
        self.map(|value| Estimate::within(value, relative_error))
    }
}

impl Bounds {
    /// The CDF and the survival are summed apart, so that both tails keep their digits.
    #[inline]
    pub(crate) fn cdf(&self) -> Estimate {
        self.won.or((self.playing + self.lost).complement())
    }

    #[inline]
    pub(crate) fn survival(&self) -> Estimate {
        (self.playing + self.lost).or(self.won.complement())
    }

    /// Whether every part keeps the promise, also in a product with `power - 1` more survivals.
    pub(crate) fn are_accurate(&self, power: usize) -> bool {
        let share = if power == 1 { 1.0 } else { 0.4 };
        self.cdf().keeps(1.0)
            && self.just_won.keeps(share)
            && self.playing.keeps(share)
            && self.survival().keeps_power(power, share)
    }

    /// The better of two bounds on each part.
    pub(super) fn best(self, other: Option<Self>) -> Self {
        other.map_or(self, |other| self.zip(other, Estimate::or))
    }

    /// What follows for any later moment: only games in play can change.
    pub(super) fn later(self) -> Self {
        let open = self.playing.high();
        let just_won = Estimate { value: 0.0, error: open };
        let [won, lost] = [self.won, self.lost].map(|ended| ended.give_or_take(open));
        Self { playing: Estimate { value: self.playing.value, error: open }, just_won, won, lost }
    }

    /// What follows for any earlier moment, which is nothing. The values stay in order of time.
    pub(super) fn earlier(self) -> Self {
        self.map(|part| Estimate { error: 0.99 * CERTAIN, ..part })
    }

    #[inline]
    pub(crate) fn point(&self, step: u64) -> LawPoint {
        LawPoint {
            step,
            pmf: self.just_won.probability(),
            cdf: self.cdf().probability(),
            survival: self.survival().probability(),
            in_play: self.playing.probability(),
        }
    }
}

/// The law of the hitting time `T` at one step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LawPoint {
    /// The step `t`.
    pub step: u64,
    /// `P(T = t)`.
    pub pmf: f64,
    /// `P(T ≤ t)`.
    pub cdf: f64,
    /// `P(T > t)`, which includes games that never end.
    pub survival: f64,
    /// The part of the survival from which a goal can still be reached. It tends to 0 in every
    /// game, and the CDF can rise by no more than it.
    pub in_play: f64,
}
