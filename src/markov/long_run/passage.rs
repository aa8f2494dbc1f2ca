//! Mean times to return to a state, and to pass from each state to each other.

use ndarray::{Array2, Axis};

use super::shares::flows;
use crate::linear::{Solver, censored};
use crate::markov::error::MarkovError;
use crate::markov::means::{Equations, finite};
use crate::markov::model::{Chain, Duration, Ending, Fate, Label, Labels, Problem, check_dense};
use crate::numeric::{Wide, compensated_sum};
use crate::threads;

/// For each state, the mean time from one visit to the next. In steps, it is 1 over the state's
/// stationary share (Kac). With rates, a visit lasts until the state is left.
///
/// It is infinite for a transient state, which play may never come back to, and with rates for a
/// state that is never left.
///
/// ```
/// use boardmath::{markov::mean_return_times, prelude::*};
///
/// let weather = LabelledChain::from_weights([("sun", "sun", 3.0), ("sun", "rain", 1.0), ("rain", "sun", 1.0)])?;
/// assert!((mean_return_times(&weather)?["rain"] - 5.0).abs() < 1e-9);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the chain breaks the contract of [`Chain`], a finite time is too large for `f64`, or no method
/// reaches the accuracy.
#[doc(alias = "recurrence time")]
pub fn mean_return_times<L: Label>(chain: &impl Chain<L>) -> Result<L::Vector, MarkovError> {
    Labels::ask(chain.label_table(), Problem::of_chain(chain), |labels, problem| {
        Ok(L::vector(labels, return_times(&Equations::new(problem, Solver::Auto))?))
    })
}

fn return_times(equations: &Equations) -> Result<Vec<f64>, MarkovError> {
    let (problem, fates) = (&equations.problem, equations.problem.fates());
    let classes: Vec<&[u32]> = fates.components(|fate| fate == Fate::Trapped).collect();
    let (flows, _) = flows(equations, &classes, 0.0)?;
    let time = |state: usize| {
        let is_rates = problem.duration(state) == Duration::Exponential;
        let moves = problem.rows().moves(state).filter(|&(to, _)| !(is_rates && to == state));
        match compensated_sum(moves.map(|(_, weight)| weight)) {
            _ if fates.of(state) != Fate::Trapped => Ok(f64::INFINITY),
            0.0 => Ok(if is_rates { f64::INFINITY } else { 1.0 }),
            leaving => finite(Wide::ONE / (flows[state] * leaving)),
        }
    };
    problem.setup.places().map(time).collect()
}

/// The mean first passage time from each state (the row) to each (the column).
///
/// It is 0 on the diagonal, and infinite where the column's state can be missed. If all states reach
/// each other, the whole matrix costs a few dense eliminations.
///
/// ```
/// use boardmath::{markov::mean_passage_times, prelude::*};
///
/// let weather = LabelledChain::from_weights([("sun", "sun", 3.0), ("sun", "rain", 1.0), ("rain", "sun", 1.0)])?;
/// let days = mean_passage_times(&weather)?;
/// assert_eq!((days["sun"]["rain"], days["rain"]["sun"]), (4.0, 1.0));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the chain has more than [`MAX_DENSE_STATES`](crate::markov::MAX_DENSE_STATES) states, and as
/// [`mean_return_times`].
#[doc(alias("MFPT", "first passage"))]
pub fn mean_passage_times<L: Label>(chain: &impl Chain<L>) -> Result<L::Matrix, MarkovError> {
    check_dense(chain.state_count())?;
    Labels::ask(chain.label_table(), Problem::of_chain(chain), |labels, problem| {
        Ok(L::matrix(labels, passage_times(&problem)?))
    })
}

fn passage_times(problem: &Problem) -> Result<Array2<f64>, MarkovError> {
    let places: Vec<usize> = problem.setup.places().collect();
    let states = check_dense(places.len())?;
    let is_irreducible = problem.fates().components(|_| true).nth(1).is_none();
    if is_irreducible && states > 1 && check_dense(problem.len()).is_ok() {
        let weights: Vec<f64> =
            (0..problem.len()).map(|state| problem.matrix.time_weight(state)).collect();
        match censored::passage_times(problem.rows(), &weights) {
            Some(times) if states == problem.len() => return Ok(times),
            Some(times) => return Ok(times.select(Axis(0), &places).select(Axis(1), &places)),
            None => {}
        }
    }
    let mut times = Array2::zeros((states, states));
    threads::try_map(times.axis_iter_mut(Axis(1)).zip(places), |(mut column, goal)| {
        let mut endings = vec![Ending::None; problem.len()];
        endings[goal] = Ending::Goal;
        let to_goal =
            Problem::new(problem.matrix.clone(), problem.setup.with(Vec::new(), endings))?;
        column.assign(&ndarray::aview1(&Equations::new(to_goal, Solver::Auto).hitting_times()?));
        Ok::<(), MarkovError>(())
    })?;
    Ok(times)
}
