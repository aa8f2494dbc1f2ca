//! Policy iteration towards one bound on the values of a component.
//!
//! Each step is given a bonus, for an upper bound, or a penalty, of a margin `δ` times the value. Suppose
//! that a Gauss-Seidel sweep of this problem changes no value by more than `δ/2` of it. Then without the
//! bonus every step strictly loses value, for all choices of the maximiser and the chosen ones of the
//! minimiser, rounding included. So the values bound the true ones, however they were found.
//!
//! Sweeps also improve the strategy. Where they converge slowly, the chain solver evaluates it.

use std::borrow::Cow;

use super::component::Component;
use super::objective::Measure;
use super::outlook::{FLOOR, Precision};
use crate::graph::{Lead, Region};
use crate::linear::{Attempt, Block, Cause, Method, Refiner, SparseRows};

/// The most sweeps between two evaluations, unless they are converging fast.
const SWEEPS: usize = 8;

/// Two sides that switch at once can go round in circles, so after this many evaluations they take turns.
const ROUNDS_TOGETHER: usize = 24;

/// The most evaluations, as a multiple of the square root of the states, and besides.
const MOST_ROUNDS: (f64, usize) = (1.0, 200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
}

pub(super) struct Iteration<'a, F> {
    component: &'a Component<F>,
    pub(super) values: Vec<F>,
    pub(super) strategy: Vec<u32>,
    /// Whether some strategies never leave.
    can_idle: bool,
    /// The last strategy that was evaluated, with its equations.
    evaluated: Option<(Vec<u32>, Refiner)>,
    rounds_left: usize,
}

type Failed = Vec<Attempt>;

/// What one sweep did.
struct Sweep {
    /// The largest, relatively.
    change: f64,
    /// The largest relative gain from switching a choice.
    gain: f64,
}

impl<'a, F: Precision> Iteration<'a, F> {
    pub(super) fn new(component: &'a Component<F>, can_idle: bool) -> Self {
        let states = component.arena.len();
        let strategy =
            (0..states).map(|state| component.arena.choices(state).start as u32).collect();
        let rounds_left = (MOST_ROUNDS.0 * (states as f64).sqrt()) as usize + MOST_ROUNDS.1;
        Self {
            component,
            values: vec![F::default(); states],
            strategy,
            can_idle,
            evaluated: None,
            rounds_left,
        }
    }

    /// A least cost is approached from above, since a strategy that is greedy for values below it may all
    /// but never end.
    pub(super) fn begin(&mut self) -> Result<(), Failed> {
        let Component { arena, measure, .. } = self.component;
        if *measure == Measure::Cost
            && (0..arena.len())
                .any(|state| self.component.is_finisher(state) && arena.choices(state).len() > 1)
        {
            self.strategy = self.shortest_ways();
            self.evaluate(Bound::Upper, None)?;
        }
        Ok(())
    }

    pub(super) fn settle(&mut self, bound: Bound) -> Result<(), Failed> {
        let component = self.component;
        let has_choice = |is_finisher| {
            (0..component.arena.len()).any(|state| {
                component.is_finisher(state) == is_finisher
                    && component.arena.choices(state).len() > 1
            })
        };
        if self.iterate(bound, ROUNDS_TOGETHER, false)? {
            return Ok(());
        }
        // The finisher improves only on the other side's best reply (Hoffman and Karp).
        let takes_turns = has_choice(true) && has_choice(false);
        while self.iterate(bound, usize::MAX, takes_turns)? {
            if !takes_turns || self.is_settled(&mut None, bound, false) {
                return Ok(());
            }
            self.rounds_left = self.rounds_left.saturating_sub(1);
        }
        Err(Vec::new())
    }

    /// Whether the values settle within so many evaluations.
    fn iterate(
        &mut self,
        bound: Bound,
        rounds: usize,
        holds_finisher: bool,
    ) -> Result<bool, Failed> {
        let (mut least, mut stalls) = (f64::INFINITY, 0);
        for _ in 0..rounds.min(self.rounds_left) {
            let (mut latest, mut before) = (None, f64::INFINITY);
            let Sweep { change, gain } = 'sweeps: loop {
                for count in 1.. {
                    if self.is_settled(&mut latest, bound, holds_finisher) {
                        return Ok(true);
                    }
                    let Some(sweep) = latest.take() else { return Ok(false) };
                    let is_fast = sweep.change < 0.1 * before;
                    before = sweep.change;
                    if !is_fast && (sweep.gain < 0.1 * sweep.change || count >= SWEEPS) {
                        break 'sweeps sweep;
                    }
                }
            };
            // With the strategy fixed, only a lack of digits can stop the changes from falling.
            let is_stable = gain <= self.component.margin;
            stalls = if is_stable && change > least / 2.0 { stalls + 1 } else { 0 };
            least = if is_stable { least.min(change) } else { f64::INFINITY };
            if stalls > 3 {
                return Err(Vec::new());
            }
            self.rounds_left -= 1;
            let aim = (change < 0.5).then(|| {
                (1e-2 * gain.min(change)).max(1e-13 * change).max(self.component.margin / 16.0)
            });
            self.evaluate(bound, aim)?;
        }
        Ok(false)
    }

    /// Sweeps once, and says whether that proves the bound. Otherwise it tells what the sweep did, unless
    /// the values have left all bounds.
    fn is_settled(
        &mut self,
        sweep: &mut Option<Sweep>,
        bound: Bound,
        holds_finisher: bool,
    ) -> bool {
        let Component { arena, chances, gains, maximisers, margin, .. } = self.component;
        let sign = if bound == Bound::Upper { 1.0 } else { -1.0 };
        let (gains, bonus, floor) =
            (&gains[bound as usize], F::from(sign * margin), F::from(sign * FLOOR));
        // Below this size, the floor is the larger allowance.
        let small = FLOOR / (2.0 * margin);
        let (values, mut change, mut gain, mut least) = (&mut self.values, 0.0, 0.0, 0.0);
        for state in (0..arena.len()).rev() {
            let worth = |choice: usize| {
                let span = arena.span(choice..choice + 1);
                let moves = arena.targets[span.clone()].iter().zip(&chances[span]);
                moves.fold(gains[choice], |sum, (&to, &chance)| sum + chance * values[to as usize])
            };
            let chosen = self.strategy[state] as usize;
            let kept = worth(chosen);
            let mut best = (kept, chosen);
            if !(holds_finisher && self.component.is_finisher(state)) {
                for choice in arena.choices(state).filter(|&choice| choice != chosen) {
                    let value = worth(choice);
                    best = if (value > best.0) == maximisers[state] && value != best.0 {
                        (value, choice)
                    } else {
                        best
                    };
                }
            }
            let value = best.0 + best.0 * bonus + floor;
            let (moved, size) =
                ((value - values[state]).nearest().abs(), value.nearest().abs() + small);
            change = if moved <= change * size { change } else { moved / size };
            least = if value.nearest() < least { value.nearest() } else { least };
            if best.1 != chosen {
                gain = f64::max(gain, (best.0 - kept).nearest().abs() / size);
                self.strategy[state] = best.1 as u32;
            }
            values[state] = value;
        }
        *sweep = values
            .iter()
            .all(|value| value.nearest().is_finite())
            .then_some(Sweep { change, gain });
        sweep.is_some() && change <= margin / 2.0 && least >= -small / 4.0
    }

    /// Corrects the values until the strategy's residual is about `aim`, relatively. Without an aim, the
    /// values are too far off to correct, and are found afresh.
    fn evaluate(&mut self, bound: Bound, aim: Option<f64>) -> Result<(), Failed> {
        let Component { arena, chances, gains, leaks, margin, .. } = self.component;
        let (states, sign) = (arena.len(), if bound == Bound::Upper { 1.0 } else { -1.0 });
        let is_new = |this: &Self| {
            this.evaluated.as_ref().is_none_or(|evaluated| evaluated.0 != this.strategy)
        };
        if self.can_idle && is_new(self) {
            self.make_leave();
        }
        let moves = |choice: usize| {
            arena.targets_of(choice).iter().zip(&chances[arena.span(choice..choice + 1)])
        };
        let chosen = || self.strategy.iter().map(|&choice| choice as usize);
        if is_new(self) {
            self.evaluated = None;
            let row = |state: usize| {
                let choice = self.strategy.get(state).map(|&choice| choice as usize);
                let within = choice
                    .into_iter()
                    .flat_map(moves)
                    .map(|(&to, chance)| (to as usize, chance.nearest()));
                within.chain(choice.map(|choice| (states, leaks[choice])))
            };
            let rows = SparseRows::from_fn(states + 1, row).map_err(|_| {
                vec![Attempt { method: Method::RowElimination, cause: Cause::OutOfMemory }]
            })?;
            let block =
                Block::new(Cow::Owned(rows), (0..=states).map(|state| state == states).collect());
            self.evaluated = Some((self.strategy.clone(), Refiner::new(block, 1)));
        }
        let Some((_, refiner)) = &mut self.evaluated else { return Ok(()) };
        let gains = &gains[bound as usize];
        let Some(aim) = aim else {
            let rhs: Vec<f64> =
                chosen().map(|choice| gains[choice].nearest().max(0.0)).chain([0.0]).collect();
            let values = refiner.estimate(&rhs).map_err(|failure| failure.attempts)?;
            self.values.iter_mut().zip(values).for_each(|(value, found)| *value = found.into());
            return Ok(());
        };
        let residual = |(choice, &own): (usize, &F)| {
            let worth = moves(choice)
                .fold(gains[choice], |sum, (&to, &chance)| sum + chance * self.values[to as usize]);
            (worth - own + worth * (sign * margin).into()).nearest() + sign * FLOOR
        };
        let rhs: Vec<f64> = chosen().zip(&self.values).map(residual).chain([0.0]).collect();
        let sizes: Vec<f64> = self
            .values
            .iter()
            .map(|value| value.nearest().abs() + FLOOR / margin)
            .chain([1.0])
            .collect();
        let corrections =
            refiner.approximate(&rhs, &sizes, aim).map_err(|failure| failure.attempts)?;
        self.values
            .iter_mut()
            .zip(corrections)
            .for_each(|(value, correction)| *value = *value + correction.into());
        Ok(())
    }

    /// Where the strategy would idle for ever, goes back to the last one, or else takes the shortest way out.
    fn make_leave(&mut self) {
        let mut fallback = self.evaluated.as_ref().map(|evaluated| evaluated.0.clone());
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
                .filter(|&state| !leaving.contains(state))
                .for_each(|state| self.strategy[state] = other[state]);
            if is_last {
                return;
            }
        }
    }

    /// A strategy that leaves whatever the other side does. Of the choices that may come closer to an exit,
    /// the finisher takes the one that comes closest on average.
    fn shortest_ways(&self) -> Vec<u32> {
        let Component { arena, chances, .. } = self.component;
        let region: Region = arena.attractor(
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
            let mean = |choice: usize| {
                arena
                    .targets_of(choice)
                    .iter()
                    .zip(&chances[arena.span(choice..choice + 1)])
                    .map(|(&to, chance)| chance.nearest() * distance(to))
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
