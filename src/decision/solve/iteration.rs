//! Policy iteration towards one bound on the values of a component.
//!
//! Each step is given a bonus, for an upper bound, or a penalty, of a margin `δ` times the value. Suppose
//! that a Gauss-Seidel sweep of this problem changes no value by more than `δ/2` of it. Then without the
//! bonus every step strictly loses value, for all choices of the maximiser and the chosen ones of the
//! minimiser, rounding included. So the values bound the true ones, however they were found.
//!
//! Sweeps also improve the strategy. Where they converge slowly, the chain solver evaluates it.

use super::component::Component;
use super::evaluation::{Evaluation, Failed};
use super::objective::Measure;
use super::outlook::{Bound, FLOOR, NEGLIGIBLE, Precision};
use crate::graph::Lead;

/// The most sweeps between two evaluations, unless they are converging fast.
const SWEEPS: usize = 8;

/// The evaluations of a component with more states than this cost about as much as a longest run of sweeps.
const LARGE: usize = 5_000;
const LONGEST_RUN: usize = 100;

/// Two sides that switch at once can go round in circles, so after this many evaluations they take turns.
const ROUNDS_TOGETHER: usize = 24;

const MOST_STALLS: usize = 6;

/// The most evaluations, besides one for each state along the side of a square of them.
const MOST_ROUNDS: usize = 100;

pub(super) struct Iteration<'a, F> {
    component: &'a Component<F>,
    pub(super) values: Vec<F>,
    pub(super) strategy: Vec<u32>,
    /// Whether some strategies never leave.
    can_idle: bool,
    /// The last strategy that was evaluated.
    evaluated: Option<Evaluation>,
}

impl<'a, F: Precision> Iteration<'a, F> {
    pub(super) fn new(component: &'a Component<F>, can_idle: bool) -> Self {
        let states = component.arena.len();
        let strategy =
            (0..states).map(|state| component.arena.choices(state).start as u32).collect();
        Self { component, values: vec![F::default(); states], strategy, can_idle, evaluated: None }
    }

    /// A least cost is approached from above, since a strategy that is greedy for values below it may all
    /// but never end.
    pub(super) fn begin(&mut self) -> Result<(), Failed> {
        if self.component.measure == Measure::Cost && self.component.has_choice(false) {
            self.strategy = self.shortest_ways();
            self.evaluate(Bound::Upper, None)?;
        }
        Ok(())
    }

    /// Gives up on values that stray from some others by more than a relative `limit`.
    pub(super) fn settle(
        &mut self,
        bound: Bound,
        limit: Option<(&[F], f64)>,
    ) -> Result<(), Failed> {
        let Component { arena, margin, .. } = self.component;
        let is_game = self.component.has_choice(true) && self.component.has_choice(false);
        let (mut last, mut stalls, mut holds_finisher) = (f64::INFINITY, 0, false);
        for round in 0..MOST_ROUNDS + (arena.len() as f64).sqrt() as usize {
            let (change, gain) = self.sweeps(bound, holds_finisher);
            let strays = |(others, limit): (&[F], f64)| {
                self.values.iter().zip(others).any(|(&value, &other)| {
                    (value - other).nearest().abs()
                        > limit * other.nearest().abs() + 1e-9 * NEGLIGIBLE
                })
            };
            // Only a lack of digits keeps the changes from falling under one strategy, or sends them far up.
            let has_stalled = gain <= *margin && change > last / 2.0 || change > 0.5 && last < 1e-2;
            (stalls, last) = (
                stalls + usize::from(has_stalled),
                if change > margin / 2.0 { change } else { f64::INFINITY },
            );
            if !change.is_finite() || stalls > MOST_STALLS || limit.is_some_and(strays) {
                break;
            } else if change > margin / 2.0 {
                // The finisher then improves only on the other side's best reply (Hoffman and Karp).
                holds_finisher = is_game && round >= ROUNDS_TOGETHER;
                self.evaluate(
                    bound,
                    (change < 0.5)
                        .then(|| (1e-2 * gain.min(change)).max(1e-13 * change).max(margin / 16.0)),
                )?;
            } else if !std::mem::take(&mut holds_finisher) {
                // Only near the floor can a value be negative, and there it must not outweigh the floor.
                return if self.values.iter().all(|value| value.nearest() >= -FLOOR / (8.0 * margin))
                {
                    Ok(())
                } else {
                    Err(Vec::new())
                };
            }
        }
        Err(Vec::new())
    }

    /// Sweeps for as long as that pays, and tells what the last one did.
    fn sweeps(&mut self, bound: Bound, holds_finisher: bool) -> (f64, f64) {
        let (mut before, mut count, enough) = (f64::INFINITY, 0, self.component.margin / 2.0);
        let worthwhile = if self.values.len() > LARGE { LONGEST_RUN } else { SWEEPS };
        loop {
            let (change, gain) = self.sweep(bound, holds_finisher);
            count += 1;
            let rate = change / std::mem::replace(&mut before, change);
            let is_ending = change * rate.powi(worthwhile as i32) <= enough && count < LONGEST_RUN;
            let is_improving = gain >= 0.1 * change && count < SWEEPS;
            if change <= enough || !(is_ending || is_improving) {
                return (change, gain);
            }
        }
    }

    /// The largest relative change of a value, and the largest relative gain from switching a choice.
    fn sweep(&mut self, bound: Bound, holds_finisher: bool) -> (f64, f64) {
        let component @ Component { arena, maximisers, margin, .. } = self.component;
        // Below this size, the floor is the larger allowance.
        let small = FLOOR / (2.0 * margin);
        let (values, mut change, mut gain, mut total) = (&mut self.values[..], 0.0, 0.0, 0.0);
        for state in (0..arena.len()).rev() {
            let worth = |choice: usize| component.worth(choice, bound, values);
            let chosen = self.strategy[state] as usize;
            let kept = worth(chosen);
            let mut best = (kept, chosen);
            if !(holds_finisher && component.is_finisher(state)) {
                for choice in arena.choices(state).filter(|&choice| choice != chosen) {
                    let value = worth(choice);
                    best = if (value > best.0) == maximisers[state] && value != best.0 {
                        (value, choice)
                    } else {
                        best
                    };
                }
            }
            let value = bound.adjusted(best.0, *margin);
            let (moved, size) =
                ((value - values[state]).nearest().abs(), value.nearest().abs() + small);
            (change, total) =
                (if moved <= change * size { change } else { moved / size }, total + size);
            if best.1 != chosen {
                gain = f64::max(gain, (best.0 - kept).nearest().abs() / size);
                self.strategy[state] = best.1 as u32;
            }
            values[state] = value;
        }
        (if total.is_finite() { change } else { f64::INFINITY }, gain)
    }

    /// As [`Evaluation::correct`].
    fn evaluate(&mut self, bound: Bound, aim: Option<f64>) -> Result<(), Failed> {
        let is_new = |this: &Self| {
            this.evaluated.as_ref().is_none_or(|evaluated| evaluated.strategy != this.strategy)
        };
        if self.can_idle && is_new(self) {
            self.make_leave();
        }
        if is_new(self) {
            self.evaluated = None;
            self.evaluated = Some(Evaluation::new(self.component, self.strategy.clone())?);
        }
        self.evaluated.iter_mut().try_for_each(|evaluated| {
            evaluated.correct(self.component, &mut self.values, bound, aim)
        })
    }

    /// Where the strategy would idle for ever, the finisher goes back to its last one, or else takes the
    /// shortest way out.
    fn make_leave(&mut self) {
        let mut fallback = self.evaluated.as_ref().map(|evaluated| evaluated.strategy.clone());
        loop {
            let lead = |state: usize, choice| {
                if self.strategy[state] as usize == choice {
                    self.component.exit_or_onward(choice)
                } else {
                    Lead::Nowhere
                }
            };
            let leaving = self.component.arena.attractor(|_| true, lead, false);
            if leaving.len() == self.strategy.len() {
                return;
            }
            let is_last = fallback.is_none();
            let other = fallback.take().unwrap_or_else(|| self.shortest_ways());
            (0..other.len())
                .filter(|&state| !leaving.contains(state) && self.component.is_finisher(state))
                .for_each(|state| self.strategy[state] = other[state]);
            if is_last {
                return;
            }
        }
    }

    /// A strategy that leaves whatever the other side does. Of the choices that may come closer to an exit,
    /// the finisher takes the one that comes closest on average.
    fn shortest_ways(&self) -> Vec<u32> {
        let arena = &self.component.arena;
        let region = arena.attractor(
            |state| self.component.is_finisher(state),
            |_, choice| self.component.exit_or_onward(choice),
            true,
        );
        let distance =
            |state: u32| region.rank(state as usize).map_or(f64::MAX, |rank| f64::from(rank + 1));
        let choose = |state: u32| {
            let may_near = |&choice: &usize| {
                self.component.traits[choice].leaves
                    || arena.targets_of(choice).iter().any(|&to| distance(to) < distance(state))
            };
            let mean = |choice| {
                self.component
                    .moves(choice)
                    .map(|(to, chance)| chance.nearest() * distance(to as u32))
                    .sum::<f64>()
            };
            let nearest = arena
                .choices(state as usize)
                .filter(may_near)
                .map(|choice| (mean(choice), choice))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            nearest
                .filter(|_| self.component.is_finisher(state as usize))
                .map_or(self.strategy[state as usize], |nearest| nearest.1 as u32)
        };
        (0..arena.len() as u32).map(choose).collect()
    }
}
