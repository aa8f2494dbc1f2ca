//! A game made of any chain.

use super::matrix::{check_limit, check_state, checked_state_count};
use super::solve::Wide;
use super::{Chain, Clock, Game, MAX_STATES, MarkovError, Refined, TransitionMatrix};

/// A chain with a start and goals, from [`Chain::walk`] or [`Chain::walk_from`].
#[derive(Debug, Clone)]
pub struct Walk<'a, C> {
    chain: &'a C,
    starts: Vec<(usize, f64)>,
    is_goal: Vec<bool>,
}

impl<'a, C: Chain> Walk<'a, C> {
    pub(super) fn new(
        chain: &'a C,
        starts: impl IntoIterator<Item = (usize, f64)>,
        goals: impl IntoIterator<Item = usize>,
    ) -> Result<Self, MarkovError> {
        let states = checked_state_count(chain.state_count())?;
        let starts = checked_starts(starts, states)?;
        let mut is_goal = vec![false; states];
        for (goal, count) in goals.into_iter().zip(1..) {
            check_limit("goals", count, MAX_STATES)?;
            is_goal[check_state(goal, states)?] = true;
        }
        Ok(Self { chain, starts, is_goal })
    }
}

impl<C: Chain> Chain for Walk<'_, C> {
    fn state_count(&self) -> usize {
        self.is_goal.len()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.chain.transitions(state)
    }

    fn clock(&self) -> Clock {
        self.chain.clock()
    }

    fn stored_matrix(&self) -> Option<&TransitionMatrix> {
        self.chain.stored_matrix()
    }

    fn refined(&self) -> Result<Option<Refined>, MarkovError> {
        self.chain.refined()
    }

    fn check_readable(&self) -> Result<(), MarkovError> {
        self.chain.check_readable()
    }
}

impl<C: Chain> Game for Walk<'_, C> {
    fn start(&self) -> usize {
        let likeliest = self.starts.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        likeliest.map_or(0, |&(state, _)| state)
    }

    #[inline]
    fn is_goal(&self, state: usize) -> bool {
        self.is_goal.get(state) == Some(&true)
    }

    fn starts(&self) -> impl IntoIterator<Item = (usize, f64)> {
        self.starts.iter().copied()
    }
}

/// The starts with a positive weight, of which there is at least one.
pub(super) fn checked_starts(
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
            kept.push((state, weight));
        }
    }
    if kept.is_empty() { Err(MarkovError::NoStart) } else { Ok(kept) }
}

/// The starts of a game of `states` states, with their probabilities. One too small for `f64` still
/// counts, if the time from it is long enough.
pub(super) fn start_distribution(
    game: &impl Game,
    states: usize,
) -> Result<Vec<(usize, Wide)>, MarkovError> {
    let starts = checked_starts(game.starts(), states)?;
    let total: Wide = starts.iter().map(|start| Wide::from(start.1)).sum();
    Ok(starts.into_iter().map(|(state, weight)| (state, Wide::from(weight) / total)).collect())
}
