//! Best play within a number of steps, by backward induction.

use super::error::DecisionError;
use super::play::Play;
use super::process::Decisions;
use super::solve::{Objective, solve};
use crate::markov::{Label, MarkovError, Unlabelled};
use crate::numeric::{PROMISED_ERROR, ROUNDOFF};
use crate::{memory, threads};

/// The most moves that are followed in all: some minutes of work.
const MOST_WORK: f64 = 1e11;

/// Best play within a number of steps, where the best choice may depend on how many are left.
///
/// ```
/// use boardmath::decision::{Aim, DecisionProcess};
///
/// // Take two sure steps (choice 0), or a shortcut that works 1 time in 4 (choice 1).
/// let moves = [(0, 0, 1, 1.0), (1, 0, 2, 1.0), (0, 1, 0, 3.0), (0, 1, 2, 1.0)];
/// let play = DecisionProcess::from_weights(3, moves)?.walk(0, [2])?;
/// let best = play.optimal_probability_within(Aim::Most, 2)?;
/// assert_eq!(best.value(), 1.0);
/// assert_eq!((best.choice(0, 2), best.choice(0, 1)), (Some(0), Some(1)));
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Schedule<L = Unlabelled, A = usize> {
    play: Play<L, A>,
    steps: u64,
    values: Vec<f64>,
    /// In order: a state, from how many steps left a choice is best there, and that choice. Before the
    /// first of these, it is the state's first choice.
    switches: Vec<[u32; 3]>,
}

impl<L: Label, A: Clone> Schedule<L, A> {
    /// The value at the start, with all steps left.
    pub fn value(&self) -> f64 {
        self.values[self.play.start]
    }

    /// The value from every state, with all steps left.
    pub fn values(&self) -> L::Vector {
        L::vector(&self.play.labels, self.values.clone())
    }

    /// What to do in `state` with so many steps left. `None` if there is no such state, nothing can be done
    /// there in that time, or more steps are left than were asked about.
    pub fn choice(&self, state: L::Ref<'_>, steps_left: u64) -> Option<A> {
        let state = self.play.number(state)?;
        (u64::from(!self.play.process.is_instant(state))..=self.steps)
            .contains(&steps_left)
            .then_some(())?;
        let passed = self.switches.partition_point(|switch| {
            (switch[0] as usize, switch[1].into()) <= (state, steps_left)
        });
        let latest = self.switches[..passed].last().filter(|switch| switch[0] as usize == state);
        Some(self.play.action(
            state,
            latest.map(|switch| switch[2] as usize).or(self.play.open(state).next())?,
        ))
    }
}

pub(super) fn backward_induction<L: Label, A: Clone>(
    play: &Play<L, A>,
    objective: Objective,
    steps: u64,
) -> Result<Schedule<L, A>, DecisionError> {
    let (process, states) = (&play.process, 0..play.state_count());
    let arena = &process.choices.arena;
    // Nothing is subtracted, so the errors of successive steps merely add.
    let step_error = (2
        * (0..arena.choice_count()).map(|choice| arena.span(choice).len()).max().unwrap_or(0)
        + 4) as f64
        * ROUNDOFF;
    let limit = (0.5 * PROMISED_ERROR / step_error)
        .min(MOST_WORK / (arena.targets.len() + states.len()) as f64) as usize;
    let too_many = |limit| Err(MarkovError::TooLarge { what: "steps to plan for", limit }.into());
    if steps > limit as u64 {
        return too_many(limit);
    }
    let is_instant = |state: usize| {
        process.is_instant(state)
            && !objective.ends_in(state)
            && !process.choices.of(state).is_empty()
    };
    // Within a step, the instant states are a game of their own, which ends in any other state.
    let mut within_step = states.clone().any(is_instant).then(|| objective.clone());
    let mut now: Vec<(f64, u32)> = states
        .clone()
        .map(|state| (objective.ends[state].max(0.0), process.choices.of(state).start as u32))
        .collect();
    let (mut before, mut switches, mut error) = (now.clone(), Vec::new(), 0.0);
    let length = states.len().div_ceil(threads::pieces(arena.targets.len(), 100_000));
    for left in 0..=steps as u32 {
        let step = |(state, best): (usize, &mut (f64, u32))| {
            let worth = |choice: usize| {
                (objective.worth((state, choice), |to| before[to].0), choice as u32)
            };
            let better = |a: (f64, u32), b: (f64, u32)| {
                if b.0 == a.0 && b.1 == before[state].1
                    || b.0 != a.0 && (b.0 > a.0) == objective.maximisers[state]
                {
                    b
                } else {
                    a
                }
            };
            if !objective.ends_in(state) && !is_instant(state) {
                *best =
                    process.choices.of(state).map(worth).reduce(better).unwrap_or((
                        objective.idling + objective.discount * before[state].0,
                        best.1,
                    ));
            }
        };
        if left > 0 {
            threads::map(now.chunks_mut(length).enumerate(), |(piece, part)| {
                (piece * length..).zip(part).for_each(step)
            });
        }
        if let Some(inner) = &mut within_step {
            states.clone().for_each(|state| {
                inner.ends[state] = if is_instant(state) { f64::NAN } else { now[state].0 }
            });
            let solution = solve(inner).map_err(|error| play.name_state(error))?;
            states
                .clone()
                .filter(|&state| is_instant(state))
                .for_each(|state| now[state] = (solution.value(state), solution.choices[state]));
            error += solution
                .bounds
                .iter()
                .filter(|bounds| bounds[0] > 1e-290)
                .map(|[low, high]| (high - low) / low)
                .fold(0.0, f64::max);
        }
        if error > PROMISED_ERROR {
            return too_many(left.saturating_sub(1) as usize);
        }
        for state in states.clone().filter(|&state| now[state].1 != before[state].1) {
            memory::push(&mut switches, [state as u32, left, now[state].1])?;
        }
        before.copy_from_slice(&now);
    }
    if within_step.is_none() && now.iter().any(|best| !best.0.is_finite()) {
        return Err(MarkovError::Overflow.into());
    }
    switches.sort_unstable();
    Ok(Schedule {
        play: play.clone(),
        steps,
        values: now.into_iter().map(|best| best.0).collect(),
        switches,
    })
}
