//! Where a chain spends its time in the long run.

use ndarray::Array2;

use super::{FLOORED, STRICT};
use crate::markov::matrix::check_limit;
use crate::markov::solve::{Need, Side, System, Wide};
use crate::markov::structure::{Fate, Structure};
use crate::markov::{Chain, MAX_DENSE_STATES, MarkovError, Solver, TransitionMatrix};

/// One stationary distribution for each closed class, as the rows of a matrix, in the order of the
/// classes' first states. Every stationary distribution is a mixture of these.
///
/// Each entry is right to a relative 1e-9 or an absolute 1e-300. For rates, it is the long-run
/// share of time.
///
/// ```
/// use boardmath::markov::{TransitionMatrix, stationary_distributions};
/// use boardmath::ndarray::array;
///
/// let weather = TransitionMatrix::from_dense(&array![[0.75, 0.25], [0.75, 0.25]])?;
/// let shares = stationary_distributions(&weather)?;
/// assert_eq!(shares.nrows(), 1);
/// assert!((shares[[0, 0]] - 0.75).abs() < 1e-12);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the chain breaks the contract of [`Chain`], if no method reaches the accuracy, or if the
/// result would have more entries than a dense matrix of [`MAX_DENSE_STATES`] states.
pub fn stationary_distributions(chain: &impl Chain) -> Result<Array2<f64>, MarkovError> {
    let matrix = TransitionMatrix::of(chain)?;
    let states = matrix.state_count();
    let mut is_home = vec![false; states];
    let structure = Structure::new(&matrix, 0..states, &is_home);
    let mut classes: Vec<&[u32]> = structure.components(|fate| fate == Fate::Trapped).collect();
    classes.sort_unstable_by_key(|members| members[0]);
    let most_classes = (MAX_DENSE_STATES.pow(2) / states.max(1)).max(1);
    check_limit("closed classes for a chain of this size", classes.len(), most_classes)?;

    // A state's share is its visits between two visits to the first state of its class.
    let mut leaving = vec![Wide::ZERO; states];
    for home in classes.iter().map(|members| members[0] as usize) {
        is_home[home] = true;
        matrix.transitions(home).into_iter().for_each(|(to, weight)| leaving[to] += weight.into());
    }
    let members = classes.iter().flat_map(|members| members.iter().map(|&state| state as usize));
    let away = Structure::new(&matrix, members, &is_home);
    let system = System::new(&matrix, away.components(Fate::is_transient), Solver::Auto);
    // An error is later multiplied by a state's time weight, and divided by at least its home's.
    let homes = classes.iter().filter(|members| members.len() > 1).map(|members| members[0]);
    let lightest = homes.map(|home| matrix.time_weight(home as usize)).fold(f64::MAX, f64::min);
    let heaviest = (0..states).map(|state| matrix.time_weight(state)).fold(lightest, f64::max);
    let need = Need { floor: 0.1 * FLOORED.floor * (lightest / heaviest), ..STRICT };
    let inflows = system.solve(&matrix, Side::Inflow, |state| leaving[state], need)?.values;

    let mut distributions = Array2::zeros((classes.len(), states));
    for (mut row, members) in distributions.outer_iter_mut().zip(classes) {
        let share = |&state: &u32| match state as usize {
            _ if members.len() == 1 => Wide::ONE,
            state if is_home[state] => matrix.time_weight(state).into(),
            state => inflows[state] * matrix.time_weight(state),
        };
        let total: Wide = members.iter().map(share).sum();
        members.iter().for_each(|state| row[*state as usize] = (share(state) / total).to_f64());
    }
    Ok(distributions)
}
