//! Classes, periods and the graph of a chain.

use boardmath::markov::{Classes, transition_graph, transition_matrix};
use boardmath::ndarray::Array2;
use boardmath::petgraph::visit::EdgeRef;
use boardmath::prelude::*;

use crate::support::{Outcome, assert_accurate, chain, random_chain};

#[test]
fn classes_match_their_definition() -> Outcome {
    let mut periodic = 0;
    for seed in 0..2_000 {
        let chain = random_chain(seed, 0);
        let (states, classes) = (chain.state_count(), Classes::new(&chain)?);
        let matrix = transition_matrix(&chain.walk(0, [])?)?;
        let powers =
            std::iter::successors(Some(Array2::eye(states)), |power| Some(power.dot(&matrix)));
        let powers: Vec<Array2<f64>> = powers.take(3 * states).collect();
        let reaches = |from: usize, to: usize| powers.iter().any(|power| power[[from, to]] > 0.0);
        let rank = |state| classes.iter().position(|class| class.states.contains(&state));

        for state in 0..states {
            let class = classes.of(state)?;
            let reached: Vec<usize> = (0..states).filter(|&to| reaches(state, to)).collect();
            let mutual: Vec<usize> =
                reached.iter().copied().filter(|&to| reaches(to, state)).collect();
            assert_eq!((class.states, class.is_closed), (&mutual[..], mutual == reached), "{seed}");
            assert!(reached.iter().all(|&to| rank(to) >= rank(state)), "{seed}");

            let returns: Vec<usize> =
                (1..powers.len()).filter(|&t| powers[t][[state, state]] > 0.0).collect();
            let divides_all = |period: &usize| returns.iter().all(|t| t % period == 0);
            let period = returns.first().and_then(|&first| (1..=first).rfind(divides_all));
            assert_eq!(class.period, period, "{seed}");
            periodic += usize::from(period > Some(1));
        }
    }
    assert!(periodic > 100);
    Ok(())
}

#[test]
fn a_long_cycle_needs_no_recursion() -> Outcome {
    const STATES: usize = 500_000;
    let cycle = chain(STATES, (0..STATES).map(|state| (state, (state + 1) % STATES, 1.0)));
    assert_eq!(Classes::new(&cycle)?.of(0)?.period, Some(STATES));
    Ok(())
}

#[test]
fn the_graph_has_one_edge_for_each_entry() -> Outcome {
    for seed in 0..200 {
        let chain = random_chain(seed, 10);
        let (graph, matrix) = (transition_graph(&chain)?, transition_matrix(&chain.walk(0, [])?)?);
        assert_eq!(graph.edge_count(), matrix.iter().filter(|&&chance| chance > 0.0).count());
        for edge in graph.edge_references() {
            assert_accurate(
                *edge.weight(),
                matrix[[graph[edge.source()], graph[edge.target()]]],
                seed,
            );
        }
    }
    Ok(())
}

#[test]
fn rates_stay_rates_and_have_no_period() -> Outcome {
    let switch = TransitionMatrix::from_rates(3, [(0, 1, 2.0), (1, 0, 5.0)])?;
    assert_eq!(transition_graph(&switch)?.edge_weights().collect::<Vec<_>>(), [&2.0, &5.0]);
    assert!(Classes::new(&switch)?.iter().all(|class| class.is_closed && class.period.is_none()));
    Ok(())
}
