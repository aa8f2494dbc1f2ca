//! Optimal values, with a proved bound from each side.
//!
//! One side, the *finisher*, wants play to reach a goal: it maximises a chance, or minimises a cost. The
//! strongly connected components are solved last first. In each, the graph alone settles the states whose
//! value is the best or the worst that there can be. The others get `bounds` by policy `iteration`.

mod bounds;
mod component;
mod evaluation;
mod iteration;
mod objective;
mod outlook;

use std::convert::Infallible;

use bounds::bound;
use component::Component;
pub(super) use objective::{Measure, Objective, Solution};
use outlook::{FETCHED, Known, Outlook, Precision};

use super::error::{DecisionError, Fault};
use crate::graph::{Components, Lead, Region};
use crate::numeric::{Doubled, PROMISED_ERROR};
use crate::threads;

/// A component whose own bounds are further apart is solved again, in doubled precision.
const WIDEST: f64 = 0.2 * PROMISED_ERROR;

/// The first margin in doubled precision. It serves for 1e11 steps. A smaller one lets strategies that last
/// far longer into the search, and those are hard to evaluate.
const AMPLE_MARGIN: f64 = 1e-21;

/// About how many states the search hands over at a time.
const BATCH: usize = 4_096;

/// Consecutive components.
#[derive(Default)]
struct Batch {
    states: Vec<u32>,
    sizes: Vec<u32>,
}

pub(super) fn solve(objective: &Objective) -> Result<Solution, DecisionError> {
    let arena = &objective.process.choices.arena;
    let onward =
        |state: usize| if objective.ends_in(state) { &[] } else { arena.successors(state) };
    let attempt = |is_precise| {
        let known = Known::new(objective);
        let search = |send: &mut dyn FnMut(Batch) -> Result<(), ()>| {
            let mut batch = Batch::default();
            let found = Components::each(arena.len(), onward, |members| {
                batch.states.extend_from_slice(members);
                batch.sizes.push(members.len() as u32);
                if batch.states.len() < BATCH { Ok(()) } else { send(std::mem::take(&mut batch)) }
            });
            _ = found.and_then(|()| send(batch));
        };
        threads::pipeline(arena.targets.len() > 100_000, search, |Batch { states, sizes }| {
            let (mut done, mut fetched) = (0, 0);
            sizes.into_iter().try_for_each(|size| {
                if size == 1 && done >= fetched {
                    fetched = states.len().min(done + FETCHED);
                    known.fetch(objective, &states[done..fetched]);
                }
                done += size as usize;
                solve_component(objective, &known, &states[done - size as usize..done], is_precise)
            })
        })?;
        Ok::<_, DecisionError>(known.into_solution())
    };
    // Rounding adds up along a very long chain of components.
    attempt(false)?.or_else(|_| attempt(true)?)
}

fn solve_component(
    objective: &Objective,
    known: &Known,
    members: &[u32],
    is_precise: bool,
) -> Result<(), DecisionError> {
    let mut pending: Vec<Vec<u32>> = Vec::new();
    let solve = |members: &[u32], pending: &mut Vec<Vec<u32>>| match *members {
        [state] if objective.ends_in(state as usize) => Ok(()),
        [state] if is_precise => solve_alone::<Doubled>(objective, known, state as usize),
        [state] => solve_alone::<f64>(objective, known, state as usize),
        _ => {
            let component = Component::<f64>::new(objective, known, members)?;
            if let Some(rest) = settle_by_graph(objective, known, &component) {
                pending.extend(rest);
                return Ok(());
            }
            if !is_precise && bound(&component, known, WIDEST).is_ok() {
                return Ok(());
            }
            drop(component);
            let mut component = Component::<Doubled>::new(objective, known, members)?;
            let least = std::mem::replace(&mut component.margin, AMPLE_MARGIN);
            let bounded = bound(&component, known, WIDEST).or_else(|_| {
                bound(&Component { margin: least, ..component }, known, PROMISED_ERROR)
            });
            bounded.map_err(|attempts| Fault::Unproved(attempts).at(members[0] as usize))
        }
    };
    solve(members, &mut pending)?;
    while let Some(members) = pending.pop() {
        solve(&members, &mut pending)?;
    }
    Ok(())
}

/// A state that leads only to itself and to solved ones.
#[inline]
fn solve_alone<F: Precision>(
    objective: &Objective,
    known: &Known,
    state: usize,
) -> Result<(), DecisionError> {
    let (maximises, mut best) = (objective.maximisers[state], None);
    // Each side chooses by the bound that it can count on.
    let (sure, hoped) = if maximises { (0, 1) } else { (1, 0) };
    let is_better = |a: f64, b: f64| if maximises { a > b } else { a < b };
    for choice in objective.process.choices.of(state) {
        let bounds = Outlook::<F>::new(objective, known, (state, choice), |_, _| ())?
            .bounds(objective.measure);
        let (known, chosen) = best.get_or_insert((bounds, choice));
        // A positive chance below the floor is still better than none.
        if is_better(bounds[sure], known[sure])
            || bounds[sure] == known[sure] && is_better(bounds[hoped], known[hoped])
        {
            (known[sure], *chosen) = (bounds[sure], choice);
        }
        if is_better(bounds[hoped], known[hoped]) {
            known[hoped] = bounds[hoped];
        }
    }
    let (bounds, choice) = best.unwrap_or(([objective.measure.worst(); 2], 0));
    known.set(state, bounds, choice);
    Ok(())
}

/// Settles the states of the worst value or else of the best, if there are any. It returns the components
/// of the others, in the reverse of the order in which to solve them.
fn settle_by_graph(
    objective: &Objective,
    known: &Known,
    component: &Component<f64>,
) -> Option<Vec<Vec<u32>>> {
    let Component { arena, traits, members, .. } = component;
    let (is_finisher, leaves) =
        (|state| component.is_finisher(state), |choice: usize| traits[choice].leaves);
    let settle = |region: Region, inside: bool, value: f64| {
        let is_settled = |state: usize| region.contains(state) == inside;
        (0..arena.len()).any(is_settled).then_some(())?;
        for (state, &member) in members.iter().enumerate() {
            let choice = traits
                .get(region.choices[state] as usize)
                .filter(|_| !arena.choices(state).is_empty());
            let choice = choice
                .map_or(objective.process.choices.of(member as usize).start, |choice| {
                    choice.number as usize
                });
            known.set(member as usize, [if is_settled(state) { value } else { 0.0 }; 2], choice);
        }
        let (onward, mut rest) =
            (|state| if is_settled(state) { &[] } else { arena.successors(state) }, Vec::new());
        let Ok::<_, Infallible>(()) = Components::each(arena.len(), onward, |states| {
            rest.extend(
                (!is_settled(states[0] as usize))
                    .then(|| states.iter().map(|&state| members[state as usize]).collect()),
            );
            Ok(())
        });
        rest.reverse();
        Some(rest)
    };
    let hopeful = match objective.measure {
        Measure::Chance => arena.attractor(
            is_finisher,
            |_, choice| if traits[choice].is_hopeful { Lead::There } else { Lead::Onward },
            false,
        ),
        Measure::Cost => arena.almost_surely(is_finisher, leaves, |choice| {
            traits[choice].leaves && !traits[choice].is_hopeful
        }),
    };
    settle(hopeful, false, objective.measure.worst()).or_else(|| {
        traits.iter().any(|choice| choice.leaves && choice.is_flawless).then_some(())?;
        settle(
            arena.almost_surely(is_finisher, leaves, |choice| !traits[choice].is_flawless),
            true,
            objective.measure.best(),
        )
    })
}
