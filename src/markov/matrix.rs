//! A chain stored as validated sparse rows.

use std::borrow::Cow;
use std::ops::Range;

use ndarray::ArrayRef2;

use super::storage::{RowsBuilder, SparseRows, Stride};
use super::{Chain, Clock, MarkovError};

/// The most states that a chain may have.
pub const MAX_STATES: usize = 100_000_000;

/// The most transitions that a chain may have, over all of its states.
pub const MAX_TRANSITIONS: usize = 500_000_000;

/// How far from 1 a row of probabilities may sum, as rounded tables do.
const ROW_SUM_TOLERANCE: f64 = 1e-6;

/// A Markov chain stored as a sparse matrix, validated once when it is built.
///
/// Repeated entries add, a zero entry is no move, and a state with no entries stays put.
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
pub struct TransitionMatrix {
    /// Weights are positive, and as given: whole numbers stay whole for exact arithmetic.
    rows: SparseRows,
    clock: Clock,
    /// Empty, but in a [`Refined`](super::Refined) chain.
    is_instant: Vec<bool>,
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
        for (row, &sum) in matrix.totals().iter().enumerate() {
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
    /// [`MAX_STATES`] or [`MAX_TRANSITIONS`].
    pub fn from_weights(
        states: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, MarkovError> {
        checked_state_count(states)?;
        let entries = entries.into_iter();
        check_transition_count(entries.size_hint().0)?;
        let mut moves = Vec::new();
        for (offered, (from, to, weight)) in (1..).zip(entries) {
            check_transition_count(offered)?;
            if is_move(check_state(from, states)?, to, weight, states)? {
                moves.push((from as u32, to as u32, weight));
            }
        }
        moves.sort_by_key(|&(from, to, _)| (from, to));
        let mut rest = moves.as_slice();
        Self::from_rows(states, Clock::Steps, |state| {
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
        Ok(Self { clock: Clock::Rates, ..Self::from_weights(states, off_diagonal)? })
    }

    /// Any chain as a matrix: borrowed if it is one, and otherwise read once and validated.
    pub(crate) fn of<C: Chain>(chain: &C) -> Result<Cow<'_, Self>, MarkovError> {
        if let Some(matrix) = chain.stored_matrix() {
            return Ok(Cow::Borrowed(matrix));
        }
        chain.check_readable()?;
        Self::from_rows(chain.state_count(), chain.clock(), |s| chain.transitions(s))
            .map(Cow::Owned)
    }

    pub(super) fn with_instants(self, is_instant: Vec<bool>) -> Self {
        Self { is_instant, ..self }
    }

    pub(super) fn has_instants(&self) -> bool {
        !self.is_instant.is_empty()
    }

    /// Whether a visit to `state` takes no time.
    #[inline]
    pub(super) fn is_instant(&self, state: usize) -> bool {
        self.is_instant.get(state) == Some(&true)
    }

    /// The right-hand side that counts the time spent in `state`, in the units of its weights.
    #[inline]
    pub(super) fn time_weight(&self, state: usize) -> f64 {
        match self.clock {
            _ if self.is_instant(state) => 0.0,
            Clock::Steps => self.totals()[state],
            Clock::Rates => 1.0,
        }
    }

    /// Reads and validates the rows of `states` states, in order.
    pub(crate) fn from_rows<R: IntoIterator<Item = (usize, f64)>>(
        states: usize,
        clock: Clock,
        mut row: impl FnMut(usize) -> R,
    ) -> Result<Self, MarkovError> {
        let mut rows = RowsBuilder::new(checked_state_count(states)?);
        for state in 0..states {
            let room = MAX_TRANSITIONS - rows.entry_count();
            let total = rows.add_row(|targets, weights| {
                let moves = row(state).into_iter();
                let room = room_for(&moves, room);
                for (count, (to, weight)) in moves.enumerate() {
                    if count >= room {
                        check_transition_count(usize::MAX)?;
                    }
                    // The plain case first. An infinite weight shows in the total.
                    if to < states && weight > 0.0 || is_move(state, to, weight, states)? {
                        targets.push(to as u32);
                        weights.push(weight);
                    }
                }
                Ok(())
            })?;
            if total == f64::INFINITY {
                row(state)
                    .into_iter()
                    .take(room)
                    .try_for_each(|(to, weight)| is_move(state, to, weight, states).map(drop))?;
                return Err(MarkovError::WeightOverflow { state });
            }
        }
        Ok(Self { rows: rows.finish(), clock, is_instant: Vec::new() })
    }

    /// The targets of a state's moves and their positive weights, which have a finite sum. Targets
    /// come in any order, and may repeat or be the state itself.
    #[inline]
    pub(crate) fn row(&self, state: usize) -> (&[u32], &[f64]) {
        self.rows.row(state)
    }

    /// Like [`row`](Self::row), for hot loops: it looks the storage up once.
    #[inline]
    pub(crate) fn row_reader<'a>(&'a self) -> impl Fn(usize) -> (&'a [u32], &'a [f64]) {
        self.rows.row_reader()
    }

    /// How the next row is stored after this one, if regularly.
    #[inline]
    pub(super) fn stride(&self, state: usize) -> Option<Stride> {
        self.rows.stride(state)
    }

    /// The stored targets and weights of rows that are all one [`stride`](Self::stride) apart.
    pub(super) fn stretch(&self, states: Range<usize>) -> (&[u32], &[f64]) {
        self.rows.stretch(states)
    }

    /// The sum of each row's weights.
    #[inline]
    pub(crate) fn totals(&self) -> &[f64] {
        self.rows.totals()
    }

    /// The rows of `states`, with each target renamed by `index`, and then one empty row.
    pub(crate) fn renumbered(&self, states: &[u32], index: impl Fn(usize) -> u32) -> Self {
        Self {
            rows: self.rows.renumbered(states, index),
            clock: self.clock,
            is_instant: Vec::new(),
        }
    }

    /// How many targets and weights are stored.
    pub(super) fn stored_count(&self) -> usize {
        self.rows.stored_count()
    }

    pub(crate) fn transition_count(&self) -> usize {
        self.rows.entry_count()
    }
}

impl Chain for TransitionMatrix {
    fn state_count(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let (targets, weights) =
            if state < self.state_count() { self.row(state) } else { (&[][..], &[][..]) };
        targets.iter().zip(weights).map(|(&to, &weight)| (to as usize, weight))
    }

    fn clock(&self) -> Clock {
        self.clock
    }

    fn stored_matrix(&self) -> Option<&TransitionMatrix> {
        Some(self)
    }
}

/// Validates one entry, and says whether it is a move at all.
#[inline]
pub(super) fn is_move(
    from: usize,
    to: usize,
    weight: f64,
    states: usize,
) -> Result<bool, MarkovError> {
    if to >= states {
        Err(MarkovError::MoveOutOfRange { from, to, states })
    } else if weight > 0.0 && weight < f64::INFINITY {
        Ok(true)
    } else if weight == 0.0 {
        Ok(false)
    } else {
        Err(MarkovError::BadWeight { from, to, weight })
    }
}

/// How many moves of a row to read. An endless one is read only a little way, in case it has a more
/// telling fault.
#[inline]
pub(super) fn room_for(row: &impl Iterator, room: usize) -> usize {
    if row.size_hint().0 > room { room.min(1 << 20) } else { room }
}

pub(super) fn check_state(state: usize, states: usize) -> Result<usize, MarkovError> {
    if state < states { Ok(state) } else { Err(MarkovError::NoSuchState { state, states }) }
}

pub(super) fn checked_state_count(states: usize) -> Result<usize, MarkovError> {
    check_limit("states", states, MAX_STATES)
}

#[inline]
fn check_transition_count(transitions: usize) -> Result<usize, MarkovError> {
    check_limit("transitions", transitions, MAX_TRANSITIONS)
}

#[inline]
pub(super) fn check_limit(
    what: &'static str,
    count: usize,
    limit: usize,
) -> Result<usize, MarkovError> {
    if count <= limit { Ok(count) } else { Err(MarkovError::TooLarge { what, limit }) }
}
