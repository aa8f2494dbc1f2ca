//! What one choice leads to among the states that are solved already.

use std::hint::black_box;
use std::ops::Sub;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::objective::{Measure, Objective, Solution};
use crate::decision::error::{DecisionError, Fault};
use crate::decision::process::Decisions;
use crate::numeric::{Doubled, Number, PROMISED_ERROR, PROMISED_FLOOR, ROUNDOFF};

/// Values are held multiplied by about this, so that those near 1e-300 keep their digits.
const HEADROOM: f64 = (1_u128 << 100) as f64;

/// Every step adds this much to an upper bound and takes it from a lower one, to cover underflow.
pub(super) const FLOOR: f64 = 1e-300;

/// A value of this size needs no relative accuracy.
pub(super) const NEGLIGIBLE: f64 = PROMISED_FLOOR * HEADROOM;

/// How many states are [fetched](Known::fetch) at once.
pub(super) const FETCHED: usize = 128;

/// The numbers that values are worked out in.
pub(super) trait Precision: Number + Default + PartialOrd + Sub<Output = Self> {
    /// The most that one operation is off, relatively.
    const ROUNDING: f64;

    fn nearest(self) -> f64;

    /// More than twice the relative rounding of the value of a choice with so many moves.
    #[inline]
    fn margin(moves: usize) -> f64 {
        (5 * moves + 24) as f64 * Self::ROUNDING
    }
}

impl Precision for f64 {
    const ROUNDING: f64 = ROUNDOFF;

    #[inline]
    fn nearest(self) -> f64 {
        self
    }
}

impl Precision for Doubled {
    const ROUNDING: f64 = 16.0 * ROUNDOFF * ROUNDOFF;

    #[inline]
    fn nearest(self) -> f64 {
        self.high
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
}

impl Bound {
    /// A value moved towards this bound, by a relative `margin` and by the floor.
    #[inline]
    pub(super) fn adjusted<F: Precision>(self, value: F, margin: f64) -> F {
        let sign = if self == Self::Upper { 1.0 } else { -1.0 };
        value + (value * (sign * margin).into() + (sign * FLOOR).into())
    }
}

/// The bounds and the choice of each state that is solved. A state of a component that is being solved has
/// its place there instead.
pub(super) struct Known {
    bounds: Vec<[AtomicU64; 2]>,
    choices: Vec<AtomicU32>,
    /// What a value of 1 is held as: a power of two.
    unit: f64,
    /// The odds against going on after a step.
    stopping_odds: f64,
}

impl Measure {
    /// The value of missing the goal.
    #[inline]
    pub(super) fn worst(self) -> f64 {
        if self == Self::Chance { 0.0 } else { f64::INFINITY }
    }

    /// The value that the finisher would like best.
    #[inline]
    pub(super) fn best(self) -> f64 {
        if self == Self::Chance { HEADROOM } else { 0.0 }
    }
}

impl Known {
    pub(super) fn new(objective: &Objective) -> Self {
        let largest = if objective.measure == Measure::Chance {
            1.0
        } else {
            objective.rewards.iter().fold(objective.idling.max(1e-270), |a, &b| a.max(b))
        };
        let unit = libm::scalbn(HEADROOM, -libm::ilogb(largest));
        let bounds = objective
            .ends
            .iter()
            .map(|end| [(); 2].map(|()| (end.max(0.0) * unit).to_bits().into()))
            .collect();
        let stopping_odds = (1.0 - objective.discount) / objective.discount;
        Self {
            bounds,
            choices: objective.ends.iter().map(|_| 0.into()).collect(),
            unit,
            stopping_odds,
        }
    }

    #[inline]
    pub(super) fn set(&self, state: usize, bounds: [f64; 2], choice: usize) {
        self.bounds[state]
            .iter()
            .zip(bounds)
            .for_each(|(cell, bound)| cell.store(bound.to_bits(), Relaxed));
        self.choices[state].store(choice as u32, Relaxed);
    }

    /// A bound is never negative, which leaves the sign bit free to mark a place.
    pub(super) fn open(&self, state: usize, place: usize) {
        self.bounds[state][0].store(!(place as u64), Relaxed);
    }

    #[inline]
    fn get(&self, state: usize) -> Result<[f64; 2], u32> {
        let [low, high] = self.bounds[state].each_ref().map(|cell| cell.load(Relaxed));
        if (low as i64) < 0 { Err(!low as u32) } else { Ok([low, high].map(f64::from_bits)) }
    }

    /// Reads what solving some `states` will, in loops that can wait for all of it at once. States come in an
    /// order that has nothing to do with where they are stored, so solving each would wait several times.
    pub(super) fn fetch(&self, objective: &Objective, states: &[u32]) {
        let (choices, states) =
            (&*objective.process.choices, states.iter().map(|&state| state as usize));
        let bound = |state: usize| self.bounds[state][0].load(Relaxed);
        let own = states.clone().map(|state| {
            choices.of(state).end as u64 ^ bound(state) ^ objective.ends[state].to_bits()
        });
        black_box(own.fold(0, |all, bits| all ^ bits));
        let rows = states.clone().map(|state| {
            choices.fetch(state) ^ objective.reward(choices.of(state).start).to_bits()
        });
        black_box(rows.fold(0, |all, bits| all ^ bits));
        black_box(
            states
                .flat_map(|state| choices.arena.successors(state))
                .fold(0, |all, &to| all ^ bound(to as usize)),
        );
    }

    pub(super) fn into_solution(self) -> Result<Solution, DecisionError> {
        // The odds of stopping are rounded, which changes no value by more than this.
        let slack = if self.stopping_odds > 0.0 { 1e-12 } else { 0.0 };
        let unscaled = |(state, cells): (usize, [AtomicU64; 2])| {
            let scaled = cells.map(|cell| f64::from_bits(cell.into_inner()));
            let [low, high] = scaled.map(|bound| bound / self.unit);
            match () {
                () if scaled[0] == scaled[1] && high.is_finite() == scaled[1].is_finite() => {
                    Ok([low, high])
                }
                () if high - low <= 0.99 * PROMISED_ERROR * low || high <= PROMISED_FLOOR => Ok([
                    (low * (1.0 - slack)).next_down().max(0.0),
                    (high * (1.0 + slack)).next_up(),
                ]),
                () => Err(Fault::Unproved(Vec::new()).at(state)),
            }
        };
        let bounds = self.bounds.into_iter().enumerate().map(unscaled).collect::<Result<_, _>>()?;
        Ok(Solution {
            bounds,
            choices: self.choices.into_iter().map(AtomicU32::into_inner).collect(),
        })
    }
}

/// A choice without its moves to its own state.
pub(super) struct Outlook<F> {
    /// Bounds on its reward and what its exits to solved states are worth, unless `range` is infinite.
    pub(super) gains: [F; 2],
    /// The chance of taking an exit.
    pub(super) leak: F,
    /// Turns the weight of a move into its chance. It is 0 if the choice only idles.
    pub(super) per_weight: F,
    /// The least lower bound of any exit, and the greatest upper one.
    pub(super) range: [f64; 2],
    pub(super) reward: f64,
    moves: usize,
}

impl<F: Precision> Outlook<F> {
    /// `within` is given the place and the weight of each move to a state that is not solved yet.
    #[inline(always)]
    pub(super) fn new(
        objective: &Objective,
        known: &Known,
        (state, choice): (usize, usize),
        mut within: impl FnMut(u32, f64),
    ) -> Result<Self, DecisionError> {
        let moves = objective.process.choices.moves(choice);
        // A power of two, which brings the weights near 1 without rounding them.
        let heaviest =
            moves.clone().fold(0.0, |most, (_, weight)| if weight > most { weight } else { most });
        let scale = f64::from_bits((2046 << 52) - (heaviest.min(1e300).to_bits() & (2047 << 52)));
        let [mut inner, mut leak, mut idle, mut low, mut high] = [F::default(); 5];
        let (mut range, mut lightest) = ([f64::INFINITY, 0.0], 1.0);
        for (to, weight) in moves {
            let weight = weight * scale;
            lightest = if weight < lightest { weight } else { lightest };
            match known.get(to) {
                _ if to == state => idle = idle + weight.into(),
                Err(place) => {
                    inner = inner + weight.into();
                    within(place, weight);
                }
                Ok(bounds) => {
                    let weight = F::from(weight);
                    (leak, low, high) = (
                        leak + weight,
                        low + weight * bounds[0].into(),
                        high + weight * bounds[1].into(),
                    );
                    range = [
                        if bounds[0] < range[0] { bounds[0] } else { range[0] },
                        if bounds[1] > range[1] { bounds[1] } else { range[1] },
                    ];
                }
            }
        }
        let mut all = inner + leak + idle;
        if known.stopping_odds > 0.0 && !objective.process.is_instant(state) {
            let stop = all * known.stopping_odds.into();
            (leak, all, range[0]) = (leak + stop, all + stop, 0.0);
        }
        let reward = objective.reward(choice) * known.unit;
        let (paid, moving) = (all * reward.into(), inner + leak);
        let per_weight = moving.inverse().unwrap_or_default();
        let gains =
            [(low + paid - FLOOR.into()) * per_weight, (high + paid + FLOOR.into()) * per_weight];
        let is_idle = moving == F::default();
        if lightest < f64::MIN_POSITIVE
            || !is_idle
                && range[1].is_finite()
                && !(gains[1].nearest() > 0.0 && gains[1].nearest() < 1e300)
        {
            return Err(Fault::Unproved(Vec::new()).at(state));
        }
        Ok(Self {
            gains,
            leak: leak * per_weight,
            per_weight,
            range,
            reward,
            moves: objective.process.choices.weights(choice).len(),
        })
    }

    /// Bounds on the value of a choice that has no move to an unsolved state.
    #[inline]
    pub(super) fn bounds(&self, measure: Measure) -> [f64; 2] {
        let [least, most] = self.range;
        match () {
            () if self.leak == F::default() => [measure.worst(); 2],
            () if most == f64::INFINITY || least == most && self.reward == 0.0 => [most; 2],
            () => {
                let margins = self.gains.map(|gain| gain * (F::margin(self.moves) / 2.0).into());
                outward([self.gains[0] - margins[0], self.gains[1] + margins[1]], measure)
            }
        }
    }
}

/// Bounds as `f64`, within what a value can be.
#[inline]
pub(super) fn outward<F: Precision>([low, high]: [F; 2], measure: Measure) -> [f64; 2] {
    let [low, high] =
        [low.nearest() * (1.0 - 2.0 * ROUNDOFF), high.nearest() * (1.0 + 2.0 * ROUNDOFF)];
    [
        if low > 0.0 { low } else { 0.0 },
        if measure == Measure::Chance && high > HEADROOM { HEADROOM } else { high },
    ]
}
