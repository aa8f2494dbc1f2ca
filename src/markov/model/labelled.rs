//! A chain whose states are names, or any other values of the user's own.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::hash::Hash;

use super::chain::Chain;
use super::forward::forward_chain;
use super::labels::{Label, Labels};
use super::limits::check_state_count;
use super::matrix::TransitionMatrix;
use super::walk::Walk;
use crate::markov::error::MarkovError;
use crate::memory;

/// A chain whose states carry labels of any hashable type.
///
/// Its games are asked and answer by label: closures get a `&L`, and an answer for every state is a
/// [`ByLabel`](crate::markov::ByLabel). For numbers, use [`matrix`](Self::matrix), whose states are in
/// the order in which their labels first appear.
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
///
/// A label is never taken for a number, even if it is one:
///
/// ```compile_fail,E0277
/// use boardmath::prelude::*;
///
/// let purse = LabelledChain::from_weights([(2_usize, 3, 1.0), (2, 1, 1.0)]).unwrap();
/// purse.walk(2, [3]); // `walk_between(&2, [&3])` is meant
/// ```
#[derive(Debug)]
pub struct LabelledChain<L> {
    pub(super) labels: Labels<L>,
    pub(super) matrix: TransitionMatrix,
}

impl<L: Hash + Eq + Debug> LabelledChain<L> {
    /// The number in the [`matrix`](Self::matrix) of the state with this label.
    ///
    /// # Errors
    /// If no state has it.
    pub fn state<Q: Hash + Eq + Debug + ?Sized>(&self, label: &Q) -> Result<usize, MarkovError>
    where
        L: Borrow<Q>,
    {
        let unknown = || MarkovError::NoSuchLabel { label: format!("{label:?}") };
        self.labels.0.get_index_of(label).ok_or_else(unknown)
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
        let starts = [(self.state(start)?, 1.0)];
        let goals = self.numbered(goals.into_iter().map(|goal| (goal, ())))?;
        Walk::new(self, self.state_count(), starts, goals.into_iter().map(|goal| goal.0))
    }

    /// The game of walking from `start` until a label satisfies `is_goal`.
    /// [`explore`](Self::explore) has an example.
    ///
    /// # Errors
    /// If no state has the label `start`.
    pub fn walk_until<Q: Hash + Eq + Debug + ?Sized>(
        &self,
        start: &Q,
        is_goal: impl FnMut(&L) -> bool,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        L: Borrow<Q>,
    {
        self.walk_from_labels([(start, 1.0)], is_goal)
    }

    /// Like [`walk_until`](Self::walk_until), from a start drawn at random: `starts` holds labels
    /// with weights. [`explore_from`](Self::explore_from) has an example.
    ///
    /// # Errors
    /// If no state has one of these labels, or the weights are no distribution.
    pub fn walk_from_labels<'q, Q: Hash + Eq + Debug + ?Sized + 'q>(
        &self,
        starts: impl IntoIterator<Item = (&'q Q, f64)>,
        mut is_goal: impl FnMut(&L) -> bool,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        L: Borrow<Q>,
    {
        let goals = self.labels().enumerate().filter(|(_, label)| is_goal(label));
        Walk::new(self, self.state_count(), self.numbered(starts)?, goals.map(|goal| goal.0))
            .map_err(|error| L::error(&self.labels, error))
    }

    /// A walk from `start` that has no goal, for questions such as where it stands later.
    ///
    /// ```
    /// use boardmath::{markov::distribution_after, prelude::*};
    ///
    /// let chain = LabelledChain::from_weights([('a', 'b', 1.0), ('a', 'c', 3.0)])?;
    /// assert_eq!(distribution_after(&chain.starting_in(&'a')?, 1)?[&'c'], 0.75);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no state has the label `start`.
    pub fn starting_in<Q: Hash + Eq + Debug + ?Sized>(
        &self,
        start: &Q,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        L: Borrow<Q>,
    {
        self.walk_between(start, [])
    }

    fn numbered<'q, Q: Hash + Eq + Debug + ?Sized + 'q, T>(
        &self,
        items: impl IntoIterator<Item = (&'q Q, T)>,
    ) -> Result<Vec<(usize, T)>, MarkovError>
    where
        L: Borrow<Q>,
    {
        let mut numbered = Vec::new();
        for (label, item) in items {
            memory::push(&mut numbered, (self.state(label)?, item))?;
            check_state_count(numbered.len())?;
        }
        Ok(numbered)
    }
}

impl<L> LabelledChain<L> {
    /// The label of a state of the [`matrix`](Self::matrix), if there is such a state.
    pub fn label(&self, state: usize) -> Option<&L> {
        self.labels.0.get_index(state)
    }

    /// The labels, in order of state.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &L> + Clone {
        self.labels.0.iter()
    }

    /// The chain in which the states that `is_instant` picks take no time.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Three coins are tossed one by one, all in one turn. The state is the tosses so far.
    /// let toss = |&made: &u8| (made < 3).then_some((made + 1, 1.0));
    /// let turn = LabelledChain::explore(0, 10, toss)?.with_instants(|&made| made == 1 || made == 2);
    /// assert_eq!(hitting_time(&turn.walk_between(&0, [&3])?)?, 1.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[must_use]
    pub fn with_instants(self, mut is_instant: impl FnMut(&L) -> bool) -> Self {
        Self {
            matrix: self.matrix.with_instants(|state| is_instant(&self.labels.0[state])),
            ..self
        }
    }

    /// The chain without its labels.
    pub fn matrix(&self) -> &TransitionMatrix {
        &self.matrix
    }
}

impl<L> Clone for LabelledChain<L> {
    fn clone(&self) -> Self {
        Self { labels: self.labels.clone(), matrix: self.matrix.clone() }
    }
}

impl<L> Chain<L> for LabelledChain<L> {
    forward_chain!(|chain| chain.matrix);

    fn label_table(&self) -> Option<&Labels<L>> {
        Some(&self.labels)
    }
}
