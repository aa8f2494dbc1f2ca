//! A chain as a petgraph graph.

use petgraph::graph::{DiGraph, NodeIndex};

use super::error::MarkovError;
use super::model::{Chain, Duration, TransitionMatrix, matrix_of};

/// The chain as a petgraph graph.
///
/// Node `i` is state `i`, and carries that number. Each pair of states with a move between them has
/// one edge, which carries its probability or, in a chain of rates, its rate. A game's goals play no
/// part.
///
/// ```
/// use boardmath::{markov::transition_graph, petgraph::dot::Dot, prelude::*};
///
/// let chain = LabelledChain::from_weights([("on", "on", 3.0), ("on", "off", 1.0)])?;
/// let graph = transition_graph(&chain)?;
/// assert_eq!(graph.edge_weights().collect::<Vec<_>>(), [&0.75, &0.25, &1.0]);
///
/// let names: Vec<_> = chain.labels().collect();
/// let named = graph.map(|_, &state| names[state], |_, &chance| chance);
/// assert!(Dot::new(&named).to_string().contains("off"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the chain is malformed.
pub fn transition_graph<L>(chain: &impl Chain<L>) -> Result<DiGraph<usize, f64>, MarkovError> {
    let matrix = matrix_of(chain)?;
    crate::memory::check(matrix.rows.entry_count(), 3 * size_of::<f64>())?;
    let mut graph = DiGraph::with_capacity(matrix.state_count(), matrix.rows.entry_count());
    for state in 0..matrix.state_count() {
        graph.add_node(state);
    }

    let mut moves = Vec::new();
    for from in 0..matrix.state_count() {
        distinct_moves(&matrix, from, &mut moves);
        let has_steps = matrix.duration(from) != Duration::Exponential;
        if !has_steps {
            moves.retain(|&(to, _)| to != from);
        } else if moves.is_empty() {
            moves.push((from, 1.0));
        }
        let total = if has_steps { moves.iter().map(|&(_, weight)| weight).sum() } else { 1.0 };
        for &(to, weight) in &moves {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), weight / total);
        }
    }
    Ok(graph)
}

/// Fills `moves` with those out of `state`, in order of the next state and with repeats added up.
pub(crate) fn distinct_moves(
    matrix: &TransitionMatrix,
    state: usize,
    moves: &mut Vec<(usize, f64)>,
) {
    moves.clear();
    moves.extend(matrix.transitions(state));
    moves.sort_by_key(|&(to, _)| to);
    moves.dedup_by(|repeat, kept| {
        let is_repeat = repeat.0 == kept.0;
        kept.1 += if is_repeat { repeat.1 } else { 0.0 };
        is_repeat
    });
}
