//! The matrix of a chain's steps, and its powers.

use ndarray::Array2;

use super::powers::{MAX_SQUARED_STATES, power, scaled_dense};
use super::scaled::unscaled;
use crate::linear::SparseRows;
use crate::markov::error::MarkovError;
use crate::markov::model::{Chain, Game, Label, Labels, check_dense, check_limit, matrix_of};

/// The game's matrix of probabilities: entry `[i, j]` is the chance of moving from `i` to `j` in
/// one step. Goals are absorbing. For a chain without goals, see [`step_matrix`].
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
/// If the game is malformed, is a chain of rates, or has more than
/// [`MAX_DENSE_STATES`](crate::markov::MAX_DENSE_STATES) states.
pub fn transition_matrix<L: Label>(game: &impl Game<L>) -> Result<L::Matrix, MarkovError> {
    matrix_power(game, 1)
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
/// [`distribution_after`](crate::markov::distribution_after) gives one row, for far larger games.
pub fn matrix_power<L: Label>(game: &impl Game<L>, steps: u64) -> Result<L::Matrix, MarkovError> {
    absorbing_power(game, |state| game.is_goal(state) || game.is_avoided(state), steps)
}

/// Like [`matrix_power`], for a chain as it is: with `steps` of 1, its matrix of probabilities.
///
/// ```
/// use boardmath::{markov::step_matrix, prelude::*};
///
/// let weather = LabelledChain::from_weights([("sun", "sun", 3.0), ("sun", "rain", 1.0), ("rain", "sun", 1.0)])?;
/// assert_eq!(step_matrix(&weather, 2)?["rain"]["rain"], 0.25);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`matrix_power`], or [`transition_matrix`] for one step.
pub fn step_matrix<L: Label>(chain: &impl Chain<L>, steps: u64) -> Result<L::Matrix, MarkovError> {
    absorbing_power(chain, |_| false, steps)
}

fn absorbing_power<L: Label>(
    chain: &impl Chain<L>,
    absorbs: impl Fn(usize) -> bool,
    steps: u64,
) -> Result<L::Matrix, MarkovError> {
    let check = |states| match steps {
        0 | 1 => check_dense(states),
        _ => check_limit("states for a dense matrix", states, MAX_SQUARED_STATES),
    };
    check(chain.state_count())?;
    Labels::ask(chain.label_table(), matrix_of(chain), |labels, matrix| {
        matrix.require_whole_steps()?;
        let moves =
            |state| matrix.rows.moves(state).take(if absorbs(state) { 0 } else { usize::MAX });
        let dense = scaled_dense(&SparseRows::from_fn(check(matrix.rows.len())?, moves)?);
        let power: Array2<f64> = if steps == 1 { dense } else { power(&dense, steps) };
        Ok(L::matrix(labels, power.mapv_into(unscaled)))
    })
}
