//! A chain as a petgraph graph.

use petgraph::graph::{DiGraph, NodeIndex};

use super::{Chain, Clock, MarkovError, TransitionMatrix};

/// The chain as a graph. Node `i` is state `i`, and carries that number. Each pair of states with
/// a move between them has one edge, which carries its probability or, in a chain of rates, its
/// rate. A game's goals play no part.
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
pub fn transition_graph(chain: &impl Chain) -> Result<DiGraph<usize, f64>, MarkovError> {
    let matrix = TransitionMatrix::of(chain)?;
    let has_steps = matrix.clock() == Clock::Steps;
    let mut graph = DiGraph::with_capacity(matrix.state_count(), matrix.transition_count());
    for state in 0..matrix.state_count() {
        graph.add_node(state);
    }

    let mut moves = Vec::new();
    for from in 0..matrix.state_count() {
        moves.clear();
        moves.extend(matrix.transitions(from));
        if !has_steps {
            moves.retain(|&(to, _)| to != from);
        } else if moves.is_empty() {
            moves.push((from, 1.0));
        }
        moves.sort_by_key(|&(to, _)| to);
        let total = if has_steps { total_weight(&moves) } else { 1.0 };
        for repeats in moves.chunk_by(|a, b| a.0 == b.0) {
            let to = NodeIndex::new(repeats[0].0);
            graph.add_edge(NodeIndex::new(from), to, total_weight(repeats) / total);
        }
    }
    Ok(graph)
}

fn total_weight(moves: &[(usize, f64)]) -> f64 {
    moves.iter().map(|&(_, weight)| weight).sum()
}
