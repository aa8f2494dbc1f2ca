//! Chains too large to square.

use boardmath::markov::{MAX_SQUARED_STATES, MarkovError, distribution_after};
use boardmath::prelude::*;
use boardmath::rand::RngExt;

use crate::support::{Outcome, assert_accurate, chain, rng};

const COPIES: usize = 1_000;

/// Replaces each state by many copies, and sends each move to a few of its target's copies. The
/// law stays that of the small chain, which squaring gives.
fn copied(small: &TransitionMatrix) -> TransitionMatrix {
    let mut rng = rng(1);
    let mut moves = Vec::new();
    for from in 0..small.state_count() * COPIES {
        for (to, weight) in small.transitions(from / COPIES) {
            for copy in
                [(from + 1) % COPIES, rng.random_range(0..COPIES), rng.random_range(0..COPIES)]
            {
                moves.push((from, to * COPIES + copy, weight));
            }
        }
    }
    chain(small.state_count() * COPIES, moves)
}

/// A cycle of three states, with a goal (3) and a trap (4) beside it.
fn leaky_cycle(stay: f64, win: f64, lose: f64) -> TransitionMatrix {
    chain(5, [(0, 0, stay), (0, 1, 1.0), (1, 2, 1.0), (1, 4, lose), (2, 0, 1.0), (2, 3, win)])
}

fn both_laws(small: &TransitionMatrix) -> Result<[HittingLaw; 2], MarkovError> {
    const { assert!(3 * COPIES > MAX_SQUARED_STATES) };
    let large = HittingLaw::new(&copied(small).walk(0, 3 * COPIES..4 * COPIES)?)?;
    Ok([HittingLaw::new(&small.walk(0, [3])?)?, large])
}

#[test]
fn tails_match_squaring() -> Outcome {
    for (stay, win, lose) in
        [(1.0, 1e-4, 0.0), (0.0, 1e-4, 0.0), (1.0, 1e-4, 2e-4), (1.0, 0.02, 0.01)]
    {
        let [small, large] = both_laws(&leaky_cycle(stay, win, lose))?;
        for step in [100, 3_000, 99_999, 100_000, 10_u64.pow(15), u64::MAX] {
            let (truth, found) = (small.at(step)?, large.at(step)?);
            assert_accurate(found.pmf, truth.pmf, step);
            assert_accurate(found.cdf, truth.cdf, step);
            assert_accurate(found.survival, truth.survival, step);
            assert_accurate(found.in_play, truth.in_play, step);
        }
        for (found, truth) in large.steps().zip(small.steps()).take(20_000) {
            let (found, truth) = (found?, truth?);
            assert_accurate(found.pmf, truth.pmf, truth.step);
            assert_accurate(found.cdf, truth.cdf, truth.step);
            assert_accurate(found.survival, truth.survival, truth.step);
        }
        for level in [0.001, 0.01, 0.3, 0.5, 0.95] {
            assert_eq!(large.quantile(level)?, small.quantile(level)?, "{level}");
        }
        assert_eq!(large.mode()?, small.mode()?);
    }
    Ok(())
}

#[test]
fn a_horizon_out_of_reach_is_an_error() -> Outcome {
    let [_, large] = both_laws(&leaky_cycle(1.0, 1e-15, 0.0))?;
    assert!(matches!(large.cdf(10_u64.pow(15)), Err(MarkovError::HorizonTooFar { .. })));
    assert!(matches!(large.quantile(0.5), Err(MarkovError::HorizonTooFar { .. })));
    Ok(())
}

#[test]
fn a_long_track_is_followed_to_its_end() -> Outcome {
    const LENGTH: usize = 10_000;
    let track = chain(LENGTH + 1, (0..LENGTH).map(|state| (state, state + 1, 1.0)));
    let game = track.walk(0, [LENGTH])?;
    let (law, end) = (HittingLaw::new(&game)?, LENGTH as u64);
    assert_eq!((law.cdf(end - 1)?, law.pmf(end)?, law.cdf(u64::MAX)?), (0.0, 1.0, 1.0));
    assert_eq!(
        (law.quantile(0.5)?, law.mode()?, law.shortest()),
        (Some(end), Some(end), Some(end))
    );
    assert_eq!(distribution_after(&game, 1_234)?[1_234], 1.0);
    assert_eq!(distribution_after(&game, u64::MAX)?[LENGTH], 1.0);
    Ok(())
}

/// Rows of every length and pattern, in enough blocks to be shared among threads.
#[test]
fn steps_match_a_plain_product() -> Outcome {
    const STATES: usize = 30_000;
    let mut rng = rng(2);
    let mut moves = Vec::new();
    for from in 0..STATES {
        let (faces, bias) = (1 + from / 1_000, (from / 100 % 2) as f64);
        moves.extend((1..=faces).map(|k| (from, (from + k) % STATES, 1.0 + bias * k as f64)));
        moves.extend([(from, rng.random_range(0..STATES), 1.0), (from, from % 7, 0.5)]);
    }
    let chain = chain(STATES, moves);

    let mut plain = vec![0.0; STATES];
    plain[20_000] = 1.0;
    for _ in 0..25 {
        let mut next = vec![0.0; STATES];
        for (from, here) in plain.iter().enumerate() {
            let total: f64 = chain.transitions(from).into_iter().map(|(_, weight)| weight).sum();
            for (to, weight) in chain.transitions(from) {
                next[to] += here * weight / total;
            }
        }
        plain = next;
    }
    let found = distribution_after(&chain.walk(20_000, [])?, 25)?;
    for (state, &truth) in plain.iter().enumerate() {
        assert_accurate(found[state], truth, state);
    }
    Ok(())
}
