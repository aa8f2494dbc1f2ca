//! A chain whose states are names, or any other values of the user's own.

mod build;

use std::borrow::Borrow;
use std::fmt::Debug;
use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::matrix::checked_state_count;
use super::{Chain, Clock, MarkovError, TransitionMatrix, Walk};

/// A chain whose states carry labels of any hashable type.
///
/// States are numbered in the order in which their labels first appear. Every question about a
/// chain applies, and [`labelled`](Self::labelled) pairs its answers with the labels.
///
/// ```
/// use boardmath::prelude::*;
///
/// let weather = LabelledChain::from_triplets([
///     ("sun", "sun", 0.75),
///     ("sun", "rain", 0.25),
///     ("rain", "sun", 1.0),
/// ])?;
/// let dry_spell = weather.walk_between("sun", ["rain"])?;
/// assert_eq!(HittingLaw::new(&dry_spell)?.quantile(0.5)?, Some(3));
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LabelledChain<L> {
    labels: Labels<L>,
    matrix: TransitionMatrix,
}

/// The hasher is fixed so that no call needs system entropy.
type Labels<L> = IndexSet<L, FixedState>;

impl<L: Hash + Eq + Debug> LabelledChain<L> {
    /// The number of the state with this label.
    ///
    /// # Errors
    /// If no state has it.
    pub fn state<Q: Hash + Eq + Debug + ?Sized>(&self, label: &Q) -> Result<usize, MarkovError>
    where
        L: Borrow<Q>,
    {
        let unknown = || MarkovError::NoSuchLabel { label: format!("{label:?}") };
        self.labels.get_index_of(label).ok_or_else(unknown)
    }

    /// The game of walking from `start` until one of `goals` is hit. The type's own docs have an
    /// example.
    ///
    /// # Errors
    /// If no state has one of these labels.
    pub fn walk_between<'q, Q: Hash + Eq + Debug + ?Sized + 'q>(
        &self,
        start: &Q,
        goals: impl IntoIterator<Item = &'q Q>,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        L: Borrow<Q>,
    {
        let start = self.state(start)?;
        let mut states = Vec::new();
        for goal in goals {
            states.push(self.state(goal)?);
            checked_state_count(states.len())?;
        }
        self.walk(start, states)
    }

    /// The game of walking from `start` until a label satisfies `is_goal`.
    /// [`explore`](Self::explore) has an example.
    ///
    /// # Errors
    /// If no state has the label `start`.
    pub fn walk_until<Q: Hash + Eq + Debug + ?Sized>(
        &self,
        start: &Q,
        mut is_goal: impl FnMut(&L) -> bool,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        L: Borrow<Q>,
    {
        let goals = (0..self.labels.len()).filter(|&state| is_goal(&self.labels[state]));
        self.walk(self.state(start)?, goals)
    }
}

impl<L> LabelledChain<L> {
    /// The label of a state, if there is such a state.
    pub fn label(&self, state: usize) -> Option<&L> {
        self.labels.get_index(state)
    }

    /// The labels, in order of state.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &L> + Clone {
        self.labels.iter()
    }

    /// Pairs an answer that has one value for each state with the labels.
    ///
    /// ```
    /// use boardmath::{markov::distribution_after, prelude::*};
    ///
    /// let chain = LabelledChain::from_weights([('a', 'b', 1.0), ('a', 'c', 3.0)])?;
    /// let next = distribution_after(&chain.walk_between(&'a', [])?, 1)?;
    /// let chances: Vec<_> = chain.labelled(next).collect();
    /// assert_eq!(chances, [(&'a', 0.0), (&'b', 0.25), (&'c', 0.75)]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn labelled<V: IntoIterator>(&self, values: V) -> impl Iterator<Item = (&L, V::Item)> {
        self.labels.iter().zip(values)
    }

    /// The chain without its labels.
    pub fn matrix(&self) -> &TransitionMatrix {
        &self.matrix
    }
}

impl<L> Chain for LabelledChain<L> {
    fn state_count(&self) -> usize {
        self.matrix.state_count()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.matrix.transitions(state)
    }

    fn clock(&self) -> Clock {
        self.matrix.clock()
    }

    fn stored_matrix(&self) -> Option<&TransitionMatrix> {
        Some(&self.matrix)
    }
}
