//! A chain stored as validated sparse rows.

use std::sync::Arc;

use ndarray::ArrayRef2;

use super::duration::{Clock, Duration, Durations};
use super::limits::{
    MAX_TRANSITIONS, TOO_MANY_TRANSITIONS, check_state, check_state_count, check_transition_count,
    is_move, room_for,
};
use crate::linear::{RowsBuilder, SparseRows};
use crate::markov::error::MarkovError;
use crate::memory;

/// How far from 1 a row of probabilities may sum, as rounded tables do.
const ROW_SUM_TOLERANCE: f64 = 1e-6;

/// A Markov chain stored as a sparse matrix, validated once when it is built.
///
/// Repeated entries add, a zero entry is no move, and a state with no entries stays put. A clone
/// shares the storage.
///
/// ```
/// use boardmath::prelude::*;
///
/// // Two tosses in three move on.
/// let chain = TransitionMatrix::from_weights(2, [(0, 0, 1.0), (0, 1, 2.0)])?;
/// assert_eq!(hitting_time(&chain.walk(0, [1])?)?, 1.5);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("generator", "stochastic matrix"))]
pub struct TransitionMatrix {
    /// Weights are as given: whole numbers stay whole for exact arithmetic.
    pub(crate) rows: Arc<SparseRows>,
    pub(crate) durations: Durations,
}

impl TransitionMatrix {
    /// A chain from `(from, to, probability)` entries. A row within 1e-6 of summing to 1 is
    /// rescaled.
    ///
    /// ```
    /// use boardmath::markov::{MarkovError, TransitionMatrix};
    ///
    /// assert!(TransitionMatrix::from_triplets(2, [(0, 0, 0.25), (0, 1, 0.75)]).is_ok());
    /// let short = TransitionMatrix::from_triplets(2, [(0, 0, 0.25), (0, 1, 0.5)]);
    /// assert_eq!(short.unwrap_err(), MarkovError::RowSum { row: 0, sum: 0.75 });
    /// ```
    ///
    /// # Errors
    /// If a row with entries has any other sum, and as [`from_weights`](Self::from_weights).
    pub fn from_triplets(
        states: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, MarkovError> {
        let matrix = Self::from_weights(states, entries)?;
        for (row, &sum) in matrix.rows.totals().iter().enumerate() {
            // The slack lets in a row that is exactly 1e-6 off in decimal.
            if sum != 0.0 && (sum - 1.0).abs() > ROW_SUM_TOLERANCE + 1e-12 {
                return Err(MarkovError::RowSum { row, sum });
            }
        }
        Ok(matrix)
    }

    /// A chain from a square matrix of probabilities, whose row is the state that a move leaves.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let chain = TransitionMatrix::from_dense(&array![[0.75, 0.25], [0.0, 1.0]])?;
    /// assert_eq!(hitting_time(&chain.walk(0, [1])?)?, 4.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the matrix is not square, and as [`from_triplets`](Self::from_triplets).
    pub fn from_dense(probabilities: &ArrayRef2<f64>) -> Result<Self, MarkovError> {
        let (rows, columns) = probabilities.dim();
        if rows != columns {
            return Err(MarkovError::NotSquare { rows, columns });
        }
        let entries = probabilities.indexed_iter().filter(|&(_, &p)| p != 0.0);
        Self::from_triplets(rows, entries.map(|((from, to), &p)| (from, to, p)))
    }

    /// A chain from `(from, to, weight)` entries, such as counts: a move's chance is its share of
    /// its row. The type's own docs have an example.
    ///
    /// # Errors
    /// If an entry lies outside the matrix or is negative, infinite or NaN, or the chain is past
    /// [`MAX_STATES`](crate::markov::MAX_STATES) or [`MAX_TRANSITIONS`].
    pub fn from_weights(
        states: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, MarkovError> {
        check_state_count(states)?;
        let entries = entries.into_iter();
        check_transition_count(entries.size_hint().0)?;
        let mut moves = Vec::new();
        for (offered, (from, to, weight)) in (1..).zip(entries) {
            check_transition_count(offered)?;
            if is_move(check_state(from, states)?, to, weight, states)? {
                memory::push(&mut moves, (from as u32, to as u32, weight))?;
            }
        }
        if !moves.is_sorted_by_key(|&(from, to, _)| (from, to)) {
            memory::check(moves.len(), size_of_val(&moves[0]))?;
            moves.sort_by_key(|&(from, to, _)| (from, to));
        }
        let mut rest = moves.as_slice();
        Self::from_rows(states, Durations::All(Duration::Step), |state| {
            let length = rest.iter().take_while(|m| m.0 as usize == state).count();
            let row;
            (row, rest) = rest.split_at(length);
            row.iter().map(|&(_, to, weight)| (to as usize, weight))
        })
    }

    /// A continuous-time chain from `(from, to, rate)` entries. Mean times come out in the rates'
    /// own unit. Diagonal entries are ignored, so a generator matrix can be passed whole.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // A part wears at 0.5 an hour, and a worn part fails at 0.25 an hour.
    /// let part = TransitionMatrix::from_rates(3, [(0, 1, 0.5), (1, 2, 0.25)])?;
    /// assert_eq!(hitting_time(&part.walk(0, [2])?)?, 6.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_weights`](Self::from_weights).
    pub fn from_rates(
        states: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, MarkovError> {
        let off_diagonal = entries.into_iter().map(|(from, to, rate)| {
            (from, to, if from == to && rate.is_finite() { 0.0 } else { rate })
        });
        Ok(Self::from_weights(states, off_diagonal)?.on_clock(Clock::Rates))
    }

    /// The chain in which the states that `is_instant` picks take no time. [`Duration`] has an
    /// example.
    #[must_use]
    pub fn with_instants(self, mut is_instant: impl FnMut(usize) -> bool) -> Self {
        let duration =
            |state| if is_instant(state) { Duration::Instant } else { self.durations.of(state) };
        Self { durations: Durations::from_fn(self.rows.len(), duration), ..self }
    }

    pub(crate) fn new(rows: SparseRows, durations: Durations) -> Self {
        Self { rows: Arc::new(rows), durations }
    }

    pub(crate) fn on_clock(self, clock: Clock) -> Self {
        Self { durations: Durations::All(clock.into()), ..self }
    }

    /// Reads and validates the rows of `states` states, in order.
    pub(crate) fn from_rows<R: IntoIterator<Item = (usize, f64)>>(
        states: usize,
        durations: Durations,
        mut row: impl FnMut(usize) -> R,
    ) -> Result<Self, MarkovError> {
        let mut rows = RowsBuilder::new(check_state_count(states)?)?;
        for state in 0..states {
            let moves = row(state).into_iter();
            let room = room_for(&moves, MAX_TRANSITIONS - rows.entry_count());
            for (count, (to, weight)) in moves.enumerate() {
                if count >= room {
                    return Err(TOO_MANY_TRANSITIONS);
                }
                if is_move(state, to, weight, states)? {
                    rows.push(to, weight)?;
                }
            }
            if rows.end_row()? == f64::INFINITY {
                return Err(MarkovError::WeightOverflow { state });
            }
        }
        Ok(Self::new(rows.finish(), durations))
    }

    /// Refuses a chain in which some move is not one step.
    pub(crate) fn require_whole_steps(&self) -> Result<(), MarkovError> {
        if self.durations.has(Duration::Exponential) {
            Err(MarkovError::NoSteps)
        } else if self.durations.has(Duration::Instant) {
            Err(MarkovError::InstantStates)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn is_instant(&self, state: usize) -> bool {
        self.durations.of(state) == Duration::Instant
    }

    /// The right-hand side that counts the time spent in `state`, in the units of its weights.
    #[inline]
    pub(crate) fn time_weight(&self, state: usize) -> f64 {
        self.durations.of(state).weighted_mean(self.rows.totals()[state])
    }
}
