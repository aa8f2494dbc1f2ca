//! The game that is left once every choice is made.

use std::sync::Arc;

use super::play::{Play, Role};
use super::process::Decisions;
use crate::linear::SparseRows;
use crate::markov::{
    Chain, Duration, Durations, Game, Label, Labels, TransitionMatrix, Unlabelled,
};

/// A [`Play`] with every choice made, from [`Optimal::game`](super::Optimal::game) or [`Play::game`]. It is
/// a [`Game`], so laws, races, charts and simulation all apply.
///
/// Every end is a goal, whatever its worth. For the chance of each, ask an
/// [`Analysis`](crate::markov::Analysis) which goal is hit first.
#[derive(Debug)]
pub struct FixedGame<L = Unlabelled> {
    matrix: TransitionMatrix,
    labels: Labels<L>,
    start: usize,
    roles: Arc<Vec<Role>>,
    has_rounded_weights: bool,
}

impl<L: Label> FixedGame<L> {
    pub(super) fn new<A: Clone>(
        play: &Play<L, A>,
        choice: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let (process, states) = (&play.process, 0..play.state_count());
        let takes_no_time = |state| process.is_instant(state) && !play.open(state).is_empty();
        let durations = Durations::from_fn(states.len(), |state| {
            if takes_no_time(state) { Duration::Instant } else { Duration::Step }
        });
        // It is smaller than the process, so memory that holds that can be expected to hold it too.
        let rows = SparseRows::from_fn(states.len(), |state| {
            choice(state).into_iter().flat_map(|choice| process.choices.moves(choice))
        });
        let matrix =
            TransitionMatrix::new(rows.expect("there is memory for one strategy"), durations);
        Self {
            matrix,
            labels: play.labels.clone(),
            start: play.start,
            roles: Arc::clone(&play.roles),
            has_rounded_weights: play.has_rounded_weights,
        }
    }
}

impl<L> Clone for FixedGame<L> {
    fn clone(&self) -> Self {
        Self {
            matrix: self.matrix.clone(),
            labels: self.labels.clone(),
            roles: Arc::clone(&self.roles),
            ..*self
        }
    }
}

impl<L> Chain<L> for FixedGame<L> {
    fn state_count(&self) -> usize {
        self.roles.len()
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.matrix.transitions(state)
    }

    fn duration(&self, state: usize) -> Duration {
        self.matrix.duration(state)
    }

    fn has_rounded_weights(&self) -> bool {
        self.has_rounded_weights
    }

    fn as_matrix(&self) -> Option<&TransitionMatrix> {
        Some(&self.matrix)
    }

    fn label_table(&self) -> Option<&Labels<L>> {
        Some(&self.labels)
    }
}

impl<L> Game<L> for FixedGame<L> {
    fn start(&self) -> usize {
        self.start
    }

    fn is_goal(&self, state: usize) -> bool {
        matches!(self.roles.get(state), Some(Role::Goal(_)))
    }

    fn is_avoided(&self, state: usize) -> bool {
        self.roles.get(state) == Some(&Role::Avoided)
    }
}
