//! The choices of every state, as sparse rows that are validated once.

use std::ops::Range;

use super::error::{DecisionError, Fault};
use crate::linear::{RowsBuilder, SparseRows};
use crate::markov::{MAX_TRANSITIONS, check_limit};
use crate::memory;

/// Choices are numbered through all states.
#[derive(Debug)]
pub(super) struct Choices {
    /// A row for each choice.
    pub(super) rows: SparseRows,
    first: Vec<u32>,
}

impl Choices {
    /// How many states there are.
    pub(super) fn len(&self) -> usize {
        self.first.len() - 1
    }

    #[inline]
    pub(super) fn of(&self, state: usize) -> Range<usize> {
        self.first[state] as usize..self.first[state + 1] as usize
    }

    /// Every state that some choice of `state` leads to.
    #[inline]
    pub(super) fn targets(&self, state: usize) -> &[u32] {
        let choices = self.of(state);
        if choices.is_empty() { &[] } else { self.rows.stretch(choices).0 }
    }
}

/// Builds [`Choices`] move by move.
pub(super) struct ChoicesBuilder {
    rows: RowsBuilder,
    first: Vec<u32>,
    choices: u32,
    offered: usize,
}

impl ChoicesBuilder {
    pub(super) fn new() -> Result<Self, DecisionError> {
        Ok(Self { rows: RowsBuilder::new(0)?, first: vec![0], choices: 0, offered: 0 })
    }

    /// The state that is being built.
    pub(super) fn state(&self) -> usize {
        self.first.len() - 1
    }

    /// The choice that is being built, among those of its state.
    pub(super) fn choice(&self) -> usize {
        (self.choices - self.first[self.state()]) as usize
    }

    /// Adds a choice. `find` gives the number of a next state, and is asked only about real moves.
    #[inline]
    pub(super) fn add<S>(
        &mut self,
        moves: impl IntoIterator<Item = (S, f64)>,
        mut find: impl FnMut(S) -> Result<usize, DecisionError>,
    ) -> Result<(), DecisionError> {
        let (state, choice) = (self.state(), self.choice());
        for (next, weight) in moves {
            self.offered = check_limit("transitions", self.offered + 1, MAX_TRANSITIONS)?;
            if weight > 0.0 && weight < f64::INFINITY {
                self.rows.push(find(next)?, weight)?;
            } else if weight != 0.0 {
                return Err(Fault::BadWeight { choice, weight }.at(state));
            }
        }
        self.choices += 1;
        match self.rows.end_row()? {
            0.0 => Err(Fault::EmptyChoice(choice).at(state)),
            f64::INFINITY => Err(Fault::BadWeight { choice, weight: f64::INFINITY }.at(state)),
            _ => Ok(()),
        }
    }

    /// Adds a choice whose moves lead to numbers below `states`.
    #[inline]
    pub(super) fn add_numbered(
        &mut self,
        moves: impl IntoIterator<Item = (usize, f64)>,
        states: usize,
    ) -> Result<(), DecisionError> {
        let (state, choice) = (self.state(), self.choice());
        self.add(moves, |next| {
            if next < states {
                Ok(next)
            } else {
                Err(Fault::MoveOutOfRange { choice, next, states }.at(state))
            }
        })
    }

    pub(super) fn end_state(&mut self) -> Result<(), DecisionError> {
        Ok(memory::push(&mut self.first, self.choices)?)
    }

    pub(super) fn finish(self) -> Choices {
        Choices { rows: self.rows.finish(), first: self.first }
    }
}
