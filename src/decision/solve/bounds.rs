//! The two bounds on the values of a component.
//!
//! The first is what the *leader* can count on: the finisher, unless only the other side has choices. Each
//! step costs it a little there, so its strategy does not idle. In the second bound each step pays it a
//! little, so it must be kept from playing for ever. Against the other side's strategy, each set of states
//! in which it could do that for free is merged into one state.

use super::component::Component;
use super::evaluation::Failed;
use super::iteration::Iteration;
use super::objective::Measure;
use super::outlook::{Bound, Known, Precision, outward};
use crate::graph::{Components, Lead};

/// Neighbours whose values are within so many margins form a plateau, on which play may go on all but for
/// ever. If the second bound fails, plateaus are merged too.
const LEVEL: f64 = 100.0;

/// Solves a component and records the result, unless its bounds would be more than `widest` further apart
/// than those of its exits.
pub(super) fn bound<F: Precision>(
    component: &Component<F>,
    known: &Known,
    widest: f64,
) -> Result<(), Failed> {
    let finisher = component.measure == Measure::Chance;
    let leader = if component.has_choice(finisher) || !component.has_choice(!finisher) {
        finisher
    } else {
        !finisher
    };
    let (first, second) =
        if leader { (Bound::Lower, Bound::Upper) } else { (Bound::Upper, Bound::Lower) };
    let can_idle =
        leader == finisher && can_stay(component, |choice| !component.traits[choice].leaves);

    let mut iteration = Iteration::new(component, can_idle);
    iteration.begin()?;
    iteration.settle(first, None)?;
    let (counted_on, mut strategy) = (iteration.values.clone(), iteration.strategy.clone());

    let widest = widest + component.exit_gap();
    let open = |state: usize, choice| {
        component.maximisers[state] == leader || strategy[state] as usize == choice
    };
    let alone = |sets: Components| {
        relaxed(component.merged(&sets, leader, open), &counted_on, second, widest)
    };
    let hoped_for = if can_idle && can_stay(component, |choice| component.traits[choice].is_free) {
        drop(iteration);
        alone(end_components(component, open)).map(|values| (values, None))
    } else {
        iteration
            .settle(second, Some((&counted_on, widest)))
            .map(|()| (iteration.values, Some(iteration.strategy)))
    };
    let (hoped_for, replies) = hoped_for
        .or_else(|_| alone(plateaus(component, &counted_on, open)).map(|values| (values, None)))?;

    for (place, &state) in component.members.iter().enumerate() {
        if let Some(replies) = replies.as_ref().filter(|_| component.maximisers[place] != leader) {
            strategy[place] = replies[place];
        }
        let bounds = if leader {
            [counted_on[place], hoped_for[place]]
        } else {
            [hoped_for[place], counted_on[place]]
        };
        known.set(
            state as usize,
            outward(bounds, component.measure),
            component.traits[strategy[place] as usize].number as usize,
        );
    }
    Ok(())
}

/// Whether some of the choices that are `within` can keep play among them for ever.
fn can_stay<F>(component: &Component<F>, within: impl Fn(usize) -> bool) -> bool {
    let lead = |_, choice| if within(choice) { Lead::Onward } else { Lead::There };
    component.arena.attractor(|_| false, lead, false).len() < component.arena.len()
}

fn end_components<F>(component: &Component<F>, open: impl Fn(usize, usize) -> bool) -> Components {
    let Component { arena, traits, .. } = component;
    let choices =
        (0..arena.len()).flat_map(|state| arena.choices(state).map(move |choice| (state, choice)));
    arena.end_components(
        choices.map(|(state, choice)| traits[choice].is_free && open(state, choice)).collect(),
    )
}

fn plateaus<F: Precision>(
    component: &Component<F>,
    values: &[F],
    open: impl Fn(usize, usize) -> bool,
) -> Components {
    component.arena.components(|state, choice, to| {
        open(state, choice)
            && (values[to] - values[state]).nearest().abs()
                <= LEVEL * component.margin * values[state].nearest()
    })
}

/// The second bound for the states that were merged into these, from their `first`.
fn relaxed<F: Precision>(
    (merged, numbers): (Component<F>, Vec<u32>),
    first: &[F],
    bound: Bound,
    widest: f64,
) -> Result<Vec<F>, Failed> {
    let mut values = vec![F::default(); merged.arena.len()];
    numbers.iter().zip(first).for_each(|(&number, &value)| values[number as usize] = value);
    let found = if can_stay(&merged, |choice| merged.traits[choice].is_free) {
        relaxed(
            merged.merged(&end_components(&merged, |_, _| true), merged.maximisers[0], |_, _| true),
            &values,
            bound,
            widest,
        )?
    } else {
        let mut iteration = Iteration::new(&merged, merged.measure == Measure::Cost);
        iteration.values.copy_from_slice(&values);
        iteration.settle(bound, Some((&values, widest)))?;
        iteration.values
    };
    Ok(numbers.iter().map(|&number| found[number as usize]).collect())
}
