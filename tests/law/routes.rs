//! Every route against a dense matrix in high precision, on both clocks.
//!
//! A small chain goes by steps and leaps. Copied many times it has the same law, and goes by steps,
//! geometric tails and Krylov stages.

use boardmath::markov::{
    Clock, ContinuousLaw, MAX_SQUARED_STATES, MarkovError, distribution_after, distribution_at,
};
use boardmath::prelude::*;
use boardmath::rand::RngExt;

use crate::dense::{SMALLEST, at_time};
use crate::support::{Outcome, assert_accurate, copied, on_clock, rng};

/// A ring with chords, whose last state is the goal. By the seed it is plain, periodic, nearly periodic
/// or stiff, and may have a trap.
fn generated(seed: u64, clock: Clock) -> TransitionMatrix {
    let mut rng = rng(seed);
    let (ring, kind) = (rng.random_range(2..=5), seed % 4);
    let spread = if kind == 3 { 30 } else { 0 };
    let mut weight = |least: i32, most: i32| {
        f64::from(rng.random_range(1..8)) * 2_f64.powi(-rng.random_range(least..=most))
    };
    let mut moves: Vec<_> =
        (0..ring).map(|state| (state, (state + 1) % ring, weight(0, spread))).collect();
    for state in 0..ring {
        let chord = [weight(0, 0), 0.0, weight(15, 30), weight(0, spread)][kind as usize];
        moves.extend([(state, state * state % ring, chord), (state, state, chord)]);
    }
    moves.extend([
        (ring - 1, ring + 1, weight(3, 35)),
        (0, ring, weight(10, 35) * f64::from(seed.is_multiple_of(3))),
    ]);
    on_clock(clock, ring + 2, moves)
}

/// Both sizes of a chain, with the copies of each state.
fn sizes(small: &TransitionMatrix) -> [(TransitionMatrix, usize); 2] {
    let copies = 5 * MAX_SQUARED_STATES / 4 / (small.state_count() - 2);
    [(small.clone(), 1), (copied(small, copies), copies)]
}

fn times(chain: &TransitionMatrix) -> Result<[f64; 4], MarkovError> {
    let mean =
        Analysis::new(&chain.walk(0, [chain.state_count() - 1])?)?.mean_given_hit()?.min(1e17);
    Ok([5.0, 0.1 * mean, mean, 4.0 * mean]
        .map(|time| if chain.clock() == Clock::Steps { time.ceil() } else { time }))
}

#[track_caller]
fn assert_agrees(found: f64, truth: f64, what: impl std::fmt::Debug) {
    assert_accurate(found.max(SMALLEST), truth.max(SMALLEST), format!("{what:?}"));
}

/// Every kind of chain, or `BOARDMATH_CASES` of them.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("BOARDMATH_CASES").map_or(7, |cases| cases.parse().unwrap())
}

#[test]
fn laws_in_steps_match() -> Outcome {
    for seed in seeds() {
        let small = generated(seed, Clock::Steps);
        let goal = small.state_count() - 1;
        let truth = |time| at_time(&small, &[0.0; 7], 1.0, time);
        for (chain, copies) in sizes(&small) {
            let law = HittingLaw::new(&chain.walk(0, goal * copies..chain.state_count())?)?;
            for time in times(&small)? {
                let (truth, what) = (truth(time), (seed, copies, time));
                assert_agrees(law.cdf(time as u64)?, truth[goal], what);
                assert_agrees(law.survival(time as u64)?, truth[..goal].iter().sum(), what);
            }
            let level = 0.7 * hitting_probability(&small.walk(0, [goal])?)?;
            // Above 2^53, a step is not a float.
            if let Some(step) = law.quantile(level)?.filter(|&step| step < 1 << 53) {
                let [before, at] = [step - 1, step].map(|step| truth(step as f64)[goal] / level);
                assert!(before < 1.0 + 1e-9 && at > 1.0 - 1e-9, "{seed}: {before}, {at}");
            }
        }
    }
    Ok(())
}

#[test]
fn laws_in_continuous_time_match() -> Outcome {
    for seed in seeds() {
        let small = generated(seed, Clock::Rates);
        let goal = small.state_count() - 1;
        let truth = |time| at_time(&small, &[0.0; 7], 1.0, time);
        let exit: f64 =
            small.transitions(goal - 2).into_iter().filter(|m| m.0 == goal).map(|m| m.1).sum();
        for (chain, copies) in sizes(&small) {
            let law = ContinuousLaw::new(&chain.walk(0, goal * copies..chain.state_count())?)?;
            for time in times(&small)? {
                let (truth, what) = (truth(time), (seed, copies, time));
                assert_agrees(law.cdf(time)?, truth[goal], what);
                assert_agrees(law.survival(time)?, truth[..goal].iter().sum(), what);
                assert_agrees(law.density(time)?, truth[goal - 2] * exit, what);
            }
            let level = 0.7 * hitting_probability(&small.walk(0, [goal])?)?;
            assert_agrees(truth(law.quantile(level)?.unwrap())[goal], level, (seed, copies));
        }
    }
    Ok(())
}

#[test]
fn distributions_match() -> Outcome {
    for (seed, clock) in seeds().flat_map(|seed| [(seed, Clock::Steps), (seed, Clock::Rates)]) {
        let small = generated(seed, clock);
        let (goal, time) = (small.state_count() - 1, times(&small)?[2]);
        let truth = at_time(&small, &[0.0; 7], 1.0, time);
        let game = small.walk(0, [goal])?;
        let found = if clock == Clock::Steps {
            distribution_after(&game, time as u64)
        } else {
            distribution_at(&game, time)
        }?;
        found
            .iter()
            .zip(truth)
            .for_each(|(&found, truth)| assert_agrees(found, truth, (seed, clock)));
    }
    Ok(())
}

#[test]
fn rewards_over_a_horizon_match() -> Outcome {
    const REWARDS: [f64; 7] = [3.0, 0.0, 1.0, 0.25, 7.0, 2.0, 0.0];
    for (seed, clock) in
        seeds().map(|seed| (seed, if seed % 5 < 2 { Clock::Steps } else { Clock::Rates }))
    {
        let small = generated(seed, clock);
        let (goal, [soon, _, mean, _]) = (small.state_count() - 1, times(&small)?);
        for (chain, copies) in sizes(&small) {
            let analysis = Analysis::new(&chain.walk(0, goal * copies..chain.state_count())?)?;
            let plain = analysis.state_reward(|state| REWARDS[state / copies])?;
            for (discount, time) in
                [(1.0, soon), (1.0, mean), (0.9, soon), (1.0 - 1e-6, mean.min(1e6))]
            {
                let (reward, what) =
                    (plain.discounted(discount)?, (seed, clock, copies, discount, time));
                let truth = at_time(&small, &REWARDS, discount, time);
                assert_agrees(reward.until(time)?, truth[goal + 1], what);
                assert_agrees(
                    reward.at(time)?,
                    truth[..goal].iter().zip(REWARDS).map(|(p, r)| p * r).sum(),
                    what,
                );
            }
            let endless = at_time(&small, &REWARDS, 0.99, 1e4)[goal + 1];
            assert_agrees(plain.discounted(0.99)?.total()?, endless, (seed, clock, copies));
        }
    }
    Ok(())
}
