//! Chains too large to square.

use boardmath::markov::{MAX_SQUARED_STATES, MarkovError, distribution_after};
use boardmath::prelude::*;
use boardmath::rand::RngExt;

use crate::support::{Outcome, assert_accurate, chain, copied, random_chain, rng};

/// A cycle of three states, with a goal (3) and a trap (4) beside it.
fn leaky_cycle(stay: f64, win: f64, lose: f64) -> TransitionMatrix {
    chain(5, [(0, 0, stay), (0, 1, 1.0), (1, 2, 1.0), (1, 4, lose), (2, 0, 1.0), (2, 3, win)])
}

fn both_laws(small: &TransitionMatrix) -> Result<[HittingLaw; 2], MarkovError> {
    const COPIES: usize = MAX_SQUARED_STATES / 3 + 1;
    let large = HittingLaw::new(&copied(small, COPIES).walk(0, 3 * COPIES..4 * COPIES)?)?;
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
        for level in [0.95, 0.5, 0.3, 0.01, 0.001] {
            // `large` remembers its tail from the questions above.
            let [_, fresh] = both_laws(&leaky_cycle(stay, win, lose))?;
            assert_eq!(fresh.quantile(level)?, small.quantile(level)?, "{level}");
            assert_eq!(large.quantile(level)?, small.quantile(level)?, "{level}");
        }
        assert_eq!(large.mode()?, small.mode()?);
    }
    Ok(())
}

#[test]
fn a_far_horizon_of_a_stiff_tangle_matches_squaring() -> Outcome {
    let [small, large] = both_laws(&leaky_cycle(1.0, 1e-15, 0.0))?;
    let far = 10_u64.pow(15);
    assert_accurate(large.cdf(far)?, small.cdf(far)?, far);
    let median = large.quantile(0.5)?.unwrap();
    assert_accurate(small.cdf(median)?, 0.5, median);
    Ok(())
}

/// A fair walk mixes too slowly to be stepped, but its mean bounds how long it can last.
#[test]
fn a_slow_game_is_known_to_be_over_in_the_end() -> Outcome {
    const TOP: usize = 5_000;
    let ruin = chain(TOP + 1, (1..TOP).flat_map(|s| [(s, s + 1, 1.0), (s, s - 1, 1.0)]));
    let end = HittingLaw::new(&ruin.walk(TOP / 5, [TOP])?)?.at(10_u64.pow(15))?;
    assert_accurate(end.cdf, 0.2, "cdf");
    assert_accurate(end.survival, 0.8, "survival");
    assert_eq!((end.pmf, end.in_play), (0.0, 0.0));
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

/// The CDF is known long before it is known which games will be lost and which will go on.
#[test]
fn one_settled_part_does_not_lean_on_an_unsettled_one() -> Outcome {
    const COPIES: usize = MAX_SQUARED_STATES;
    let early = [(0, 3, 7.0), (0, 1, 3.0)];
    let slow = [(1, 1, 1e3), (1, 2, 1.0), (2, 2, 1e3), (2, 4, 1.0), (2, 3, 1e-40)];
    let large = copied(&chain(5, early.into_iter().chain(slow)), COPIES);
    let law = HittingLaw::new(&large.walk(0, 3 * COPIES..4 * COPIES)?)?;
    assert_accurate(law.cdf(2_000)?, 0.7, "cdf");
    Ok(())
}

#[test]
fn each_question_alone_matches_the_small_chain() -> Outcome {
    const COPIES: usize = MAX_SQUARED_STATES + 1;
    for seed in 0..12 {
        let small = random_chain(seed, 8);
        let (goal, step) = (small.state_count() - 1, 1 << rng(seed).random_range(8..18));
        let truth = HittingLaw::new(&small.walk(0, [goal])?)?;
        let large = copied(&small, COPIES);
        let fresh = HittingLaw::new(&large.walk(0, goal * COPIES..(goal + 1) * COPIES)?)?;
        assert_accurate(fresh.clone().pmf(step)?, truth.pmf(step)?, seed);
        assert_accurate(fresh.clone().cdf(step)?, truth.cdf(step)?, seed);
        assert_accurate(fresh.clone().survival(step)?, truth.survival(step)?, seed);
        assert_eq!(fresh.clone().quantile(0.777)?, truth.quantile(0.777)?, "{seed}");
        assert_eq!(fresh.mode()?, truth.mode()?, "{seed}");
    }
    Ok(())
}
