//! The limits of a chain, and the checks on each of its entries.

use crate::linear::MAX_ENTRIES;
use crate::markov::error::MarkovError;
use crate::memory;

/// The most states that a chain may have.
pub const MAX_STATES: usize = 100_000_000;

/// The most transitions that a chain may have, over all of its states.
pub const MAX_TRANSITIONS: usize = MAX_ENTRIES;

/// The most states for which an answer is given as a dense square matrix, which then takes 800 MB.
pub const MAX_DENSE_STATES: usize = 10_000;

pub(crate) const TOO_MANY_TRANSITIONS: MarkovError =
    MarkovError::TooLarge { what: "transitions", limit: MAX_TRANSITIONS };

#[inline]
pub(crate) fn check_limit(
    what: &'static str,
    count: usize,
    limit: usize,
) -> Result<usize, MarkovError> {
    if count <= limit { Ok(count) } else { Err(MarkovError::TooLarge { what, limit }) }
}

#[inline]
pub(crate) fn check_state_count(states: usize) -> Result<usize, MarkovError> {
    check_limit("states", states, MAX_STATES)
}

#[inline]
pub(crate) fn check_transition_count(transitions: usize) -> Result<usize, MarkovError> {
    if transitions <= MAX_TRANSITIONS { Ok(transitions) } else { Err(TOO_MANY_TRANSITIONS) }
}

/// Checks that there is room for a square matrix over `states` states.
pub(crate) fn check_dense(states: usize) -> Result<usize, MarkovError> {
    check_limit("states for a dense matrix", states, MAX_DENSE_STATES)?;
    memory::check(states * states, size_of::<f64>())?;
    Ok(states)
}

#[inline]
pub(crate) fn check_state(state: usize, states: usize) -> Result<usize, MarkovError> {
    if state < states { Ok(state) } else { Err(MarkovError::NoSuchState { state, states }) }
}

/// Validates one entry, and says whether it is a move at all.
#[inline]
pub(crate) fn is_move(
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

/// How many moves of a row to read, where there is `room` for so many. A row that is known to be
/// longer is read only a little way, in case it has a more telling fault.
#[inline]
pub(crate) fn room_for(row: &impl Iterator, room: usize) -> usize {
    if row.size_hint().0 > room { room.min(1 << 20) } else { room }
}
