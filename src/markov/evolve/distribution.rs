//! Where a game stands after some steps.

use ndarray::Array2;

use super::evolution::Evolution;
use super::powers::{MAX_SQUARED_STATES, Powers, power, scaled_dense};
use super::scaled::unscaled;
use super::stepper::MAX_STEPPING_WORK;
use crate::linear::SparseRows;
use crate::markov::error::MarkovError;
use crate::markov::model::{
    Chain, Game, Label, Labels, Problem, check_dense, check_limit, matrix_of,
};

/// Steps between looks at whether all play has come to rest.
const STEPS_PER_REST_CHECK: u64 = 256;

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
/// [`distribution_after`] gives one row, for far larger games.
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

/// The chance of being in each state after `steps` steps. Goals are absorbing. For a chain without
/// goals, pass [`starting_at`](Chain::starting_at).
///
/// ```
/// use boardmath::{markov::distribution_after, ndarray::array, prelude::*};
///
/// let weather = TransitionMatrix::from_dense(&array![[0.75, 0.25], [0.5, 0.5]])?;
/// assert_eq!(distribution_after(&weather.starting_at(0)?, 2)?, array![0.6875, 0.3125]);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the game is malformed or is a chain of rates. [`MarkovError::HorizonTooFar`] if play can
/// reach more than [`MAX_SQUARED_STATES`] states, and is still going when stepping has to stop.
pub fn distribution_after<L: Label>(
    game: &impl Game<L>,
    steps: u64,
) -> Result<L::Vector, MarkovError> {
    Labels::ask(game.label_table(), Problem::of_game(game), |labels, problem| {
        Ok(L::vector(labels, problem.distribution_after(steps)?))
    })
}

impl Problem {
    pub(crate) fn distribution_after(&self, steps: u64) -> Result<Vec<f64>, MarkovError> {
        self.require_steps()?;
        let evolution = Evolution::new(self, |_| true, &[], |_| 0)?;
        let mut chances = vec![0.0; self.len()];
        for (&state, scaled) in evolution.kept.iter().zip(advanced(&evolution, steps)?) {
            chances[state] = unscaled(scaled);
        }
        Ok(self.setup.places().map(|place| chances[place]).collect())
    }
}

fn advanced(evolution: &Evolution, steps: u64) -> Result<Vec<f64>, MarkovError> {
    let (states, stepper, vector) =
        (evolution.len(), evolution.stepper(), evolution.start_vector());
    let stepping_work = steps.saturating_mul(evolution.step_work());
    let prefers_squaring = |work| work < stepping_work || steps > stepper.horizon();
    if Powers::work(states, steps).is_some_and(prefers_squaring) {
        return Ok(evolution.powers().advance(vector, steps, |_| false).1);
    }

    let can_leave = |state: usize| evolution.matrix.rows.moves(state).any(|(to, _)| to != state);
    let mut trajectory = stepper.start(vector);
    while trajectory.steps() < steps {
        let is_at_rest = || (0..states).all(|s| trajectory.vector()[s] == 0.0 || !can_leave(s));
        if trajectory.steps().is_multiple_of(STEPS_PER_REST_CHECK) && is_at_rest() {
            break;
        }
        if !trajectory.is_within_horizon() || trajectory.work() > MAX_STEPPING_WORK {
            return Err(MarkovError::HorizonTooFar { states, reached: trajectory.steps() });
        }
        trajectory.advance();
    }
    Ok(trajectory.vector().to_vec())
}
