//! A game made of any chain.

use super::limits::{MAX_STATES, check_limit, check_state, check_state_count};
use crate::markov::error::MarkovError;
use crate::memory;

/// A chain with a start and goals, from [`Chain::walk`](crate::markov::Chain::walk) or
/// [`LabelledChain::walk_between`](crate::markov::LabelledChain::walk_between).
#[derive(Debug)]
pub struct Walk<'a, C> {
    pub(super) chain: &'a C,
    pub(super) starts: Vec<(usize, f64)>,
    pub(super) is_goal: Vec<bool>,
    /// Empty if no state is.
    pub(super) is_avoided: Vec<bool>,
}

impl<'a, C> Walk<'a, C> {
    pub(super) fn new(
        chain: &'a C,
        states: usize,
        starts: impl IntoIterator<Item = (usize, f64)>,
        goals: impl IntoIterator<Item = usize>,
    ) -> Result<Self, MarkovError> {
        let starts = checked_starts(starts, check_state_count(states)?)?;
        let mut is_goal = vec![false; states];
        for (goal, count) in goals.into_iter().zip(1..) {
            check_limit("goals", count, MAX_STATES)?;
            is_goal[check_state(goal, states)?] = true;
        }
        Ok(Self { chain, starts, is_goal, is_avoided: Vec::new() })
    }
}

impl<C> Clone for Walk<'_, C> {
    fn clone(&self) -> Self {
        let Self { chain, starts, is_goal, is_avoided } = self;
        Self {
            chain,
            starts: starts.clone(),
            is_goal: is_goal.clone(),
            is_avoided: is_avoided.clone(),
        }
    }
}

/// The starts with a positive weight, of which there is at least one.
pub(crate) fn checked_starts(
    starts: impl IntoIterator<Item = (usize, f64)>,
    states: usize,
) -> Result<Vec<(usize, f64)>, MarkovError> {
    let mut kept = Vec::new();
    for ((state, weight), count) in starts.into_iter().zip(1..) {
        check_limit("starts", count, MAX_STATES)?;
        check_state(state, states)?;
        if !(0.0..f64::INFINITY).contains(&weight) {
            return Err(MarkovError::BadStartWeight { state, weight });
        }
        if weight > 0.0 {
            memory::push(&mut kept, (state, weight))?;
        }
    }
    if kept.is_empty() { Err(MarkovError::NoStart) } else { Ok(kept) }
}
