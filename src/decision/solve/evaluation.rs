//! The values of one strategy, from the chain solver.
//!
//! A strategy leaves far fewer cycles than all choices together, so its own components are found anew. Most
//! are single states.

use std::borrow::Cow;
use std::ops::Range;

use super::component::Component;
use super::outlook::{Bound, FLOOR, Precision};
use crate::graph::Components;
use crate::linear::{Attempt, Block, Cause, Method, Refiner, SparseRows};
use crate::memory::OutOfMemory;

/// The methods that failed, if any did.
pub(super) type Failed = Vec<Attempt>;

pub(super) struct Evaluation {
    pub(super) strategy: Vec<u32>,
    /// The states, in an order in which they can be solved.
    order: Vec<u32>,
    /// The stretches of that order that have to be solved together, with their equations.
    cycles: Vec<(Range<usize>, Refiner)>,
}

impl Evaluation {
    pub(super) fn new<F: Precision>(
        component: &Component<F>,
        strategy: Vec<u32>,
    ) -> Result<Self, Failed> {
        let (mut order, mut cycles, mut places) =
            (Vec::with_capacity(strategy.len()), Vec::new(), vec![u32::MAX; strategy.len()]);
        let targets = |state: usize| component.arena.targets_of(strategy[state] as usize);
        let found = Components::each(strategy.len(), targets, |members| {
            let (first, outside) = (order.len(), members.len());
            order.extend(members.iter().rev());
            if outside > 1 {
                let members = &order[first..];
                members.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
                let row = |place: usize| {
                    let choice = members.get(place).map(|&state| strategy[state as usize] as usize);
                    let moves = choice.into_iter().flat_map(|choice| component.moves(choice));
                    // The penalty is a leak too, which keeps the equations regular.
                    let leak = choice.map(|choice| {
                        (outside, component.leaks[choice].nearest() + component.margin)
                    });
                    moves
                        .map(|(to, chance)| (outside.min(places[to] as usize), chance.nearest()))
                        .chain(leak)
                };
                let block = Block::new(
                    Cow::Owned(SparseRows::from_fn(outside + 1, row)?),
                    (0..=outside).map(|place| place == outside).collect(),
                );
                members.iter().for_each(|&state| places[state as usize] = u32::MAX);
                cycles.push((first..order.len(), Refiner::new(block, 1)));
            }
            Ok::<_, OutOfMemory>(())
        });
        found.map_err(|_| {
            vec![Attempt { method: Method::RowElimination, cause: Cause::OutOfMemory }]
        })?;
        Ok(Self { strategy, order, cycles })
    }

    /// Corrects `values` until their residual is about `aim`, relatively. Without an aim, they are too far
    /// off to correct, and are found afresh.
    pub(super) fn correct<F: Precision>(
        &mut self,
        component: &Component<F>,
        values: &mut [F],
        bound: Bound,
        aim: Option<f64>,
    ) -> Result<(), Failed> {
        let Self { strategy, order, cycles } = self;
        let next = |values: &[F], state: u32| {
            bound.adjusted(
                component.worth(strategy[state as usize] as usize, bound, values),
                component.margin,
            )
        };
        let substitute = |values: &mut [F], states: &[u32]| {
            states.iter().for_each(|&state| values[state as usize] = next(values, state))
        };
        let mut done = 0;
        for (range, refiner) in cycles {
            substitute(values, &order[std::mem::replace(&mut done, range.end)..range.start]);
            let members = &order[range.clone()];
            if aim.is_none() {
                members.iter().for_each(|&state| values[state as usize] = F::default());
            }
            let residual = |&state: &u32| (next(values, state) - values[state as usize]).nearest();
            let rhs: Vec<f64> = members
                .iter()
                .map(residual)
                .map(|entry| if aim.is_none() { entry.max(0.0) } else { entry })
                .chain([0.0])
                .collect();
            let corrections = match aim {
                None => refiner.estimate(&rhs),
                Some(aim) => {
                    let size = |&state: &u32| {
                        values[state as usize].nearest().abs() + FLOOR / component.margin
                    };
                    refiner.approximate(
                        &rhs,
                        &members.iter().map(size).chain([1.0]).collect::<Vec<_>>(),
                        aim,
                    )
                }
            };
            for (&state, correction) in
                members.iter().zip(corrections.map_err(|failure| failure.attempts)?)
            {
                values[state as usize] = values[state as usize] + correction.into();
            }
        }
        substitute(values, &order[done..]);
        Ok(())
    }
}
