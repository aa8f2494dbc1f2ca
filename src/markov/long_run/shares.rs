//! How often each state of a closed class is visited in the long run.
//!
//! Pin one state of the class, its anchor. Every other state's share is then in proportion to its
//! visits between two visits to the anchor. Any anchor gives the same shares, but only a busy one
//! keeps the numbers in range and lets an iteration converge.

use std::sync::Arc;

use rand::RngExt;

use crate::linear::{Request, Side, SparseRows, System, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::means::{Equations, STRICT};
use crate::numeric::Wide;
use crate::random::seeded_rng;

/// The walk that looks for a busy state reads each move of its class about this often, but no more than
/// so many in all, unless the class has more.
const READS_PER_MOVE: usize = 4;
const MOST_READS: usize = 2_000_000;

/// For each state of the closed `classes`, how often it is left in a unit of time, divided by its
/// total weight. Times its time weight, that is its share of the time.
///
/// Shares are right to the relative error that is returned too, or to an absolute `floor`.
pub(super) fn flows(
    equations: &Equations,
    classes: &[&[u32]],
    floor: f64,
) -> Result<(Vec<Wide>, f64), MarkovError> {
    let (matrix, rows) = (&equations.problem.matrix, equations.problem.rows());
    let mut counts = vec![0; rows.len()];
    let anchors: Vec<usize> =
        classes.iter().map(|members| busy_state(rows, members, &mut counts)).collect();
    let others: Vec<Vec<u32>> = (classes.iter().zip(&anchors))
        .map(|(members, &anchor)| {
            members.iter().copied().filter(|&s| s as usize != anchor).collect()
        })
        .collect();
    let mut leaving = vec![Wide::ZERO; rows.len()];
    anchors
        .iter()
        .flat_map(|&anchor| rows.moves(anchor))
        .for_each(|(to, weight)| leaving[to] += weight.into());

    // A state with no moves has no weight, but takes its time all the same.
    let time_weight =
        |state: usize| if rows.targets(state).is_empty() { 1.0 } else { matrix.time_weight(state) };
    // An error is later multiplied by a time weight, and divided by at least that of an anchor.
    let lightest = anchors.iter().map(|&anchor| time_weight(anchor)).fold(f64::MAX, f64::min);
    let heaviest = (0..rows.len()).map(time_weight).fold(f64::MIN_POSITIVE, f64::max);
    let tolerance = Tolerance { floor: 0.1 * floor * (lightest / heaviest), ..STRICT };
    let unknowns = others.iter().filter(|others| !others.is_empty()).map(|others| (1, &others[..]));
    let system = System::new(Arc::clone(&matrix.rows), unknowns, equations.solver)?;
    let request = Request { side: Side::Transposed, tolerance, groups: 1, guess: None };
    let solution = system
        .solve(request, |state| leaving[state])
        .map_err(|failure| equations.unsolved(failure))?;
    let error = 2.0 * solution.report.error_bound;
    equations.note(&solution.report, error)?;

    let mut flows = solution.values;
    for (members, anchor) in classes.iter().zip(anchors) {
        flows[anchor] = Wide::ONE;
        let members = members.iter().map(|&state| state as usize);
        let cycle: Wide = members.clone().map(|state| flows[state] * time_weight(state)).sum();
        members.for_each(|state| flows[state] = flows[state] / cycle);
    }
    Ok((flows, error))
}

/// A state's share of the time, from its flow.
pub(super) fn share(equations: &Equations, flows: &[Wide], state: usize) -> Wide {
    let problem = &equations.problem;
    if problem.rows().targets(state).is_empty() {
        flows[state]
    } else {
        flows[state] * problem.matrix.time_weight(state)
    }
}

/// The state that a seeded walk leaves most often in its second half.
fn busy_state(rows: &SparseRows, members: &[u32], counts: &mut [u32]) -> usize {
    let size: usize = members.iter().map(|&state| rows.targets(state as usize).len()).sum();
    let (mut state, budget) =
        (members[0] as usize, (READS_PER_MOVE * size).min(size.max(MOST_READS)));
    let (mut rng, mut busiest, mut reads) = (seeded_rng(0), state, 0);
    while reads < budget && members.len() > 1 {
        reads += rows.targets(state).len();
        let mut moves = rows.moves(state).filter(|&(to, _)| to != state);
        let mut left = rng.random::<f64>() * moves.clone().map(|(_, weight)| weight).sum::<f64>();
        let is_drawn = |&(_, weight): &(usize, f64)| {
            left -= weight;
            left <= 0.0
        };
        let next = moves.find(is_drawn).map_or(state, |(to, _)| to);
        state = next;
        counts[state] += u32::from(2 * reads >= budget);
        busiest = if counts[state] > counts[busiest] { state } else { busiest };
    }
    busiest
}
