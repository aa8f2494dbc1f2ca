//! Passage times between all pairs, and return times, against one hitting time after another.

use boardmath::markov::{mean_passage_times, mean_return_times};
use boardmath::prelude::*;
use boardmath::rand::RngExt;

use crate::support::{Outcome, assert_accurate, chain, random_chain, rng};

/// A ring with stiff chords.
fn ring(states: usize, seed: u64) -> Vec<(usize, usize, f64)> {
    let mut rng = rng(seed);
    let mut moves = |from| {
        [(from + 1) % states, rng.random_range(0..states)]
            .map(|to| (from, to, 10f64.powi(rng.random_range(-3..3))))
    };
    (0..states).flat_map(&mut moves).collect()
}

#[test]
fn every_column_is_a_hitting_time() -> Outcome {
    let rings = [chain(37, ring(37, 1)), TransitionMatrix::from_rates(20, ring(20, 2))?];
    let instants = chain(30, ring(30, 3)).with_instants(|state| state % 3 == 0);
    for matrix in (0..300)
        .map(|seed| random_chain(seed, 300 * (seed as i32 % 2)))
        .chain(rings)
        .chain([instants])
    {
        let Ok(all) = mean_passage_times(&matrix) else {
            let overflows = |goal| hitting_times(&matrix.walk(0, [goal]).unwrap()).is_err();
            assert!((0..matrix.state_count()).any(overflows));
            continue;
        };
        for (goal, column) in all.columns().into_iter().enumerate() {
            let times = hitting_times(&matrix.walk(0, [goal])?)?;
            for (&found, &truth) in column.iter().zip(&times).filter(|(a, b)| a != b) {
                assert_accurate(found, truth, format!("{matrix:?}"));
            }
        }
    }
    Ok(())
}

#[test]
fn a_return_is_a_step_and_a_passage_back() -> Outcome {
    for matrix in (0..300).map(|seed| random_chain(seed, 20)) {
        let (returns, passages) = (mean_return_times(&matrix)?, mean_passage_times(&matrix)?);
        for (state, &found) in returns.iter().enumerate() {
            let moves: Vec<_> = matrix.transitions(state).into_iter().collect();
            let total: f64 = moves.iter().map(|&(_, weight)| weight).sum();
            let back: f64 =
                moves.iter().map(|&(to, weight)| weight / total * passages[[to, state]]).sum();
            if found != 1.0 + back {
                assert_accurate(found, 1.0 + back, format!("{matrix:?}"));
            }
        }
    }
    // With rates, a cycle is one stay in each state.
    let part = TransitionMatrix::from_rates(3, [(0, 1, 0.25), (1, 0, 2.0)])?;
    assert_eq!(mean_return_times(&part)?.to_vec(), [4.5, 4.5, f64::INFINITY]);
    Ok(())
}
