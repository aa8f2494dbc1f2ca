//! Where a game stands after some steps, as ndarray values.

use ndarray::{Array1, Array2};

use super::powers::{power, scaled_dense};
use super::{
    Chances, Ladder, MAX_SQUARED_STATES, MAX_STEPPING_WORK, Powers, Stepper, scaled_vector,
    unscaled,
};
use crate::markov::matrix::check_limit;
use crate::markov::reach::{Reach, require_steps};
use crate::markov::{Chain, Clock, Game, MarkovError, TransitionMatrix};

/// The most states for which an answer is given as a dense square matrix, which then takes 800 MB.
pub const MAX_DENSE_STATES: usize = 10_000;

/// Steps between looks at whether all play has come to rest.
const STEPS_PER_REST_CHECK: u64 = 256;

/// The game's matrix of probabilities: entry `[i, j]` is the chance of moving from `i` to `j` in
/// one step. Goals are absorbing. For a chain without goals, pass `chain.walk(0, [])`.
///
/// ```
/// use boardmath::{markov::transition_matrix, ndarray::array, prelude::*};
///
/// let chain = TransitionMatrix::from_weights(2, [(0, 0, 3.0), (0, 1, 1.0), (1, 0, 1.0)])?;
/// assert_eq!(transition_matrix(&chain.walk(0, [1])?)?, array![[0.75, 0.25], [0.0, 1.0]]);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the game is malformed, is a chain of rates, or has more than [`MAX_DENSE_STATES`] states.
pub fn transition_matrix(game: &impl Game) -> Result<Array2<f64>, MarkovError> {
    Ok(absorbing_matrix(game, MAX_DENSE_STATES)?.mapv_into(unscaled))
}

/// The [`transition_matrix`] to the power `steps`: entry `[i, j]` is the chance of being in `j`
/// that many steps after `i`. Goals are absorbing, so a goal's column holds CDFs.
///
/// ```
/// use boardmath::{markov::matrix_power, prelude::*};
///
/// let coin = TransitionMatrix::from_weights(2, [(0, 0, 1.0), (0, 1, 1.0)])?;
/// assert_eq!(matrix_power(&coin.walk(0, [1])?, 3)?[[0, 1]], 0.875);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the game is malformed, is a chain of rates, or has more than [`MAX_SQUARED_STATES`] states.
/// [`distribution_after`] gives one row, for far larger games.
pub fn matrix_power(game: &impl Game, steps: u64) -> Result<Array2<f64>, MarkovError> {
    Ok(power(&absorbing_matrix(game, MAX_SQUARED_STATES)?, steps).mapv_into(unscaled))
}

fn absorbing_matrix(game: &impl Game, limit: usize) -> Result<Array2<f64>, MarkovError> {
    require_steps(game)?;
    let states = check_limit("states for a dense matrix", game.state_count(), limit)?;
    let matrix = TransitionMatrix::from_rows(states, Clock::Steps, |state| {
        (!game.is_goal(state)).then(|| game.transitions(state)).into_iter().flatten()
    })?;
    Ok(scaled_dense(&matrix))
}

/// The chance of being in each state after `steps` steps. Goals are absorbing. For a chain without
/// goals, pass `chain.walk(start, [])`.
///
/// ```
/// use boardmath::{markov::distribution_after, ndarray::array, prelude::*};
///
/// let weather = TransitionMatrix::from_dense(&array![[0.75, 0.25], [0.5, 0.5]])?;
/// assert_eq!(distribution_after(&weather.walk(0, [])?, 2)?, array![0.6875, 0.3125]);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the game is malformed or is a chain of rates. [`MarkovError::HorizonTooFar`] if play can
/// reach more than [`MAX_SQUARED_STATES`] states, and is still going when stepping has to stop.
pub fn distribution_after(game: &impl Game, steps: u64) -> Result<Array1<f64>, MarkovError> {
    let reach = Reach::of(game)?;
    let kept = reach.states(|_| true);
    let mut place = vec![0; reach.matrix.state_count()];
    for (index, &state) in kept.iter().enumerate() {
        place[state] = index;
    }
    let matrix = TransitionMatrix::from_rows(kept.len(), Clock::Steps, |index| {
        let count = if reach.is_goal(kept[index]) { 0 } else { usize::MAX };
        let moves = reach.matrix.transitions(kept[index]).into_iter().take(count);
        moves.map(|(to, weight)| (place[to], weight))
    })?;
    let starts: Vec<_> = reach.starts.iter().map(|&(state, p)| (place[state], p)).collect();

    let vector = advanced(&matrix, scaled_vector(kept.len(), &starts), steps)?;
    let mut distribution = Array1::zeros(place.len());
    for (state, scaled) in kept.into_iter().zip(vector) {
        distribution[state] = unscaled(scaled);
    }
    Ok(distribution)
}

fn advanced(
    matrix: &TransitionMatrix,
    vector: Vec<f64>,
    steps: u64,
) -> Result<Vec<f64>, MarkovError> {
    let states = matrix.state_count();
    let stepper = Stepper::new(&Chances::entering(matrix));
    let stepping_work = steps.saturating_mul((matrix.transition_count() + states) as u64);
    let prefers_squaring = |work| work < stepping_work || steps > stepper.horizon();
    if Powers::work(states, steps).is_some_and(prefers_squaring) {
        let powers = Powers { matrix, ladder: &Ladder::default() };
        return Ok(powers.advance(vector, steps, |_| false).1);
    }

    let can_leave = |state: usize| matrix.row(state).0.iter().any(|&to| to as usize != state);
    let mut orbit = stepper.start(vector);
    while orbit.steps() < steps {
        let is_at_rest = || (0..states).all(|s| orbit.vector()[s] == 0.0 || !can_leave(s));
        if orbit.steps().is_multiple_of(STEPS_PER_REST_CHECK) && is_at_rest() {
            break;
        }
        if !orbit.is_within_horizon() || orbit.work() > MAX_STEPPING_WORK {
            return Err(MarkovError::HorizonTooFar { states, reached: orbit.steps() });
        }
        orbit.advance();
    }
    Ok(orbit.vector().to_vec())
}
