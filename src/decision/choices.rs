//! The choices of every state, as sparse rows that are validated once.

use std::ops::Range;

use super::error::{DecisionError, Fault};
use crate::graph::Arena;
use crate::markov::{MAX_TRANSITIONS, check_limit};
use crate::memory;

/// Choices are numbered through all states.
#[derive(Debug)]
pub(super) struct Choices {
    pub(super) arena: Arena,
    /// For each target. Those of a choice are positive, and have a finite sum.
    weights: Vec<f64>,
}

impl Choices {
    pub(super) fn new() -> Self {
        Self { arena: Arena::with_room([0; 3]), weights: Vec::new() }
    }

    #[inline]
    pub(super) fn of(&self, state: usize) -> Range<usize> {
        self.arena.choices(state)
    }

    #[inline]
    pub(super) fn weights(&self, choice: usize) -> &[f64] {
        &self.weights[self.arena.span(choice)]
    }

    #[inline]
    pub(super) fn moves(&self, choice: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.arena
            .targets_of(choice)
            .iter()
            .zip(self.weights(choice))
            .map(|(&to, &weight)| (to as usize, weight))
    }

    /// The moves of a choice, with their chances.
    #[inline]
    pub(super) fn chances(&self, choice: usize) -> impl Iterator<Item = (usize, f64)> {
        let total: f64 = self.weights(choice).iter().sum();
        self.moves(choice).map(move |(to, weight)| (to, weight / total))
    }

    /// Some bits from each place in which the choices of a state are stored.
    #[inline]
    pub(super) fn fetch(&self, state: usize) -> u64 {
        let (moves, last) = (
            self.arena.spans(state),
            self.of(state).last().map_or(0, |choice| self.arena.span(choice).end),
        );
        let ends = [moves.start, moves.end.saturating_sub(1)];
        ends.iter()
            .filter_map(|&at| {
                Some(self.weights.get(at)?.to_bits() ^ u64::from(self.arena.targets[at]))
            })
            .fold(last as u64, |all, bits| all ^ bits)
    }

    /// The state and the choice of it that come next.
    #[inline]
    pub(super) fn next(&self) -> (usize, usize) {
        let state = self.arena.len();
        (
            state,
            self.arena.choice_count() - state.checked_sub(1).map_or(0, |last| self.of(last).end),
        )
    }

    /// Adds a choice. `find` gives the number of a next state, and is asked only about real moves.
    #[inline]
    pub(super) fn add<S>(
        &mut self,
        moves: impl IntoIterator<Item = (S, f64)>,
        mut find: impl FnMut(S) -> Result<usize, DecisionError>,
    ) -> Result<(), DecisionError> {
        let ((state, choice), mut total) = (self.next(), 0.0);
        for ((next, weight), offered) in moves.into_iter().zip(self.weights.len() + 1..) {
            check_limit("transitions", offered, MAX_TRANSITIONS)?;
            total += weight;
            if weight > 0.0 && total < f64::INFINITY {
                memory::push(&mut self.arena.targets, find(next)? as u32)?;
                memory::push(&mut self.weights, weight)?;
            } else if weight != 0.0 {
                return Err(Fault::BadWeight {
                    choice,
                    weight: if weight > 0.0 { total } else { weight },
                }
                .at(state));
            }
        }
        self.arena.end_choice();
        if total > 0.0 { Ok(()) } else { Err(Fault::EmptyChoice(choice).at(state)) }
    }

    /// Adds a choice whose moves lead to numbers below `states`.
    #[inline]
    pub(super) fn add_numbered(
        &mut self,
        moves: impl IntoIterator<Item = (usize, f64)>,
        states: usize,
    ) -> Result<(), DecisionError> {
        let (state, choice) = self.next();
        self.add(moves, |next| {
            if next < states {
                Ok(next)
            } else {
                Err(Fault::MoveOutOfRange { choice, next, states }.at(state))
            }
        })
    }
}
