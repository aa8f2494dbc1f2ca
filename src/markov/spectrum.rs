//! Eigenvalues, and the rates at which a chain forgets its start and a game ends.

use ndarray::{Array2, Axis};
use ndarray_linalg::{EigVals, c64};

use super::analysis::Analysis;
use super::classes::Classes;
use super::error::MarkovError;
use super::model::{
    Chain, Clock, Durations, Fate, Game, Problem, Scope, Setup, TransitionMatrix, check_limit,
    matrix_of,
};
use crate::graph::Components;
use crate::numeric::PROMISED_ERROR;

/// The most states of one communicating class whose eigenvalues are computed.
pub const MAX_SPECTRUM_STATES: usize = 5_000;

/// The eigenvalues of a chain's transition matrix, largest modulus first.
///
/// They come from LAPACK, one communicating class at a time. Each is exact for a matrix within
/// rounding of the chain's, which says little where the chain has a strong drift. The relative
/// 1e-9 is promised only for [`spectral_gap`] and [`tail_decay_rate`].
///
/// ```
/// use boardmath::markov::{TransitionMatrix, eigenvalues};
/// use boardmath::ndarray::array;
///
/// let chain = TransitionMatrix::from_dense(&array![[0.9, 0.1], [0.3, 0.7]])?;
/// assert!((eigenvalues(&chain)?[1].re - 0.6).abs() < 1e-12);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// For a chain of rates, a chain that breaks the contract of [`Chain`], or a class of more than
/// [`MAX_SPECTRUM_STATES`] states.
pub fn eigenvalues<L>(chain: &impl Chain<L>) -> Result<Vec<c64>, MarkovError> {
    spectrum(&matrix_of(chain)?, |matrix| matrix)
}

/// 1 less the second largest modulus of an eigenvalue: how fast the chain forgets its start.
///
/// It is exactly 0 where the chain never does, as it is periodic or has several closed classes.
///
/// ```
/// use boardmath::markov::{TransitionMatrix, spectral_gap};
/// use boardmath::ndarray::array;
///
/// let chain = TransitionMatrix::from_dense(&array![[0.9, 0.1], [0.3, 0.7]])?;
/// assert!((spectral_gap(&chain)? - 0.4).abs() < 1e-12);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`eigenvalues`], and [`MarkovError::UnstableEigenvalue`] if rounding decides the gap.
pub fn spectral_gap<L>(chain: &impl Chain<L>) -> Result<f64, MarkovError> {
    let matrix = matrix_of(chain)?;
    matrix.require_whole_steps()?;
    let classes = Classes::new(&matrix)?;
    let closed: Vec<_> = classes.iter().filter(|class| class.is_closed).collect();
    if closed.len() > 1 || closed.iter().any(|class| class.period > Some(1)) {
        return Ok(0.0);
    }
    let gap =
        confirmed(
            |arrange| Ok(1.0 - spectrum(&matrix, arrange)?.get(1).map_or(0.0, |z| z.norm())),
        )?;
    // The gap is a difference from 1, so it has an absolute error of some roundings.
    if gap * PROMISED_ERROR < 4.0 * f64::EPSILON {
        Err(MarkovError::UnstableEigenvalue)
    } else {
        Ok(gap)
    }
}

/// The rate `γ` at which the chance of hitting the goal later than `t` falls, as `exp(-γ·t)`.
///
/// So each further step multiplies it, in the long run, by `exp(-γ)`: the largest eigenvalue of
/// the part of the chain from which the game may yet be won. It is infinite if the game has a
/// longest length. It is found from the fundamental matrix, so a stiff chain keeps its digits.
///
/// ```
/// use boardmath::markov::tail_decay_rate;
/// use boardmath::prelude::*;
///
/// let half_life = 2f64.ln() / tail_decay_rate(&SnakesBoard::classic())?;
/// assert_eq!(half_life.round(), 17.0); // turns
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`Analysis`], for a class of more than [`MAX_SPECTRUM_STATES`] states, and
/// [`MarkovError::UnstableEigenvalue`] if rounding decides the rate.
pub fn tail_decay_rate<L>(game: &impl Game<L>) -> Result<f64, MarkovError> {
    let no_detail = None::<&TransitionMatrix>;
    let setup = Setup::of_game(game, no_detail)?;
    let problem = Problem::new(setup.read(game, no_detail)?, setup)?;
    let (matrix, fates) = (&problem.matrix, problem.fates());
    if !matches!(matrix.durations, Durations::All(_)) {
        return Err(MarkovError::InstantStates);
    }
    let mut slowest = f64::INFINITY;
    for members in
        fates.components(Fate::is_live).filter(|m| fates.is_within(Scope::Reached, m[0] as usize))
    {
        let class = class_alone(matrix, members)?;
        let inner: Vec<usize> = (0..members.len()).collect();
        let visits = Analysis::new(&class.walk(0, [members.len()])?)?.fundamental_matrix()?;
        let visits = visits.select(Axis(0), &inner).select(Axis(1), &inner);
        // With `λ` the eigenvalue sought, these have the largest eigenvalue `λ/(1 - λ)` and `1/γ`.
        let stays = match matrix.clock() {
            Clock::Steps => visits.dot(&probabilities(&class)),
            Clock::Rates => visits,
        };
        let stay = confirmed(|arrange| {
            Ok(solved(&arrange(stays.clone()))?.iter().map(|z| z.norm()).fold(0.0, f64::max))
        })?;
        let rate = if matrix.clock() == Clock::Steps { stay.recip().ln_1p() } else { stay.recip() };
        slowest = slowest.min(rate);
    }
    Ok(slowest)
}

/// Rewrites a matrix without changing its eigenvalues.
type Arrange = fn(Array2<f64>) -> Array2<f64>;

/// Computes a value from two arrangements, which round differently, and checks that they agree.
/// That is evidence of its accuracy, not proof.
fn confirmed(value: impl Fn(Arrange) -> Result<f64, MarkovError>) -> Result<f64, MarkovError> {
    let shuffled: Arrange = |matrix| {
        let order: Vec<usize> =
            (1..matrix.nrows()).step_by(2).chain((0..matrix.nrows()).step_by(2)).collect();
        matrix.t().select(Axis(0), &order).select(Axis(1), &order)
    };
    let (first, second) = (value(|matrix| matrix)?, value(shuffled)?);
    let agree = (first - second).abs() <= 0.1 * PROMISED_ERROR * first.abs();
    agree.then_some(first).ok_or(MarkovError::UnstableEigenvalue)
}

fn spectrum(matrix: &TransitionMatrix, arrange: Arrange) -> Result<Vec<c64>, MarkovError> {
    matrix.require_whole_steps()?;
    let states = matrix.state_count();
    let mut values = Vec::with_capacity(states);
    for members in Components::new(states, 0..states, |state| matrix.rows.targets(state)).iter() {
        values.extend(solved(&arrange(probabilities(&class_alone(matrix, members)?)))?);
    }
    values.sort_by(|a, b| b.norm().total_cmp(&a.norm()).then(b.re.total_cmp(&a.re)));
    Ok(values)
}

/// A class as a chain, with one last state for all the others.
fn class_alone(
    matrix: &TransitionMatrix,
    members: &[u32],
) -> Result<TransitionMatrix, MarkovError> {
    let size =
        check_limit("states in a class for its eigenvalues", members.len(), MAX_SPECTRUM_STATES)?;
    let index = |state| members.binary_search(&(state as u32)).unwrap_or(size) as u32;
    Ok(TransitionMatrix::new(matrix.rows.renumbered(members, index), matrix.durations.clone()))
}

/// The chances of the moves within a class.
fn probabilities(class: &TransitionMatrix) -> Array2<f64> {
    let size = class.state_count() - 1;
    let mut chances = Array2::zeros((size, size));
    for (state, &total) in class.rows.totals()[..size].iter().enumerate() {
        chances[[state, state]] = if total == 0.0 { 1.0 } else { 0.0 };
        for (to, weight) in class.transitions(state).into_iter().filter(|&(to, _)| to < size) {
            chances[[state, to]] += weight / total;
        }
    }
    chances
}

fn solved(matrix: &Array2<f64>) -> Result<Vec<c64>, MarkovError> {
    let values =
        matrix.as_standard_layout().eigvals().map_err(|_| MarkovError::UnstableEigenvalue)?;
    Ok(values.to_vec())
}
