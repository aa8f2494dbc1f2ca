//! How questions and answers name a state: by number, or by a label of the user's own type.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::by_label::{ByLabel, LabelSet};
use crate::markov::error::MarkovError;

/// In place of a type of label, for a chain whose states are only numbers.
#[derive(Debug, Clone, Copy)]
pub enum Unlabelled {}

/// Holds for [`Unlabelled`] alone. It keeps calls that take state numbers from labelled chains.
#[diagnostic::on_unimplemented(
    message = "this chain's states are labels of type `{Self}`, and this call takes numbers",
    note = "use `walk_between`, `walk_until`, `walk_from_labels` or `starting_in`; `.matrix()` gives the chain by number"
)]
pub trait Numbered: sealed::Sealed {}

impl Numbered for Unlabelled {}

/// The labels of a [`LabelledChain`](crate::markov::LabelledChain), which its answers share.
#[derive(Debug)]
pub struct Labels<L>(pub(crate) Arc<LabelSet<L>>);

/// The types in which a game is asked and answers. Every `Hash + Eq + Debug` type is a label.
///
/// | | [`Unlabelled`] | A label `L` |
/// |---|---|---|
/// | a state | `usize` | `&L` |
/// | a value for each state | `Array1<f64>` | [`ByLabel<L>`] |
/// | anything else for each state | `Vec<T>` | `ByLabel<L, T>` |
/// | several vectors | the rows of an `Array2<f64>` | `Vec<ByLabel<L>>` |
/// | a value for each pair | `Array2<f64>` | `ByLabel<L, ByLabel<L>>` |
pub trait Label: Sized + sealed::Sealed {
    /// A state, as your closures get it.
    type Ref<'a>: Copy
    where
        Self: 'a;
    /// A value for each state.
    type Vector;
    /// Something else for each state.
    type List<T>;
    /// Several values for each state.
    type Vectors;
    /// A value for each pair of states.
    type Matrix;

    /// The state of this number, if it has a label.
    fn of_state(labels: Option<&Labels<Self>>, state: usize) -> Option<Self::Ref<'_>>;
    /// The number of a state, if the labels know it.
    fn number(labels: &Labels<Self>, state: Self::Ref<'_>) -> Option<usize>;
    /// The label of the state of this number, as an error shows it.
    fn name(labels: &Labels<Self>, state: usize) -> Option<String>;
    /// Values in order of state, as an answer.
    fn vector(labels: &Labels<Self>, values: Vec<f64>) -> Self::Vector;
    /// Other things in order of state, as an answer.
    fn list<T>(labels: &Labels<Self>, items: Vec<T>) -> Self::List<T>;
    /// Rows of values in order of state, as an answer.
    fn vectors(labels: &Labels<Self>, rows: Array2<f64>) -> Self::Vectors;
    /// A row of values for each state, as an answer.
    fn matrix(labels: &Labels<Self>, rows: Array2<f64>) -> Self::Matrix;
    /// An error, with labels in place of any state numbers.
    fn error(labels: &Labels<Self>, error: MarkovError) -> MarkovError;
}

impl Label for Unlabelled {
    type Ref<'a> = usize;
    type Vector = Array1<f64>;
    type List<T> = Vec<T>;
    type Vectors = Array2<f64>;
    type Matrix = Array2<f64>;

    #[inline]
    fn of_state(_: Option<&Labels<Self>>, state: usize) -> Option<usize> {
        Some(state)
    }

    fn number(_: &Labels<Self>, state: usize) -> Option<usize> {
        Some(state)
    }

    fn name(_: &Labels<Self>, _: usize) -> Option<String> {
        None
    }

    fn vector(_: &Labels<Self>, values: Vec<f64>) -> Array1<f64> {
        values.into()
    }

    fn list<T>(_: &Labels<Self>, items: Vec<T>) -> Vec<T> {
        items
    }

    fn vectors(_: &Labels<Self>, rows: Array2<f64>) -> Array2<f64> {
        rows
    }

    fn matrix(_: &Labels<Self>, rows: Array2<f64>) -> Array2<f64> {
        rows
    }

    fn error(_: &Labels<Self>, error: MarkovError) -> MarkovError {
        error
    }
}

impl<L: Hash + Eq + Debug> Label for L {
    type Ref<'a>
        = &'a L
    where
        L: 'a;
    type Vector = ByLabel<L>;
    type List<T> = ByLabel<L, T>;
    type Vectors = Vec<ByLabel<L>>;
    type Matrix = ByLabel<L, ByLabel<L>>;

    #[inline]
    fn of_state(labels: Option<&Labels<L>>, state: usize) -> Option<&L> {
        labels?.0.get_index(state)
    }

    fn number(labels: &Labels<L>, state: &L) -> Option<usize> {
        labels.0.get_index_of(state)
    }

    fn name(labels: &Labels<L>, state: usize) -> Option<String> {
        Some(format!("{:?}", labels.0.get_index(state)?))
    }

    fn vector(labels: &Labels<L>, values: Vec<f64>) -> ByLabel<L> {
        Self::list(labels, values)
    }

    fn list<T>(labels: &Labels<L>, items: Vec<T>) -> ByLabel<L, T> {
        ByLabel::new(Arc::clone(&labels.0), items)
    }

    fn vectors(labels: &Labels<L>, rows: Array2<f64>) -> Vec<ByLabel<L>> {
        rows.outer_iter().map(|row| Self::vector(labels, row.to_vec())).collect()
    }

    fn matrix(labels: &Labels<L>, rows: Array2<f64>) -> Self::Matrix {
        Self::list(labels, Self::vectors(labels, rows))
    }

    fn error(labels: &Labels<L>, error: MarkovError) -> MarkovError {
        error.in_labels(|state| Self::name(labels, state).unwrap_or_else(|| "inner".into()))
    }
}

/// What was read from a chain.
pub(crate) trait OwnStates {
    /// How many states the chain has, apart from any detail.
    fn own_states(&self) -> usize;
}

impl<T> OwnStates for Vec<T> {
    fn own_states(&self) -> usize {
        self.len()
    }
}

impl<L: Label> Labels<L> {
    pub(crate) fn none() -> Self {
        Self(Arc::default())
    }

    /// Puts a question to a problem that was just read from a chain with these `labels`. Any error
    /// names its states by label.
    pub(crate) fn ask<P: OwnStates, T>(
        labels: Option<&Self>,
        problem: Result<P, MarkovError>,
        question: impl FnOnce(&Self, P) -> Result<T, MarkovError>,
    ) -> Result<T, MarkovError> {
        let labels = labels.map_or_else(Self::none, Self::clone);
        let answer = problem.and_then(|problem| {
            let states = problem.own_states();
            if states.checked_sub(1).is_some_and(|last| L::of_state(Some(&labels), last).is_none())
            {
                return Err(MarkovError::LabelCount { states });
            }
            question(&labels, problem)
        });
        answer.map_err(|error| L::error(&labels, error))
    }

    /// An error about a chain with these `labels`, naming its states by label.
    pub(crate) fn error(labels: Option<&Self>, error: MarkovError) -> MarkovError {
        match labels {
            Some(labels) => L::error(labels, error),
            None => error,
        }
    }

    /// One of the states that [`ask`](Self::ask) has checked.
    #[inline]
    pub(crate) fn of(&self, state: usize) -> L::Ref<'_> {
        L::of_state(Some(self), state).expect("every state has a label")
    }
}

impl<L> Clone for Labels<L> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Unlabelled {}
    impl<L: std::hash::Hash + Eq + std::fmt::Debug> Sealed for L {}
}
