//! Where a chain spends its time in the long run.

use ndarray::Array2;

use super::shares::{flows, share};
use crate::linear::Solver;
use crate::markov::error::MarkovError;
use crate::markov::means::Equations;
use crate::markov::model::{Chain, Fate, Label, Labels, MAX_DENSE_STATES, Problem, check_limit};
use crate::memory;
use crate::numeric::PROMISED_FLOOR;

/// One stationary distribution, or steady state, for each closed class, in the order of the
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
#[doc(alias("steady state", "equilibrium", "invariant"))]
pub fn stationary_distributions<L: Label>(
    chain: &impl Chain<L>,
) -> Result<L::Vectors, MarkovError> {
    Labels::ask(chain.label_table(), Problem::of_chain(chain), |labels, problem| {
        Ok(L::vectors(labels, distributions(&Equations::new(problem, Solver::Auto))?))
    })
}

fn distributions(equations: &Equations) -> Result<Array2<f64>, MarkovError> {
    let setup = &equations.problem.setup;
    let own =
        |members: &'_ [u32]| members.iter().find_map(|&place| setup.own_state(place as usize));
    let mut classes: Vec<&[u32]> =
        equations.problem.fates().components(|fate| fate == Fate::Trapped).collect();
    classes.sort_by_cached_key(|members| own(members));
    let states = setup.places().len();
    let most_classes = (MAX_DENSE_STATES.pow(2) / states.max(1)).max(1);
    check_limit("closed classes for a chain of this size", classes.len(), most_classes)?;
    memory::check(classes.len() * states, size_of::<f64>())?;

    let (flows, _) = flows(equations, &classes, PROMISED_FLOOR)?;
    let mut distributions = Array2::zeros((classes.len(), states));
    for (mut row, members) in distributions.outer_iter_mut().zip(classes) {
        for place in members.iter().map(|&place| place as usize) {
            if let Some(state) = setup.own_state(place) {
                row[state] = share(equations, &flows, place).to_f64();
            }
        }
    }
    Ok(distributions)
}
